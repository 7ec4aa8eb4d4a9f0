polyhive_add_layer(operations USES connection conventions filter schema storage
  LIBRARIES nlohmann_json::nlohmann_json
  SOURCES accuracy.cpp aggregation.cpp backend.cpp capabilities.cpp client_call.cpp databases.cpp definitions.cpp
          kept_constraints.cpp meter.cpp object_parts.cpp read_back.cpp scan.cpp security.cpp statistics.cpp
          stored_text.cpp table_changes.cpp table_update.cpp tables.cpp write_back.cpp)
polyhive_add_sources(operations partitions
  partitions/damaged_partitions.cpp
  partitions/listing.cpp partitions/narrowing.cpp partitions/partition_changes.cpp partitions/partition_exchange.cpp
  partitions/partition_moves.cpp partitions/partition_updates.cpp partitions/partitions.cpp partitions/prefetcher.cpp
  partitions/selection.cpp)
polyhive_add_sources(operations locks_and_deleting
  locks/change_lock.cpp locks/coordination.cpp locks/held_lock.cpp locks/lock_book.cpp locks/lock_owner.cpp
  locks/lock_tables.cpp deleting/database_drops.cpp deleting/deletion.cpp deleting/folder_view.cpp
  deleting/remote_files.cpp
  deleting/server_files.cpp deleting/sharers.cpp deleting/stored_objects.cpp deleting/table_drops.cpp)
