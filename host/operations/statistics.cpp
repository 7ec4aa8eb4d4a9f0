#include <algorithm>
#include <cmath>

#include "abi/base/chunks.hpp"
#include "host/base/number.hpp"
#include "host/conventions/figures.hpp"
#include "host/conventions/names.hpp"
#include "host/operations/accuracy.hpp"
#include "host/operations/aggregation.hpp"
#include "host/operations/partitions/partition_updates.hpp"
#include "host/operations/partitions/selection.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/table_update.hpp"
#include "host/schema/spark_statistics.hpp"

namespace polyhive::operations {
namespace {

// Servers put all the names of a request into one SQL statement.
constexpr std::size_t max_columns_per_call = 100;
constexpr std::size_t max_partitions_per_call = 100;

/// The parameters that hold the figures of a table or a partition.
constexpr std::pair<const char*, std::optional<std::int64_t> Statistics::*> figures[] = {
    {"numRows", &Statistics::row_count},
    {"numFiles", &Statistics::file_count},
    {"rawDataSize", &Statistics::raw_data_size},
    {"totalSize", &Statistics::total_size},
};

Statistics read_figures(const Parameters& parameters) {
  Statistics statistics;
  for (const auto& [key, member] : figures) {
    const auto found = parameters.find(key);
    if (found == parameters.end()) continue;
    const auto value = number_in<std::int64_t>(found->second);
    if (value && *value >= 0) statistics.*member = value;  // -1 is Hive's word for "unknown".
  }
  return statistics;
}

bool has_figures(const Statistics& statistics) {
  return std::ranges::any_of(figures, [&](const auto& figure) { return (statistics.*figure.second).has_value(); });
}

/// Returns the keys written.
Names write_figures(const Statistics& statistics, Parameters& parameters) {
  Names written;
  for (const auto& [key, member] : figures) {
    if (!(statistics.*member)) continue;
    if (*(statistics.*member) < 0) fail(ErrorCode::invalid_argument, "a count or a size is negative");
    set_figure(parameters, key, std::to_string(*(statistics.*member)));
    written.emplace_back(key);
  }
  return written;
}

/// Removes the accuracy marks of these columns or, if none is named, the whole mark, numRows and rawDataSize, and
/// Spark's statistics likewise. Returns whether anything was removed. Hive would take a column that is marked accurate
/// and has no statistics for an empty one.
bool erase_figures(Parameters& parameters, Names columns, const std::string& engine, bool is_verbatim) {
  for (std::string& column : columns) normalize_name("column", column);
  const bool had_sparks = !is_verbatim && engine == "hive" && schema::erase_spark_statistics(parameters, columns);
  if (!columns.empty()) return (engine == "hive" && doubt_columns(parameters, columns)) || had_sparks;
  return parameters.erase("numRows") + parameters.erase("rawDataSize") + parameters.erase(accuracy_key) > 0 ||
         had_sparks;
}

const Column& column_of(const Table& table, std::string name) {
  normalize_name("column", name);
  const auto found = std::ranges::find(table.storage.columns, name, &Column::name);
  if (found != table.storage.columns.end()) return *found;
  fail(absence_of({ObjectKind::column, table.database, table.name, name}), "the table {}.{} has no data column {}",
       table.database, table.name, name);
}

/// Returns column statistics by partition name, with the empty name for the table itself. Each list is in the order
/// asked.
op::FetchColumnStatistics::Response fetch_columns(ClientCall& call, const Table& table, const Names& partitions,
                                                  const Names& asked, const std::string& engine) {
  Names columns;
  for (const std::string& name : asked) {
    if (!schema::is_column_of_spark_alone(table, name)) columns.push_back(column_of(table, name).name);
  }
  if (asked.empty()) std::ranges::transform(table.storage.columns, std::back_inserter(columns), &Column::name);

  op::FetchColumnStatistics::Response result;
  for_each_chunk(without_repeats(columns), max_columns_per_call, [&](const Names& some_columns) {
    const auto fetch = [&](const Names& some_partitions) {
      const op::FetchColumnStatistics request{{table.database, table.name, some_partitions, some_columns, engine}};
      for (auto& [partition, found] : call.send(request)) {
        std::ranges::sort(found, {}, [&](const auto& one) { return std::ranges::find(some_columns, one.column); });
        std::ranges::move(found, std::back_inserter(result[partition]));
      }
    };
    partitions.empty() ? fetch({}) : for_each_chunk(partitions, max_partitions_per_call, fetch);
  });
  return result;
}

/// MySQL and Derby cannot store these, and a server finds that out only after its retries. Leaving a bound out is no
/// cure, since Hive would answer min and max with null.
void require_finite(const ColumnStatistics& statistics) {
  const ColumnStatisticsData& data = statistics.data;
  const double numbers[] = {
      data.floating ? data.floating->low.value_or(0) : 0, data.floating ? data.floating->high.value_or(0) : 0,
      data.string ? data.string->average_length : 0, data.binary ? data.binary->average_length : 0};
  if (std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) return;
  fail(ErrorCode::invalid_argument,
       "the statistics of the column {} have NaN or infinity, which a metastore's database cannot hold; leave out the "
       "column",
       statistics.column);
}

/// Checks everything before anything is written. A column's type may be left to the table.
void prepare_columns(const Table& table, std::vector<ColumnStatistics>& columns) {
  for (ColumnStatistics& statistics : columns) {
    const Column& column = column_of(table, statistics.column);
    statistics.column = column.name;
    if (statistics.type.empty()) statistics.type = column.type;
    require_fitting_kind(statistics);
    require_finite(statistics);
  }
}

void erase_columns(ClientCall& call, const Table& table, const Names& partitions, const Names& columns,
                   const std::string& engine) {
  for (const auto& [partition, stored] : fetch_columns(call, table, partitions, columns, engine)) {
    for (const ColumnStatistics& one : stored) {
      const auto of = partition.empty() ? std::nullopt : std::optional(partition);
      call.send(op::EraseColumnStatistics{table.database, table.name, of, one.column, engine});
    }
  }
}

/// The statistics that hold once rows with the statistics `added` have joined a table or, if one is named, a partition.
/// `parameters` are those of that table or partition. A column that is marked accurate and has no statistics had no
/// rows.
std::vector<ColumnStatistics> merge_columns(ClientCall& call, const Table& table, const Names& partition,
                                            const Parameters& parameters, std::vector<ColumnStatistics> added,
                                            const std::string& engine) {
  const Names accurate = accurate_columns(parameters);
  std::erase_if(added, [&](const ColumnStatistics& one) { return std::ranges::count(accurate, one.column) == 0; });
  if (added.empty()) return {};
  Names columns;
  std::ranges::transform(added, std::back_inserter(columns), &ColumnStatistics::column);
  for (const auto& entry : fetch_columns(call, table, partition, columns, engine)) {
    for (const ColumnStatistics& stored : entry.second) {
      const auto one = std::ranges::find(added, stored.column, &ColumnStatistics::column);
      if (one == added.end()) continue;
      Statistics sum = aggregate({{"added", {.columns = {*one}}}, {"stored", {.columns = {stored}}}});
      if (sum.columns.empty()) {
        fail(ErrorCode::invalid_argument,
             "the stored statistics of the column {} are of another kind, so none can be added to them; delete them",
             stored.column);
      }
      *one = std::move(sum.columns.front());
    }
  }
  return added;
}

/// A merge reads and writes back, so it needs a lock even in a verbatim call.
ChangeLock lock_for(const ClientCall& call, const auto& request) {
  return request.merge ? ChangeLock::for_comparison(call, request.database, request.table)
                       : ChangeLock::on_table(call, request.database, request.table);
}

void store_columns(ClientCall& call, const Table& table, const std::optional<std::string>& partition,
                   const std::vector<ColumnStatistics>& columns, const std::string& engine) {
  for_each_chunk(columns, max_columns_per_call, [&](std::vector<ColumnStatistics> some) {
    const auto now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
    const StatisticsSubject subject{!partition, table.database, table.name, partition, now};
    call.send(op::StoreColumnStatistics{{.subject = subject, .columns = std::move(some), .engine = engine}});
  });
}

/// Whether Spark's statistics stand in where the metastore's are absent.
bool takes_sparks(const ClientCall& call, const std::string& engine) {
  return call.options().spark_statistics && !call.options().verbatim && engine == "hive";
}

std::map<std::string, Statistics> read_partition_statistics(ClientCall& call, const op::GetPartitionStatistics& request,
                                                            bool with_sparks) {
  const Table table = get_partitioned_table(call, request.database, request.table);
  std::map<std::string, Statistics> result;
  for_each_chunk(request.partitions, 10 * max_partitions_per_call, [&](const Names& some) {
    Names stored;
    for (const Partition& partition : require_partitions(call, table, some)) {
      result[partition.name] = read_figures(partition.parameters);
      if (with_sparks) schema::add_spark_figures(partition.parameters, result[partition.name]);
      stored.push_back(partition.name);
    }
    for (auto& [partition, columns] : fetch_columns(call, table, stored, request.columns, request.engine)) {
      if (result.contains(partition)) result[partition].columns = std::move(columns);
    }
  });
  return result;
}

}  // namespace

void restore_statistics(ClientCall& call, const Table& table, const std::string& partition, Statistics statistics) {
  std::erase_if(statistics.columns, [](const ColumnStatistics& one) { return one.data == ColumnStatisticsData{}; });
  store_columns(call, table, partition, statistics.columns, "hive");
}

void prepare_statistics(const Table& table, Statistics& statistics) {
  prepare_columns(table, statistics.columns);
  Parameters unused;
  write_figures(statistics, unused);
}

Names changed_row_figures(const Table& before, const Table& after) {
  const Statistics was = read_figures(before.parameters);
  const Statistics now = read_figures(after.parameters);
  Statistics changed;
  if (now.row_count != was.row_count) changed.row_count = now.row_count;
  if (now.raw_data_size != was.raw_data_size) changed.raw_data_size = now.raw_data_size;
  Parameters unused;
  return write_figures(changed, unused);
}

std::map<std::string, Statistics> stored_statistics(ClientCall& call, const op::GetPartitionStatistics& request) {
  return read_partition_statistics(call, request, false);
}

Statistics figures_in(const ClientCall& call, const Parameters& parameters) {
  Statistics statistics = read_figures(parameters);
  if (call.options().spark_statistics) schema::add_spark_figures(parameters, statistics);
  return statistics;
}

void forget_spark_statistics(ClientCall& call, const Table& table, const Names& partitions) {
  // Spark analyzes a partition without touching its table, so only a table that Spark has never seen is passed over.
  const auto is_sparks = [](const auto& parameter) { return parameter.first.starts_with("spark."); };
  if (std::ranges::none_of(table.parameters, is_sparks)) return;
  if (!partitions.empty()) {
    update_partitions(call, table, partitions,
                      [](Partition& partition) { return schema::erase_spark_statistics(partition.parameters); });
  }
  update_table(call, {table.database, table.name}, [](const Table&, op::StoreTable& stored) {
    return schema::erase_spark_statistics(stored.definition.parameters);
  });
}

Statistics perform(ClientCall& call, const op::GetTableStatistics& request) {
  const Table table = call.read_table(request.database, request.table);
  Statistics statistics = read_figures(table.parameters);
  statistics.columns = std::move(fetch_columns(call, table, {}, request.columns, request.engine)[""]);
  if (takes_sparks(call, request.engine)) schema::add_spark_statistics(table, request.columns, statistics);
  return statistics;
}

std::map<std::string, Statistics> perform(ClientCall& call, const op::GetPartitionStatistics& request) {
  return read_partition_statistics(call, request, takes_sparks(call, request.engine));
}

Statistics perform(ClientCall& call, const op::AggregatePartitionStatistics& request) {
  return aggregate(perform(call, static_cast<const op::GetPartitionStatistics&>(request)));
}

// Even column statistics need the lock, since the server rewrites the table's parameters to store them.
void perform(ClientCall& call, op::SetTableStatistics request) {
  const ChangeLock lock = lock_for(call, request);
  const Table table = call.send(op::GetTable{request.database, request.table});
  prepare_statistics(table, request.statistics);
  std::vector<ColumnStatistics>& columns = request.statistics.columns;
  if (request.merge) columns = merge_columns(call, table, {}, table.parameters, std::move(columns), request.engine);
  if (has_figures(request.statistics)) {
    update_table(call, {table.database, table.name}, [&](const Table&, op::StoreTable& stored) {
      stored.new_figures = write_figures(request.statistics, stored.definition.parameters);
      return true;
    });
  }
  store_columns(call, table, std::nullopt, columns, request.engine);
}

void perform(ClientCall& call, op::SetPartitionStatistics request) {
  const ChangeLock lock = lock_for(call, request);
  const Table table = get_partitioned_table(call, request.database, request.table);
  Names given;
  for (auto& [name, statistics] : request.statistics) {
    prepare_statistics(table, statistics);
    given.push_back(name);
  }
  const Names stored = require_stored_names(call, table, given);
  if (stored.size() != given.size()) fail(ErrorCode::invalid_argument, "a partition is given under two spellings");
  std::map<std::string, Statistics> by_stored_name;
  Names with_figures;
  for (std::size_t index = 0; index < stored.size(); ++index) {
    const std::string& name = stored[index];
    Statistics& statistics = by_stored_name[name] = std::move(request.statistics.at(given[index]));
    if (has_figures(statistics)) with_figures.push_back(name);
    if (!request.merge) continue;
    const Parameters parameters = require_partitions(call, table, {name}).front().parameters;
    statistics.columns = merge_columns(call, table, {name}, parameters, statistics.columns, request.engine);
  }
  // The figures go first: a new row count takes away the marks of the columns that were accurate for the old one.
  update_partitions(call, table, with_figures, [&](Partition& partition) {
    return !write_figures(by_stored_name.at(partition.name), partition.parameters).empty();
  });
  for (const auto& [name, statistics] : by_stored_name) {
    store_columns(call, table, name, statistics.columns, request.engine);
  }
}

void perform(ClientCall& call, const op::DeleteTableStatistics& request) {
  const auto lock = ChangeLock::on_table(call, request.database, request.table);
  const op::GetTable name{request.database, request.table};
  erase_columns(call, call.send(name), {}, request.columns, request.engine);
  if (call.options().verbatim && !request.columns.empty()) return;
  update_table(call, name, [&](const Table&, op::StoreTable& stored) {
    return erase_figures(stored.definition.parameters, request.columns, request.engine, call.options().verbatim);
  });
}

void perform(ClientCall& call, const op::DeletePartitionStatistics& request) {
  const auto lock = ChangeLock::on_table(call, request.database, request.table);
  const Table table = get_partitioned_table(call, request.database, request.table);
  const Names stored = require_stored_names(call, table, request.partitions);
  if (stored.empty()) return;
  erase_columns(call, table, stored, request.columns, request.engine);
  if (call.options().verbatim && !request.columns.empty()) return;
  update_partitions(call, table, stored, [&](Partition& partition) {
    return erase_figures(partition.parameters, request.columns, request.engine, call.options().verbatim);
  });
}

}  // namespace polyhive::operations
