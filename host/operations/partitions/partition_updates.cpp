#include "host/operations/partitions/partition_updates.hpp"

#include <algorithm>

#include "abi/base/chunks.hpp"
#include "abi/base/parameters.hpp"
#include "abi/base/partition_name.hpp"
#include "host/base/attempt.hpp"
#include "host/conventions/figures.hpp"
#include "host/conventions/names.hpp"
#include "host/operations/accuracy.hpp"
#include "host/operations/locks/change_lock.hpp"
#include "host/operations/partitions/damaged_partitions.hpp"
#include "host/operations/partitions/selection.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/read_back.hpp"
#include "host/operations/write_back.hpp"

namespace polyhive::operations {
namespace {

/// It stands in `preserved`, which goes wherever the partition does.
constexpr const char* partial_mark = "partial";

/// The stored state of each of `given`, in the same order, even if one is given twice.
std::vector<Partition> read_stored(ClientCall& call, const Table& table, const std::vector<Partition>& given) {
  std::vector<PartitionValues> values;
  std::ranges::transform(given, std::back_inserter(values), &Partition::values);
  std::map<std::string, Partition> by_name;
  for (Partition& one : require_partitions(call, table, {}, values)) {
    const std::string name = make_partition_name(table.partition_keys, one.values);
    by_name[name] = std::move(one);
  }
  std::vector<Partition> stored;
  stored.reserve(values.size());
  for (const PartitionValues& one : values)
    stored.push_back(by_name.at(make_partition_name(table.partition_keys, one)));
  return stored;
}

/// Before 2.1, a server keeps the row count of a partition that has no file count only by marking it accurate. It has
/// counted the files by then, so a second write can take the mark off.
void undo_forced_accuracy(ClientCall& call, const Table& table, std::vector<Partition> written) {
  std::erase_if(written, [](const Partition& partition) {
    const auto has = [&](const char* key) { return partition.parameters.contains(key); };
    return (has("numFiles") && has("totalSize")) || !(has("numRows") || has("rawDataSize")) ||
           is_true(partition.parameters, accuracy_key);
  });
  if (written.empty()) return;
  std::vector<Partition> stored = read_stored(call, table, written);
  std::erase_if(stored, [](const Partition& partition) { return !is_true(partition.parameters, accuracy_key); });
  for (Partition& partition : stored) partition.parameters.erase(accuracy_key);
  if (!stored.empty()) call.send(op::AlterPartitions{table.database, table.name, std::move(stored)});
}

/// `before` has the stored state of each of the request's partitions.
void store(ClientCall& call, const ChangeLock& lock, const Table& table, const std::vector<Partition>& before,
           op::AlterPartitions request) {
  bool changes = false;
  for (std::size_t index = 0; index < before.size(); ++index) {
    doubt_changed_figures(call, before[index], request.partitions[index], request.environment);
    changes = changes || !is_stored_as(before[index], request.partitions[index]);
  }
  lock.check(call);
  call.send_and_settle(request, [&] { return changes && are_stored(call, table, request.partitions); });
  check_altered_text(call, table, before, request.partitions);
  if (!request.environment) undo_forced_accuracy(call, table, std::move(request.partitions));
}

void write_back(ClientCall& call, const ChangeLock& lock, const Table& table, std::vector<Partition> given,
                const std::optional<Parameters>& environment) {
  const std::vector<Partition> before = read_stored(call, table, given);
  std::vector<WriteBack<Partition>> write_backs;
  for (std::size_t index = 0; index < given.size(); ++index) {
    given[index] = write_backs.emplace_back(call, std::move(given[index]), before[index]).merged();
  }
  store(call, lock, table, before, {table.database, table.name, given, environment});

  std::vector<Partition> now;
  if (std::ranges::any_of(write_backs, &WriteBack<Partition>::wants_read_back)) {
    std::ignore = attempt([&] { now = read_stored(call, table, given); });
  }
  for (std::size_t index = 0; index < given.size(); ++index) {
    write_backs[index].remember(given[index], now.empty() ? std::nullopt : std::optional(now[index]));
  }
}

}  // namespace

void mark_as_partial(Partition& partition) { partition.preserved = Bytes{partial_mark}; }

void prepare_partition(const ClientCall& call, const Table& table, Partition& partition) {
  if (partition.preserved == Bytes{partial_mark}) {
    fail(ErrorCode::invalid_argument,
         "the partition {} was listed with only some of its fields; read it whole to write it", partition.name);
  }
  validate_values(table, partition.values);
  require_same_catalog(call, partition.catalog);
  partition.database = table.database;
  partition.table = table.name;
}

bool are_stored(ClientCall& call, const Table& table, const std::vector<Partition>& wanted, bool in_any_form) {
  std::map<PartitionValues, const Partition*> by_values;
  for (const Partition& partition : wanted) by_values[partition.values] = &partition;
  std::vector<PartitionValues> values;
  values.reserve(by_values.size());
  for (const auto& entry : by_values) values.push_back(entry.first);
  bool same = true;
  const Names missing = find_partitions(call, table, {}, values, [&](std::size_t position, PartitionView stored) {
    same = same && (in_any_form || is_stored_as(stored.to_partition(), *by_values.at(values[position])));
  });
  return same && missing.empty();
}

void update_partitions(ClientCall& call, const Table& table, const Names& names,
                       const std::function<bool(Partition& partition)>& edit) {
  // The fewer at a time, the shorter the moment in which a writer that takes no lock can be undone.
  constexpr std::size_t partitions_per_update = 100;
  const auto lock = ChangeLock::on_table(call, table.database, table.name);
  for_each_chunk(names, partitions_per_update, [&](const Names& some) {
    std::vector<Partition> before;
    op::AlterPartitions request{table.database, table.name};
    for (Partition& stored : require_partitions(call, table, some)) {
      Partition edited = stored;
      if (!edit(edited)) continue;
      before.push_back(std::move(stored));
      request.partitions.push_back(std::move(edited));
    }
    if (!before.empty()) store(call, lock, table, before, std::move(request));
  });
}

void perform(ClientCall& call, op::AlterPartitions request) {
  const Table table = get_partitioned_table(call, request.database, request.table);
  std::vector<PartitionValues> values;
  for (Partition& partition : request.partitions) {
    prepare_partition(call, table, partition);
    if (table.storage.location && !(partition.storage && partition.storage->location)) {
      fail(ErrorCode::invalid_argument,
           "a partition has no location, and would lose its files; write back one that was read");
    }
    values.push_back(partition.values);
  }
  const auto lock = ChangeLock::on_table(call, table.database, table.name);
  require_stored_names(call, table, {}, values);  // This fails before any partition is written.
  write_in_runs(std::move(request.partitions), [&](std::vector<Partition> run) {
    write_back(call, lock, table, std::move(run), request.environment);
  });
}

}  // namespace polyhive::operations
