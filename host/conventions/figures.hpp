// A table's or a partition's figures, such as numRows, of which Spark keeps copies in parameters of its own.
#pragma once

#include "polyhive/statistics.hpp"

namespace polyhive {

inline constexpr std::string_view spark_statistics_prefix = "spark.sql.statistics.";

/// The parameter by which a table or a partition says that its statistics are exact.
inline constexpr const char* accuracy_key = "COLUMN_STATS_ACCURATE";

/// Before 4.0, Hive keeps the statistics of a timestamp as those of its seconds. This leaves out the sketches.
inline RangeStatistics<std::int64_t> as_seconds(const RangeStatistics<Timestamp>& times) {
  RangeStatistics<std::int64_t> seconds{.null_count = times.null_count, .distinct_count = times.distinct_count};
  if (times.low) seconds.low = times.low->seconds_since_epoch;
  if (times.high) seconds.high = times.high->seconds_since_epoch;
  return seconds;
}

/// Sets Spark's copy too, if there is one. Spark reads only that, and it would stand in for a new figure of zero.
inline void set_figure(Parameters& parameters, const std::string& key, const std::string& value) {
  parameters[key] = value;
  const auto copy = parameters.find(std::string(spark_statistics_prefix) + key);
  if (copy != parameters.end()) copy->second = value;
}

}  // namespace polyhive
