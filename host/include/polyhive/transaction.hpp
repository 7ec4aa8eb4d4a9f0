// Changes to metadata and data files that happen together or not at all, even across a crash.
// docs/reference/transactions.md says what readers see meanwhile, and where the guarantee ends.
//
//   auto transaction = polyhive::Transaction::begin(client);
//   transaction->load_partition({.database = "sales", .table = "orders", .source = staged, .replace = true}, {"2024"});
//   auto committed = transaction->commit();
#pragma once

#include "polyhive/client.hpp"

namespace polyhive {

namespace detail {
class Changes;
}

/// Staged files, which a commit moves into a table, where they get the group and the ACL of a file that is created
/// there. Those whose names start with "_" or "." stay where they are.
struct Load {
  std::string database{};
  std::string table{};
  std::string source{};  ///< The URI of a file or a folder, in the file system of the table.
  bool replace = false;  ///< Deletes the old files, even of an external table, instead of adding to them.

  /// Says that the source is on this machine. The call copies it to a hidden folder below the table's, and leaves the
  /// original in place.
  bool copy = false;

  /// Fails with `not_found` if the folder has no files to load, as `replace` does.
  bool require_files = false;

  /// Lets `replace` take a folder with no files to load, and so empty the table or the partition.
  bool allow_empty = false;

  /// Reads the start of each file, and refuses one that is not in the table's binary format, such as Parquet or ORC.
  bool check_format = false;
  POLYHIVE_FIELDS(Load, database, table, source, replace, copy, require_files, allow_empty, check_format);
};

/// The options for committing a transaction.
struct CommitOptions {
  bool purge = false;  ///< The files that are dropped or replaced skip the trash.
  POLYHIVE_FIELDS(CommitOptions, purge);
};

/// The result of a transaction that was committed.
struct Committed {
  std::string id{};  ///< The commit's id. Each object that was written has it as the parameter `polyhive.commit`.
  Names warnings{};  ///< Statistics that the metastore refused, and old files that could not be deleted yet.
  POLYHIVE_FIELDS(Committed, id, warnings);
};

/// A transaction covers the tables of one metastore, and only one thread may use it at a time. It bypasses the cache
/// and sees its own changes. Nothing changes until `commit`, so destroying it rolls it back. A call that fails adds
/// nothing to it.
class POLYHIVE_API Transaction {
 public:
  /// `options` apply to every call that the transaction makes.
  static Result<Transaction> begin(const Client& client, const CallOptions& options = {});

  Transaction(Transaction&&) noexcept;
  Transaction& operator=(Transaction&&) noexcept;
  ~Transaction();

  Result<Table> get_table(const op::GetTable& request);
  Result<Partition> get_partition(const op::GetPartition& request);
  Result<Names> list_partition_names(const op::GetTable& table);

  /// Plans a scan of the table as it will be after the commit, with the staged files where they lie now. Read them
  /// before the transaction ends.
  Result<ScanPlan> plan_scan(const ScanRequest& request);

  /// If `subject.values` is empty, these two act on the table's own statistics.
  Result<Statistics> get_statistics(const op::GetPartition& subject);
  Result<void> set_statistics(const op::GetPartition& subject, const Statistics& statistics);

  Result<void> create_table(const Table& table);
  Result<void> alter_table(const Table& table, const Parameters& renamed_columns = {});  ///< As in op::AlterTable.
  Result<void> replace_table(const Table& table);  ///< As `Client::replace_table`. Its files stay.
  Result<void> drop_table(const op::GetTable& table);

  Result<void> add_partition(const Partition& partition);
  Result<void> alter_partition(const Partition& partition);
  Result<void> drop_partition(const op::GetPartition& partition);

  Result<void> load_table(const Load& load);

  /// Adds the partition if it is missing.
  Result<void> load_partition(const Load& load, const PartitionValues& values);

  /// Loads each partition that has a folder such as "day=2024-01-01/city=a%2Fb" under the source, and returns their
  /// values. `leading` has the values of the first keys, which then have no folders. Other partitions stay as they are.
  Result<std::vector<PartitionValues>> load_dynamic_partitions(const Load& load, const PartitionValues& leading = {});

  /// Ends the transaction. It is `conflict` if anything that was read has changed. After `outcome_unknown`, `recover`
  /// settles it; after any other failure, all is as it was.
  Result<Committed> commit(const CommitOptions& options = {});

 private:
  explicit Transaction(std::unique_ptr<detail::Changes> changes);

  std::unique_ptr<detail::Changes> changes_;
};

// clang-format off
POLYHIVE_ENUM(RecoveryAction,
  finish,
  undo,
  leave, // The commit is still running, or is to a metastore that this client does not have.
  stop) // Recovery failed, and `Recovered::error` says why.
// clang-format on

/// What recovery did, or would do, about one interrupted commit.
struct Recovered {
  std::string id{};       ///< The commit's id.
  std::string journal{};  ///< The path of the commit's journal.
  Names tables{};         ///< The commit's tables, each as "database.table".
  RecoveryAction action{};
  std::string detail{};          ///< The state in which the commit was found, in words for people.
  std::optional<Error> error{};  ///< Why recovery failed, if `action` is `stop`.
  POLYHIVE_FIELDS(Recovered, id, journal, tables, action, detail, error);
};

/// A request to finish or undo each interrupted commit.
struct Recover {
  bool dry_run = false;  ///< Only says what it would do.
  POLYHIVE_FIELDS(Recover, dry_run);
};

/// Finishes or undoes each interrupted commit, as the user who began it.
POLYHIVE_API Result<std::vector<Recovered>> recover(const Client& client, const Recover& request = {},
                                                    const CallOptions& options = {});

/// A request to bring a table's partitions in line with its folders, without changing any file.
struct Repair {
  std::string database{};
  std::string table{};
  bool drop = false;     ///< Also drops the partitions whose folders are gone.
  bool dry_run = false;  ///< Only says what it would do.
  bool add = true;       ///< Adds a partition for each folder that has none yet.

  /// Lets `drop` go on where a disk may just not be mounted: when every partition would go, or one that lies outside
  /// the table's folder and whose parent folder is missing too.
  bool force = false;
  POLYHIVE_FIELDS(Repair, database, table, drop, dry_run, add, force);
};

/// The partitions that a repair added or dropped, and what it left alone.
struct Repaired {
  Names added{};
  Names dropped{};
  Names gone{};     ///< The partitions that `drop` would have dropped.
  Names ignored{};  ///< Whatever lies under the table's folder and is not a partition.
  POLYHIVE_FIELDS(Repaired, added, dropped, gone, ignored);
};

/// Adds the partitions that have a folder under the table's location. It changes no file.
POLYHIVE_API Result<Repaired> repair(const Client& client, const Repair& request, const CallOptions& options = {});

}  // namespace polyhive
