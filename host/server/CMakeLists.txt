find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter GLOBAL)
pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core>=1)

polyhive_add_layer(server USES api config recording sql
  LIBRARIES Boost::headers nlohmann_json::nlohmann_json polyhive_toml PkgConfig::PROMETHEUS PkgConfig::SECURITY
  SOURCES address.cpp admin.cpp audit_log.cpp backends.cpp daemon.cpp http.cpp key_table.cpp listener.cpp metrics.cpp
          peer.cpp process.cpp recorder.cpp
          reply_budget.cpp server_options.cpp service.cpp threads.cpp thrift/method.cpp thrift/reader.cpp
          security/authenticator.cpp security/dialogue.cpp security/local_users.cpp security/options.cpp
          security/principals.cpp security/socket_owner.cpp security/tokens.cpp security/users.cpp)
polyhive_add_sources(server hiveserver2
  cli_service/cli_service.cpp cli_service/handles.cpp cli_service/operation.cpp cli_service/operation_manager.cpp
  cli_service/session_manager.cpp hiveserver2/call.cpp hiveserver2/front_end.cpp hiveserver2/operations.cpp
  hiveserver2/results.cpp hiveserver2/sessions.cpp)
polyhive_add_sources(server metastore
  metastore/call.cpp metastore/exceptions.cpp metastore/filter_specs.cpp
  metastore/constraints.cpp metastore/coordination.cpp metastore/databases.cpp
  metastore/front_end.cpp metastore/functions.cpp metastore/hive_filter.cpp metastore/partition_changes.cpp
  metastore/partitions.cpp metastore/privileges.cpp metastore/server.cpp metastore/statistics.cpp metastore/tables.cpp
  metastore/materialized_views.cpp metastore/partition_order.cpp metastore/rehearsal.cpp metastore/table_filter.cpp)
if(POLYHIVE_KERBEROS)
  polyhive_add_sources(server server security/digest.cpp security/keytab.cpp)
else()
  polyhive_add_sources(server server security/no_kerberos.cpp)
endif()

# Generates "NAME/wire.hpp" and its source from a file in thrift-idl/, for the front end in host/server/NAME.
function(polyhive_add_front_end name idl)
  set(root ${PROJECT_SOURCE_DIR}/thrift-idl)
  set(out ${PROJECT_BINARY_DIR}/idl/server)
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${root}/*.py ${root}/*.thrift)
  add_custom_command(
    OUTPUT ${out}/${name}/stamp
    BYPRODUCTS ${out}/${name}/wire.hpp ${out}/${name}/declarations.hpp ${out}/${name}/wire.cpp
    COMMAND Python3::Interpreter -B ${root}/serve.py --name ${name} --output ${out}/${name} ${root}/${idl}
    COMMAND ${CMAKE_COMMAND} -E touch ${out}/${name}/stamp
    DEPENDS ${inputs}
    COMMENT "Generating the ${name} front end" VERBATIM)
  add_custom_target(${name}-front-end-idl DEPENDS ${out}/${name}/stamp)
  add_dependencies(polyhive_generated ${name}-front-end-idl)
  add_dependencies(polyhive_server ${name}-front-end-idl)
  target_include_directories(polyhive_server SYSTEM PUBLIC ${out})
  target_sources(polyhive_server PRIVATE ${out}/${name}/wire.cpp)
  set_source_files_properties(${out}/${name}/wire.cpp PROPERTIES GENERATED ON COMPILE_OPTIONS -Wno-unused-parameter)
endfunction()

polyhive_add_front_end(hiveserver2 hiveserver2.thrift)
polyhive_add_front_end(metastore front_end.thrift)
