add_executable(load_module_benchmark load_module.cpp)
target_link_libraries(load_module_benchmark PRIVATE polyhive)
add_dependencies(load_module_benchmark polyhive_modules)

add_library(bench_support STATIC clients/worker.cpp replay/messages.cpp)
target_link_libraries(bench_support PUBLIC polyhive_fake)

set(idl ${PROJECT_SOURCE_DIR}/thrift-idl)
set(rival ${CMAKE_CURRENT_BINARY_DIR}/rival)
set(rival_sources ${rival}/metastore_types.cpp ${rival}/ThriftHiveMetastore.cpp)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${idl}/*.py ${idl}/*.thrift)
file(MAKE_DIRECTORY ${rival})
add_custom_command(
  OUTPUT ${rival_sources} ${rival}/metastore_types.h ${rival}/ThriftHiveMetastore.h ${rival}/metastore.thrift
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${idl} $<TARGET_FILE:Python3::Interpreter> -B
          ${CMAKE_CURRENT_SOURCE_DIR}/rival_idl.py ${idl}/metastore.thrift > ${rival}/metastore.thrift
  COMMAND ${THRIFT_COMPILER} --gen cpp:no_skeleton,moveable_types -out ${rival} ${rival}/metastore.thrift
  DEPENDS ${inputs} rival_idl.py
  COMMENT "Generating the benchmarks' Thrift client" VERBATIM)
add_custom_target(bench_rival_idl DEPENDS ${rival_sources})
add_dependencies(polyhive_generated bench_rival_idl)
set_source_files_properties(${rival_sources} PROPERTIES COMPILE_OPTIONS -w SKIP_UNITY_BUILD_INCLUSION ON)

add_custom_target(polyhive_benchmarks)
add_dependencies(polyhive_benchmarks polyhive_product)

function(benchmark_program name)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "" "LINK")
  add_executable(${name} ${program_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${program_LINK})
  add_dependencies(polyhive_benchmarks ${name})
endfunction()

benchmark_program(bench_process measure_process.cpp)
benchmark_program(bench_replay replay/main.cpp replay/recording.cpp LINK bench_support)
benchmark_program(bench_delay delay.cpp LINK bench_support)
benchmark_program(bench_floor clients/floor.cpp LINK bench_support)
benchmark_program(bench_crowd clients/crowd.cpp LINK bench_support)
benchmark_program(bench_polyhive clients/polyhive.cpp LINK bench_support polyhive)
benchmark_program(bench_second_version clients/second_version.cpp LINK bench_support polyhive)
benchmark_program(bench_dynamic_load clients/dynamic_load.cpp LINK bench_support polyhive)
benchmark_program(bench_plan clients/plan.cpp LINK bench_support polyhive)
benchmark_program(bench_generated clients/generated.cpp ${rival_sources} LINK bench_support ${THRIFT_STATIC_LIBRARY})
target_include_directories(bench_generated SYSTEM PRIVATE ${rival} ${THRIFT_INCLUDE_DIRS})
add_dependencies(bench_generated bench_rival_idl)
