#include "host/sql/changing/edits.hpp"

#include <algorithm>

#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/base/number.hpp"
#include "host/conventions/columns.hpp"
#include "host/conventions/figures.hpp"
#include "host/conventions/projection.hpp"
#include "host/sql/changing/changes.hpp"
#include "host/sql/changing/formats.hpp"
#include "host/sql/spelling.hpp"

namespace polyhive::sql {
namespace {

using enum ErrorCode;

/// Hive answers some queries from the statistics alone while this parameter is there.

void refuse_if_orc(const Table& table) {
  if (!table.storage.input_format.value_or("").ends_with(".OrcInputFormat")) return;
  fail(unsupported, "readers may take the columns of ORC files by position, so none can be moved or removed");
}

Skew& require_skew(Table& table) {
  if (table.storage.skew && !table.storage.skew->columns.empty()) return *table.storage.skew;
  fail(invalid_argument, "{}.{} is not skewed", table.database, table.name);
}

bool has_spark_schema(const Table& table) {
  return std::ranges::any_of(table.parameters,
                             [](const auto& one) { return one.first.starts_with("spark.sql.sources.schema"); });
}

}  // namespace

void edit(const Context& context, Table& table, const alter::SetSerde& set) {
  admit_paths(context, set.set);
  apply_format({.serde = set.library, .serde_parameters = set.set}, is_since_hive_3(table), table.storage);
  for (const std::string& key : set.unset) table.storage.serde.parameters.erase(key);
}

void edit(const Context&, Table& table, const alter::SetFormat& set) {
  apply_format(set.format, is_since_hive_3(table), table.storage);
}

void edit(const Context& context, Table& table, const alter::SetLocation& set) {
  table.storage.location = context.files.admit(set.location, table.storage.location);
  Parameters& serde = table.storage.serde.parameters;
  if (serde.contains("path")) serde["path"] = *table.storage.location;
}

void edit(const Context&, Table& table, const alter::SetBuckets& set) {
  apply_buckets(set.buckets, table.storage);
  check_layout(table.storage);
}

void edit(const Context&, Table& table, const alter::AddColumns& add) {
  if (add.replace && add.columns.size() < table.storage.columns.size()) refuse_if_orc(table);
  if (add.replace) return replace_columns(table, add.columns);
  add_columns(table, add.columns);
}

void edit(const Context&, Table& table, const alter::ChangeColumn& change) {
  if (change.column.name != change.name) rename_column(table, change.name, change.column.name);
  const auto column = find_column(table, change.column.name);
  column->type = change.column.type;
  if (change.column.comment) column->comment = change.column.comment;
  if (!change.first && !change.after) return;
  refuse_if_orc(table);
  Column moved = std::move(*column);
  std::vector<Column>& columns = table.storage.columns;
  columns.erase(column);
  columns.insert(change.first ? columns.begin() : find_column(table, *change.after) + 1, std::move(moved));
}

void edit(const Context&, Table& table, const alter::DropColumn& drop) {
  const auto remove = [&] {
    drop_column(table, drop.name);
    refuse_if_orc(table);
  };
  drop.if_exists ? void(succeeds_unless(not_found, remove)) : remove();
}

void edit(const Context&, Table& table, const alter::SetBucketCount& set) {
  if (table.storage.bucket_columns.empty()) {
    fail(invalid_argument, "{}.{} has no buckets; give it some with CLUSTERED BY", table.database, table.name);
  }
  table.storage.bucket_count = set.count;
}

void edit(const Context&, Table& table, const alter::NotSorted&) { table.storage.sort_columns.clear(); }

void edit(const Context&, Table& table, const alter::SetSkew& set) {
  Skew& skew = table.storage.skew ? *table.storage.skew : table.storage.skew.emplace();
  std::erase_if(skew.locations, [&](const auto& entry) {
    return skew.columns != set.skew.columns || std::ranges::count(set.skew.values, entry.first) == 0;
  });
  skew.columns = set.skew.columns;
  skew.values = set.skew.values;
  table.storage.stored_as_subdirectories = set.stored_as_directories;
  check_layout(table.storage);
}

void edit(const Context&, Table& table, const alter::NotStoredAsDirectories&) {
  require_skew(table);
  table.storage.stored_as_subdirectories = false;
}

void edit(const Context& context, Table& table, const alter::SetSkewLocations& set) {
  Skew& skew = require_skew(table);
  for (const auto& [values, location] : set.locations) {
    if (std::ranges::count(skew.values, values) == 0) {
      fail(invalid_argument, "{}.{} is not skewed on ({})", table.database, table.name, join(values, ", "));
    }
    skew.locations[values] = context.files.admit(location, table.storage.location);
  }
}

void edit(const Context& context, Table& table, const alter::UpdateColumns&) {
  const ScanInfo stored = scan_info(table);
  const bool asks_serde = !stored.columns || stored.format == FileFormat::avro || stored.format == FileFormat::csv;
  if (stored.kind != TableKind::plain || has_spark_schema(table) || !asks_serde) {
    fail(invalid_argument, "the serde of {}.{} has no schema of its own to take the columns from", table.database,
         table.name);
  }
  // A verbatim call gives the columns as Hive's serde does.
  Context as_hive = context;
  as_hive.options.verbatim = true;
  const ScanInfo scan = as_hive.run(&Client::get_scan_info, {table.database, table.name});
  if (!scan.columns)
    fail(unsupported, "the columns of {}.{} cannot be learnt: {}", table.database, table.name, join(scan.notes, "; "));
  table.storage.columns = *scan.columns;
}

void edit(const Context& context, Table& table, const alter::ChangePartitionKey& change) {
  const auto key = std::ranges::find(table.partition_keys, change.key.name, &Column::name);
  if (key == table.partition_keys.end()) {
    fail(invalid_argument, "{} is not a partition key of {}.{}", change.key.name, table.database, table.name);
  }
  if (has_spark_schema(table)) {
    fail(unsupported, "Spark holds the schema of {}.{}, so it would not see the change", table.database, table.name);
  }
  const Type type = type_of_key(change.key);
  if (!type.children.empty()) fail(invalid_argument, "the partition key {} cannot be of a nested type", key->name);
  const auto position = static_cast<std::size_t>(key - table.partition_keys.begin());
  for (const std::string& name :
       stored_only([&] { return context.run(&Client::list_partition_names, {{table.database, table.name}}); })) {
    const PartitionValue value = parse_partition_name(name).at(position);
    if (!value || spelling(type, *value)) continue;
    fail(invalid_argument, "the partition {} has a value that does not fit {}", name, change.key.type);
  }
  key->type = change.key.type;
  key->comment = change.key.comment;
}

void edit(const Context&, Table& table, const alter::DisableRewrite&) { table.rewrite_enabled = false; }

void edit_parameters(Parameters& parameters, const alter::SetLocation&) { erase_figures(parameters); }

void edit_parameters(Parameters& parameters, const alter::SetSkewLocations&) { parameters.erase(accuracy_key); }

void edit_parameters(Parameters& parameters, const alter::SetFigures& set) {
  for (const auto& [key, text] : set.figures) {
    if (key != "numRows" && key != "rawDataSize")
      fail(invalid_argument, "{} cannot be set; only numRows and rawDataSize can", key);
    if (!java_number_in<std::int64_t>(text))
      fail(invalid_argument, "{} must be a whole number, and '{}' is none", key, text);
    set_figure(parameters, key, text);
  }
  parameters.erase(accuracy_key);
}

}  // namespace polyhive::sql
