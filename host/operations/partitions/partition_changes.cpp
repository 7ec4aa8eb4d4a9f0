#include <algorithm>
#include <set>

#include "abi/base/ownership.hpp"
#include "abi/base/parameters.hpp"
#include "abi/base/partition_name.hpp"
#include "host/conventions/copy_mark.hpp"
#include "host/operations/deleting/folder_view.hpp"
#include "host/operations/deleting/remote_files.hpp"
#include "host/operations/deleting/server_files.hpp"
#include "host/operations/locks/change_lock.hpp"
#include "host/operations/partitions/damaged_partitions.hpp"
#include "host/operations/partitions/partition_moves.hpp"
#include "host/operations/partitions/partition_updates.hpp"
#include "host/operations/partitions/selection.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/read_back.hpp"
#include "host/schema/partition_folder.hpp"

namespace polyhive::operations {
namespace {

std::optional<std::string_view> location_of(const Partition& partition) {
  return partition.storage ? std::optional<std::string_view>(partition.storage->location) : std::nullopt;
}

void give_spark_folder(const Table& table, Partition& partition) {
  if (!partition.storage || partition.storage->location || !has_spark_folder(table, partition.values)) return;
  partition.storage->location = schema::partition_folder(table, partition.values);
  if (partition.storage->location) return;
  fail(ErrorCode::invalid_argument, "{}.{} has no folder; give it Spark's option path, or the partition a location",
       table.database, table.name);
}

/// Refuses a rename that would take along the files of another object. Returns whether the client must move the files
/// itself.
bool check_rename(const ClientCall& call, const Table& table, const Partition& partition) {
  if (call.options().verbatim || !moves_files(table)) return false;
  refuse_if_copy(table);
  std::vector<FolderToClear> clearings;
  add_clearing(clearings, call, table, partition.name, location_of(partition));
  if (clearings.empty() || remote_folder(call, location_of(partition))) return false;
  const bool moves_here = has_spark_folder(table, partition.values) && is_in_usual_folder(table, partition);
  if (moves_here || !leaves_shared_folders(call)) require_own_folders(call, clearings);
  return moves_here;
}

void check_truncation(ClientCall& call, const Table& table, const Names& partitions) {
  refuse_if_copy(table);
  std::vector<FolderToClear> clearings;
  if (table.partition_keys.empty()) {
    if (parse_location(schema::table_folder(table)) != parse_location(table.storage.location)) {
      fail(ErrorCode::unsupported,
           "Spark keeps the files of {}.{} in another folder than the metastore would empty; use TRUNCATE in SQL",
           table.database, table.name);
    }
    add_clearing(clearings, call, table, "", table.storage.location);
  } else if (!partitions.empty()) {
    find_partitions(call, table, partitions, {}, [&](std::size_t, PartitionView partition) {
      add_clearing(clearings, call, table, partition.name(), partition.location());
    });
  }
  require_own_folders(call, clearings);
}

}  // namespace

void perform(ClientCall& call, op::AddPartitions request) {
  const Table table = get_partitioned_table(call, request.database, request.table);
  std::set<std::string> names;
  std::vector<Partition> partitions;
  for (Partition& partition : request.partitions) {
    prepare_partition(call, table, partition);
    require_storable_values(call, table, partition.values);
    const std::string name = make_partition_name(table.partition_keys, partition.values);
    if (names.insert(name).second) {
      partitions.push_back(std::move(partition));
    } else if (!request.if_not_exists) {
      fail(ErrorCode::invalid_argument, "the partition {} is given twice", name);
    }
  }
  for (Partition& partition : partitions) {
    const StorageDescriptor given = partition.storage.value_or(StorageDescriptor{});
    if (given != StorageDescriptor{.location = given.location}) continue;
    partition.storage = table.storage;
    partition.storage->location = given.location;
  }
  if (!call.options().verbatim) {
    for (Partition& partition : partitions) give_spark_folder(table, partition);
  }
  write_in_runs(std::move(partitions), [&](std::vector<Partition> run) {
    const op::AddPartitions add{table.database, table.name, std::move(run), request.if_not_exists};
    add_checking_text(call, table, add, [&] {
      send_to_reach(call, add, [&] { return are_stored(call, table, add.partitions, add.if_not_exists); });
    });
  });
}

void perform(ClientCall& call, const op::RenamePartition& request) {
  const auto lock = ChangeLock::on_table(call, request.database, request.table);
  const Table table = get_partitioned_table(call, request.database, request.table);
  Partition partition = std::move(require_partitions(call, table, {}, {request.values}).front());
  find_partitions(call, table, {}, {request.new_values}, [&](std::size_t, PartitionView existing) {
    fail(presence_of({ObjectKind::partition, table.database, table.name, std::string(existing.name())}),
         "the partition {} already exists", existing.name());
  });
  const auto statistics = stored_statistics(call, {table.database, table.name, {partition.name}});
  const bool moves_here = check_rename(call, table, partition);
  require_renamable_to(call, table, request.new_values);
  if (moves_here) {
    move_partitions(call, table, table, {{partition, request.new_values}});
  } else {
    partition.values = request.new_values;
    call.send(op::MovePartition{table.database, table.name, request.values, partition});
  }

  Partition moved = std::move(require_partitions(call, table, {}, {request.new_values}).front());
  if (partition.storage && moved.storage && follow_move(*partition.storage, *moved.storage)) {
    call.send(op::AlterPartitions{table.database, table.name, {moved}});
  }
  restore_statistics(call, table, moved.name, statistics.at(partition.name));
}

void perform(ClientCall& call, const op::DropPartitions& request) {
  if (request.keep_data && request.purge) fail(ErrorCode::invalid_argument, "give keep_data or purge, not both");
  const Table table = get_partitioned_table(call, request.database, request.table);
  const bool is_guarded = !call.options().verbatim;
  const bool keep_data = request.keep_data || (is_guarded && is_copy(table));
  const bool deletes_files = !keep_data && loses_files(table);
  const bool deletes_remote = deletes_files && owns_files(table);
  Names names;
  std::vector<FolderToClear> clearings;
  std::map<std::string, Location> remote;
  const auto take = [&](std::size_t, PartitionView partition) {
    names.emplace_back(partition.name());
    if (const auto folder = deletes_remote ? remote_folder(call, partition.location()) : std::nullopt) {
      remote.emplace(partition.name(), *folder);
    }
    if (is_guarded) require_droppable(table, partition.to_partition());
    if ((is_guarded && deletes_files) || remote.contains(names.back())) {
      add_clearing(clearings, call, table, partition.name(), partition.location());
    }
  };
  const Names missing = find_partitions(call, table, request.names, request.values, take);
  if (!request.if_exists) require_stored_names(call, table, missing);
  std::set<std::string> shared;
  for (const std::size_t position : find_folders_to_keep(call, clearings)) {
    shared.insert(clearings[position].partition);
  }

  const auto drop = [&](Names some, bool keeps) {
    if (some.empty()) return;
    const op::DropPartitions step{table.database, table.name, std::move(some),        {},
                                  true,           keeps,      request.purge && !keeps};
    if (deletes_files && !keeps) {
      call.send(step);  // Reading back cannot settle this; see loses_files.
      std::vector<Location> folders;
      for (const std::string& name : step.names) {
        if (const auto folder = remote.find(name); folder != remote.end()) folders.push_back(folder->second);
      }
      return delete_remote_folders(call, folders);
    }
    call.send_and_settle(step, [&] {
      return find_partitions(call, table, step.names, {}, [](std::size_t, PartitionView) {}).size() ==
             step.names.size();
    });
  };
  write_in_runs(std::move(names), [&](Names run) {
    const auto own = std::ranges::stable_partition(run, [&](const std::string& name) { return shared.contains(name); });
    drop({own.begin(), own.end()}, keep_data);
    drop({run.begin(), own.begin()}, true);
  });
}

void perform(ClientCall& call, const op::TruncateTable& request) {
  const Table table = request.partitions ? get_partitioned_table(call, request.database, request.table)
                                         : call.send(op::GetTable{request.database, request.table});
  // Hive checks these in its compiler; the server deletes whatever it is asked to.
  if (table.type != table_type::managed &&
      !(table.type == table_type::external && is_true(table.parameters, "external.table.purge"))) {
    fail(ErrorCode::invalid_argument, "{}.{} is a {} and does not own its data, so it cannot be truncated",
         table.database, table.name, table.type);
  }
  if (is_true(table.parameters, "transactional") || table.parameters.contains("storage_handler") ||
      table.parameters.contains("metadata_location")) {
    fail(ErrorCode::unsupported, "{}.{} keeps its own record of its files, so only an engine can truncate it",
         table.database, table.name);
  }
  const Names names = request.partitions ? require_stored_names(call, table, *request.partitions)
                                         : select_names(call, table, {}).copy();
  require_below_roots(call, table, names);
  if (!call.options().verbatim) check_truncation(call, table, names);
  if (!call.options().verbatim) forget_spark_statistics(call, table, names);
  if (truncate_remote(call, table, names)) return;
  if (table.partition_keys.empty()) return call.send(request);
  write_in_runs(names, [&](Names run) { call.send(op::TruncateTable{table.database, table.name, std::move(run)}); });
}

}  // namespace polyhive::operations
