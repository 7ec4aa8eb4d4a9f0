// Adding, changing and dropping partitions.
#include <set>

#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/server/metastore/handlers.hpp"

namespace polyhive::server::metastore {
namespace {

/// Finds the table from the first partition, for a request that does not name one.
Subject about_owner(MetastoreCall& call, const std::vector<Partition>& partitions) {
  const Partition& first = partitions.front();
  return call.about(first.catalog.value_or(""), first.database, first.table);
}

/// Refuses a request that would take too much memory once each partition has a copy of what they share.
void check_expansion(std::size_t bytes) {
  if (bytes <= thrift::max_memory) return;
  fail(ErrorCode::limit_exceeded, "with their columns the partitions take more than {} bytes; send fewer at a time",
       thrift::max_memory);
}

/// Clients from 4.0 may send the columns once, beside the partitions.
void prepare(const Subject& subject, std::vector<Partition>& partitions,
             const std::optional<std::vector<Column>>& columns = {}) {
  std::size_t bytes = 0;
  for (const Column& column : columns.value_or(std::vector<Column>())) {
    bytes += sizeof column + column.name.size() + column.type.size() + column.comment.value_or("").size();
  }
  check_expansion(bytes * partitions.size());
  for (Partition& partition : partitions) {
    if (!equal_ignoring_case(partition.database, subject.database) ||
        !equal_ignoring_case(partition.table, subject.table)) {
      fail(ErrorCode::invalid_argument, "a partition of {}.{} is given for {}.{}", partition.database, partition.table,
           subject.database, subject.table);
    }
    if (columns && partition.storage && partition.storage->columns.empty()) partition.storage->columns = *columns;
  }
}

/// Roughly the memory that a copy takes.
std::size_t size_of(const StorageDescriptor& storage) {
  thrift::Writer encoded;
  write(encoded, storage);
  const Skew skew = storage.skew.value_or(Skew());
  std::size_t elements = storage.columns.size() + storage.bucket_columns.size() + storage.sort_columns.size() +
                         storage.parameters.size() + storage.serde.parameters.size() + skew.columns.size();
  for (const Names& values : skew.values) elements += 1 + values.size();
  for (const auto& entry : skew.locations) elements += 1 + entry.first.size();
  return sizeof(Partition) + encoded.bytes.size() + elements * sizeof(Column);
}

/// A partition without a path of its own gets its usual folder.
Partition with_shared_storage(const wire::PartitionSpec& spec, StorageDescriptor storage,
                              wire::PartitionWithoutSD& bare) {
  storage.location =
      bare.relative_path.empty() ? std::nullopt : std::optional(storage.location.value_or("") + bare.relative_path);
  return {.values = parsed_values(given(bare.values)),
          .database = spec.database,
          .table = spec.table,
          .storage = std::move(storage),
          .parameters = std::move(or_empty(bare.parameters)),
          .create_time = bare.create_time.value_or(0),
          .last_access_time = bare.last_access_time.value_or(0)};
}

std::vector<Partition> read_back(MetastoreCall& call, const Subject& subject,
                                 const std::vector<Partition>& partitions) {
  op::GetPartitions request{subject.database, subject.table};
  for (const Partition& partition : partitions) request.values.push_back(partition.values);
  call.options().fresh = true;
  return call.run(&Client::get_partitions, request).partitions;
}

Partition add_one(MetastoreCall& call, const Subject& subject, const Partition& partition) {
  call.run(&Client::add_partitions, {subject.database, subject.table, {partition}});
  return after_write(
      [&] { return call.run(&Client::get_partition, {subject.database, subject.table, partition.values}); });
}

op::DropPartitions dropping(const Subject& subject, const auto& request) {
  const bool deletes = request.delete_data == true;
  return {.database = subject.database,
          .table = subject.table,
          .keep_data = !deletes,
          .purge = deletes && is_true(properties_of(request.environment), "ifPurge")};
}

/// Gives `wanted` what a move has changed: the location, and Spark's copy of it among the serde's parameters.
void keep_move(const StorageDescriptor& before, const StorageDescriptor& moved, StorageDescriptor& wanted) {
  wanted.location = moved.location;
  for (const auto& [key, value] : moved.serde.parameters) {
    const auto old = before.serde.parameters.find(key);
    if (old != before.serde.parameters.end() && old->second != value) wanted.serde.parameters[key] = value;
  }
}

/// Returns where the partitions are afterwards.
PartitionQuery exchange(MetastoreCall& call, auto& request) {
  const Subject target = call.about({}, request.dest_db, request.dest_table_name);
  const std::string target_catalog = call.catalog();
  const Subject source = call.about({}, request.source_db, request.source_table_name);
  if (call.catalog() != target_catalog) fail(ErrorCode::invalid_argument, "an exchange stays within one catalog");
  call.note(fmt::format("{} to {}.{}", call.object(), target.database, target.table));
  const PartitionSpec spec(given(request.partition_specs).begin(), given(request.partition_specs).end());
  call.run(&Client::exchange_partitions, {source.database, source.table, spec, target.database, target.table});
  return {.database = target.database, .table = target.table, .spec = spec};
}

}  // namespace

Partition add_partition(MetastoreCall& call, wire::AddPartition& request) {
  return add_one(call, about_owner(call, {given(request.definition)}), given(request.definition));
}

Partition append_partition(MetastoreCall& call, wire::AppendPartition& request) {
  const Subject subject = call.about(request);
  if (request.part_name.empty()) return add_one(call, subject, {.values = parsed_values(given(request.values))});
  wire::PartitionNameToSpec name{request.part_name};
  PartitionSpec spec = partition_name_to_spec(call, name);
  Partition partition;
  for (const Column& key : call.get_table(subject).partition_keys) {
    if (const auto entry = spec.extract(key.name)) partition.values.push_back(entry.mapped());
  }
  if (!spec.empty()) fail(ErrorCode::invalid_argument, "'{}' is not a partition key", spec.begin()->first);
  return add_one(call, subject, partition);
}

std::int32_t add_partitions(MetastoreCall& call, wire::AddPartitions& request) {
  std::vector<Partition>& partitions = given(request.new_parts);
  if (partitions.empty()) return 0;
  const Subject subject = about_owner(call, partitions);
  prepare(subject, partitions);
  call.run(&Client::add_partitions, {subject.database, subject.table, partitions});
  return static_cast<std::int32_t>(partitions.size());
}

std::int32_t add_partitions_pspec(MetastoreCall& call, wire::AddPartitionsPspec& request) {
  std::vector<wire::PartitionSpec>& specs = given(request.new_parts);
  if (specs.empty()) return 0;
  const Subject subject = call.about(specs.front());
  std::vector<Partition> partitions;
  std::size_t bytes = 0;
  for (wire::PartitionSpec& spec : specs) {
    if (!spec.shared) {
      std::ranges::move(or_empty(given(spec.partition_list).partitions), std::back_inserter(partitions));
      continue;
    }
    const StorageDescriptor& storage = given(spec.shared->sd);
    std::vector<wire::PartitionWithoutSD>& bare = or_empty(spec.shared->partitions);
    bytes += size_of(storage) * bare.size();
    check_expansion(bytes);
    for (wire::PartitionWithoutSD& one : bare) partitions.push_back(with_shared_storage(spec, storage, one));
  }
  prepare(subject, partitions);
  call.run(&Client::add_partitions, {subject.database, subject.table, partitions});
  return static_cast<std::int32_t>(partitions.size());
}

// The result holds the partitions that this call added. A client that sent the columns once expects them back that way.
wire::AddPartitionsResult add_partitions_req(MetastoreCall& call, wire::AddPartitionsReq& request) {
  const Subject subject = call.about(request);
  std::vector<Partition>& partitions = given(request.parts);
  prepare(subject, partitions, request.partition_col_schema);
  const bool if_not_exists = request.if_not_exists == true;
  const bool needs_result = request.need_result != false;
  if (if_not_exists && needs_result && !partitions.empty()) {
    std::set<PartitionValues> existing;
    for (const Partition& partition : read_back(call, subject, partitions)) existing.insert(partition.values);
    std::erase_if(partitions, [&](const Partition& partition) { return existing.contains(partition.values); });
  }
  if (partitions.empty()) return {.partitions = partitions};
  call.run(&Client::add_partitions, {subject.database, subject.table, partitions, if_not_exists});
  if (!needs_result) return {};
  return {.partitions = after_write([&] { return read_back(call, subject, partitions); }),
          .partition_col_schema = request.partition_col_schema};
}

void alter_partitions(MetastoreCall& call, wire::AlterPartitions& request) {
  const Subject subject = call.about(request);
  refuse_transaction(request.write_id);
  std::vector<Partition> partitions =
      request.definition ? std::vector{*request.definition} : std::move(given(request.new_parts));
  if (partitions.empty()) return;
  if (!call.options().catalog) call.options().catalog = partitions.front().catalog;
  prepare(subject, partitions, request.partition_col_schema);
  call.run(&Client::alter_partitions,
           {subject.database, subject.table, std::move(partitions), properties_of(request.environment)});
}

// Hive stores the new partition whole, but for its location. Clients seldom change more than the values.
void rename_partition(MetastoreCall& call, wire::RenamePartition& request) {
  const Subject subject = call.about(request);
  refuse_transaction(request.txnid);
  Partition& wanted = given(request.definition);
  call.options().fresh = true;
  const Partition before = find_partition(call, subject, {}, request.values);
  call.run(&Client::rename_partition, {subject.database, subject.table, before.values, wanted.values});

  if (!wanted.storage) wanted.storage = before.storage;
  if (wanted.storage && before.storage) wanted.storage->location = before.storage->location;
  if (wanted.parameters == before.parameters && wanted.storage == before.storage) return;
  after_write([&] {
    const Partition moved = call.run(&Client::get_partition, {subject.database, subject.table, wanted.values});
    if (wanted.storage && moved.storage && before.storage) keep_move(*before.storage, *moved.storage, *wanted.storage);
    call.run(&Client::alter_partitions, {subject.database, subject.table, {wanted}});
  });
}

// Servers return an empty partition.
Partition exchange_partition(MetastoreCall& call, wire::ExchangePartition& request) {
  exchange(call, request);
  return {};
}

std::vector<Partition> exchange_partitions(MetastoreCall& call, wire::ExchangePartitions& request) {
  const PartitionQuery moved = exchange(call, request);
  return after_write([&] {
    const Names names = call.run(&Client::list_partition_names, {moved});
    return call.run(&Client::get_partitions, {moved.database, moved.table, names}).partitions;
  });
}

bool drop_partition(MetastoreCall& call, wire::DropPartition& request) {
  op::DropPartitions drop = dropping(call.about(request), request);
  if (request.part_name.empty()) {
    drop.values = {parsed_values(given(request.values))};
  } else {
    drop.names = {request.part_name};
  }
  call.run(&Client::drop_partitions, drop);
  return true;
}

std::optional<std::vector<Partition>> drop_partitions_req(MetastoreCall& call, wire::DropPartitionsReq& request) {
  op::DropPartitions drop = dropping(call.about(request), request);
  if (given(request.parts).exprs) {
    fail(ErrorCode::unsupported, "only Hive can read its serialized expressions; drop the partitions by name");
  }
  drop.names = given(given(request.parts).names);
  drop.if_exists = request.if_exists == true;
  std::optional<std::vector<Partition>> dropped;
  call.options().fresh = true;
  if (request.need_result != false) {
    dropped = call.run(&Client::get_partitions, {drop.database, drop.table, drop.names}).partitions;
  }
  call.run(&Client::drop_partitions, drop);
  return dropped;
}

}  // namespace polyhive::server::metastore
