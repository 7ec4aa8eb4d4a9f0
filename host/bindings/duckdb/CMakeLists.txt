# DuckDB's extension. It needs only DuckDB's headers, and takes the code from the program that loads it. So it fits that
# one version.
set(duckdb ${POLYHIVE_DUCKDB}/external/duckdb)
if(NOT EXISTS ${duckdb}/src/include/duckdb.hpp)
  message(FATAL_ERROR "POLYHIVE_DUCKDB must be the unpacked source of the Python package duckdb; see docs/reference/duckdb.md")
endif()
file(STRINGS ${POLYHIVE_DUCKDB}/duckdb_packaging/duckdb_version.txt duckdb_version)
string(REPLACE x86_64 amd64 duckdb_platform linux_${CMAKE_SYSTEM_PROCESSOR})
string(REPLACE aarch64 arm64 duckdb_platform ${duckdb_platform})

find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

add_library(polyhive_duckdb MODULE)
polyhive_add_sources(duckdb catalog
  calls.cpp errors.cpp extension.cpp catalog/catalog.cpp catalog/listing_scope.cpp catalog/schema.cpp catalog/session.cpp
  catalog/table.cpp writing/definition.cpp writing/insert.cpp writing/staging_folder.cpp writing/stored_values.cpp)
polyhive_add_sources(duckdb scan
  reading/parquet.cpp reading/parquet_schema.cpp reading/pruning.cpp reading/running_scan.cpp reading/scan_function.cpp
  reading/stored_files.cpp values/conversion.cpp values/key_condition.cpp values/types.cpp values/zone.cpp)
polyhive_add_sources(duckdb text
  reading/byte_stream.cpp reading/csv.cpp reading/csv_fields.cpp reading/delimited.cpp reading/json.cpp reading/lines.cpp
  reading/text_file.cpp reading/text_values.cpp reading/time_pattern.cpp)

set(duckdb_headers src/include extension/parquet/include third_party/fastpforlib third_party/parquet
                   third_party/thrift third_party/utf8proc/include third_party/yyjson/include)
list(TRANSFORM duckdb_headers PREPEND ${duckdb}/)
target_include_directories(polyhive_duckdb SYSTEM PRIVATE ${duckdb_headers})
target_include_directories(polyhive_duckdb PRIVATE ${PROJECT_SOURCE_DIR})
# DuckDB's classes have other members in a build with assertions, which its releases are not.
target_compile_definitions(polyhive_duckdb PRIVATE DUCKDB_BUILD_LOADABLE_EXTENSION NDEBUG)
target_link_libraries(polyhive_duckdb PRIVATE polyhive fmt::fmt-header-only ZLIB::ZLIB BZip2::BZip2 PkgConfig::ZSTD)
target_link_options(polyhive_duckdb PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The footer would not survive a change to the file, so it finds the library beside itself wherever it lies.
set_target_properties(polyhive_duckdb PROPERTIES PREFIX "" OUTPUT_NAME polyhive SUFFIX .duckdb_extension
  INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
add_custom_command(TARGET polyhive_duckdb POST_BUILD VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/add_footer.sh $<TARGET_FILE:polyhive_duckdb> ${duckdb_platform} ${duckdb_version}
          ${PROJECT_VERSION})
add_dependencies(polyhive_duckdb polyhive_modules)

if(POLYHIVE_PYTHON)
  add_dependencies(polyhive_wheel polyhive_duckdb)
  install(PROGRAMS $<TARGET_FILE:polyhive_duckdb> DESTINATION polyhive/lib COMPONENT python EXCLUDE_FROM_ALL)
else()
  install(PROGRAMS $<TARGET_FILE:polyhive_duckdb> DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT duckdb EXCLUDE_FROM_ALL)
endif()
