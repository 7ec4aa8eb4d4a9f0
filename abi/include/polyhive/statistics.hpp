// Statistics of tables, partitions and columns.
#pragma once

#include <cstdint>

#include "polyhive/fields.hpp"

namespace polyhive {

/// A decimal number in column statistics, equal to `unscaled` divided by ten to the power of `scale`.
struct Decimal {
  Bytes unscaled{};  ///< Big-endian two's complement.
  std::int16_t scale{};
  POLYHIVE_FIELDS(Decimal, unscaled, scale);
};

/// A date in column statistics, counted from 1970-01-01.
struct Date {
  std::int64_t days_since_epoch{};
  POLYHIVE_FIELDS(Date, days_since_epoch);
};

/// A timestamp in column statistics, counted from the start of 1970.
struct Timestamp {
  std::int64_t seconds_since_epoch{};
  POLYHIVE_FIELDS(Timestamp, seconds_since_epoch);
};

/// The statistics of a boolean column.
struct BooleanStatistics {
  std::int64_t true_count{};
  std::int64_t false_count{};
  std::int64_t null_count{};
  std::optional<Bytes> bit_vectors{};  ///< Hive's encoded sketch for estimating the number of distinct values.
  POLYHIVE_FIELDS(BooleanStatistics, true_count, false_count, null_count, bit_vectors);
};

/// The statistics of a column of numbers, dates or timestamps.
template <class Value>
struct RangeStatistics {
  std::optional<Value> low{};   ///< The smallest value, if it is known.
  std::optional<Value> high{};  ///< The largest value, if it is known.
  std::int64_t null_count{};
  std::int64_t distinct_count{};
  std::optional<Bytes> bit_vectors{};  ///< Hive's encoded sketch for estimating the number of distinct values.
  std::optional<Bytes> histogram{};    ///< Hive's encoded sketch of how the values are distributed.
  POLYHIVE_FIELDS(RangeStatistics, low, high, null_count, distinct_count, bit_vectors, histogram);
};

/// The statistics of a string, varchar or char column.
struct StringStatistics {
  std::int64_t max_length{};
  double average_length{};
  std::int64_t null_count{};
  std::int64_t distinct_count{};
  std::optional<Bytes> bit_vectors{};  ///< Hive's encoded sketch for estimating the number of distinct values.
  POLYHIVE_FIELDS(StringStatistics, max_length, average_length, null_count, distinct_count, bit_vectors);
};

/// The statistics of a binary column.
struct BinaryStatistics {
  std::int64_t max_length{};
  double average_length{};
  std::int64_t null_count{};
  std::optional<Bytes> bit_vectors{};  ///< Hive's encoded sketch for estimating the number of distinct values.
  POLYHIVE_FIELDS(BinaryStatistics, max_length, average_length, null_count, bit_vectors);
};

/// A column's statistics, in the one field that fits its type. No field is set when the server holds a kind that the
/// module's release does not know.
struct ColumnStatisticsData {
  std::optional<BooleanStatistics> boolean{};
  std::optional<RangeStatistics<std::int64_t>> integer{};
  std::optional<RangeStatistics<double>> floating{};
  std::optional<StringStatistics> string{};
  std::optional<BinaryStatistics> binary{};
  std::optional<RangeStatistics<Decimal>> decimal{};
  std::optional<RangeStatistics<Date>> date{};
  std::optional<RangeStatistics<Timestamp>> timestamp{};
  POLYHIVE_FIELDS(ColumnStatisticsData, boolean, integer, floating, string, binary, decimal, date, timestamp);
};

/// The statistics of one column, with its name and type.
struct ColumnStatistics {
  std::string column{};
  std::string type{};  ///< In Hive's syntax. When writing, empty means the type that the table has.
  ColumnStatisticsData data{};
  POLYHIVE_FIELDS(ColumnStatistics, column, type, data);
};

/// The table or the partition that a set of column statistics describes.
struct StatisticsSubject {
  bool is_table_level{};
  std::string database{};
  std::string table{};
  std::optional<std::string> partition{};       ///< A partition's name. Absent for the table itself.
  std::optional<std::int64_t> last_analyzed{};  ///< Seconds since 1970.
  std::optional<std::string> catalog{};
  POLYHIVE_FIELDS(StatisticsSubject, is_table_level, database, table, partition, last_analyzed, catalog);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Column statistics as 4.x may attach them to a table or a partition.
struct ColumnStatisticsSet {
  StatisticsSubject subject{};
  std::vector<ColumnStatistics> columns{};
  std::optional<bool> is_stats_compliant{};
  std::optional<std::string> engine{};
  POLYHIVE_FIELDS(ColumnStatisticsSet, subject, columns, is_stats_compliant, engine);
};

/// All that is known about the data of one table or partition. An unknown figure is absent.
struct Statistics {
  std::optional<std::int64_t> row_count{};
  std::optional<std::int64_t> file_count{};
  std::optional<std::int64_t> raw_data_size{};  ///< The size of the uncompressed data, in bytes.
  std::optional<std::int64_t> total_size{};     ///< The size of the files, in bytes.
  std::vector<ColumnStatistics> columns{};
  POLYHIVE_FIELDS(Statistics, row_count, file_count, raw_data_size, total_size, columns);
};

}  // namespace polyhive
