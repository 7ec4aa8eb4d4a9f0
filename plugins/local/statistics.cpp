// Column statistics. The other figures are parameters, which the host writes.
#include <set>

#include "plugins/local/metastore.hpp"

namespace polyhive::local {
namespace {

std::optional<std::int64_t> id_of(Step& step, const Stored<Table>& table, const std::optional<std::string>& partition) {
  return partition ? std::optional(step.partition_id(table, *partition)) : std::nullopt;
}

void erase(Step& step, std::int64_t table, std::optional<std::int64_t> partition, const std::string& column,
           const std::optional<std::string>& engine) {
  step.sql().run(R"(DELETE FROM column_statistics
                    WHERE table_id = ? AND partition_id IS ? AND column_name = ? AND engine = ifnull(?, engine))",
                 {table, partition, column, engine});
}

Details describe(const std::optional<std::string>& partition) {
  return partition ? Details{{"partitions", {*partition}}} : Details{};
}

}  // namespace

void drop_stale_statistics(Step& step, std::int64_t table, std::optional<std::int64_t> partition,
                           const std::vector<Column>& before, const std::vector<Column>& after) {
  if (before == after) return;
  const auto types = types_by_name(after);
  for (const Column& column : before) {
    const auto kept = types.find(column.name);
    if (kept == types.end() || kept->second != column.type) erase(step, table, partition, column.name, {});
  }
}

op::FetchColumnStatistics::Response Metastore::fetch_column_statistics(const op::FetchColumnStatistics& request) {
  Step step = reading();
  const Stored<Table> table = step.table(request.database, request.table);
  op::FetchColumnStatistics::Response found;
  const std::set<std::string_view> wanted(request.columns.begin(), request.columns.end());
  const auto fetch = [&](const std::string& name, std::optional<std::int64_t> partition) {
    auto rows = step.sql().query(
        "SELECT column_name, definition FROM column_statistics WHERE table_id = ? AND partition_id IS ? AND engine = ?",
        {table.id, partition, request.engine});
    while (rows.next()) {
      if (!wanted.contains(rows.bytes(0))) continue;
      found[name].push_back(unpack<ColumnStatistics>(rows.bytes(1)));
    }
  };
  if (request.partitions.empty()) fetch("", {});
  for (const std::string& name : request.partitions) {
    if (const auto partition = step.find_partition_id(table, name)) fetch(name, partition);
  }
  return found;
}

void Metastore::store_column_statistics(const op::StoreColumnStatistics& request) {
  const StatisticsSubject& subject = request.statistics.subject;
  const std::string engine = request.statistics.engine.value_or("hive");
  Step step = writing();
  const Stored<Table> table = step.table(subject.database, subject.table);
  const auto partition = id_of(step, table, subject.partition);
  const auto types = types_by_name(table->storage.columns);
  for (const ColumnStatistics& one : request.statistics.columns) {
    if (!types.contains(one.column)) {
      fail(ErrorCode::not_found, "the table {}.{} has no data column {}", table->database, table->name, one.column);
    }
    erase(step, table.id, partition, one.column, engine);
    step.sql().run("INSERT INTO column_statistics VALUES (?, ?, ?, ?, ?, ?)",
                   {table.id, partition, one.column, engine, subject.last_analyzed, pack(one)});
  }
  step.notify(partition ? "UPDATE_PART_COL_STAT_EVENT" : "UPDATE_TBL_COL_STAT_EVENT", table->database, table->name,
              describe(subject.partition));
  step.commit();
}

void Metastore::erase_column_statistics(const op::EraseColumnStatistics& request) {
  Step step = writing();
  const Stored<Table> table = step.table(request.database, request.table);
  erase(step, table.id, id_of(step, table, request.partition), request.column, request.engine);
  step.notify(request.partition ? "DELETE_PART_COL_STAT_EVENT" : "DELETE_TBL_COL_STAT_EVENT", table->database,
              table->name, describe(request.partition));
  step.commit();
}

}  // namespace polyhive::local
