#include "plugins/local/step.hpp"

#include <utility>

#include "abi/base/ownership.hpp"
#include "abi/base/parameters.hpp"
#include "abi/base/partition_name.hpp"

namespace polyhive::local {
namespace {

using enum ErrorCode;

[[noreturn]] void refuse_missing(const Table& table, const std::string& partition) {
  fail(not_found, "the table {}.{} has no partition {}", table.database, table.name, partition);
}

}  // namespace

bool moves_files(const Table& table) {
  return is_managed(table) || (owns_files(table) && is_true(table.parameters, "TRANSLATED_TO_EXTERNAL"));
}

Step::Step(File& file, File::Access access, const sdk::Channel& channel, const CallContext& context)
    : file_(file),
      channel_(channel),
      context_(context),
      catalog_(context.catalog.value_or(default_catalog)),
      transaction_(file, access),
      folders_(file, context.verbatim) {
  if (access == File::Access::write) folders_.finish_moves();  // A slow or killed process may have left some.
}

void Step::commit() {
  folders_.before_commit();
  channel_.announce_write();
  transaction_.commit();
  folders_.after_commit();
}

std::optional<Stored<Database>> Step::find_database(const std::string& name) {
  auto rows = sql().query("SELECT id, definition FROM databases WHERE catalog = ? AND name = ?", {catalog_, name});
  if (!rows.next()) return std::nullopt;
  return {{*rows.number(0), unpack<Database>(rows.bytes(1))}};
}

Stored<Database> Step::database(const std::string& name) {
  if (auto found = find_database(name)) return *std::move(found);
  fail(not_found, "there is no database {}", name);
}

std::optional<Stored<Table>> Step::find_table(const std::string& database, const std::string& name) {
  auto rows = sql().query(R"(SELECT t.id, t.definition FROM tables t JOIN databases d ON d.id = t.database_id
                             WHERE d.catalog = ? AND d.name = ? AND t.name = ?)",
                          {catalog_, database, name});
  if (!rows.next()) return std::nullopt;
  return {{*rows.number(0), unpack<Table>(rows.bytes(1))}};
}

Stored<Table> Step::table(const std::string& database, const std::string& name) {
  if (auto found = find_table(database, name)) return *std::move(found);
  this->database(database);
  fail(not_found, "there is no table {}.{}", database, name);
}

std::optional<std::int64_t> Step::find_partition_id(const Stored<Table>& table, const std::string& name) {
  return sql().number("SELECT id FROM partitions WHERE table_id = ? AND name = ?", {table.id, name});
}

std::int64_t Step::partition_id(const Stored<Table>& table, const std::string& name) {
  if (const auto found = find_partition_id(table, name)) return *found;
  refuse_missing(table.object, name);
}

std::optional<Stored<Partition>> Step::find_partition(const Stored<Table>& table, const std::string& name) {
  auto rows = sql().query("SELECT id, definition, storage_id FROM partitions WHERE table_id = ? AND name = ?",
                          {table.id, name});
  if (!rows.next()) return std::nullopt;
  auto partition = unpack<Partition>(rows.bytes(1));
  partition.database = table->database;
  partition.table = table->name;
  partition.catalog = catalog_;
  if (const auto id = rows.number(2)) {
    if (!storages_.contains(*id)) {
      auto shared = sql().query("SELECT definition FROM storages WHERE id = ?", {*id});
      storages_[*id] = unpack<StorageDescriptor>(shared.next() ? shared.bytes(0) : "");
    }
    Location location = partition.storage ? std::move(partition.storage->location) : std::nullopt;
    partition.storage = storages_[*id];
    partition.storage->location = std::move(location);
  }
  return {{*rows.number(0), std::move(partition)}};
}

Stored<Partition> Step::partition(const Stored<Table>& table, const std::string& name) {
  if (auto found = find_partition(table, name)) return *std::move(found);
  refuse_missing(table.object, name);
}

Names Step::partition_names(const Stored<Table>& table) {
  return sql().names("SELECT name FROM partitions WHERE table_id = ? ORDER BY name", {table.id});
}

void Step::save_partition(const Stored<Table>& table, std::optional<std::int64_t> id, Partition partition) {
  channel_.pause({});  // This checks the deadline, since a step may write millions of partitions.
  const std::string name = make_partition_name(table->partition_keys, partition.values);
  partition.name = partition.database = partition.table = "";
  partition.catalog.reset();
  Location location;
  std::optional<std::int64_t> storage;
  if (partition.storage) {
    location = std::exchange(partition.storage->location, std::nullopt);
    const Bytes shared = pack(std::exchange(*partition.storage, {.location = location}));
    storage = sql().number("SELECT id FROM storages WHERE table_id = ? AND definition = ?", {table.id, shared});
    if (!storage) {
      storage =
          sql().number("INSERT INTO storages (table_id, definition) VALUES (?, ?) RETURNING id", {table.id, shared});
    }
  }
  sql().run(id ? "UPDATE partitions SET table_id = ?2, name = ?3, storage_id = ?4, folder = ?5, definition = ?6 "
                 "WHERE id = ?1"
               : "INSERT INTO partitions VALUES (?, ?, ?, ?, ?, ?)",
            {id, table.id, name, storage, folder_of(location), pack(std::move(partition))});
}

void Step::drop_unused_storages(const Stored<Table>& table) {
  storages_.clear();  // Their ids may be used again.
  sql().run(R"(DELETE FROM storages WHERE table_id = ?
               AND NOT EXISTS (SELECT 1 FROM partitions WHERE storage_id = storages.id))",
            {table.id});
}

}  // namespace polyhive::local
