include(add_module.cmake)
polyhive_find_sdk_tools()

# What is the same in every release is compiled once, and linked into each module as a private copy.
polyhive_add_layer(sdk HOT USES abi_codec
  SOURCES batch_builder.cpp convert.cpp decoder.cpp exchange.cpp module.cpp partition_parser.cpp row_names.cpp
          session.cpp)
polyhive_add_sources(sdk protocol protocol.cpp)  # Apart, since only a module with generated code links Thrift.
target_include_directories(polyhive_sdk SYSTEM PUBLIC ${THRIFT_INCLUDE_DIRS})
add_library(polyhive_thrift_runtime OBJECT thrift_runtime.cpp)
target_include_directories(polyhive_thrift_runtime SYSTEM PRIVATE ${THRIFT_INCLUDE_DIRS})
target_link_libraries(polyhive_sdk INTERFACE $<TARGET_OBJECTS:polyhive_thrift_runtime> ${THRIFT_STATIC_LIBRARY})
add_dependencies(polyhive_sdk polyhive_thrift_runtime)

add_library(polyhive::sdk ALIAS polyhive_sdk)

# Makes `choice` a value of POLYHIVE_RELEASES, and returns from the calling file or function unless it is chosen.
macro(polyhive_return_unless_chosen choice)
  set_property(GLOBAL APPEND PROPERTY POLYHIVE_CHOICES ${choice})
  if(NOT POLYHIVE_RELEASES STREQUAL "all" AND NOT "${choice}" IN_LIST POLYHIVE_RELEASES)
    return()
  endif()
endmacro()

function(polyhive_ship_module name)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/polyhive)
  add_dependencies(polyhive_modules ${name})
  set_property(GLOBAL APPEND PROPERTY POLYHIVE_MODULES ${name})
  string(MAKE_C_IDENTIFIER polyhive_entry_${name} entry)  # Its entry function in a static build.
  set_property(GLOBAL APPEND PROPERTY POLYHIVE_ENTRIES ${entry})
endfunction()

# A module of the product, which is built if it is chosen. The rest goes to polyhive_add_module.
function(polyhive_add_built_in_module choice)
  polyhive_return_unless_chosen(${choice})
  cmake_parse_arguments(PARSE_ARGV 1 module "" NAME "")
  polyhive_add_module(${ARGN})
  polyhive_ship_module(${module_NAME})
endfunction()

# The module of a metastore that is not Hive, which serves the URIs "NAME:...". One of SOURCES has its entry function.
# USES are layers besides the SDK, and LIBRARIES are static ones, by their paths. Anything else that it needs goes to the
# target NAME-shim.
function(polyhive_add_store_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;USES;LIBRARIES")
  add_library(${name}-shim OBJECT ${module_SOURCES})
  polyhive_declare_layer(${name}-shim sdk ${module_USES})
  target_link_libraries(${name}-shim PUBLIC ${module_LIBRARIES})
  set_target_properties(${name}-shim PROPERTIES UNITY_BUILD ${POLYHIVE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name}-shim PRIVATE $<$<CONFIG:Release>:-O1>)
  add_library(${name} MODULE)
  target_link_libraries(${name} PRIVATE ${name}-shim)
  list(TRANSFORM module_USES REPLACE .+ "$<TARGET_FILE:polyhive_\\0>" OUTPUT_VARIABLE archives)
  list(APPEND archives ${module_LIBRARIES})
  set_target_properties(${name} PROPERTIES POLYHIVE_ARCHIVES "${archives}")
  polyhive_seal(${name})
  polyhive_ship_module(${name})
endfunction()
