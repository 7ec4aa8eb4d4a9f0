// Column types as trees, and what an engine needs to read a table. These functions ask no server, and are thread-safe.
#pragma once

#include "polyhive/export.hpp"
#include "polyhive/partitions.hpp"
#include "polyhive/result.hpp"
#include "polyhive/scan.hpp"

namespace polyhive {

// clang-format off
POLYHIVE_ENUM(TypeKind,
  null,  // void
  boolean,
  int8, int16, int32, int64,  // tinyint, smallint, int, bigint
  float32, float64,           // float, double
  decimal,
  string, varchar,
  padded_char,  // char
  binary,
  date, timestamp,
  local_timestamp,  // timestamp with local time zone
  interval_year_month, interval_day_time,
  variant,
  array, map,
  structure,  // struct
  union_type)
// clang-format on

/// A column's type, as a tree.
struct Type {
  TypeKind kind{};
  std::int32_t length{};         ///< The length of a char or a varchar.
  std::int32_t precision{};      ///< The number of digits in a decimal.
  std::int32_t scale{};          ///< How many of those digits follow the point.
  std::vector<Type> children{};  ///< An array's element, a map's key and value, or the members of a struct or a union.
  Names names{};                 ///< The names of a struct's members, one for each child.
  POLYHIVE_FIELDS(Type, kind, length, precision, scale, children, names);
};

/// How many arrays, maps, structs and unions may lie inside one another.
inline constexpr std::size_t max_type_depth = 100;

/// Parses Hive's syntax, such as "map<string,array<decimal(10,2)>>". An error names its position.
POLYHIVE_API Result<Type> parse_type(std::string_view text);

/// The canonical spelling, which parses to an equal tree.
POLYHIVE_API std::string to_string(const Type& type);

/// These leave the columns absent where only the serde knows them. `Client::get_scan_info` asks the server for those.
POLYHIVE_API ScanInfo scan_info(const Table& table);
POLYHIVE_API ScanInfo scan_info(const Table& table, const Partition& partition);
POLYHIVE_API ScanInfo scan_info(const Table& table, PartitionView partition);

/// A table of Parquet files that an engine wants to create. Names keep their letter case, and the types are those of
/// scans, so "timestamp" is a wall-clock time.
struct NewTable {
  std::string database{};
  std::string table{};
  std::vector<Column> columns{};  ///< The data columns, without the partition keys. At least one is needed.
  std::vector<Column> partition_keys{};
  std::string location{};  ///< The table's folder. It must not be empty.
  POLYHIVE_FIELDS(NewTable, database, table, columns, partition_keys, location);
};

/// Gives the definition of a managed table whose scans have exactly these columns. Hive's own columns hold neither
/// capitals nor which sort of time a timestamp is, so a table with either is also marked as one of Spark's sources.
POLYHIVE_API Result<Table> define_table(const NewTable& wanted);

}  // namespace polyhive
