// One operation's transaction, with the rows that most operations start from.
#pragma once

#include "abi/codec/module_operations.hpp"
#include "plugins/local/definition.hpp"
#include "plugins/local/folders.hpp"

namespace polyhive::local {

template <class Object>
struct Stored {
  std::int64_t id;
  Object object;

  Object* operator->() { return &object; }
  const Object* operator->() const { return &object; }
};

/// What a notification tells besides its subject, as JSON arrays of text.
using Details = std::map<std::string_view, Names>;

/// Names are those of the call's catalog. A lookup without "find" in its name fails with `not_found`.
class Step {
 public:
  Step(File& file, File::Access access, const sdk::Channel& channel, const CallContext& context);

  /// Ends the step. Without it, nothing has changed.
  void commit();

  Sqlite& sql() { return file_.sql(); }
  Folders& folders() { return folders_; }
  const CallContext& context() const { return context_; }
  const std::string& catalog() const { return catalog_; }

  std::optional<Stored<Database>> find_database(const std::string& name);
  Stored<Database> database(const std::string& name);

  std::optional<Stored<Table>> find_table(const std::string& database, const std::string& name);
  Stored<Table> table(const std::string& database, const std::string& name);

  std::optional<std::int64_t> find_partition_id(const Stored<Table>& table, const std::string& name);
  std::int64_t partition_id(const Stored<Table>& table, const std::string& name);
  std::optional<Stored<Partition>> find_partition(const Stored<Table>& table, const std::string& name);
  Stored<Partition> partition(const Stored<Table>& table, const std::string& name);
  Names partition_names(const Stored<Table>& table);

  /// Writes a partition over the row `id`, or as a new one. Its name follows from its values.
  void save_partition(const Stored<Table>& table, std::optional<std::int64_t> id, Partition partition);

  /// Call it after partitions have been changed or dropped.
  void drop_unused_storages(const Stored<Table>& table);

  /// Adds an event to the notification log. The message names `before` in place of the table, if that is given.
  void notify(std::string_view type, const std::optional<std::string>& database,
              const std::optional<std::string>& table = {}, const Details& details = {}, const Table* before = nullptr);

 private:
  File& file_;
  const sdk::Channel& channel_;
  const CallContext& context_;
  std::string catalog_;
  File::Transaction transaction_;
  Folders folders_;
  std::map<std::int64_t, StorageDescriptor> storages_;  ///< The shared storage descriptors that have been read so far.
};

/// Whether its files follow a change of its name, or of a partition's.
bool moves_files(const Table& table);

}  // namespace polyhive::local
