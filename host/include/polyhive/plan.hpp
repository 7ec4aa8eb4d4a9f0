// From a table's name to exactly its rows: the columns, the files, and what is left of the filter.
//
//   auto plan = client.plan_scan({.database = "sales", .table = "orders", .filter = "day >= '2024-01-02' AND id > 3"});
//   if (!plan) return plan.error();
//   auto files = plan->files();
//   if (!files) return files.error();
//   for (const auto& file : *files) {
//     if (!file) return file.error();
//     read(file->path, *file->reader, file->values, plan->residual());
//   }
//
// A plan is exact or it is refused. docs/reference/scans.md has the rules.
#pragma once

#include "polyhive/partitions.hpp"
#include "polyhive/schema.hpp"

struct ArrowSchema;

namespace polyhive {

namespace detail {
struct Plan;
class FileLister;
}  // namespace detail

/// The table whose scan is to be planned, and a filter on its rows.
struct ScanRequest {
  std::string database{};
  std::string table{};
  std::string filter{};  ///< Any SQL condition, on partition keys and data columns alike. Empty for all rows.
  POLYHIVE_FIELDS(ScanRequest, database, table, filter);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(filter));
};

/// A column of the rows that a scan gives.
struct ScanColumn {
  std::string name{};  ///< In its true letter case.
  Type type{};         ///< `local_timestamp` is an instant, and `timestamp` a wall-clock time.
  bool is_partition_key{};
  std::optional<std::string> default_value{};  ///< Its value in a file that lacks it, spelled as partition values are.
  POLYHIVE_FIELDS(ScanColumn, name, type, is_partition_key, default_value);
};

POLYHIVE_ENUM(OperandKind, column, null, boolean, number, string, date, timestamp)

/// A column or a literal in a filter.
struct FilterOperand {
  OperandKind kind{};
  std::string text{};  ///< Without quotes. A column's name is spelled as in the plan's columns.
  POLYHIVE_FIELDS(FilterOperand, kind, text);
};

// clang-format off
POLYHIVE_ENUM(FilterKind,
  all, any, negation,  // AND, OR and NOT of the children
  equal, not_equal, less, less_or_equal, greater, greater_or_equal, null_safe_equal,  // of two operands
  one_of,    // IN: the first operand is among the others
  between,   // the first operand lies between the other two
  like,      // the second operand is the pattern, and a third is the escape
  is_null,
  is_true,   // a boolean stands alone
  opaque)    // anything else, such as a call of a function; only `text` describes it
// clang-format on

/// A filter or a part of one, as SQL and as a tree. `all` with no children is true of every row, and has empty text.
struct FilterTree {
  FilterKind kind = FilterKind::all;
  std::string text{};                     ///< This part of the filter as SQL.
  std::vector<FilterOperand> operands{};  ///< The columns and literals that a comparison or a test applies to.
  std::vector<FilterTree> children{};     ///< The conditions under `all`, `any` or `negation`.
  POLYHIVE_FIELDS(FilterTree, kind, text, operands, children);
};

/// One data file of a scan, which is never an empty file.
struct ScanFile {
  std::string path{};                      ///< A URI whose path is not percent-encoded, as Hadoop writes them.
  std::int64_t size{};                     ///< In bytes.
  std::optional<std::int64_t> modified{};  ///< Milliseconds since 1970.
  FileFormat format{};
  std::optional<std::string> compression{};  ///< The codec of a whole file of text, such as "gzip".

  /// The value of each partition key, in one spelling for its type: 7, 1.50, true, 2024-01-31, 2024-01-31 23:59:59.5.
  PartitionValues values{};
  std::optional<std::int32_t> bucket{};  ///< Absent if the file's name does not tell, and it may then hold any rows.
  Boxed<ScanInfo> reader{};              ///< How to read it. Files that are read alike mostly share one object.
  POLYHIVE_FIELDS(ScanFile, path, size, modified, format, compression, values, bucket, reader);
};

/// The files of a scan, partition by partition. Folders are listed ahead of the reader, on several threads. Only one
/// thread may use it at a time. Destroy it to stop early. It may outlive its plan and its client.
class POLYHIVE_API FileStream {
 public:
  explicit FileStream(std::unique_ptr<detail::FileLister> source);
  FileStream(FileStream&&) noexcept;
  FileStream& operator=(FileStream&&) noexcept;
  ~FileStream();

  /// The next files, of which there is at least one, or nothing at the end. A partition or a folder that cannot be read
  /// exactly is refused here. Once a folder has failed, every later call fails in the same way.
  Result<std::optional<std::vector<ScanFile>>> next();

  StreamIterator<FileStream, std::vector<ScanFile>, ScanFile> begin() {
    return StreamIterator<FileStream, std::vector<ScanFile>, ScanFile>(*this);
  }
  static std::default_sentinel_t end() { return {}; }

  /// Moves the rest of the stream into `out`, as Arrow's C stream, with typed partition values. The caller releases it.
  Result<void> export_arrow(ArrowArrayStream* out) &&;

 private:
  std::unique_ptr<detail::FileLister> source_;
};

/// Immutable, cheap to copy and thread-safe. It holds the names of the partitions that matched when it was made, and
/// the options of that call.
///
/// The plan of an Iceberg or a Delta table has only its `info`, with the pointer for the engine's own reader. Its
/// methods that can fail do so with Reason::table_kind.
class POLYHIVE_API ScanPlan {
 public:
  explicit ScanPlan(std::shared_ptr<const detail::Plan> plan) : plan_(std::move(plan)) {}

  /// Describes the table as a whole. Each file has the description of its own partition.
  const ScanInfo& info() const;

  /// The data columns, and then the partition keys.
  const std::vector<ScanColumn>& columns() const;

  /// The same as an Arrow schema, which the caller releases.
  Result<void> export_schema(ArrowSchema* out) const;

  /// What the reader must still apply to the rows. It may name partition keys.
  const FilterTree& residual() const;

  /// How many partitions are left. It is zero for a table that has none.
  std::size_t partition_count() const;

  /// The values of those partitions, spelled as those of files are.
  Result<std::vector<PartitionValues>> partitions() const;

  /// A plan with only those of `partitions()` for which `kept` is true. With it an engine prunes by its own functions,
  /// or by the keys of a join, before any folder is listed. It sends nothing.
  Result<ScanPlan> narrowed(const std::vector<bool>& kept) const;

  /// Starts to list the files. Each call lists them afresh.
  Result<FileStream> files() const;

  /// What the metastore knows of the partitions that are left, or of a table without any. An empty list of columns
  /// means all of them.
  Result<Statistics> statistics(const Names& columns = {}) const;

  /// The figures for an optimizer, without those of columns. It fetches at most 50 partitions, and scales theirs up.
  Result<Statistics> estimate() const;

 private:
  std::shared_ptr<const detail::Plan> plan_;
};

}  // namespace polyhive
