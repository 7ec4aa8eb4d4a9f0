# Builds modules, in the checkout and from an installed tree alike. docs/reference/vendor-modules.md is the guide.
include_guard(GLOBAL)

# Nothing is looked for until a module is built, so a project that only links the library needs none of this.
macro(polyhive_find_sdk_tools)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter GLOBAL)
  find_package(PkgConfig REQUIRED)
  find_program(THRIFT_COMPILER thrift REQUIRED)
  pkg_check_modules(THRIFT REQUIRED thrift)
  find_library(THRIFT_STATIC_LIBRARY libthrift.a HINTS ${THRIFT_LIBRARY_DIRS} REQUIRED)
endmacro()

# Makes `target` a sealed module: one exported symbol, none left undefined, and never unloaded.
function(polyhive_seal target)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/module.map)
  target_link_options(${target} PRIVATE
    LINKER:--gc-sections LINKER:--as-needed LINKER:--version-script=${script} LINKER:-z,nodelete)
  if(NOT POLYHIVE_SANITIZE)  # A sanitizer's runtime may come from the program.
    target_link_options(${target} PRIVATE LINKER:-z,defs)
  endif()
  set_target_properties(${target} PROPERTIES PREFIX "" LINK_DEPENDS ${script})
endfunction()

# Checks the arguments of polyhive_add_module, whose variables it reads.
function(polyhive_check_module_arguments)
  if(DEFINED module_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "polyhive_add_module does not take '${module_UNPARSED_ARGUMENTS}'")
  endif()
  foreach(key NAME VENDOR)
    if(NOT "${module_${key}}" MATCHES "^[A-Za-z0-9][A-Za-z0-9_.-]*$")
      message(FATAL_ERROR "polyhive_add_module: ${key} is '${module_${key}}'; use letters, digits, '.', '-' and '_'")
    endif()
  endforeach()
  file(GLOB bases RELATIVE ${root}/plugins/hive ${root}/plugins/hive/hive_*.hpp)
  list(TRANSFORM bases REPLACE "hive_([0-9]+)_([0-9]+).hpp" "hive-\\1.\\2")
  if(NOT "${module_BASE}" IN_LIST bases)
    list(JOIN bases ", " bases)
    message(FATAL_ERROR "polyhive_add_module: BASE is '${module_BASE}', which is none of ${bases}")
  endif()
  foreach(term IN LISTS module_FINGERPRINT)
    if(NOT term MATCHES "^[+-][A-Za-z0-9_]+\\([sl{}]*\\)$")
      message(FATAL_ERROR "polyhive_add_module: FINGERPRINT has '${term}' in place of a term such as \"+get_functions(ss)\"")
    endif()
  endforeach()
  foreach(file IN LISTS module_IDL module_SOURCES)
    cmake_path(ABSOLUTE_PATH file)
    get_source_file_property(generated ${file} GENERATED)
    if(NOT EXISTS ${file} AND NOT generated)
      message(FATAL_ERROR "polyhive_add_module: there is no file ${file}")
    endif()
  endforeach()
endfunction()

# polyhive_add_module(NAME name BASE hive-X.Y [VENDOR vendor] [FINGERPRINT term...] [IDL file...] [SOURCES file...])
#
# Builds NAME.so from the release BASE, with the overlays IDL laid over its protocol. The first header among SOURCES
# defines polyhive::VendorShim; with none, the shim is the release's own. The module's parts are targets of their own,
# NAME-generated for the protocol's headers and NAME-shim for the code, so that a program can link them in instead.
function(polyhive_add_module)
  cmake_parse_arguments(PARSE_ARGV 0 module "" "NAME;BASE;VENDOR" "FINGERPRINT;IDL;SOURCES")
  set(sdk ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  get_filename_component(root ${sdk}/../.. ABSOLUTE)
  set(out ${PROJECT_BINARY_DIR}/idl/${module_NAME})
  if(NOT DEFINED module_VENDOR)
    string(REGEX REPLACE "-.*" "" module_VENDOR "${module_NAME}")
  endif()
  polyhive_check_module_arguments()
  if(NOT TARGET polyhive::sdk)
    include(${root}/import_sdk.cmake)
  endif()

  string(REPLACE "hive-" "" module_RELEASE ${module_BASE})
  string(REPLACE "." "_" suffix ${module_RELEASE})
  set(module_HEADER plugins/hive/hive_${suffix}.hpp)
  set(module_SHIM polyhive::hive::Hive_${suffix})
  set(headers ${module_SOURCES})
  list(FILTER headers INCLUDE REGEX "\\.(h|hh|hpp|hxx)$")
  if(headers)
    list(GET headers 0 module_HEADER)
    cmake_path(ABSOLUTE_PATH module_HEADER NORMALIZE)
    string(REPLACE "${root}/" "" module_HEADER ${module_HEADER})
    set(module_SHIM polyhive::VendorShim)
  elseif(module_SOURCES)
    message(FATAL_ERROR "polyhive_add_module: SOURCES has no header to define polyhive::VendorShim")
  endif()

  set(overlays "")
  foreach(file IN LISTS module_IDL)
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND overlays ${file})
  endforeach()
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${root}/thrift-idl/*.py ${root}/thrift-idl/*.thrift)
  add_custom_command(
    OUTPUT ${out}/stamp
    BYPRODUCTS ${out}/metastore.thrift ${out}/client.hpp ${out}/binding.hpp
    COMMAND Python3::Interpreter -B ${root}/thrift-idl/generate.py --release ${module_RELEASE}
            --thrift ${THRIFT_COMPILER} --output ${out} ${root}/thrift-idl/metastore.thrift ${overlays}
    COMMAND ${CMAKE_COMMAND} -E touch ${out}/stamp
    DEPENDS ${inputs} ${overlays}
    COMMENT "Generating the protocol of ${module_NAME}" VERBATIM)
  add_custom_target(${module_NAME}-idl DEPENDS ${out}/stamp)
  if(TARGET polyhive_generated)
    add_dependencies(polyhive_generated ${module_NAME}-idl)
  endif()

  file(STRINGS ${root}/abi/include/polyhive/abi.h abi_version REGEX "define POLYHIVE_ABI_VERSION")
  string(REGEX MATCH "[0-9]+" abi_version "${abi_version}")
  list(JOIN module_FINGERPRINT " " fingerprint)
  configure_file(${sdk}/module_settings.h.in ${out}/module_settings.h @ONLY)

  add_library(${module_NAME}-generated INTERFACE)
  add_dependencies(${module_NAME}-generated ${module_NAME}-idl)
  target_include_directories(${module_NAME}-generated SYSTEM INTERFACE ${out})
  target_link_libraries(${module_NAME}-generated INTERFACE polyhive::sdk)

  set(shim ${module_NAME}-shim)
  add_library(${shim} OBJECT ${sdk}/entry.cpp ${module_SOURCES})
  target_link_libraries(${shim} PUBLIC ${module_NAME}-generated)
  set_target_properties(${shim} PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_features(${shim} PRIVATE cxx_std_20)
  # This is compiled for every release, and -O1 takes half the time for code that waits on a server.
  target_compile_options(${shim} PRIVATE -ffunction-sections -fdata-sections $<$<CONFIG:Release>:-O1>)

  add_library(${module_NAME} MODULE)
  target_link_libraries(${module_NAME} PRIVATE ${shim})
  polyhive_seal(${module_NAME})
endfunction()
