// Moving from one metastore, A, to another, B: comparing them, and copying the first to the second.
//
// This layer calls metastores through the public API, and is no part of libpolyhive. The command and the Python package
// link it. It prints nothing. A job takes a struct of options, gives its findings to the caller as they come, and
// returns a Report. To add a job, derive its options from JobOptions and run its walk with `run_job`, as diff.cpp does.
#pragma once

#include <atomic>
#include <functional>

#include "polyhive/client.hpp"

namespace polyhive::migration {

// clang-format off
POLYHIVE_ENUM(Verdict,
  // A comparison gives these.
  different,
  only_in_a,
  only_in_b,
  translated,  // Hive 4 made this change by itself
  by_copy,     // a copy made this change, so as not to own its source's files
  unreadable,  // whether the two are equal is unknown
  // A copy gives these.
  copied,
  replaced,
  resumed,     // an earlier run had begun it
  changed,     // a field of the copy is not as in A
  removed,     // an earlier copy made it, and A no longer has it
  kept,        // B had it, and it was left alone
  skipped,     // it is not safe to copy, or B cannot hold it
  failed)
// clang-format on

/// The value of any field of the model, written as <polyhive/json.hpp> writes it. An absent field is null.
struct FieldValue {
  std::string json = "null";
  bool operator==(const FieldValue&) const = default;
};

/// One thing that a job has found out about an object, or has done to it.
struct Finding {
  Verdict verdict{};
  ObjectName object{};
  std::string field{};           ///< A path, such as "storage.columns.id.type". It is empty for the whole object.
  std::optional<Error> error{};  ///< Why the object was not read or written, or why one side cannot hold it.
  FieldValue a{};                ///< The field's value in A, if the two differ.
  FieldValue b{};                ///< The field's value in B, if the two differ.
  POLYHIVE_FIELDS(Finding, verdict, object, field, error, a, b);
};

/// The outcome of a job that ran to its end. A comparison counts the objects that it met, and a copy those it wrote.
struct Report {
  std::int64_t databases{};
  std::int64_t tables{};
  std::int64_t partitions{};
  std::int64_t functions{};
  std::int64_t left_out{};                     ///< How many whole tables and databases a copy has skipped.
  std::map<Verdict, std::int64_t> verdicts{};  ///< How many findings had each verdict that occurred.
  std::optional<Error> error{};                ///< Set if any object was unreadable or failed. It names the first.
  std::vector<Finding> findings{};             ///< All findings, unless they were given to a callback.
  POLYHIVE_FIELDS(Report, databases, tables, partitions, functions, left_out, verdicts, error, findings);
};

struct JobOptions {
  std::optional<std::string> database{};  ///< A name or a pattern. By default the job takes all databases.
  std::optional<std::string> table{};     ///< If given, functions and the databases' own fields are left out.
  Parameters map_location{};              ///< Each key is a prefix of A's locations, which is read as its value.
  std::int32_t jobs = 4;                  ///< How many tables to work on at once.
  std::optional<double> rate{};           ///< How many requests a second to send to each metastore.
};

/// Compares two metastores of any releases. It only reads them.
struct DiffOptions : JobOptions {
  bool include_server_set{};  ///< Also compares times, ids and computed statistics.
  POLYHIVE_FIELDS(DiffOptions, database, table, map_location, jobs, rate, include_server_set);
};

/// Copies metadata from A to B. By default the copies point at A's files and do not own them.
struct CopyOptions : JobOptions {
  bool dry_run{};                                ///< Lists what would be done, and writes nothing.
  bool overwrite{};                              ///< Replaces what B has under the same name.
  bool mirror{};                                 ///< Brings earlier copies up to date, and removes those that A lacks.
  bool take_ownership{};                         ///< Keeps table types and folders, so a drop deletes files.
  bool include_iceberg{};                        ///< Also copies Iceberg tables.
  bool include_delta{};                          ///< Also copies Delta tables.
  std::optional<std::string> database_folder{};  ///< Where new databases get their empty folders.
  POLYHIVE_FIELDS(CopyOptions, database, table, map_location, jobs, rate, dry_run, overwrite, mirror, take_ownership,
                  include_iceberg, include_delta, database_folder);
};

struct Metastore {
  Client client;
  ClientOptions options{};  ///< Those that `client` was opened with.
  CallOptions call{};       ///< Every call is given these, so their cancellation ends the job.
};

/// Follows one job while it runs.
struct Observer {
  /// Is given the findings in order, on the thread that called the job. The job then keeps none, so its memory is
  /// bounded. If this throws a Failure, the job ends with that error.
  std::function<void(const std::vector<Finding>&)> on_findings{};

  /// Is shown each table that a comparison finds on both sides, on any of its threads.
  std::function<void(const Table& in_a)> on_table{};

  /// How many objects the job has met so far. Any thread may read these.
  std::atomic<std::int64_t> databases{}, tables{}, partitions{}, functions{};
};

// A job goes on after one object fails. It returns an error only if the options are wrong or match nothing, a server
// stops answering, or it is cancelled.

Result<Report> diff_metastores(const Metastore& a, const Metastore& b, const DiffOptions& options, Observer& observer);
Result<Report> copy_metastore(const Metastore& a, const Metastore& b, const CopyOptions& options, Observer& observer);

/// The checks that `copy_metastore` makes before it sends anything.
Result<void> validate(const Metastore& a, const Metastore& b, const CopyOptions& options);

/// Names an object for people, as in "sales.orders/day=1".
std::string path_of(const ObjectName& object);

/// A number with its noun, as in "1 table" or "2 tables".
std::string counted(std::int64_t count, const std::string& noun);

}  // namespace polyhive::migration
