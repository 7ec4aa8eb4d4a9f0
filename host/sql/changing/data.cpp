// The statements that touch a table's files: LOAD DATA, TRUNCATE and MSCK.
#include <unistd.h>

#include <filesystem>

#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/sql/execute.hpp"
#include "host/sql/partition_specs.hpp"
#include "polyhive/schema.hpp"
#include "polyhive/transaction.hpp"

namespace polyhive::sql {
namespace {

using enum ErrorCode;

/// A transaction that checks that the caller may touch each folder. It checks the location that the transaction has
/// read, and the commit fails if that has changed since.
class Loader {
 public:
  Loader(Context& context, const Name& name)
      : context_(context),
        transaction_(value_of(Transaction::begin(context.client, context.options))),
        table_(value_of(transaction_.get_table({context.database_of(name), name.name}))),
        folder_(scan_info(table_).location) {
    if (!folder_) fail(invalid_argument, "{}.{} has no folder", table_.database, table_.name);
    context.files.require_with_parent(*folder_);
  }

  const Table& table() const { return table_; }
  const std::optional<std::string>& folder() const { return folder_; }

  /// Loads into a partition, or into the table itself if `values` is empty.
  void load(Load load, const PartitionValues& values) {
    load.database = table_.database;
    load.table = table_.name;
    if (values.empty()) return value_of(transaction_.load_table(load));
    const std::optional<Partition> stored = find(values);
    const std::string usual = *folder_ + '/' + make_partition_name(table_.partition_keys, values);
    context_.files.require_with_parent(stored ? scan_info(table_, *stored).location.value_or(usual) : usual);
    value_of(transaction_.load_partition(load, values));
  }

  /// Works like `load`, but skips a missing partition, and leaves the partition's format as it is.
  void load_in_place(const Load& nothing, const PartitionValues& values) {
    const std::optional<Partition> stored = find(values);
    if (!stored) return;
    load(nothing, values);
    value_of(transaction_.alter_partition(*stored));
  }

  void commit() {
    const Committed committed = value_of(transaction_.commit());
    context_.log(LogLevel::info, "Committed as " + committed.id);
    for (const std::string& warning : committed.warnings) context_.log(LogLevel::warning, warning);
  }

 private:
  std::optional<Partition> find(const PartitionValues& values) {
    std::optional<Partition> stored;
    succeeds_unless(not_found,
                    [&] { stored = value_of(transaction_.get_partition({table_.database, table_.name, values})); });
    return stored;
  }

  Context& context_;
  Transaction transaction_;
  Table table_;
  std::optional<std::string> folder_;
};

/// A repair looks at the folder of each partition, so the caller must be allowed them all.
void require_folders(const Context& context, const Table& table) {
  if (!context.files.is_remote) return;
  if (const auto folder = scan_info(table).location) context.files.require(*folder);
  Result<PartitionStream> listed = context.client.list_partitions({table.database, table.name}, context.options);
  if (!listed && listed.error().reason == Reason::projected_partitions) return;
  PartitionStream stream = value_of(std::move(listed));
  while (const std::optional<PartitionBatch> batch = value_of(stream.next())) {
    for (const PartitionView partition : *batch) {
      if (const auto folder = scan_info(table, partition).location) context.files.require(*folder);
    }
  }
}

struct EmptyFolder {
  EmptyFolder() {
    if (mkdtemp(path.data()) == nullptr) fail(unavailable, "cannot make the folder {}", path);
  }
  EmptyFolder(const EmptyFolder&) = delete;
  EmptyFolder& operator=(const EmptyFolder&) = delete;
  ~EmptyFolder() { rmdir(path.c_str()); }

  std::string path = std::filesystem::temp_directory_path() / "polyhive-XXXXXX";
};

/// Before 3.0 a server cannot truncate, so this overwrites with nothing.
void truncate_by_loading(Context& context, const Name& name, const std::optional<Names>& partitions) {
  const EmptyFolder nothing;
  Loader loader(context, name);
  if (loader.table().type != table_type::managed) {
    fail(invalid_argument, "{} does not own its data, so it cannot be truncated", name.name);
  }
  const Load load{.source = nothing.path, .replace = true, .copy = true, .allow_empty = true};
  if (!partitions) loader.load(load, {});
  for (const std::string& partition : partitions.value_or(Names())) {
    loader.load_in_place(load, parse_partition_name(partition));
  }
  loader.commit();
}

}  // namespace

Rows run(Context& context, const LoadData& statement) {
  if (statement.local && context.files.is_remote) {
    fail(permission_denied,
         "LOAD DATA LOCAL would read the daemon's own files; put them where the table is, and leave LOCAL out");
  }
  if (statement.path.empty()) fail(invalid_argument, "the path to load is empty");
  Loader loader(context, statement.table);
  const bool is_relative = statement.local && !statement.path.starts_with('/') && !contains(statement.path, ":/");
  const std::string source = is_relative
                                 ? std::filesystem::weakly_canonical(std::filesystem::absolute(statement.path)).native()
                             : statement.local ? statement.path
                                               : context.files.admit(statement.path, loader.folder());
  if (loader.table().storage.bucket_count > 0) {
    fail(unsupported, "only a query engine can put the rows into the table's buckets");
  }
  loader.load({.source = source,
               .replace = statement.overwrite,
               .copy = statement.local,
               .require_files = true,
               .check_format = true},
              stored_values(context, loader.table(), statement.spec));
  loader.commit();
  return {};
}

Rows run(Context& context, const Truncate& statement) {
  const Table table = context.get_table(statement.table);
  const PartitionQuery query = query_of(table, statement.spec);
  std::optional<Names> partitions;
  if (!table.partition_keys.empty()) partitions = require_partitions(context, query);
  if (partitions && partitions->empty()) return {};
  try {
    context.write(&Client::truncate_table, {table.database, table.name, partitions});
  } catch (const Failure& failure) {
    // A load must not delete what the settings protect.
    if (failure.code() != unsupported || failure.reason() == Reason::read_only) throw;
    truncate_by_loading(context, statement.table, partitions);
  }
  return {};
}

Rows run(Context& context, const Repair& statement) {
  const Table table = context.get_table(statement.table);
  require_folders(context, table);
  const polyhive::Repair request{table.database, table.name, statement.repair && statement.drop, !statement.repair,
                                 statement.add};
  const Repaired found = value_of(repair(context.client, request, context.options));
  Rows rows;
  for (const auto& [finding, names] : {std::pair{statement.repair ? "added" : "not in the metastore", &found.added},
                                       {"dropped", &found.dropped},
                                       {"folder is gone", &found.gone},
                                       {"not a partition", &found.ignored}}) {
    for (const std::string& name : *names) rows.push_back({finding, name});
  }
  return rows;
}

}  // namespace polyhive::sql
