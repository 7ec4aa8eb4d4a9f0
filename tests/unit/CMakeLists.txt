# These need no real server.

polyhive_add_suite(net LINK polyhive_net
  SOURCES net/auth_to_local_test.cpp net/channel_test.cpp net/host_name_test.cpp net/streams_test.cpp
          net/text_test.cpp net/url_test.cpp)
# host_name_test.cpp stands in for the machine's name and its resolver.
target_link_options(net_test PRIVATE LINKER:--wrap=gethostname,--wrap=getaddrinfo)

polyhive_add_suite(settings LINK polyhive_fixtures
  SOURCES settings/overrides_test.cpp settings/program_test.cpp settings/routes_test.cpp settings/sandbox.cpp
          settings/secrets_test.cpp settings/site_file_test.cpp settings/site_keys_test.cpp settings/sources_test.cpp
          settings/toml_test.cpp)

polyhive_add_suite(schema LINK polyhive_client SOURCES schema/other_engines_test.cpp schema/scan_test.cpp schema/type_test.cpp)
polyhive_add_suite(filter LINK polyhive_client SOURCES filter/filter_builder_test.cpp filter/filter_test.cpp)

polyhive_add_suite(connection LINK polyhive_fixtures
  SOURCES connection/cache_test.cpp connection/failover_test.cpp connection/fork_test.cpp connection/listing_test.cpp connection/names_test.cpp
          connection/notifications_test.cpp connection/options_test.cpp connection/pool_test.cpp
          connection/transport_test.cpp)
polyhive_add_suite(bad_replies LINK polyhive_fixtures
  SOURCES connection/hostile_replies_test.cpp connection/lost_replies_test.cpp connection/memory_cap.cpp
          loader/detection_test.cpp operations/preserved_fields_test.cpp operations/refusals_test.cpp)

polyhive_add_suite(aggregation LINK polyhive_client SOURCES operations/aggregation_test.cpp operations/damaged_text_test.cpp)
polyhive_add_suite(view_text LINK polyhive_client SOURCES routing/view_text_test.cpp)
polyhive_add_suite(routing LINK polyhive_fixtures SOURCES routing/routes_test.cpp)

polyhive_add_suite(diff_pipeline LINK polyhive_migration
  SOURCES migration/diff_pipeline_test.cpp migration/diff_throttle_test.cpp)

polyhive_add_suite(hive_filter LINK polyhive_server polyhive_filter SOURCES server/hive_filter_test.cpp)
polyhive_add_suite(daemon LINK polyhive_server polyhive_fixtures
  SOURCES server/daemon_parts_test.cpp server/daemon_test.cpp server/front_end_test.cpp server/local_users_test.cpp
          server/translation_test.cpp)
polyhive_add_suite(relay LINK polyhive_server polyhive_fixtures
  SOURCES server/relay_routes_test.cpp server/relay_test.cpp server/reply_budget_test.cpp)

polyhive_add_suite(cli LINK polyhive_output polyhive_fixtures
  SOURCES cli/output_test.cpp cli/progress_test.cpp cli/usage_test.cpp)

if(TARGET local)
  target_sources(cli_test PRIVATE cli/missing_file_test.cpp cli/text_test.cpp)
  polyhive_add_suite(scan LINK polyhive_base polyhive_fixtures SOURCES scan/engine_test.cpp scan/plan_test.cpp)
  polyhive_add_suite(sql LINK polyhive_sql polyhive_fixtures
    SOURCES sql/command_test.cpp sql/parser_test.cpp sql/variables_test.cpp)
  polyhive_add_suite(local LONG LINK polyhive_fixtures
    SOURCES local/behaviour_test.cpp local/data_files_test.cpp local/file_test.cpp local/format_test.cpp
            local/processes_test.cpp)
  polyhive_add_suite(copy_state LINK polyhive_base polyhive_fixtures SOURCES migration/state_format_test.cpp)
endif()

polyhive_add_suite(aws LINK polyhive_aws SOURCES aws/settings_test.cpp aws/signature_test.cpp)
polyhive_add_suite(s3_addresses LINK polyhive_storage SOURCES storage/s3_addresses_test.cpp)

add_subdirectory(decoder)
add_subdirectory(layers)
add_subdirectory(loader)
add_subdirectory(out_of_memory)
add_subdirectory(vendor)
