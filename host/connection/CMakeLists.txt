polyhive_add_layer(connection HOT USES aws conventions loader protocol settings
  LIBRARIES nlohmann_json::nlohmann_json
  SOURCES batch.cpp descriptors.cpp connection.cpp copied_batch.cpp glue_access.cpp pool.cpp relay.cpp replicas.cpp
          cache/cached.cpp cache/follower.cpp cache/scope.cpp cache/store.cpp)

if(POLYHIVE_STATIC)
  polyhive_add_sources(connection isolation isolation/no_helpers.cpp)
  return()
endif()
polyhive_add_sources(connection isolation isolation/helper.cpp isolation/isolated.cpp)

add_executable(polyhive_helper isolation/main.cpp)
target_link_libraries(polyhive_helper PRIVATE polyhive_connection)
set_target_properties(polyhive_helper PROPERTIES
  OUTPUT_NAME polyhive-helper RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/polyhive)
add_dependencies(polyhive_modules polyhive_helper)
install(TARGETS polyhive_helper DESTINATION ${CMAKE_INSTALL_LIBDIR}/polyhive)
