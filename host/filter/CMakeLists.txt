polyhive_add_layer(filter HOT USES conventions
  LIBRARIES taocpp::pegtl
  SOURCES binder.cpp builder.cpp check.cpp expression.cpp parser.cpp predicate.cpp spellings.cpp value_set.cpp)
