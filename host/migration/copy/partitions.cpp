// The partitions of one table, a batch at a time.
#include <set>

#include "abi/base/chunks.hpp"
#include "abi/base/partition_name.hpp"
#include "host/conventions/names.hpp"
#include "host/conventions/projection.hpp"
#include "host/migration/copy/copy.hpp"
#include "host/migration/copy/portable.hpp"

namespace polyhive::migration {
namespace {

/// Statistics take a request for each partition, and the rate limit acts only between batches of them.
constexpr std::size_t largest_batch = 250;

using Partitions = std::vector<Partition>;
using PartitionsByName = std::map<std::string, Partition>;

/// One partition on its way.
struct PartitionCopy {
  Partition source{};
  Statistics statistics{};
  std::optional<Partition> stored{};  ///< What B had before.
  State state{};
  Policy for_definition = Policy::mirror;
  Policy for_statistics = Policy::mirror;
};

using Batch = std::map<std::string, PartitionCopy>;

Names names_in(const Batch& batch) {
  Names names;
  for (const auto& [name, partition] : batch) names.push_back(name);
  return names;
}

/// Gives each partition the name that it has in A, since B may spell the same values otherwise.
PartitionsByName read_from_b(const Copy& copy, const Table& table, const Batch& source) {
  op::GetPartitions request{table.database, table.name};
  std::map<PartitionValues, std::string> names;
  for (const auto& [name, partition] : source) {
    request.names.push_back(name);
    names[parse_partition_name(name)] = name;
  }
  PartitionsByName stored;
  for (Partition& partition : copy.b.call(&Client::get_partitions, request).partitions) {
    partition.name = names.at(parse_partition_name(partition.name));
    Partition& place = stored[partition.name];
    place = std::move(partition);
  }
  return stored;
}

/// Lists each partition that B refuses, and returns their names.
template <class Request>
Names write_partitions(const Copy& copy, Side::Method<void, Request> method, const Table& table, const Partitions& all,
                       const Sink& sink) {
  const auto send = [&](const Partitions& some) {
    write_what_fits(some, [&](const Partitions& fitting) {
      Request request{table.database, table.name, fitting};
      // A list that fails may have been written in part.
      if constexpr (requires { request.if_not_exists; }) request.if_not_exists = true;
      copy.b.call(method, request);
    });
  };
  Names refused;
  if (all.empty() || succeeds_together([&] { send(all); })) return refused;
  for (const Partition& one : all) {
    if (!try_step(partition_of(table, one.name), "", sink, [&] { send({one}); })) refused.push_back(one.name);
  }
  return refused;
}

/// Decides about a partition that B has. Returns false if nothing of it is to be written.
bool plan_existing(const Copy& copy, const TableCopy& table, PartitionCopy& partition, const Partition& stored,
                   const std::optional<Statistics>& statistics, const Sink& sink) {
  const Partition& source = partition.source;
  History history = copy.history_of(source.parameters, stored.parameters);
  const std::optional<State> noted = history.forth;
  partition.state = noted.value_or(State{copy.origin_a});
  if (!copy.options.mirror) {
    const bool replaces = copy.options.overwrite && copy.a.comparable(source) != copy.b.comparable(stored);
    partition.for_definition = replaces ? Policy::overwrite : Policy::leave;
    partition.for_statistics = copy.options.overwrite ? Policy::overwrite : Policy::add;
    return true;
  }

  const Digests definition = copy.digests_of(source, stored);
  const ObjectName object = partition_of(table.source, source.name);
  partition.for_definition = policy_for(copy, history, Part::definition, definition, object, sink);
  const bool writes_definition = partition.for_definition != Policy::leave;
  if (!writes_definition && standing_of(history, Part::definition, definition) == Standing::changed) return false;
  if (!writes_definition) partition.state.parts[Part::definition] = definition;

  partition.for_statistics = Policy::leave;
  if (statistics) {
    if (table.is_reshaped && history.forth) history.forth->parts[Part::statistics] = Digests::pending();
    const Digests now = digests_of_statistics(source.parameters, partition.statistics, stored.parameters, *statistics);
    partition.for_statistics = policy_for(copy, history, Part::statistics, now, object, sink);
    if (standing_of(history, Part::statistics, now) == Standing::in_step) {
      partition.state.parts[Part::statistics] = now;
      if (writes_definition) partition.for_statistics = Policy::mirror;
    }
  }
  // A copied partition without a state gets one when it is overwritten.
  const bool is_adopted = !noted && !history.back && copy.options.overwrite && table.state.is_made;
  partition.state.is_made = partition.state.is_made || is_adopted;
  return writes_definition || partition.for_statistics != Policy::leave || is_adopted ||
         (noted && partition.state != noted);
}

/// Reads what the decisions need, and takes those out of the batch that stay as they are. Returns false if the
/// statistics could not be read.
bool plan_batch(const Copy& copy, const TableCopy& table, Batch& batch, const Sink& sink) {
  PartitionsByName had = table.is_new ? PartitionsByName() : read_from_b(copy, table.source, batch);
  StatisticsByPartition in_a;
  StatisticsByPartition in_b;
  const bool has_statistics = try_step(table.object(), "partitions.statistics", sink, [&] {
    in_a = read_statistics(copy.a, table.source, names_in(batch));
    Names both;
    for (const auto& [name, partition] : had) both.push_back(name);
    if (copy.options.mirror && !both.empty()) in_b = read_statistics(copy.b, table.source, both);
  });
  for (const std::string& name : names_in(batch)) {
    PartitionCopy& partition = batch.at(name);
    partition.statistics = std::move(in_a[name]);
    partition.state = {copy.origin_a, true};
    const auto stored = had.find(name);
    if (stored == had.end()) continue;
    const std::optional<Statistics> statistics = has_statistics ? std::optional(in_b[name]) : std::nullopt;
    if (plan_existing(copy, table, partition, stored->second, statistics, sink)) {
      partition.stored = std::move(stored->second);
    } else {
      batch.erase(name);
    }
  }
  return has_statistics;
}

/// Gives the partition as it is first written. Its state is already the last one if B stores it as given and it has no
/// statistics, which saves a second write.
Partition first_form(const Copy& copy, PartitionCopy& partition) {
  Partition given = portable(copy.a.mapped(partition.source));
  State& state = partition.state;
  if (partition.for_definition != Policy::leave)
    state.parts[Part::definition] = copy.digests_of(partition.source, given);
  if (partition.for_statistics == Policy::mirror) {
    const Digests none = digests_of_statistics(partition.source.parameters, partition.statistics, {}, {});
    state.parts[Part::statistics] = !partition.stored && none.are_equal() ? none : Digests::pending();
  }
  if (partition.stored && partition.for_definition == Policy::leave) {
    given = *partition.stored;
  } else if (partition.stored) {
    if (partition.for_statistics == Policy::leave)
      restore_figures(partition.stored->parameters, given.parameters, true);
    given = in_place_of(*partition.stored, std::move(given));
  }
  given.parameters[state_key] = text_of(state);
  return given;
}

/// Adds or replaces definitions. It takes those that B refuses out of the batch.
void write_definitions(const Copy& copy, const Table& table, Batch& batch, const Sink& sink) {
  Partitions missing;
  Partitions different;
  for (auto& [name, partition] : batch) {
    if (partition.for_definition == Policy::leave && partition.for_statistics != Policy::mirror) continue;
    (partition.stored ? different : missing).push_back(first_form(copy, partition));
  }
  std::size_t written = missing.size() + different.size();
  if (!copy.options.dry_run) {
    for (const Names& refused : {write_partitions(copy, &Client::add_partitions, table, missing, sink),
                                 write_partitions(copy, &Client::alter_partitions, table, different, sink)}) {
      for (const std::string& name : refused) written -= batch.erase(name);
    }
  }
  copy.progress.partitions_written += static_cast<std::int64_t>(written);
}

/// Returns what B then has, of those whose statistics were all written or cannot be.
StatisticsByPartition write_statistics(const Copy& copy, const TableCopy& table, const Batch& batch, const Sink& sink) {
  std::map<Policy, StatisticsByPartition> by_policy;
  for (const auto& [name, partition] : batch) {
    if (partition.for_statistics != Policy::leave) by_policy[partition.for_statistics][name] = partition.statistics;
  }
  StatisticsByPartition stored;
  Names failed;
  const Sink noting = [&](Finding finding) {
    if (finding.verdict == Verdict::failed) failed.push_back(finding.object.name);
    sink(std::move(finding));
  };
  for (auto& entry : by_policy) {
    try_step(table.object(), "partitions.statistics", sink,
             [&] { stored.merge(copy_statistics(copy, table, std::move(entry.second), entry.first, noting)); });
  }
  for (const std::string& name : failed) stored.erase(name);
  return stored;
}

/// Puts the row counts back, and notes what B has stored. Returns whether that changed `stored`.
bool settle(const Copy& copy, PartitionCopy& partition, const StatisticsByPartition& statistics, Partition& stored) {
  const Parameters before = stored.parameters;
  const Partition& source = partition.source;
  if (partition.for_statistics != Policy::leave) {
    restore_figures(source.parameters, stored.parameters, partition.for_statistics != Policy::add);
  }
  if (partition.for_definition != Policy::leave)
    partition.state.parts[Part::definition] = copy.digests_of(source, stored);
  if (const auto found = statistics.find(source.name); found != statistics.end()) {
    note_written(partition.state, Part::statistics, partition.for_statistics,
                 digests_of_statistics(source.parameters, partition.statistics, stored.parameters, found->second));
  }
  if (copy.options.mirror || stored.parameters.contains(state_key))
    stored.parameters[state_key] = text_of(partition.state);
  return stored.parameters != before;
}

/// A mirror lists what it writes into a table that B had, since that table may have no row of its own.
void list_mirrored(const Table& table, const Batch& batch, const Sink& sink) {
  for (const auto& [name, partition] : batch) {
    if (partition.for_definition == Policy::leave && partition.for_statistics == Policy::leave) continue;
    sink({partition.stored ? Verdict::replaced : Verdict::copied, partition_of(table, name)});
  }
}

void copy_batch(const Copy& copy, const TableCopy& begun, Batch batch, const Sink& sink) {
  const Table& table = begun.source;
  const bool has_statistics = plan_batch(copy, begun, batch, sink);
  write_definitions(copy, table, batch, sink);
  if (copy.options.mirror && !begun.is_new) list_mirrored(table, batch, sink);
  if (batch.empty() || copy.options.dry_run) return;
  const StatisticsByPartition statistics =
      has_statistics ? write_statistics(copy, begun, batch, sink) : StatisticsByPartition();

  PartitionsByName stored = read_from_b(copy, table, batch);
  Partitions settled;
  for (auto& [name, partition] : stored) {
    if (settle(copy, batch.at(name), statistics, partition)) settled.push_back(partition);
  }
  write_partitions(copy, &Client::alter_partitions, table, settled, sink);
  if (!settled.empty()) stored = read_from_b(copy, table, batch);

  for (const auto& [name, partition] : batch) {
    const ObjectName object = partition_of(table, name);
    if (const auto found = stored.find(name); found != stored.end()) {
      compare_fields(copy, object, partition.source, found->second, as_changes(sink));
    } else {
      sink({.verdict = Verdict::failed,
            .object = object,
            .error = {{ErrorCode::not_found, "B: it took the partition, and has none of this name"}}});
    }
  }
}

Names only_in_b(const Copy& copy, const Table& table) {
  const op::ListPartitionNames request{{table.database, table.name}};
  std::set<PartitionValues> in_a;
  for (const std::string& name : stored_only([&] { return copy.a.call(&Client::list_partition_names, request); }))
    in_a.insert(parse_partition_name(name));
  Names names = stored_only([&] { return copy.b.call(&Client::list_partition_names, request); });
  std::erase_if(names, [&](const std::string& name) { return in_a.contains(parse_partition_name(name)); });
  return names;
}

}  // namespace

void copy_partitions(const Copy& copy, const TableCopy& table, const Sink& sink) {
  if (table.source.partition_keys.empty()) return;
  const std::size_t batch_size = std::min(statistics_batch_size(table.source), largest_batch);
  for (PartitionCursor cursor(copy.a, table.source); !cursor.at_end();) {
    Batch batch;
    for (Partition& partition : cursor.take(batch_size)) {
      PartitionCopy& place = batch[partition.name];
      place.source = std::move(partition);
    }
    copy.observer.partitions += std::ssize(batch);
    copy_batch(copy, table, std::move(batch), sink);
  }
  if (table.is_new) return;
  for_each_chunk(only_in_b(copy, table.source), batch_size, [&](const Names& names) {
    if (copy.options.mirror) return remove_partitions(copy, table, names, sink);
    for (const std::string& name : names) sink(kept(partition_of(table.source, name), "A has no such partition"));
  });
}

}  // namespace polyhive::migration
