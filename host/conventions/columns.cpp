#include "host/conventions/columns.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "abi/base/column_renames.hpp"
#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"

namespace polyhive {
namespace {

/// Returns the table's stored columns. Fails if readers take the schema from somewhere else.
std::vector<Column>& editable_columns(Table& table) {
  const auto provider = table.parameters.find("spark.sql.sources.provider");
  bool elsewhere = provider != table.parameters.end() && !equal_ignoring_case(provider->second, "hive");
  for (const char* key : {"avro.schema.literal", "avro.schema.url", "metadata_location", "flink.schema.0.name"}) {
    elsewhere = elsewhere || table.parameters.contains(key) || table.storage.serde.parameters.contains(key);
  }
  if (elsewhere || table.view_expanded_text) {
    fail(ErrorCode::unsupported,
         "the schema of {}.{} is held by a data source of Spark's, Avro, Iceberg, Flink or a view's text, so readers "
         "would not see the change",
         table.database, table.name);
  }
  return table.storage.columns;
}

void require_free_names(const Table& table, const std::vector<Column>& added) {
  std::set<std::string_view> taken;
  for (const auto* columns : {&table.storage.columns, &table.partition_keys}) {
    for (const Column& column : *columns) taken.insert(column.name);
  }
  for (const Column& column : added) {
    if (taken.insert(column.name).second) continue;
    fail(presence_of({ObjectKind::column, table.database, table.name, column.name}),
         "the table {}.{} already has a column {}", table.database, table.name, column.name);
  }
}

/// Returns each column name that the buckets, the sorting or the skew refer to.
std::vector<std::string*> layout_references(StorageDescriptor& storage, std::string_view column) {
  std::vector<std::string*> references;
  for (std::string& name : storage.bucket_columns) references.push_back(&name);
  for (SortColumn& sorted : storage.sort_columns) references.push_back(&sorted.name);
  if (storage.skew) {
    for (std::string& name : storage.skew->columns) references.push_back(&name);
  }
  std::erase_if(references, [&](const std::string* name) { return !equal_ignoring_case(*name, column); });
  return references;
}

void require_outside_layout(Table& table, const std::string& column) {
  if (layout_references(table.storage, column).empty()) return;
  fail(ErrorCode::invalid_argument, "the table is bucketed, sorted or skewed by the column {}", column);
}

}  // namespace

std::vector<Column>::iterator find_column(Table& table, const std::string& name) {
  std::vector<Column>& columns = editable_columns(table);
  if (const auto found = std::ranges::find(columns, name, &Column::name); found != columns.end()) return found;
  if (std::ranges::count(table.partition_keys, name, &Column::name) > 0) {
    fail(ErrorCode::invalid_argument, "{} is a partition key, and those cannot be changed", name);
  }
  fail(absence_of({ObjectKind::column, table.database, table.name, name}), "the table {}.{} has no column {}",
       table.database, table.name, name);
}

void add_columns(Table& table, const std::vector<Column>& columns) {
  require_free_names(table, columns);
  std::ranges::copy(columns, std::back_inserter(editable_columns(table)));
}

void rename_column(Table& table, const std::string& name, const std::string& new_name) {
  const auto column = find_column(table, name);
  require_free_names(table, {{.name = new_name}});
  column->name = new_name;
  for (std::string* reference : layout_references(table.storage, name)) *reference = new_name;
}

void drop_column(Table& table, const std::string& name) {
  const auto column = find_column(table, name);
  if (table.storage.columns.size() == 1) fail(ErrorCode::invalid_argument, "a table's only column cannot be dropped");
  require_outside_layout(table, name);
  table.storage.columns.erase(column);
}

void replace_columns(Table& table, const std::vector<Column>& columns) {
  const auto remaining = types_by_name(columns);
  for (const Column& old : std::exchange(editable_columns(table), {})) {
    if (!remaining.contains(old.name)) require_outside_layout(table, old.name);
  }
  add_columns(table, columns);
}

}  // namespace polyhive
