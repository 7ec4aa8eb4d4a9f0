// DESCRIBE. The headings and labels are Hive's, since tools look for them.
#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>

#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/conventions/type_text.hpp"
#include "host/sql/columns.hpp"
#include "host/sql/execute.hpp"
#include "host/sql/partition_specs.hpp"
#include "host/sql/text.hpp"
#include "polyhive/json.hpp"
#include "polyhive/schema.hpp"

namespace polyhive::sql {
namespace {

Cell time_of(std::int32_t seconds) { return seconds == 0 ? "UNKNOWN" : format_time(seconds, "%a %b %d %T UTC %Y"); }

Cell type_of(std::optional<PrincipalType> type) {
  if (!type) return {};
  return type == PrincipalType::role ? "ROLE" : type == PrincipalType::group ? "GROUP" : "USER";
}

std::string list_of(const Names& names) { return '[' + join(names, ", ") + ']'; }
std::string yes_or_no(bool truth) { return truth ? "Yes" : "No"; }

class Description {
 public:
  void field(std::string label, Cell value = {}, Cell more = {}) {
    rows.push_back({std::move(label), std::move(value), std::move(more)});
  }

  void section(std::string heading) {
    field("");
    field(std::move(heading));
  }

  void heading_of_columns() { field("# col_name", "data_type", "comment"); }

  void columns(const std::vector<Column>& all) {
    for (const Column& column : all) field(column.name, column.type, column.comment.value_or(""));
  }

  void parameters(std::string label, const Parameters& all) {
    if (!all.empty()) field(std::move(label));
    for (const auto& [key, value] : all) field("", key, value);
  }

  void details(const Table& table) {
    section("# Detailed Table Information");
    field("Database:", table.database);
    if (table.owner_type) field("OwnerType:", type_of(table.owner_type));
    field("Owner:", or_null(table.owner));
    field("CreateTime:", time_of(table.create_time));
    field("LastAccessTime:", time_of(table.last_access_time));
    field("Retention:", std::to_string(table.retention));
    if (table.storage.location) field("Location:", *table.storage.location);
    field("Table Type:", table.type);
    parameters("Table Parameters:", table.parameters);
    storage(table.storage);
    if (!table.view_original_text) return;
    section("# View Information");
    // Presto and Trino store their query encoded, and a placeholder beside it.
    const auto decoded = table.parameters.contains("presto_view") ? scan_info(table).view_sql : std::nullopt;
    field("Original Query:", decoded.value_or(*table.view_original_text));
    field("Expanded Query:", or_null(decoded ? decoded : table.view_expanded_text));
  }

  void details(const Partition& partition) {
    section("# Detailed Partition Information");
    field("Partition Value:", list_of(stored_texts(partition.values)));
    field("Database:", partition.database);
    field("Table:", partition.table);
    field("CreateTime:", time_of(partition.create_time));
    field("LastAccessTime:", time_of(partition.last_access_time));
    if (partition.storage) field("Location:", or_null(partition.storage->location));
    parameters("Partition Parameters:", partition.parameters);
    if (partition.storage) storage(*partition.storage);
  }

  void constraints(const std::vector<Constraint>& all) {
    if (!all.empty()) section("# Constraints");
    for (const Constraint& one : all) field(one.name, join(one.columns, ", "), constraint_clause(one));
  }

  Rows rows;

 private:
  void storage(const StorageDescriptor& storage) {
    Names sorted;
    for (const SortColumn& one : storage.sort_columns)
      sorted.push_back(fmt::format("Order(col:{}, order:{})", one.name, one.order));
    section("# Storage Information");
    field("SerDe Library:", or_null(storage.serde.library));
    field("InputFormat:", or_null(storage.input_format));
    field("OutputFormat:", or_null(storage.output_format));
    field("Compressed:", yes_or_no(storage.compressed));
    field("Num Buckets:", std::to_string(storage.bucket_count));
    field("Bucket Columns:", list_of(storage.bucket_columns));
    field("Sort Columns:", list_of(sorted));
    if (storage.skew && !storage.skew->columns.empty()) {
      Names values;
      for (const Names& row : storage.skew->values) values.push_back(list_of(row));
      field("Stored As SubDirectories:", yes_or_no(storage.stored_as_subdirectories == true));
      field("Skewed Columns:", list_of(storage.skew->columns));
      field("Skewed Values:", list_of(values));
    }
    parameters("Storage Desc Params:", storage.serde.parameters);
  }
};

std::string text_of(const auto& number) { return fmt::format("{}", number); }

std::string text_of(const Timestamp& time) { return format_time(time.seconds_since_epoch, "%F %T"); }

std::string text_of(const Date& date) {
  std::int64_t seconds = 0;
  if (__builtin_mul_overflow(date.days_since_epoch, 86'400, &seconds)) return text_of(date.days_since_epoch);
  return format_time(seconds, "%F");
}

std::string text_of(const Decimal& decimal) {
  const std::string& bytes = decimal.unscaled.data;
  const bool is_negative = !bytes.empty() && static_cast<signed char>(bytes.front()) < 0;
  boost::multiprecision::cpp_int number = is_negative ? -1 : 0;
  for (const char byte : bytes) number = number * 256 + static_cast<unsigned char>(byte);
  std::string digits = number.str().substr(is_negative ? 1 : 0);
  if (decimal.scale > 0) {
    digits = fmt::format("{:0>{}}", digits, decimal.scale + 1);
    digits.insert(digits.end() - decimal.scale, '.');
  } else {
    digits.append(static_cast<std::size_t>(-decimal.scale), '0');
  }
  return is_negative ? '-' + digits : digits;
}

template <class Kind>
void note(const Kind& kind, Parameters& figures) {
  figures["num_nulls"] = text_of(kind.null_count);
  if constexpr (requires { kind.low; }) {
    if (kind.low) figures["min"] = text_of(*kind.low);
    if (kind.high) figures["max"] = text_of(*kind.high);
  }
  if constexpr (requires { kind.distinct_count; }) figures["distinct_count"] = text_of(kind.distinct_count);
  if constexpr (requires { kind.max_length; }) {
    figures["avg_col_len"] = text_of(kind.average_length);
    figures["max_col_len"] = text_of(kind.max_length);
  }
  if constexpr (requires { kind.true_count; }) {
    figures["num_trues"] = text_of(kind.true_count);
    figures["num_falses"] = text_of(kind.false_count);
  }
}

/// A row for each figure that DESCRIBE FORMATTED shows of a column: its name, and its value or null.
Rows figures_of(const ColumnStatisticsData& data) {
  Parameters figures;
  for_each_field(data, [&](std::string_view, const auto& kind) {
    if (kind) note(*kind, figures);
  });
  Rows rows;
  for (const char* name :
       {"min", "max", "num_nulls", "distinct_count", "avg_col_len", "max_col_len", "num_trues", "num_falses"}) {
    rows.push_back({name, figures.contains(name) ? Cell(figures[name]) : Cell()});
  }
  return rows;
}

/// For a partitioned table as a whole, the statistics of its partitions are added up.
ColumnStatisticsData statistics_of(const Context& context, const Table& table,
                                   const std::optional<Partition>& partition, const std::string& column) {
  if (std::ranges::count(table.storage.columns, column, &Column::name) == 0) return {};
  Statistics statistics;
  if (table.partition_keys.empty()) {
    statistics = context.run(&Client::get_table_statistics, {table.database, table.name, {column}});
  } else {
    const Names names = partition ? Names{partition->name} : require_partitions(context, query_of(table, {}));
    if (names.empty()) return {};
    statistics = context.run(&Client::aggregate_partition_statistics, {{table.database, table.name, names, {column}}});
  }
  return statistics.columns.empty() ? ColumnStatisticsData() : statistics.columns.front().data;
}

/// Follows a path of members, elements, keys and values from a column into its type.
Column member_of(Column column, const Names& path) {
  for (const std::string& step : path) {
    const Type type = read_type(column.type);
    const Names steps = type.kind == TypeKind::array ? Names{"$elem$"}
                        : type.kind == TypeKind::map ? Names{"$key$", "$value$"}
                                                     : type.names;
    const auto found =
        std::ranges::find_if(steps, [&](const std::string& one) { return equal_ignoring_case(one, step); });
    if (found == steps.end())
      fail(ErrorCode::not_found, "{} is of type {}, which has no {}", column.name, column.type, step);
    column = {step, to_string(type.children[static_cast<std::size_t>(found - steps.begin())])};
  }
  return column;
}

/// As in Hive, a struct is described by its members.
Rows rows_of_column(const Column& column) {
  const Result<Type> type = try_read_type(column.type);
  if (!type || type->names.empty()) return {Row{column.name, column.type, column.comment.value_or("")}};
  Rows rows;
  for (const Type& member : type->children)
    rows.push_back({lower_case(type->names[rows.size()]), to_string(member), ""});
  return rows;
}

Rows describe_column(const Context& context, const DescribeTable& statement, const Table& table,
                     const std::optional<Partition>& partition, const std::vector<Column>& columns) {
  const auto column = std::ranges::find_if(
      columns, [&](const Column& one) { return equal_ignoring_case(one.name, *statement.column); });
  if (column == columns.end())
    fail(absence_of({ObjectKind::column, table.database, table.name, *statement.column}), "{}.{} has no column {}",
         table.database, table.name, *statement.column);
  const Column described = member_of(*column, statement.members);
  if (statement.detail != Detail::formatted) return rows_of_column(described);
  Rows rows = figures_of(statement.members.empty() ? statistics_of(context, table, partition, *statement.column)
                                                   : ColumnStatisticsData());
  rows.insert(rows.begin(), {Row{"col_name", described.name}, Row{"data_type", described.type}});
  rows.push_back({"comment", or_null(described.comment)});
  return rows;
}

}  // namespace

Rows run(Context& context, const DescribeTable& statement) {
  const Table table = context.get_table(statement.table);
  std::optional<Partition> partition;
  if (!statement.spec.empty()) {
    partition = context.run(&Client::get_partition,
                            {table.database, table.name, stored_values(context, table, statement.spec)});
  }
  const auto of_partition = partition ? scan_info(table, *partition).columns : std::nullopt;
  const std::vector<Column> data = of_partition ? *of_partition : data_columns(context, table);
  const std::vector<Column> keys = scan_info(table).partition_keys;
  std::vector<Column> all = data;
  all.insert(all.end(), keys.begin(), keys.end());
  if (statement.column) return describe_column(context, statement, table, partition, all);

  Description description;
  if (statement.detail == Detail::formatted) description.heading_of_columns();
  description.columns(statement.detail == Detail::formatted ? data : all);
  if (!keys.empty()) {
    description.section("# Partition Information");
    description.heading_of_columns();
    description.columns(keys);
  }
  if (statement.detail == Detail::formatted) {
    partition ? description.details(*partition) : description.details(table);
  } else if (statement.detail == Detail::extended) {
    description.field("");
    description.field(partition ? "Detailed Partition Information" : "Detailed Table Information",
                      partition ? to_json(*partition) : to_json(table));
  }
  if (statement.detail != Detail::plain && !partition) description.constraints(constraints_of(context, table));
  return description.rows;
}

Rows run(Context& context, const DescribeDatabase& statement) {
  const Database database = context.run(&Client::get_database, {statement.database});
  Row row{database.name,
          or_null(database.description),
          or_null(database.location),
          or_null(database.managed_location),
          or_null(database.owner),
          type_of(database.owner_type)};
  Names entries;
  for (const auto& [key, value] : database.parameters) entries.push_back(fmt::format("{}={}", key, value));
  if (statement.detail != Detail::plain) row.emplace_back('{' + join(entries, ", ") + '}');
  return {row};
}

Rows run(Context& context, const DescribeFunction& statement) {
  const Function function =
      context.run(&Client::get_function, {context.database_of(statement.function), statement.function.name});
  Names lines{fmt::format("Function: {}.{}", function.database, function.name), "Class: " + function.class_name};
  if (statement.detail != Detail::plain) {
    lines.push_back("Owner: " + function.owner.value_or(""));
    for (const FunctionResource& resource : function.resources) {
      lines.push_back(fmt::format("Resource: {} {}", name_of(resource.type), resource.uri));
    }
  }
  return rows_of(std::move(lines));
}

}  // namespace polyhive::sql
