// Finding exactly the partitions that a caller means. A server's own matching differs by release and by database, so
// it is used only to narrow the names, and each name is then judged here.
#pragma once

#include <functional>

#include "host/operations/client_call.hpp"
#include "host/operations/partitions/name_list.hpp"
#include "host/operations/partitions/narrowing.hpp"
#include "polyhive/partitions.hpp"

namespace polyhive::operations {

/// Reads a table, and refuses one that has no partition keys.
Table get_partitioned_table(ClientCall& call, const std::string& database, const std::string& table);

/// The position of a partition key, in any letter case.
std::size_t key_index(const Table& table, std::string_view key);

/// Refuses values that do not name exactly one partition of `table`.
void validate_values(const Table& table, const PartitionValues& values);

/// The stored names that match, sorted. A caller that filters them itself may say what it has `confined` the keys to,
/// and is then spared some of the others.
NameList select_names(ClientCall& call, const Table& table, const PartitionQuery& query, const Confined& confined = {});

/// Works like `select_names`, for a caller's own listing or count. If the table's partitions are projected, it fails
/// where it finds none and warns where it finds some, unless the call is verbatim.
NameList list_names(ClientCall& call, const Table& table, const PartitionQuery& query);

struct Selection {
  Table table{};
  NameList names{};
  std::chrono::nanoseconds time_for_names{};
};

/// Reads the query's table, and works like `list_names`. Where it can, it does both at once.
Selection select(ClientCall& call, const PartitionQuery& query);

op::ExplainPartitionQuery::Response explain(const Table& table, const PartitionQuery& query);

/// Calls `found` with each of the given partitions that exists, and with its position among the distinct ones asked
/// for. Returns the names of the others.
Names find_partitions(ClientCall& call, const Table& table, const Names& names,
                      const std::vector<PartitionValues>& values,
                      const std::function<void(std::size_t position, PartitionView partition)>& found);

/// The given partitions in the order asked, each once. A missing one is `not_found`.
std::vector<Partition> require_partitions(ClientCall& call, const Table& table, const Names& names,
                                          const std::vector<PartitionValues>& values = {});

/// Works like `require_partitions`, but returns only the stored names.
Names require_stored_names(ClientCall& call, const Table& table, const Names& names,
                           const std::vector<PartitionValues>& values = {});

}  // namespace polyhive::operations
