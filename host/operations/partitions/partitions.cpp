#include <set>

#include "abi/base/partition_name.hpp"
#include "host/operations/partitions/selection.hpp"
#include "host/operations/perform.hpp"

namespace polyhive::operations {

Names perform(ClientCall& call, const op::ListPartitionNames& request) { return select(call, request).names.copy(); }

std::int64_t perform(ClientCall& call, const op::CountPartitions& request) {
  return std::ssize(select(call, request).names.views);
}

op::ExplainPartitionQuery::Response perform(ClientCall& call, const op::ExplainPartitionQuery& request) {
  return explain(call.read_table(request.database, request.table), request);
}

std::vector<PartitionValues> perform(ClientCall& call, const op::ListPartitionValues& request) {
  if (request.keys.empty()) fail(ErrorCode::invalid_argument, "name at least one partition key");
  const Table table = get_partitioned_table(call, request.database, request.table);
  std::vector<std::size_t> positions;
  for (const std::string& key : request.keys) positions.push_back(key_index(table, key));
  std::set<PartitionValues> distinct;
  const NameList names = list_names(call, table, {.filter = request.filter});
  for (const std::string_view name : names.views) {
    const PartitionValues values = parse_partition_name(name);
    PartitionValues chosen;
    for (const std::size_t position : positions) chosen.push_back(values.at(position));
    distinct.insert(std::move(chosen));
  }
  return {distinct.begin(), distinct.end()};
}

Partition perform(ClientCall& call, const op::GetPartition& request) {
  const Table table = get_partitioned_table(call, request.database, request.table);
  return std::move(require_partitions(call, table, {}, {request.values}).front());
}

op::GetPartitions::Response perform(ClientCall& call, const op::GetPartitions& request) {
  const Table table = get_partitioned_table(call, request.database, request.table);
  std::map<std::size_t, Partition> found;
  op::GetPartitions::Response response;
  response.missing =
      find_partitions(call, table, request.names, request.values,
                      [&](std::size_t position, PartitionView view) { found[position] = view.to_partition(); });
  for (auto& [position, partition] : found) response.partitions.push_back(std::move(partition));
  return response;
}

}  // namespace polyhive::operations
