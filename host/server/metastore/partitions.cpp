// Reading partitions.
#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/server/metastore/handlers.hpp"
#include "host/server/metastore/hive_filter.hpp"

namespace polyhive::server::metastore {
namespace {

/// This is ten times what Java's clients accept by default.
constexpr std::size_t max_reply_bytes = std::size_t{1} << 30U;

std::string filter_of(const MetastoreCall& call, const std::string& filter) {
  if (trim(filter).empty()) return {};
  return translate_hive_filter(filter, call.method().ends_with("_req") ? LikeStyle::dots_and_sql : LikeStyle::dots);
}

/// `values` are those of the leading keys, and an empty value matches any. A negative limit means no limit.
PartitionQuery query_of(MetastoreCall& call, const Subject& subject, const Names& values,
                        std::optional<std::int32_t> limit) {
  PartitionQuery query{subject.database, subject.table};
  if (limit >= 0) query.limit = limit;
  if (values.empty()) return query;
  const std::vector<Column> keys = call.get_table(subject).partition_keys;
  if (values.size() > keys.size()) {
    fail(ErrorCode::invalid_argument, "there are {} values, and the table has {} partition keys", values.size(),
         keys.size());
  }
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!values[index].empty()) query.spec[keys[index].name] = values[index];
  }
  return query;
}

void attach_statistics(MetastoreCall& call, const Subject& subject, std::vector<Partition>& partitions,
                       const std::string& engine) {
  Names names;
  for (const Partition& partition : partitions) names.push_back(partition.name);
  auto statistics = statistics_of_partitions(call, subject, names, {}, engine);
  for (Partition& partition : partitions) {
    partition.column_statistics = statistics_set(call, subject, partition.name, statistics[partition.name], engine);
  }
}

}  // namespace

void write(thrift::Writer& out, const PartitionList& from) {
  if (!from.stream) return write(out, from.loaded);
  // A call that must wait for memory then holds no batches meanwhile.
  if (out.memory != nullptr) out.memory->grow_to(from.stream->expected_size() * Reservation::usual_partition_bytes);
  out.write(thrift::Tag::structure);
  const std::size_t count_at = out.bytes.size();
  out.write_size(0);
  std::size_t count = 0;
  while (const std::optional<PartitionBatch> batch = value_of(from.stream->next())) {
    for (const PartitionView partition : *batch) write(out, partition.to_partition());
    count += batch->size();
    if (out.bytes.size() > max_reply_bytes) {
      fail(ErrorCode::limit_exceeded, "the partitions take more than {} bytes; ask for fewer at a time",
           max_reply_bytes);
    }
  }
  thrift::Writer size;
  size.write_size(count);
  out.bytes.replace(count_at, size.bytes.size(), size.bytes);
}

// The ids are those of PartitionSpec, and then of PartitionListComposingSpec.
void write(thrift::Writer& out, const PartitionSpecList& from) {
  using thrift::Tag;
  out.write(Tag::structure);
  out.write_size(1);
  thrift::put<Tag::string>(out, 1, from.table.database);
  thrift::put<Tag::string>(out, 2, from.table.name);
  thrift::put<Tag::string>(out, 3, from.table.storage.location);
  out.write_field(Tag::structure, 5);
  thrift::put<Tag::list>(out, 1, from.partitions);
  out.write_stop();
  thrift::put<Tag::string>(out, 6, from.catalog);
  out.write_stop();
}

Partition find_partition(MetastoreCall& call, const Subject& subject, const std::string& name,
                         std::optional<Names>& values) {
  if (name.empty())
    return call.run(&Client::get_partition, {subject.database, subject.table, parsed_values(given(values))});
  std::vector<Partition> found =
      call.run(&Client::get_partitions, {subject.database, subject.table, {name}}).partitions;
  if (found.empty()) fail(ErrorCode::not_found, "{}.{} has no partition {}", subject.database, subject.table, name);
  return std::move(found.front());
}

Partition get_partition(MetastoreCall& call, wire::GetPartition& request) {
  return find_partition(call, call.about(request), request.part_name, request.values);
}

PartitionList get_partitions(MetastoreCall& call, wire::GetPartitions& request) {
  const Subject subject = call.about(request);
  if (request.names && (!request.names->empty() || !request.values)) {
    return {.loaded = call.run(&Client::get_partitions, {subject.database, subject.table, *request.names}).partitions};
  }
  PartitionQuery query = query_of(call, subject, or_empty(request.values), request.limit);
  query.filter = filter_of(call, request.filter);
  return {call.run(&Client::list_partitions, query)};
}

PartitionSpecList get_part_specs_by_filter(MetastoreCall& call, wire::GetPartSpecsByFilter& request) {
  const Subject subject = call.about(request);
  PartitionQuery query = query_of(call, subject, {}, request.limit);
  query.filter = filter_of(call, request.filter);
  return {call.catalog(), call.get_table(subject), {call.run(&Client::list_partitions, query)}};
}

std::vector<Partition> get_partitions_by_names(MetastoreCall& call, wire::GetPartitionsByNames& request) {
  const Subject subject = call.about(request);
  if (given(request.names).empty()) return {};
  std::vector<Partition> partitions =
      call.run(&Client::get_partitions, {subject.database, subject.table, given(request.names)}).partitions;
  if (request.get_column_stats == true) attach_statistics(call, subject, partitions, engine_of(request.engine));
  return partitions;
}

Names get_partition_names(MetastoreCall& call, wire::GetPartitionNames& request) {
  return call.run(&Client::list_partition_names,
                  {query_of(call, call.about(request), or_empty(request.values), request.limit)});
}

std::int32_t get_num_partitions_by_filter(MetastoreCall& call, wire::GetNumPartitionsByFilter& request) {
  const auto [database, table] = call.about(request);
  return static_cast<std::int32_t>(
      call.run(&Client::count_partitions, {{database, table, filter_of(call, request.filter)}}));
}

std::vector<wire::PartitionValuesRow> get_partition_values(MetastoreCall& call, wire::GetPartitionValues& request) {
  const auto [database, table] = call.about(request);
  if (request.distinct == false || !or_empty(request.order).empty()) {
    fail(ErrorCode::unsupported, "partition values come distinct, and in the order of their keys");
  }
  Names keys;
  for (const Column& key : given(request.keys)) keys.push_back(key.name);
  std::vector<wire::PartitionValuesRow> rows;
  for (const PartitionValues& values :
       call.run(&Client::list_partition_values, {database, table, keys, filter_of(call, request.filter)})) {
    rows.push_back({stored_texts(values)});
  }
  if (request.ascending == false) std::ranges::reverse(rows);
  if (request.limit > 0) keep_first(rows, request.limit);
  return rows;
}

PartitionValues partition_name_to_vals(MetastoreCall&, wire::PartitionNameToVals& request) {
  return request.part_name.empty() ? PartitionValues() : parse_partition_name(request.part_name);
}

PartitionSpec partition_name_to_spec(MetastoreCall&, wire::PartitionNameToSpec& request) {
  PartitionSpec spec;
  if (request.part_name.empty()) return spec;
  for (const std::string_view piece : split(request.part_name, '/')) {
    // A key is escaped as a value is.
    const PartitionValues pair =
        parse_partition_name(fmt::format("key={}/{}", piece.substr(0, piece.find('=')), piece));
    spec[stored_texts(pair).front()] = pair.back();
  }
  return spec;
}

// The request names no table, and so no metastore. The one that gets the partition checks the characters itself.
bool partition_name_has_valid_characters(MetastoreCall&, wire::PartitionNameHasValidCharacters&) { return true; }

}  // namespace polyhive::server::metastore
