#include <algorithm>

#include "abi/base/ownership.hpp"
#include "abi/base/partition_name.hpp"
#include "plugins/local/metastore.hpp"
#include "plugins/local/validation.hpp"
#include "plugins/sdk/batch_builder.hpp"

namespace polyhive::local {
namespace {

using enum ErrorCode;

std::string name_for(const Table& table, const PartitionValues& values) {
  if (values.size() == table.partition_keys.size()) return make_partition_name(table.partition_keys, values);
  fail(invalid_argument, "a partition of {}.{} has {} values, but {} were given", table.database, table.name,
       table.partition_keys.size(), values.size());
}

Location location_of(const Partition& partition) {
  return partition.storage ? partition.storage->location : std::nullopt;
}

Location usual_location(const Table& table, const std::string& name) {
  return table.storage.location ? Location(below(*table.storage.location, name)) : std::nullopt;
}

/// Normalizes a partition for storing, and returns its name.
std::string prepare(const Table& table, Partition& partition) {
  std::ranges::replace(partition.values, PartitionValue(default_partition), PartitionValue());
  if (partition.storage) normalize(partition.storage->location);
  stamp(partition.parameters);
  return name_for(table, partition.values);
}

void require_free_name(Step& step, const Stored<Table>& table, const std::string& name) {
  if (!step.find_partition_id(table, name)) return;
  fail(already_exists, "the table {}.{} already has the partition {}", table->database, table->name, name);
}

/// Returns the names that have `values` at the leading keys. An empty value matches any.
Names names_with(Step& step, const Stored<Table>& table, const Names& values) {
  const std::vector<Column>& keys = table->partition_keys;
  if (values.size() > keys.size()) fail(invalid_argument, "there are more values than partition keys");
  Names pieces(values.size());
  std::string prefix;
  bool leading = true;
  for (std::size_t index = 0; index < values.size(); ++index) {
    leading = leading && !values[index].empty();
    if (values[index].empty()) continue;
    pieces[index] = make_partition_name({keys[index]}, {values[index]});
    if (leading) prefix += (index > 0 ? "/" : "") + pieces[index];
  }
  Names names = prefix.empty()
                    ? step.partition_names(table)
                    : step.sql().names("SELECT name FROM partitions WHERE table_id = ? AND name >= ? AND name < ?",
                                       {table.id, prefix, prefix + '0'});  // '0' follows '/'.
  std::erase_if(names, [&](std::string_view name) {
    return std::ranges::any_of(pieces, [&](const std::string& wanted) {
      const std::string_view piece = name.substr(0, name.find('/'));
      name.remove_prefix(std::min(piece.size() + 1, name.size()));
      return !wanted.empty() && piece != wanted;
    });
  });
  return names;
}

void require_same_schema(const Table& source, const Table& target) {
  if (same_names_and_types(source.storage.columns, target.storage.columns) &&
      same_names_and_types(source.partition_keys, target.partition_keys)) {
    return;
  }
  fail(invalid_argument, "{}.{} and {}.{} differ in their columns or partition keys", source.database, source.name,
       target.database, target.name);
}

}  // namespace

Names Metastore::fetch_partition_names(const op::FetchPartitionNames& request) {
  Step step = reading();
  return names_with(step, step.table(request.database, request.table), request.values);
}

arrow::Owned<ArrowArray> Metastore::fetch_partitions(const op::FetchPartitions& request) {
  Step step = reading();
  const Stored<Table> table = step.table(request.database, request.table);
  sdk::BatchBuilder batch;
  Names found;
  for (const std::string& name : request.names) {
    auto partition = step.find_partition(table, name);
    if (!partition) continue;
    batch.add(std::move(partition->object));
    found.push_back(name);
  }
  return std::move(batch).finish({request.database, request.table, found, request.fields});
}

void Metastore::add_partitions(op::AddPartitions& request) {
  Step step = writing();
  const Stored<Table> table = step.table(request.database, request.table);
  Names added;
  for (Partition& partition : request.partitions) {
    const std::string name = prepare(table.object, partition);
    if (request.if_not_exists && step.find_partition_id(table, name)) continue;
    require_free_name(step, table, name);
    if (table->type == table_type::view) {
      if (location_of(partition)) fail(invalid_argument, "a partition of a view cannot have a location");
      partition.storage.reset();
    } else if (partition.storage && !partition.storage->location) {
      partition.storage->location = usual_location(table.object, name);
    }
    if (partition.create_time == 0) partition.create_time = now();
    step.folders().create(location_of(partition), owns_files(table.object));
    step.save_partition(table, {}, std::move(partition));
    added.push_back(name);
  }
  if (added.empty()) return;
  step.notify("ADD_PARTITION", table->database, table->name, {{"partitions", added}});
  step.commit();
}

void Metastore::alter_partitions(op::AlterPartitions& request) {
  Step step = writing();
  const Stored<Table> table = step.table(request.database, request.table);
  Names names;
  for (Partition& partition : request.partitions) {
    const Stored<Partition> before = step.partition(table, names.emplace_back(prepare(table.object, partition)));
    if (partition.create_time == 0) partition.create_time = before->create_time;
    if (before->storage && partition.storage) {
      if (!partition.storage->location) partition.storage->location = before->storage->location;
      drop_stale_statistics(step, table.id, before.id, before->storage->columns, partition.storage->columns);
    }
    step.save_partition(table, before.id, std::move(partition));
  }
  step.drop_unused_storages(table);
  step.notify("ALTER_PARTITION", table->database, table->name, {{"partitions", names}});
  step.commit();
}

void Metastore::move_partition(op::MovePartition& request) {
  Step step = writing();
  const Stored<Table> table = step.table(request.database, request.table);
  const std::string old_name = name_for(table.object, request.values);
  const Stored<Partition> before = step.partition(table, old_name);
  Partition& partition = request.definition;
  const std::string name = prepare(table.object, partition);
  require_free_name(step, table, name);
  const Location source = location_of(before.object);
  const Location target = usual_location(table.object, name);
  if (moves_files(table.object) && partition.storage && source != target && path_of(target) &&
      step.folders().is_own(source, table.id, before.id)) {
    step.folders().move(source, target);
    partition.storage->location = target;
  }
  step.save_partition(table, before.id, std::move(partition));
  step.drop_unused_storages(table);
  step.notify("ALTER_PARTITION", table->database, table->name, {{"partitions", {old_name, name}}});
  step.commit();
}

void Metastore::exchange_partitions(const op::ExchangePartitions& request) {
  Step step = writing();
  const Stored<Table> source = step.table(request.database, request.table);
  const Stored<Table> target = step.table(request.target_database, request.target_table);
  require_same_schema(source.object, target.object);
  if (!owns_files(source.object) || !path_of(source->storage.location) || !path_of(target->storage.location)) {
    fail(unsupported,
         "an exchange moves files, and the module local moves only those that a table owns on this machine");
  }
  Names values;
  for (const Column& key : source->partition_keys) {
    const auto given = request.spec.find(key.name);
    values.push_back(given == request.spec.end() ? "" : given->second.value_or(std::string(default_partition)));
  }
  const Names names = names_with(step, source, values);
  if (names.empty()) fail(not_found, "no partition of {}.{} has these values", source->database, source->name);
  for (const std::string& name : names) {
    require_free_name(step, target, name);
    auto [id, partition] = step.partition(source, name);
    if (!partition.storage || !step.folders().is_own(partition.storage->location, source.id, id)) {
      fail(invalid_argument, "the partition {} has no folder of its own to move", name);
    }
    step.folders().move(partition.storage->location, usual_location(target.object, name));
    partition.storage->location = usual_location(target.object, name);
    step.save_partition(target, id, std::move(partition));
    step.sql().run("UPDATE column_statistics SET table_id = ? WHERE partition_id = ?", {target.id, id});
    step.sql().run("DELETE FROM privileges WHERE partition_id = ?", {id});
  }
  step.drop_unused_storages(source);
  step.notify("ADD_PARTITION", target->database, target->name, {{"partitions", names}});
  step.notify("DROP_PARTITION", source->database, source->name, {{"partitions", names}});
  step.commit();
}

// The host passes stored names only, and has dealt with those that are missing.
void Metastore::drop_partitions(const op::DropPartitions& request) {
  Step step = writing();
  const Stored<Table> table = step.table(request.database, request.table);
  Names dropped;
  for (const std::string& name : request.names) {
    const auto partition = step.find_partition(table, name);
    if (!partition) continue;
    step.sql().run("DELETE FROM partitions WHERE id = ?", {partition->id});
    if (!request.keep_data && owns_files(table.object)) {
      step.folders().remove(location_of(partition->object), table.id, table->storage.location);
    }
    dropped.push_back(name);
  }
  if (dropped.empty()) return;
  step.drop_unused_storages(table);
  step.notify("DROP_PARTITION", table->database, table->name, {{"partitions", dropped}});
  step.commit();
}

}  // namespace polyhive::local
