add_executable(describe_operations ${PROJECT_SOURCE_DIR}/host/bindings/python/generator/describe.cpp)
target_include_directories(describe_operations PRIVATE
  ${PROJECT_SOURCE_DIR} $<TARGET_PROPERTY:polyhive,INTERFACE_INCLUDE_DIRECTORIES>)

add_executable(describe_settings describe_settings.cpp)
target_link_libraries(describe_settings PRIVATE polyhive_server polyhive_settings)

polyhive_add_suite(reference COMMAND python3 -B -m dev.reference.command ${PROJECT_BINARY_DIR})
