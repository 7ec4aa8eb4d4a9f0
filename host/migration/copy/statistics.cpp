#include "abi/base/partition_name.hpp"
#include "host/conventions/figures.hpp"
#include "host/migration/copy/copy.hpp"

namespace polyhive::migration {
namespace {

void write_statistics(const Copy& copy, const Table& table, const StatisticsByPartition& sets) {
  if (sets.contains("")) return copy.b.call(&Client::set_table_statistics, {table.database, table.name, sets.at("")});
  copy.b.call(&Client::set_partition_statistics, {table.database, table.name, sets});
}

ObjectName object_of(const TableCopy& table, const std::string& name) {
  return name.empty() ? table.object() : partition_of(table.source, name);
}

/// Picks the statistics of columns that B lacks. The other figures are parameters.
StatisticsByPartition to_write(const StatisticsByPartition& source, const StatisticsByPartition& stored,
                               Policy policy) {
  StatisticsByPartition sets;
  for (const auto& [name, statistics] : source) {
    const auto had = stored.find(name);
    for (const ColumnStatistics& column : statistics.columns) {
      const auto stays = [&](const ColumnStatistics& other) {
        return policy != Policy::add ? other == column : other.column == column.column;
      };
      if (had == stored.end() || std::ranges::none_of(had->second.columns, stays)) sets[name].columns.push_back(column);
    }
  }
  return sets;
}

/// Lists each column that B refuses, and takes it out of `source`.
void write_each(const Copy& copy, const TableCopy& table, const StatisticsByPartition& sets,
                StatisticsByPartition& source, const Sink& sink) {
  for (const auto& [name, statistics] : sets) {
    for (const ColumnStatistics& column : statistics.columns) {
      const StatisticsByPartition one{{name, {.columns = {column}}}};
      const auto step = [&] { write_statistics(copy, table.source, one); };
      if (!try_step(object_of(table, name), "statistics.columns." + column.column, sink, step)) {
        std::erase(source.at(name).columns, column);
      }
    }
  }
}

/// Deletes the statistics of the columns for which A has none. Returns whether there were any.
bool delete_others(const Copy& copy, const Table& table, const StatisticsByPartition& source,
                   const StatisticsByPartition& stored) {
  std::map<Names, Names> partitions_by_columns;
  for (const auto& [name, statistics] : stored) {
    Names others;
    for (const ColumnStatistics& one : statistics.columns) {
      if (std::ranges::count(source.at(name).columns, one.column, &ColumnStatistics::column) == 0)
        others.push_back(one.column);
    }
    if (!others.empty()) partitions_by_columns[others].push_back(name);
  }
  for (const auto& [columns, names] : partitions_by_columns) {
    names.front().empty()
        ? copy.b.call(&Client::delete_table_statistics, {{table.database, table.name, columns}})
        : copy.b.call(&Client::delete_partition_statistics, {{table.database, table.name, names, columns}});
  }
  return !partitions_by_columns.empty();
}

}  // namespace

StatisticsByPartition read_statistics(const Side& side, const Table& table, const Names& partitions) {
  if (partitions.front().empty()) return {{"", side.call(&Client::get_table_statistics, {table.database, table.name})}};
  // A side may spell a partition's name in its own way.
  std::map<PartitionValues, Statistics> by_values;
  for (auto& [name, statistics] :
       side.call(&Client::get_partition_statistics, {table.database, table.name, partitions})) {
    by_values[parse_partition_name(name)] = std::move(statistics);
  }
  StatisticsByPartition found;
  for (const std::string& name : partitions) found[name] = by_values[parse_partition_name(name)];
  return found;
}

StatisticsByPartition copy_statistics(const Copy& copy, const TableCopy& table, StatisticsByPartition source,
                                      Policy policy, const Sink& sink) {
  Names partitions;
  for (const auto& [name, statistics] : source) partitions.push_back(name);
  StatisticsByPartition stored =
      table.is_new ? StatisticsByPartition() : read_statistics(copy.b, table.source, partitions);
  const bool has_deleted = policy == Policy::mirror && delete_others(copy, table.source, source, stored);
  const StatisticsByPartition sets = to_write(source, stored, policy);
  if (!sets.empty() && !succeeds_together([&] { write_statistics(copy, table.source, sets); })) {
    write_each(copy, table, sets, source, sink);
  }
  if (has_deleted || !sets.empty()) stored = read_statistics(copy.b, table.source, partitions);
  for (auto& [name, statistics] : source) {
    compare_statistics(copy, object_of(table, name), std::move(statistics), stored[name], as_changes(sink));
  }
  return stored;
}

bool restore_figures(const Parameters& source, Parameters& stored, bool may_replace) {
  const std::string rows = figure_in(stored, "numRows");
  if (!may_replace && !rows.empty() && rows != figure_in(source, "numRows")) return false;
  bool changed = false;
  const auto restore = [&](const char* key) {
    if (figure_in(source, key) == figure_in(stored, key)) return;
    stored.erase(key);
    if (const auto found = source.find(key); found != source.end()) stored.insert(*found);
    changed = true;
  };
  restore("numRows");
  restore("rawDataSize");
  // A mark that calls nothing accurate stays. It is safe, and is right if the server has found other files.
  if (figure_in(stored, accuracy_key).find("true") != std::string::npos) restore(accuracy_key);
  return changed;
}

}  // namespace polyhive::migration
