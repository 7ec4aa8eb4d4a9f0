#include <openssl/evp.h>

#include <cmath>

#include "abi/base/chunks.hpp"
#include "abi/base/partition_name.hpp"
#include "plugins/glue/catalog.hpp"

namespace polyhive::glue {
namespace {

constexpr std::size_t max_columns_read = 100;
constexpr std::size_t max_columns_written = 25;
constexpr std::int64_t seconds_per_day = 86400;
constexpr double max_seconds = 1e15;

// These convert one statistic to and from Glue's JSON.

Json write_figure(std::int64_t value) { return value; }

Json write_figure(double value) {
  if (std::isfinite(value)) return value;
  return std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
}

Json write_figure(const Date& value) { return static_cast<double>(value.days_since_epoch) * seconds_per_day; }

Json write_figure(const Decimal& value) {
  const std::string& bytes = value.unscaled.data;
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return {{"UnscaledValue", text}, {"Scale", value.scale}};
}

void read_figure(Json& data, const char* key, std::int64_t& value) { value = take_required<std::int64_t>(data, key); }

void read_figure(Json& data, const char* key, double& value) {
  for (const double odd : {double{NAN}, double{INFINITY}, -double{INFINITY}}) {
    if (data.contains(key) && data[key] == write_figure(odd)) return void(value = odd);
  }
  value = take_required<double>(data, key);
}

void read_figure(Json& data, const char* key, Date& value) {
  const double seconds = std::clamp(take_required<double>(data, key), -max_seconds, max_seconds);
  value.days_since_epoch = std::llround(std::floor(seconds / seconds_per_day));
}

void read_figure(Json& data, const char* key, Decimal& value) {
  Json number = take_required<Json>(data, key);
  std::string text = take_required(number, "UnscaledValue");
  text.resize((text.size() + 3) / 4 * 4, '=');
  std::string bytes(text.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  const auto padding = std::ranges::count(text, '=');
  if (size < padding) fail(ErrorCode::protocol_error, "a decimal in Glue's reply is not in base64");
  value = {{bytes.substr(0, static_cast<std::size_t>(size - padding))}, take_required<std::int16_t>(number, "Scale")};
}

/// Glue's name for a field of the model's statistics.
const char* glue_name(std::string_view field) {
  static const std::map<std::string_view, const char*> names = {
      {"low", "MinimumValue"},         {"high", "MaximumValue"},
      {"null_count", "NumberOfNulls"}, {"distinct_count", "NumberOfDistinctValues"},
      {"true_count", "NumberOfTrues"}, {"false_count", "NumberOfFalses"},
      {"max_length", "MaximumLength"}, {"average_length", "AverageLength"}};
  return names.at(field);
}

/// Calls `visit` with each kind of statistics that Glue has: its Type, its member, and its place in the model.
void for_each_kind(auto& data, auto visit) {
  visit("BOOLEAN", "BooleanColumnStatisticsData", data.boolean);
  visit("LONG", "LongColumnStatisticsData", data.integer);
  visit("DOUBLE", "DoubleColumnStatisticsData", data.floating);
  visit("STRING", "StringColumnStatisticsData", data.string);
  visit("BINARY", "BinaryColumnStatisticsData", data.binary);
  visit("DECIMAL", "DecimalColumnStatisticsData", data.decimal);
  visit("DATE", "DateColumnStatisticsData", data.date);
}

ColumnStatistics read_column(Json& object) {
  ColumnStatistics column{take_required(object, "ColumnName"), take_or_empty(object, "ColumnType")};
  Json data = take_required<Json>(object, "StatisticsData");
  const std::string stored_type = take_required(data, "Type");
  for_each_kind(column.data, [&](std::string_view type, const char* member, auto& kind) {
    if (type != stored_type) return;
    Json figures = take_required<Json>(data, member);
    for_each_field(kind.emplace(), [&]<class Field>(std::string_view name, Field& field) {
      if constexpr (!requires { field.has_value(); }) {
        read_figure(figures, glue_name(name), field);
      } else if constexpr (!std::is_same_v<Field, std::optional<Bytes>>) {
        const char* key = glue_name(name);
        if (figures.contains(key) && !figures[key].is_null()) read_figure(figures, key, field.emplace());
      }
    });
  });
  return column;
}

Json write_column(const ColumnStatistics& column, std::int64_t analyzed) {
  constexpr std::size_t empty_sketch_bytes = 2;  // Hive's servers put a bare header in place of none.
  Json data;
  for_each_kind(column.data, [&](const char* type, const char* member, const auto& kind) {
    if (!kind) return;
    data["Type"] = type;
    for_each_field(*kind, [&]<class Field>(std::string_view name, const Field& field) {
      if constexpr (std::is_same_v<Field, std::optional<Bytes>>) {
        refuse_if(field && field->data.size() > empty_sketch_bytes, fmt::format("a column's {}", name));
      } else if constexpr (requires { field.has_value(); }) {
        if (field) data[member][glue_name(name)] = write_figure(*field);
      } else {
        data[member][glue_name(name)] = write_figure(field);
      }
    });
  });
  refuse_if(data.is_null(), fmt::format("statistics of a column of the type {}", column.type));
  return {{"ColumnName", column.column},
          {"ColumnType", column.type},
          {"AnalyzedTime", analyzed},
          {"StatisticsData", std::move(data)}};
}

/// The table, or the partition if one is named. Glue has a call for each, with the same words.
struct Subject {
  Subject(const std::string& database, const std::string& table, std::string_view partition, std::string_view engine)
      : request({{"DatabaseName", database}, {"TableName", table}}), noun(partition.empty() ? "Table" : "Partition") {
    refuse_if(engine != "hive", "the statistics of another engine");
    if (!partition.empty()) request["PartitionValues"] = stored_texts(parse_partition_name(partition));
  }

  std::string action(std::string_view verb) const { return fmt::format("{}ColumnStatisticsFor{}", verb, noun); }

  Json with(const char* key, Json value) const {
    Json whole = request;
    whole[key] = std::move(value);
    return whole;
  }

  Json request;
  std::string_view noun;
};

/// Fails with the first error that Glue reports for a column. Missing statistics are no error in a read.
void check_columns(Json& reply, Effect effect) {
  for (Json& error : take_list(reply, "Errors")) {
    const Fault fault = Fault::of_entry(take_required<Json>(error, "Error"));
    if (effect == Effect::read && fault.code(effect) == ErrorCode::not_found) continue;
    Json named = take<Json>(error, "ColumnStatistics").value_or(error);
    fail(fault.code(effect), "Glue answered for the statistics of the column {} with {}: {}{}",
         take_or_empty(named, "ColumnName"), fault.type, fault.message,
         effect == Effect::write ? ". Those of other columns may have been written" : "");
  }
}

}  // namespace

op::FetchColumnStatistics::Response DataCatalog::fetch_column_statistics(const op::FetchColumnStatistics& request) {
  op::FetchColumnStatistics::Response found;
  for (const std::string& partition : request.partitions.empty() ? Names{""} : request.partitions) {
    const Subject subject(request.database, request.table, partition, request.engine);
    for_each_chunk(request.columns, max_columns_read, [&](const Names& columns) {
      Json reply = service_.read(subject.action("Get"), subject.with("ColumnNames", columns));
      check_columns(reply, Effect::read);
      for (Json& column : take_list(reply, "ColumnStatisticsList")) found[partition].push_back(read_column(column));
    });
  }
  return found;
}

void DataCatalog::store_column_statistics(const op::StoreColumnStatistics& request) {
  const StatisticsSubject& of = request.statistics.subject;
  const Subject subject(of.database, of.table, of.partition.value_or(""), request.statistics.engine.value_or("hive"));
  Json::array_t columns;
  for (const ColumnStatistics& column : request.statistics.columns) {
    columns.push_back(write_column(column, of.last_analyzed.value_or(std::time(nullptr))));
  }
  for_each_chunk(columns, max_columns_written, [&](const Json::array_t& some) {
    Json reply = service_.write(subject.action("Update"), subject.with("ColumnStatisticsList", some));
    check_columns(reply, Effect::write);
  });
}

void DataCatalog::erase_column_statistics(const op::EraseColumnStatistics& request) {
  const Subject subject(request.database, request.table, request.partition.value_or(""), request.engine);
  succeeds_unless(ErrorCode::not_found,
                  [&] { service_.write(subject.action("Delete"), subject.with("ColumnName", request.column)); });
}

}  // namespace polyhive::glue
