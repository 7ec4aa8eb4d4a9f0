#include "host/schema/spark_statistics.hpp"
#include "host/conventions/figures.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "host/conventions/key_value.hpp"
#include "host/conventions/type_text.hpp"
#include "host/schema/scan.hpp"
#include "host/schema/settings.hpp"

namespace polyhive::schema {
namespace {

constexpr std::string_view column_prefix = "spark.sql.statistics.colStats.";

std::optional<std::int64_t> figure_in(const std::optional<std::string>& text) {
  const auto number = number_in<std::int64_t>(text.value_or(""));
  return number && *number >= 0 ? number : std::nullopt;
}

Decimal to_decimal(filter::Int128 unscaled, const Type& type) {
  Decimal decimal{.scale = static_cast<std::int16_t>(type.scale)};
  for (bool is_whole = false; !is_whole; unscaled >>= 8) {
    decimal.unscaled.data.insert(0, 1, static_cast<char>(unscaled));
    is_whole = unscaled >= INT8_MIN && unscaled <= INT8_MAX;
  }
  return decimal;
}

/// One column's parameters. Spark writes a bound as text, and an instant in UTC.
class ColumnFigures {
 public:
  ColumnFigures(const Parameters& parameters, const Column& column)
      : parameters_(parameters), prefix_(fmt::format("{}{}.", column_prefix, column.name)) {
    if (Result<Type> type = try_read_type(column.type)) type_ = *std::move(type);
    if (type_.kind == TypeKind::local_timestamp) type_.kind = TypeKind::timestamp;
  }

  /// Returns nothing if Spark has not analyzed the column, or Hive's kinds cannot hold what it found.
  std::optional<ColumnStatisticsData> data() const {
    using enum TypeKind;
    constexpr filter::Int128 second = filter::nanoseconds_per_second;
    const auto rounded_down = [](filter::Int128 value, filter::Int128 unit) {
      return static_cast<std::int64_t>(value / unit - (value % unit < 0 ? 1 : 0));
    };
    if (!figure_in(text("nullCount"))) return std::nullopt;
    const auto length = static_cast<double>(count("avgLen"));
    ColumnStatisticsData data;
    if (type_.kind == boolean) {
      data.boolean = {-1, -1, count("nullCount")};
    } else if (type_.kind >= int8 && type_.kind <= int64) {
      data.integer = range<std::int64_t>([](filter::Int128 value, bool) { return static_cast<std::int64_t>(value); });
    } else if (type_.kind == float32 || type_.kind == float64) {
      data.floating = {finite("min"), finite("max"), count("nullCount"), count("distinctCount")};
    } else if (type_.kind == decimal) {
      data.decimal = range<Decimal>([&](filter::Int128 value, bool) { return to_decimal(value, type_); });
    } else if (type_.kind == string || type_.kind == varchar || type_.kind == padded_char) {
      data.string = {count("maxLen"), length, count("nullCount"), count("distinctCount")};
    } else if (type_.kind == binary) {
      data.binary = {count("maxLen"), length, count("nullCount")};
    } else if (type_.kind == date) {
      data.date = range<Date>([&](filter::Int128 value, bool) { return Date{rounded_down(value, 86'400 * second)}; });
    } else if (type_.kind == timestamp) {
      data.timestamp = range<Timestamp>([&](filter::Int128 value, bool is_high) {
        return Timestamp{rounded_down(is_high ? value + second - 1 : value, second)};
      });
    } else {
      return std::nullopt;
    }
    return data;
  }

 private:
  std::optional<std::string> text(const char* name) const { return setting(parameters_, prefix_ + name); }

  /// -1 is Hive's word for "unknown".
  std::int64_t count(const char* name) const { return figure_in(text(name)).value_or(-1); }

  std::optional<double> finite(const char* name) const {
    const auto number = number_in<double>(text(name).value_or(""));
    if (!number || !std::isfinite(*number)) return std::nullopt;
    return type_.kind == TypeKind::float32 ? static_cast<float>(*number) : *number;
  }

  template <class Bound>
  RangeStatistics<Bound> range(const auto& convert) const {
    const auto bound = [&](const char* name, bool is_high) -> std::optional<Bound> {
      const auto value = filter::parse_value(type_, text(name).value_or(""), filter::Excess::refuse);
      if (!value) return std::nullopt;
      return convert(std::get<filter::Int128>(*value), is_high);
    };
    return {bound("min", false), bound("max", true), count("nullCount"), count("distinctCount")};
  }

  const Parameters& parameters_;
  std::string prefix_;
  Type type_;
};

std::vector<Column> real_columns(const Table& table) {
  return describe_scan(table, files_of(table)).columns.value_or(std::vector<Column>());
}

bool has_column(const std::vector<Column>& columns, std::string_view name) {
  return std::ranges::any_of(columns, [&](const Column& one) { return equal_ignoring_case(one.name, trim(name)); });
}

}  // namespace

void add_spark_figures(const Parameters& parameters, Statistics& statistics) {
  const auto figure = [&](const char* name) {
    return figure_in(setting(parameters, fmt::format("{}{}", spark_statistics_prefix, name)));
  };
  // A server writes zeros for a folder that is empty when it first looks, and Spark leaves them there.
  if (statistics.row_count.value_or(0) == 0 && figure("numRows")) statistics.row_count = figure("numRows");
  if (statistics.total_size.value_or(0) == 0 && figure("totalSize").value_or(0) > 0) {
    statistics.total_size = figure("totalSize");
    if (statistics.file_count == 0) statistics.file_count.reset();
  }
  if (!statistics.total_size) statistics.total_size = figure("totalSize");
}

void add_spark_statistics(const Table& table, const Names& columns, Statistics& statistics) {
  add_spark_figures(table.parameters, statistics);
  const auto first = table.parameters.lower_bound(std::string(column_prefix));
  if (first == table.parameters.end() || !first->first.starts_with(column_prefix)) return;

  const std::vector<Column> real = real_columns(table);
  Names wanted = columns;
  if (columns.empty()) std::ranges::transform(real, std::back_inserter(wanted), &Column::name);
  for (std::string& name : wanted) name = lower_case(trim(name));
  for (const Column& column : real) {
    const std::string name = lower_case(column.name);
    const bool is_known = std::ranges::count(statistics.columns, name, &ColumnStatistics::column) > 0;
    if (is_known || std::ranges::count(wanted, name) == 0) continue;
    auto data = ColumnFigures(table.parameters, column).data();
    if (data) statistics.columns.push_back({name, data->timestamp ? "timestamp" : column.type, *std::move(data)});
  }
  std::ranges::sort(statistics.columns, {}, [&](const auto& one) { return std::ranges::find(wanted, one.column); });
}

bool is_column_of_spark_alone(const Table& table, std::string_view column) {
  return !has_column(table.storage.columns, column) && has_column(real_columns(table), column);
}

bool erase_spark_statistics(Parameters& parameters, const Names& columns) {
  std::set<std::string> names;
  for (const std::string& name : columns) names.insert(lower_case(name));
  return std::erase_if(parameters, [&](const auto& entry) {
           std::string_view key = entry.first;
           if (columns.empty()) return key.starts_with(spark_statistics_prefix);
           if (!key.starts_with(column_prefix)) return false;
           key.remove_prefix(column_prefix.size());
           // A long histogram is in parts, such as "id.histogram.part.0".
           const std::string_view column = key.substr(0, std::min(key.rfind(".histogram."), key.rfind('.')));
           return names.contains(lower_case(column));
         }) > 0;
}

}  // namespace polyhive::schema
