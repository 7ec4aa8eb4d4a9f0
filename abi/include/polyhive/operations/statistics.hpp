// Operations on statistics. An empty list of columns means all of them. From 4.0 a server keeps column statistics
// apart by engine; older ones keep only those of "hive".
#pragma once

#include "polyhive/statistics.hpp"

namespace polyhive::op {

/// Returns a table's row count, file count, sizes and column statistics. Fails with `not_found` if the table or a named
/// column does not exist.
struct GetTableStatistics {
  using Response = Statistics;
  std::string database{};
  std::string table{};
  Names columns{};              ///< Empty for all columns.
  std::string engine = "hive";  ///< The engine whose column statistics these are. Before Hive 4.0 there is only "hive".
  POLYHIVE_FIELDS(GetTableStatistics, database, table, columns, engine);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(engine));
};

/// Returns the statistics of the named partitions, by partition name. Fails with `not_found` if one does not exist.
struct GetPartitionStatistics {
  using Response = std::map<std::string, Statistics>;  ///< By partition name.
  std::string database{};
  std::string table{};
  Names partitions{};           ///< Partition names. An empty list selects none.
  Names columns{};              ///< Empty for all columns.
  std::string engine = "hive";  ///< The engine whose column statistics these are. Before Hive 4.0 there is only "hive".
  POLYHIVE_FIELDS(GetPartitionStatistics, database, table, partitions, columns, engine);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(engine));
};

/// Adds up the statistics of partitions, with no extrapolation: a figure or a column is absent unless every partition
/// has it. A distinct count is the largest of the partitions' own, and so a lower bound.
struct AggregatePartitionStatistics : GetPartitionStatistics {
  using Response = Statistics;
};

/// Sets a table's statistics. It writes the figures and columns that are present, and leaves the others as they are.
struct SetTableStatistics {
  using Response = void;
  std::string database{};
  std::string table{};
  Statistics statistics{};
  std::string engine = "hive";  ///< The engine whose column statistics these are. Before Hive 4.0 there is only "hive".

  /// Adds the column statistics to the stored ones, as those of new rows. A column whose stored statistics are not
  /// marked accurate is skipped.
  bool merge{};
  POLYHIVE_FIELDS(SetTableStatistics, database, table, statistics, engine, merge);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(engine));
};

/// Sets the statistics of partitions, leaving the figures and columns that are absent as they are. Fails with
/// `not_found` if a partition does not exist.
struct SetPartitionStatistics {
  using Response = void;
  std::string database{};
  std::string table{};
  std::map<std::string, Statistics> statistics{};  ///< By partition name.
  std::string engine = "hive";  ///< The engine whose column statistics these are. Before Hive 4.0 there is only "hive".
  bool merge{};                 ///< Adds the column statistics to the stored ones, as in `set_table_statistics`.
  POLYHIVE_FIELDS(SetPartitionStatistics, database, table, statistics, engine, merge);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(engine));
};

/// Deletes the statistics of a table's columns or, with none named, those of all columns, the row count and the raw
/// size. The file count and total size are the server's, and stay. Statistics that do not exist are no error.
struct DeleteTableStatistics : GetTableStatistics {
  using Response = void;
};

/// Deletes the statistics of the named partitions, as `delete_table_statistics` does for a table. Fails with
/// `not_found` if a partition does not exist.
struct DeletePartitionStatistics : GetPartitionStatistics {
  using Response = void;
};

}  // namespace polyhive::op
