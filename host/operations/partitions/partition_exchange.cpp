// Moving partitions, with their files, from one table to another.
#include <algorithm>

#include "abi/base/chunks.hpp"
#include "abi/base/ownership.hpp"
#include "abi/base/parameters.hpp"
#include "abi/base/partition_name.hpp"
#include "host/conventions/names.hpp"
#include "host/operations/deleting/server_files.hpp"
#include "host/operations/locks/change_lock.hpp"
#include "host/operations/partitions/partition_moves.hpp"
#include "host/operations/partitions/selection.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/read_back.hpp"
#include "host/schema/scan.hpp"
#include "polyhive/schema.hpp"

namespace polyhive::operations {
namespace {

constexpr std::size_t partitions_per_read = 500;

/// The server picks the exchanged partitions by a pattern but moves one folder, so a wider match would lose data.
void require_exact_server_match(ClientCall& call, const Table& table, const PartitionSpec& spec, const Names& exact) {
  Names values(spec.size());
  for (const auto& [key, value] : spec) {
    const std::size_t index = key_index(table, key);
    if (index >= values.size()) fail(ErrorCode::invalid_argument, "an exchange must name the leading partition keys");
    values[index] = value.value_or(std::string(default_partition));
  }
  Names matched = call.send(op::FetchPartitionNames{table.database, table.name, values});
  std::ranges::sort(matched);
  if (matched == exact) return;
  fail(ErrorCode::invalid_argument,
       "the server reads these values as a pattern, and would exchange {} partitions in place of {}", matched.size(),
       exact.size());
}

bool same_columns(const std::vector<Column>& one, const std::vector<Column>& other) {
  const auto essence = [](const Column& column) { return std::tie(column.name, column.type); };
  return std::ranges::equal(one, other, {}, essence, essence);
}

/// The server would compare only Hive's columns, which for a table of Spark's can be placeholders.
void require_same_schema(const Table& source, const Table& target) {
  const auto columns = [](const Table& table) {
    return schema::spark_provider(table) ? scan_info(table).columns.value_or(table.storage.columns)
                                         : table.storage.columns;
  };
  if (same_columns(columns(source), columns(target)) && same_columns(source.partition_keys, target.partition_keys)) {
    return;
  }
  fail(ErrorCode::invalid_argument, "{}.{} and {}.{} differ in their columns or partition keys", source.database,
       source.name, target.database, target.name);
}

/// The first `keys` folders of a partition's name or path.
std::string leading(std::string_view path, std::size_t keys) {
  const std::vector<std::string_view> pieces = split(path, '/');
  return join({pieces.begin(), pieces.begin() + static_cast<std::ptrdiff_t>(std::min(keys, pieces.size()))}, "/");
}

/// The server moves the one folder that holds all the partitions with these leading values.
void exchange_on_server(ClientCall& call, const op::ExchangePartitions& request, const Table& source,
                        const Table& target, const Names& names) {
  require_exact_server_match(call, source, request.spec, names);
  std::vector<FolderToClear> clearings;
  find_partitions(call, source, names, {}, [&](std::size_t, PartitionView partition) {
    add_clearing(clearings, call, source, partition.name(), partition.location());
    if (partition.location() == fmt::format("{}/{}", source.storage.location.value_or(""), partition.name())) return;
    fail(ErrorCode::invalid_argument,
         "the partition {} is not in its usual folder, so the server would leave its files behind", partition.name());
  });
  if (!call.options().verbatim) {
    const std::string moved = leading(names.front(), request.spec.size());
    if (is_server(call)) {
      add_clearing(clearings, call, source, moved, below(source.storage.location.value_or(""), moved));
      if (target.storage.location) require_vacant(call, below(*target.storage.location, moved));
    }
    require_own_folders(call, clearings);
  }
  op::ExchangePartitions lowered = request;
  lowered.spec.clear();
  for (const auto& [key, value] : request.spec) lowered.spec[lower_case(key)] = value;
  call.send(lowered);
  for_each_chunk(names, partitions_per_read, [&](const Names& some) {
    op::AlterPartitions change{target.database, target.name, require_partitions(call, target, some)};
    std::erase_if(change.partitions,
                  [](Partition& moved) { return !moved.storage || !follow_move({}, *moved.storage); });
    if (!change.partitions.empty()) call.send(change);
  });
}

/// Whether the client must move the files itself, because the metastore would not use Spark's folders.
bool must_exchange_here(const ClientCall& call, const Table& source, const Table& target, const std::string& name) {
  const PartitionValues values = parse_partition_name(name);
  if (call.options().verbatim || values.size() != target.partition_keys.size()) return false;
  return (has_spark_folder(source, values) || has_spark_folder(target, values)) &&
         (is_server(call) || (scheme_of(call) == net::Scheme::local && loses_files(source)));
}

void exchange_here(ClientCall& call, const Table& source, const Table& target, const Names& names) {
  require_same_schema(source, target);
  std::vector<FolderToClear> clearings;
  std::vector<PartitionMove> moves;
  for (const Partition& partition : require_partitions(call, source, names)) {
    if (!is_in_usual_folder(source, partition)) {
      fail(ErrorCode::invalid_argument, "the partition {} is not in its usual folder, so it cannot be exchanged",
           partition.name);
    }
    clearings.push_back({&source, source.database, partition.name, Location::parse(*partition.storage->location)});
    moves.push_back({partition, partition.values});
  }
  require_own_folders(call, clearings);
  move_partitions(call, source, target, moves);
}

/// Refuses an ACID table, and a table that `polyhive copy` has marked as sharing its files.
void require_exchangeable(const Table& table) {
  refuse_if_copy(table);
  if (!is_true(table.parameters, "transactional")) return;
  fail(ErrorCode::unsupported,
       "{}.{} is an ACID table, whose files are readable only with its own transactions; copy the rows with an engine",
       table.database, table.name);
}

}  // namespace

void perform(ClientCall& call, const op::ExchangePartitions& request) {
  if (request.spec.empty()) fail(ErrorCode::invalid_argument, "an exchange must name at least one partition key");
  const auto lock = ChangeLock::on_table(call, request.target_database, request.target_table);
  const Table source = get_partitioned_table(call, request.database, request.table);
  const Table target = get_partitioned_table(call, request.target_database, request.target_table);
  if (!call.options().verbatim) {
    require_exchangeable(source);
    require_exchangeable(target);
  }
  const Names names = select_names(call, source, {.spec = request.spec}).copy();
  if (names.empty())
    fail(absence_of({ObjectKind::partition, source.database, source.name}), "no partition of {}.{} has these values",
         source.database, source.name);
  if (const Names taken = select_names(call, target, {.spec = request.spec}).copy(); !taken.empty()) {
    fail(presence_of({ObjectKind::partition, target.database, target.name, taken.front()}),
         "the table {}.{} already has the partition {}", target.database, target.name, taken.front());
  }
  const auto statistics = stored_statistics(call, {source.database, source.name, names});
  if (must_exchange_here(call, source, target, names.front())) {
    exchange_here(call, source, target, names);
  } else {
    exchange_on_server(call, request, source, target, names);
  }
  for (const auto& [name, known] : statistics) restore_statistics(call, target, name, known);
}

}  // namespace polyhive::operations
