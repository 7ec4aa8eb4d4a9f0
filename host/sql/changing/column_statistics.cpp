// UPDATE STATISTICS FOR COLUMN. As in Hive, a figure that is not given stays as it is. A count that was never stored is
// 0.
#include <algorithm>
#include <cmath>

#include "abi/base/text.hpp"
#include "host/base/number.hpp"
#include "host/conventions/figures.hpp"
#include "host/conventions/key_value.hpp"
#include "host/conventions/type_text.hpp"
#include "host/sql/changing/changes.hpp"
#include "host/sql/partition_specs.hpp"

namespace polyhive::sql {
namespace {

using filter::Int128;

std::optional<Int128> ordinal_in(const Type& type, const std::string& text) {
  const std::optional<filter::Value> value = filter::parse_value(type, text, filter::Excess::refuse);
  return value ? std::optional(std::get<Int128>(*value)) : std::nullopt;
}

/// Reads a date or a timestamp as a count of `unit` seconds since 1970. That count may be given in its place.
std::optional<std::int64_t> moment_in(TypeKind kind, const std::string& text, int unit) {
  const std::optional<Int128> moment = ordinal_in({kind}, text);
  if (!moment) return java_number_in<std::int64_t>(text);
  const Int128 step = filter::nanoseconds_per_second * unit;
  return static_cast<std::int64_t>(*moment / step - (*moment % step < 0 ? 1 : 0));
}

// Each of these returns whether the text is such a figure.

bool read_figure(const std::string& text, std::int64_t& figure) {
  const auto number = java_number_in<std::int64_t>(text);
  figure = number.value_or(0);
  return number.has_value();
}

bool read_figure(const std::string& text, double& figure) {
  figure = java_number_in<double>(text).value_or(NAN);
  return std::isfinite(figure);
}

bool read_figure(const std::string& text, Date& figure) {
  const auto days = moment_in(TypeKind::date, text, 86'400);
  figure = {days.value_or(0)};
  return days.has_value();
}

bool read_figure(const std::string& text, Timestamp& figure) {
  const auto seconds = moment_in(TypeKind::timestamp, text, 1);
  figure = {seconds.value_or(0)};
  return seconds.has_value();
}

/// The scale is the number of places that were written, or more if an exponent needs them.
bool read_figure(const std::string& text, Decimal& figure) {
  constexpr std::int32_t most_digits = 38;
  const std::string_view mantissa = std::string_view(text).substr(0, text.find_first_of("eE"));
  const std::size_t places = contains(mantissa, ".") ? mantissa.size() - mantissa.find('.') - 1 : 0;
  for (auto scale = static_cast<std::int32_t>(std::min<std::size_t>(places, most_digits)); scale <= most_digits;
       ++scale) {
    const auto unscaled = ordinal_in({.kind = TypeKind::decimal, .precision = most_digits, .scale = scale}, text);
    if (!unscaled) continue;
    figure = {.scale = static_cast<std::int16_t>(scale)};
    for (Int128 rest = *unscaled;; rest >>= 8) {
      figure.unscaled.data.insert(0, 1, static_cast<char>(rest));
      if (rest >= -128 && rest < 128) return true;
    }
  }
  return false;
}

template <class Value>
bool read_figure(const std::string& text, std::optional<Value>& figure) {
  return read_figure(text, figure.emplace());
}

template <class Kind>
Kind updated(const std::optional<Kind>& stored, Parameters given, const Column& column) {
  Kind kind = stored.value_or(Kind());
  Names known;
  const auto take = [&](const char* key, auto& figure) {
    known.emplace_back(key);
    const auto entry = given.extract(key);
    if (!entry || read_figure(entry.mapped(), figure)) return;
    fail(ErrorCode::invalid_argument, "'{}' is no {} for a column of type {}", entry.mapped(), key, column.type);
  };
  take("numNulls", kind.null_count);
  if constexpr (requires { kind.distinct_count; }) take("numDVs", kind.distinct_count);
  if constexpr (requires { kind.low; }) {
    take("lowValue", kind.low);
    take("highValue", kind.high);
  }
  if constexpr (requires { kind.max_length; }) {
    take("avgColLen", kind.average_length);
    take("maxColLen", kind.max_length);
  }
  if constexpr (requires { kind.true_count; }) {
    take("numTrues", kind.true_count);
    take("numFalses", kind.false_count);
  }
  if (given.empty()) return kind;
  fail(ErrorCode::invalid_argument, "a column of type {} has no {}; it has {}", column.type, given.begin()->first,
       join(known, ", "));
}

/// Returns the statistics of a timestamp, which may be stored as those of its seconds.
std::optional<RangeStatistics<Timestamp>> times_in(const ColumnStatisticsData& stored) {
  if (!stored.integer) return stored.timestamp;
  const RangeStatistics<std::int64_t>& seconds = *stored.integer;
  RangeStatistics<Timestamp> times{.null_count = seconds.null_count, .distinct_count = seconds.distinct_count};
  if (seconds.low) times.low = Timestamp{*seconds.low};
  if (seconds.high) times.high = Timestamp{*seconds.high};
  return times;
}

ColumnStatisticsData updated_data(const ColumnStatisticsData& stored, const Parameters& given, const Column& column) {
  using enum TypeKind;
  const TypeKind kind = read_type(column.type).kind;
  if (kind == boolean) return {.boolean = updated(stored.boolean, given, column)};
  if (kind >= int8 && kind <= int64) return {.integer = updated(stored.integer, given, column)};
  if (kind == float32 || kind == float64) return {.floating = updated(stored.floating, given, column)};
  if (kind >= string && kind <= padded_char) return {.string = updated(stored.string, given, column)};
  if (kind == binary) return {.binary = updated(stored.binary, given, column)};
  if (kind == decimal) return {.decimal = updated(stored.decimal, given, column)};
  if (kind == date) return {.date = updated(stored.date, given, column)};
  if (kind == timestamp) return {.timestamp = updated(times_in(stored), given, column)};
  fail(ErrorCode::invalid_argument, "a column of type {} has no statistics", column.type);
}

}  // namespace

void set_column_statistics(Context& context, const Table& table, const Spec& spec,
                           const alter::SetColumnStatistics& set) {
  const auto column = std::ranges::find(table.storage.columns, set.column, &Column::name);
  if (column == table.storage.columns.end()) {
    fail(absence_of({ObjectKind::column, table.database, table.name, set.column}), "{}.{} has no data column {}",
         table.database, table.name, set.column);
  }
  const std::optional<LockGuard> lock = lock_to_edit(context, {table.database, table.name});
  std::optional<std::string> partition;
  Statistics stored;
  if (spec.empty()) {
    stored = context.run(&Client::get_table_statistics, {table.database, table.name, {column->name}});
  } else {
    partition =
        context.run(&Client::get_partition, {table.database, table.name, stored_values(context, table, spec)}).name;
    stored = context.run(&Client::get_partition_statistics,
                         {table.database, table.name, {*partition}, {column->name}})[*partition];
  }
  const ColumnStatisticsData data =
      updated_data(stored.columns.empty() ? ColumnStatisticsData() : stored.columns.front().data, set.figures, *column);
  const auto store = [&](const ColumnStatisticsData& figures) {
    const Statistics statistics{.columns = {{column->name, column->type, figures}}};
    if (!partition) return context.write(&Client::set_table_statistics, {table.database, table.name, statistics});
    context.write(&Client::set_partition_statistics, {table.database, table.name, {{*partition, statistics}}});
  };
  if (!data.timestamp) return store(data);
  if (!succeeds_unless(ErrorCode::unsupported, [&] { store(data); })) store({.integer = as_seconds(*data.timestamp)});
}

}  // namespace polyhive::sql
