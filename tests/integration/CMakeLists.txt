set(python python3 -B -m)
set(program $<TARGET_FILE:polyhive_program>)

add_subdirectory(embedding)
add_subdirectory(jars)
add_subdirectory(sealing)

polyhive_add_suite(operations SERVERS LONG LINK polyhive_fixtures
  SOURCES operations/accuracy_test.cpp operations/change_lock_test.cpp operations/constraints_test.cpp
          operations/data_test.cpp operations/features_test.cpp operations/filter_test.cpp operations/locks_test.cpp
          operations/narrowing_test.cpp operations/reading_less_test.cpp
          operations/spoilt_exchanges_test.cpp operations/scan_test.cpp operations/versions_test.cpp
          operations/write_back_test.cpp)
polyhive_add_suite(errors SERVERS LINK polyhive_fixtures SOURCES operations/errors_test.cpp)
polyhive_add_suite(java_client SERVERS LINK polyhive_fixtures SOURCES java_client/interop_test.cpp)
polyhive_add_suite(repositories SERVERS LINK polyhive_fixtures SOURCES loader/repository_test.cpp)
polyhive_add_suite(cache_and_routes SERVERS LINK polyhive_fixtures SOURCES connection/cache_test.cpp routing/routes_test.cpp)
polyhive_add_suite(commands SERVERS LINK polyhive_fixtures SOURCES cli/commands_test.cpp cli/signals_test.cpp)

polyhive_add_suite(replicas LINK polyhive_fixtures SOURCES connection/replicas_test.cpp
  COMMAND ${python} support.replicas run $<TARGET_FILE:replicas_test>)

add_library(test-module-unstable MODULE connection/unstable.c)
target_include_directories(test-module-unstable PRIVATE ${PROJECT_SOURCE_DIR}/abi/include)
target_compile_options(test-module-unstable PRIVATE -Wno-unused-parameter)
set_target_properties(test-module-unstable PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
polyhive_add_suite(helper_processes SERVERS LINK polyhive_fixtures
  SOURCES connection/helper_crashes_test.cpp connection/helper_process_test.cpp)
target_compile_definitions(helper_processes_test PRIVATE POLYHIVE_UNSTABLE_MODULE="$<TARGET_FILE:test-module-unstable>")
add_dependencies(helper_processes_test test-module-unstable)

polyhive_add_suite(conformance SERVERS LINK polyhive_fixtures SOURCES migration/matrix_test.cpp)
set_tests_properties(conformance PROPERTIES RUN_SERIAL ON)  # It keeps eight servers busy, and would starve its neighbours.
polyhive_add_suite(conformance_full SERVERS FULL
  COMMAND ${python} support.servers --instance grid --start 0.12,0.14,1.0,1.1,2.0,2.2,3.0
          $<TARGET_FILE:conformance_test> [grid])
polyhive_add_suite(databases LONG LINK polyhive_fixtures SOURCES databases/conformance_test.cpp databases/text_test.cpp
  COMMAND ${python} support.servers --instance databases --start 2.3/mariadb,2.3/latin1,4.2/postgresql
          $<TARGET_FILE:databases_test>)
polyhive_add_suite(databases_full FULL
  COMMAND ${python} support.servers --instance databases
          --start 2.3/postgresql,3.1/mariadb,3.1/postgresql,4.2/mariadb $<TARGET_FILE:databases_test> [conformance])
polyhive_add_suite(databases_filters FULL
  COMMAND ${python} support.servers --instance databases --as-shared
          --start 2.3/utf8,2.3/postgresql,4.2/utf8,4.2/postgresql $<TARGET_FILE:operations_test> [filter])
polyhive_add_suite(diff SERVERS LINK polyhive_fixtures SOURCES migration/diff_test.cpp)
polyhive_add_suite(copy SERVERS LONG LINK polyhive_fixtures
  SOURCES migration/copy_constraints_test.cpp migration/copy_safety_test.cpp migration/copy_support.cpp
          migration/copy_test.cpp)
polyhive_add_suite(mirror SERVERS LINK polyhive_fixtures SOURCES migration/copy_support.cpp migration/mirror_test.cpp)

polyhive_add_suite(front_end SERVERS LINK polyhive_fixtures
  SOURCES server/front_end_real_test.cpp server/relay_real_test.cpp)
polyhive_add_suite(front_end_full SERVERS FULL COMMAND $<TARGET_FILE:front_end_test> [full])

set(leaks suppressions=${CMAKE_CURRENT_SOURCE_DIR}/security/leaks.txt:print_suppressions=0:fast_unwind_on_malloc=0)
polyhive_add_suite(security SERVERS LONG LINK polyhive_server polyhive_fixtures
  SOURCES security/authenticator_test.cpp security/daemon_test.cpp security/exposure_test.cpp
          security/kerberos_test.cpp security/program_test.cpp security/support.cpp security/transport_test.cpp
  COMMAND ${python} support.secured $<TARGET_FILE:security_test> ENVIRONMENT LSAN_OPTIONS=${leaks})

polyhive_add_suite(scale FULL LINK polyhive_fixtures SOURCES scale/drop_test.cpp scale/scale_test.cpp
  COMMAND ${python} integration.scale $<TARGET_FILE:scale_test>)

polyhive_add_suite(python_wheel SERVERS LONG COMMAND ${python} integration.python wheel)
if(TARGET polyhive_duckdb)
  polyhive_add_suite(duckdb SERVERS LONG COMMAND ${python} support.s3 --instance duckdb-s3
    ${python} support.secured --only kerberos-old --instance duckdb ${python} integration.duckdb_extension ${PROJECT_BINARY_DIR})
  set_tests_properties(duckdb python_wheel PROPERTIES RESOURCE_LOCK wheel)  # Both build it in the same folder.
endif()
polyhive_add_suite(python_git SERVERS FULL COMMAND ${python} integration.python git)
polyhive_add_suite(packages SERVERS FULL COMMAND ${python} integration.packages)
polyhive_add_suite(scans SERVERS FULL COMMAND ${python} integration.scans ${program})

# Other projects' clients, against the daemon.
set(clients ${python} integration.clients ${program})
polyhive_add_suite(clients SERVERS COMMAND ${clients} test_hive.py test_iceberg.py)
polyhive_add_suite(clients_methods COMMAND ${clients} test_methods.py -k "2.3 or 4.2")
polyhive_add_suite(clients_methods_full FULL COMMAND ${clients} test_methods.py -k "not 2.3 and not 4.2")
polyhive_add_suite(clients_races SERVERS LONG COMMAND ${clients} test_races.py test_lock_tables.py test_merged_statistics.py)
polyhive_add_suite(clients_sql SERVERS COMMAND ${clients} test_hiveserver2.py test_jdbc.py test_shell.py)
polyhive_add_suite(clients_secured SERVERS
  COMMAND ${python} support.secured --only open --instance clients ${clients} test_jdbc_secured.py)
polyhive_add_suite(check_upgrade SERVERS COMMAND ${clients} test_recording.py test_check_upgrade.py test_report.py)
foreach(name ddl flink hive_engine move profiles soak spark spark_4 trino)
  polyhive_add_suite(clients_${name} SERVERS FULL COMMAND ${clients} test_${name}.py)
endforeach()

if(POLYHIVE_SANITIZE MATCHES "^(a)ddress|^(t)hread")
  # Python loads the library, and has no sanitizer of its own. It frees little when it ends.
  set(runtime lib${CMAKE_MATCH_1}${CMAKE_MATCH_2}san.so)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime} OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(preload LD_PRELOAD=${runtime}:libstdc++.so.6 LSAN_OPTIONS=detect_leaks=0)
endif()
if(TARGET glue)
  set(glue ${python} integration.glue ${PROJECT_BINARY_DIR})
  polyhive_add_suite(glue COMMAND ${glue} -k "not test_engines" ENVIRONMENT ${preload})
  polyhive_add_suite(glue_engines FULL COMMAND ${glue} -k test_engines)
endif()

# The rest needs the module `local`.
if(NOT TARGET local)
  return()
endif()

target_sources(copy_test PRIVATE migration/copy_local_test.cpp)
polyhive_add_suite(local_like_hive SERVERS LINK polyhive_fixtures SOURCES local/hive_test.cpp)
polyhive_add_suite(sql_statements SERVERS LINK polyhive_sql polyhive_fixtures
  SOURCES sql/alterations_test.cpp sql/grants_test.cpp sql/partitions_test.cpp sql/show_create_test.cpp
          sql/statements_test.cpp)
polyhive_add_suite(deleting SERVERS LINK polyhive_fixtures
  SOURCES deleting/databases_test.cpp deleting/protection_test.cpp deleting/shared_folders_test.cpp
          deleting/spark_folders_test.cpp)

polyhive_add_suite(transaction SERVERS LONG LINK polyhive_fixtures
  SOURCES transaction/crash_test.cpp transaction/format_test.cpp transaction/journal_test.cpp transaction/load_test.cpp
          transaction/refusal_test.cpp transaction/repair_test.cpp transaction/rights_test.cpp
          transaction/transaction_test.cpp
  COMMAND $<TARGET_FILE:transaction_test> ~[.]~[local_crashes])
polyhive_add_suite(transaction_crashes LONG COMMAND $<TARGET_FILE:transaction_test> [local_crashes])
polyhive_add_suite(transaction_full SERVERS FULL COMMAND $<TARGET_FILE:transaction_test> [full])
polyhive_add_suite(spark SERVERS FULL LINK polyhive_fixtures SOURCES spark/folders_test.cpp spark/spark_test.cpp)

# webhdfs_test reaches the storage itself, which the library does not export.
add_library(hdfs_cluster STATIC hdfs/cluster.cpp)
target_link_libraries(hdfs_cluster PUBLIC polyhive_test_main)
polyhive_add_test_program(webhdfs_test LINK polyhive_client hdfs_cluster SOURCES hdfs/addresses_test.cpp hdfs/webhdfs_test.cpp)
polyhive_add_suite(hdfs SERVERS LONG LINK polyhive_fixtures hdfs_cluster
  SOURCES hdfs/drop_test.cpp hdfs/folders_test.cpp hdfs/load_test.cpp
  COMMAND ${python} support.hdfs sh -c [["$0" && "$1"]] $<TARGET_FILE:webhdfs_test> $<TARGET_FILE:hdfs_test>)

set(s3 ${python} integration.s3 ${PROJECT_BINARY_DIR})
polyhive_add_suite(s3 COMMAND ${python} support.s3 ${s3} -m "not full" ENVIRONMENT ${preload})
polyhive_add_suite(s3_full FULL COMMAND ${python} support.s3 --instance s3-full ${s3} -m full ENVIRONMENT ${preload})

polyhive_add_suite(promises COMMAND ${python} integration.promises ${PROJECT_BINARY_DIR})
polyhive_add_suite(manual SERVERS COMMAND ${python} integration.promises.manual ${PROJECT_BINARY_DIR})
polyhive_add_suite(completion COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/promises/completion.sh ${PROJECT_BINARY_DIR})

if(TARGET hive-2.3)
  set(limits ${python} integration.limits ${program})
  if(POLYHIVE_SANITIZE)
    list(APPEND limits --sanitized)
  endif()
  polyhive_add_suite(limits COMMAND ${limits})
  polyhive_add_suite(limits_full FULL COMMAND ${limits} --full)
  polyhive_add_suite(limits_transaction FULL LINK polyhive_fixtures SOURCES limits/transaction_test.cpp)
endif()
