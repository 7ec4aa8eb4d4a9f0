// What `ROW FORMAT`, `STORED AS` and `CLUSTERED BY` store, and the figures that describe what is stored.
#pragma once

#include <algorithm>

#include "host/conventions/figures.hpp"
#include "host/sql/statement.hpp"

namespace polyhive::sql {

/// Whether a database's metastore is of 3.0 or later, whose engines spell a few things differently.
inline bool is_since_hive_3(const auto& database_or_table) { return database_or_table.catalog.has_value(); }

/// Sets what `format` specifies, and leaves the rest of `storage` as it is.
void apply_format(const Format& format, bool since_hive_3, StorageDescriptor& storage);

void apply_buckets(const Buckets& buckets, StorageDescriptor& storage);

/// Fails unless the buckets, the sorting and the skew name only data columns.
void check_layout(const StorageDescriptor& storage);

/// Removes the parameters that describe the data of a table or a partition, for when that is to be other data.
inline void erase_figures(Parameters& parameters) {
  constexpr std::string_view keys[] = {"numFiles",  "numFilesErasureCoded", "numPartitions", "numRows",
                                       "totalSize", "rawDataSize",          accuracy_key};
  std::erase_if(parameters, [&](const auto& entry) {
    return std::ranges::count(keys, entry.first) > 0 || entry.first.starts_with(spark_statistics_prefix);
  });
}

}  // namespace polyhive::sql
