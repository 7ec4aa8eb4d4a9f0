find_package(Boost 1.81 REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
find_package(pegtl 3.2 REQUIRED GLOBAL)
find_package(pugixml 1.11 REQUIRED GLOBAL)

if(POLYHIVE_KERBEROS)
  pkg_check_modules(SECURITY REQUIRED IMPORTED_TARGET GLOBAL krb5 krb5-gssapi libsasl2 openssl>=3)
else()
  pkg_check_modules(SECURITY REQUIRED IMPORTED_TARGET GLOBAL openssl>=3)
endif()
# CMake files Kerberos's -isystem elsewhere on its first run than on later ones, which would rebuild the host.
set_target_properties(PkgConfig::SECURITY PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "$CACHE{SECURITY_INCLUDE_DIRS}" INTERFACE_COMPILE_OPTIONS "$CACHE{SECURITY_CFLAGS_OTHER}")

pkg_check_modules(TOML REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus>=3.3)
add_library(polyhive_toml INTERFACE)
if(POLYHIVE_HEADER_ONLY_TOML)
  target_include_directories(polyhive_toml SYSTEM INTERFACE ${TOML_INCLUDE_DIRS})
else()
  target_link_libraries(polyhive_toml INTERFACE PkgConfig::TOML)
endif()

# The layers of the library, from the bottom up.
set(library_layers "")
foreach(folder base conventions protocol net net/aws config settings schema filter storage loader connection operations
               routing client transaction scan bindings/c)
  add_subdirectory(${folder})
  cmake_path(GET folder FILENAME name)
  list(APPEND library_layers polyhive_${name})
endforeach()
list(TRANSFORM library_layers REPLACE .+ "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE library_objects)

if(POLYHIVE_STATIC)
  add_subdirectory(package/static)
else()
  add_library(polyhive SHARED ${library_objects})
  target_link_libraries(polyhive PRIVATE ${library_layers})
  # Modules keep a pointer to the host's table, so the library stays loaded as they do.
  target_link_options(polyhive PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/polyhive.map LINKER:-z,nodelete ${POLYHIVE_NO_UNDEFINED})
  set_target_properties(polyhive PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/polyhive.map)

  # What follows reaches metastores through the library's public API alone. It links its own copy of the layers that
  # keep no state: base, conventions, protocol, net and config.
  add_library(polyhive_api INTERFACE)
  target_link_libraries(polyhive_api INTERFACE polyhive)
  set_target_properties(polyhive_api PROPERTIES POLYHIVE_FOLDERS host/include)
  add_subdirectory(sql)
  add_subdirectory(migration)
  add_subdirectory(server)
  add_subdirectory(cli)
  if(POLYHIVE_PYTHON)
    add_subdirectory(bindings/python)
  endif()
  if(POLYHIVE_DUCKDB)
    add_subdirectory(bindings/duckdb)
  endif()
  add_subdirectory(package)
endif()

add_library(polyhive::polyhive ALIAS polyhive)
target_include_directories(polyhive INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/abi/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(polyhive INTERFACE cxx_std_20)
add_dependencies(polyhive_product polyhive)
