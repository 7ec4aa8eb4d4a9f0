// What an engine needs to know to read a table or a partition, worked out from what the metastore stores.
#pragma once

#include "polyhive/error.hpp"
#include "polyhive/model.hpp"

namespace polyhive {

/// How to find the rows. Only `plain` means that they are the files in the location. With `selected_files`, a pattern
/// or a search of folders picks the files, and `Client::plan_scan` finds them.
POLYHIVE_ENUM(TableKind, plain, view, full_acid, insert_only_acid, iceberg, delta, storage_handler, selected_files)

/// How a file's columns, and the members of its structs, are matched with those of the table.
POLYHIVE_ENUM(ColumnMatching, by_position, by_name, by_name_in_any_case)

/// Whether the files in a location's subfolders are rows too. Where engines disagree, a scan that meets one is refused.
POLYHIVE_ENUM(Subfolders, read, skipped, disputed)

POLYHIVE_ENUM(FileFormat, text, csv, json, sequence_file, rc_file, orc, parquet, avro, other)

/// The function that assigns rows to buckets. Spark's buckets are not Hive's.
POLYHIVE_ENUM(BucketHash, hive_v1, hive_v2, spark)

/// How a table's rows are divided into buckets.
struct Bucketing {
  Names columns{};
  std::int32_t count{};                   ///< The number of buckets.
  BucketHash hash = BucketHash::hive_v1;  ///< The function that assigns rows to buckets. Spark's is not Hive's.
  POLYHIVE_FIELDS(Bucketing, columns, count, hash);
};

/// How delimited text is laid out, with the serde's defaults filled in.
struct TextOptions {
  std::string field_delimiter{};
  std::optional<std::string> collection_delimiter{};
  std::optional<std::string> map_key_delimiter{};
  std::optional<std::string> escape{};
  std::optional<std::string> quote{};
  std::optional<std::string> null_text{};  ///< The text that stands for null.
  std::int32_t header_lines{};             ///< How many lines to skip at the start of each file.
  std::int32_t footer_lines{};             ///< How many lines to skip at the end of each file.
  POLYHIVE_FIELDS(TextOptions, field_delimiter, collection_delimiter, map_key_delimiter, escape, quote, null_text,
                  header_lines, footer_lines);
};

/// How to read a table or a partition, which is exact unless it has a `refusal`.
struct ScanInfo {
  TableKind kind = TableKind::plain;  ///< Only `plain` means that the rows are simply those of the files in `location`.
  std::optional<FileFormat> format{};            ///< Absent for a view, and where each data file has its own.
  std::optional<std::vector<Column>> columns{};  ///< The real data columns; absent when `notes` says why.
  std::vector<Column> partition_keys{};
  std::optional<std::string> location{};
  std::optional<std::string> metadata_location{};  ///< The location of an Iceberg table's current metadata file.
  std::optional<TextOptions> text{};               ///< Absent unless the files are delimited text.
  std::optional<Bucketing> bucketing{};
  std::vector<SortColumn> sort_columns{};
  Names notes{};  ///< For people: what could not be worked out, and what a reader must not overlook.

  ColumnMatching matching{};  ///< How a file's columns are matched with those of the table.
  Subfolders subfolders{};    ///< Whether the files in subfolders of `location` hold rows too.
  Parameters options{};  ///< A reader must apply each of these, or refuse the file. docs/reference/scans.md lists them.

  /// By column name, the value in a file that lacks the column. Any other column is null there.
  Parameters defaults{};
  std::optional<std::string> view_sql{};  ///< A view's query, in the dialect of the engine that made it.
  std::optional<Error> refusal{};         ///< Why the rows cannot be read exactly from files by this description.
  POLYHIVE_FIELDS(ScanInfo, kind, format, columns, partition_keys, location, metadata_location, text, bucketing,
                  sort_columns, notes, matching, subfolders, options, defaults, view_sql, refusal);
};

}  // namespace polyhive
