#include "abi/base/ownership.hpp"
#include "abi/base/parameters.hpp"
#include "abi/base/text.hpp"
#include "abi/codec/as_read.hpp"
#include "plugins/local/metastore.hpp"
#include "plugins/local/validation.hpp"

namespace polyhive::local {
namespace {

using enum ErrorCode;

/// Refuses an insert-only table unless the caller is ACID-aware. Read as plain files, it would give wrong rows.
Table if_understood(Table table, const CallContext& context) {
  const auto kind = table.parameters.find("transactional_properties");
  if (context.acid_aware || kind == table.parameters.end() || !equal_ignoring_case(kind->second, "insert_only")) {
    return table;
  }
  fail(unsupported, "{}.{} is an insert-only ACID table; set acid_aware if your engine can read one", table.database,
       table.name);
}

std::string usual_location(const Database& database, const Table& table) {
  const bool managed = table.type != table_type::external && database.managed_location;
  return below((managed ? database.managed_location : database.location).value(), folder_name(table.name));
}

void prepare(Step& step, Table& table) {
  validate(table);
  normalize(table.storage.location);
  table.catalog = step.catalog();
  if (!table.owner_type) table.owner_type = PrincipalType::user;
  stamp(table.parameters);
}

void require_free_name(Step& step, const Table& table) {
  if (!step.find_table(table.database, table.name)) return;
  fail(already_exists, "the table {}.{} already exists", table.database, table.name);
}

void require_same_keys(Step& step, const Stored<Table>& before, const Table& after) {
  if (std::ranges::equal(before->partition_keys, after.partition_keys, {}, &Column::name, &Column::name)) return;
  if (before->type == table_type::view && step.partition_names(before).empty()) return;
  fail(invalid_argument, "the partition keys of {}.{} cannot be changed", before->database, before->name);
}

/// Takes a renamed table's folder along, if it is the usual one. Returns whether it does.
bool move_folder(Step& step, const Stored<Table>& before, Table& after, const Database& database) {
  step.folders().spare_shared_folders();
  const Location& source = before->storage.location;
  const Location target = usual_location(database, after);
  if (!moves_files(before.object) || !moves_files(after) || after.storage.location != source || source == target ||
      source != usual_location(step.database(before->database).object, before.object) || !path_of(target) ||
      !step.folders().is_own(source, before.id)) {
    return false;
  }
  step.folders().move(source, target);
  after.storage.location = target;
  return true;
}

/// `old_location` is given if the table's folder moves.
void update_partitions(Step& step, const Stored<Table>& table, bool cascade, const Location& old_location) {
  const std::optional<std::string> moved = folder_of(old_location);
  for (const std::string& name : step.partition_names(table)) {
    auto [id, partition] = step.partition(table, name);
    if (!partition.storage) continue;
    if (cascade) {
      drop_stale_statistics(step, table.id, id, partition.storage->columns, table->storage.columns);
      partition.storage->columns = table->storage.columns;
    }
    if (const auto folder = folder_of(partition.storage->location); moved && folder && lies_in(*folder, *moved)) {
      partition.storage->location = table->storage.location.value() + folder->substr(moved->size());
    }
    step.save_partition(table, id, std::move(partition));
  }
  step.drop_unused_storages(table);
}

void write_row(Step& step, const Stored<Table>& table, std::int64_t database) {
  step.sql().run(
      "UPDATE tables SET database_id = ?, name = ?, type = ?, folder = ?, definition = ? WHERE id = ?",
      {database, table->name, table->type, folder_of(table->storage.location), pack(table.object), table.id});
}

/// Empties the folder of a table or of a partition, and brings what is known of its data up to date.
void truncate(Step& step, const Stored<Table>& table, std::optional<std::int64_t> partition, const Location& location,
              Parameters& parameters) {
  if (!path_of(location)) {
    fail(unsupported, "the module local deletes only files on this machine, and not those in '{}'",
         location.value_or(""));
  }
  if (!step.folders().is_own(location, table.id, partition)) {
    fail(invalid_argument, "{} cannot be emptied, because something else of this metastore shares it", *location);
  }
  step.folders().clear(location, table.id, partition);
  for (const char* key : {"numRows", "numFiles", "rawDataSize", "totalSize"}) {
    if (parameters.contains(key)) parameters[key] = "0";
  }
  step.sql().run("DELETE FROM column_statistics WHERE table_id = ? AND partition_id IS ?", {table.id, partition});
}

}  // namespace

void stamp(Parameters& parameters) {
  std::string& time = parameters["transient_lastDdlTime"];
  if (time.empty() || time == "0") time = std::to_string(now());
}

void erase_table(Step& step, const Stored<Table>& table, bool keep_data) {
  if (!keep_data && owns_files(table.object)) {
    step.folders().remove(table->storage.location);
    // Each partition is removed by itself too, since it may lie elsewhere, or the table's folder may have to stay.
    for (auto rows = step.sql().query("SELECT definition FROM partitions WHERE table_id = ?", {table.id});
         rows.next();) {
      if (const auto storage = unpack<Partition>(rows.bytes(0)).storage) step.folders().remove(storage->location);
    }
  }
  step.sql().run("DELETE FROM tables WHERE id = ?", {table.id});
  step.notify("DROP_TABLE", table->database, table->name);
}

Names Metastore::list_tables(const op::ListTables& request) {
  Step step = reading();
  return step.sql().names("SELECT name FROM tables WHERE database_id = ? AND type = ifnull(?, type)",
                          {step.database(request.database).id, request.type});
}

// The host passes one database's name as the pattern.
std::vector<TableSummary> Metastore::list_table_summaries(const op::ListTableSummaries& request) {
  Step step = reading();
  const auto database = step.find_database(request.database_pattern);
  if (!database) return {};
  std::vector<TableSummary> summaries;
  for (auto rows = step.sql().query("SELECT definition FROM tables WHERE database_id = ?", {database->id});
       rows.next();) {
    auto table = unpack<Table>(rows.bytes(0));
    summaries.push_back({table.database, table.name, table.type});
    if (table.parameters.contains("comment")) summaries.back().comment = table.parameters["comment"];
  }
  return summaries;
}

Table Metastore::get_table(const op::GetTable& request) {
  return if_understood(reading().table(request.database, request.table).object, session_.context());
}

op::GetTables::Response Metastore::get_tables(const op::GetTables& request) {
  Step step = reading();
  op::GetTables::Response response;
  for (const std::string& name : request.tables) {
    auto table = step.find_table(request.database, name);
    if (table) response.tables.push_back(if_understood(std::move(table->object), step.context()));
  }
  return response;
}

void Metastore::insert_table(op::InsertTable& request) {
  Table& table = request.table;
  Step step = writing();
  prepare(step, table);
  const Stored<Database> database = step.database(table.database);
  require_free_name(step, table);
  if (table.create_time == 0) table.create_time = now();
  if (table.type != table_type::view) {
    if (!table.storage.location) table.storage.location = usual_location(database.object, table);
    step.folders().create(table.storage.location, owns_files(table));
  }
  if (table.creation_metadata && !table.creation_metadata->materialization_time) {
    table.creation_metadata->materialization_time = std::int64_t{now()} * 1000;
  }
  step.sql().run("INSERT INTO tables VALUES (NULL, ?, ?, ?, ?, ?)",
                 {database.id, table.name, table.type, folder_of(table.storage.location), pack(table)});
  if (table.privileges) store_grants(step, table, *table.privileges);
  step.notify("CREATE_TABLE", table.database, table.name);
  step.commit();
}

void Metastore::store_table(op::StoreTable& request) {
  Step step = writing();
  const Stored<Table> before = step.table(request.database, request.table);
  require_as_read(before.object, request);
  Stored<Table> after{before.id, std::move(request.definition)};
  prepare(step, after.object);
  if (request.expected_key) require_expected(before.object, *request.expected_key, request.expected_value);
  require_same_keys(step, before, after.object);
  const Stored<Database> database = step.database(after->database);
  after->create_time = before->create_time;
  if (!after->storage.location && after->type != table_type::view) {
    after->storage.location = before->storage.location.value_or(usual_location(database.object, after.object));
  }

  const bool renamed = after->database != before->database || after->name != before->name;
  if (renamed) require_free_name(step, after.object);
  const bool moved = renamed && move_folder(step, before, after.object, database.object);
  write_row(step, after, database.id);
  if (moved || request.cascade) {
    update_partitions(step, after, request.cascade, moved ? before->storage.location : std::nullopt);
  }
  drop_stale_statistics(step, before.id, {}, before->storage.columns, after->storage.columns);
  update_constraints(step, before.id,
                     renames_between(before->storage.columns, after->storage.columns, request.renamed_columns));
  step.notify("ALTER_TABLE", after->database, after->name, {}, &before.object);
  step.commit();
}

void Metastore::truncate_table(const op::TruncateTable& request) {
  Step step = writing();
  Stored<Table> table = step.table(request.database, request.table);
  if (!owns_files(table.object)) fail(invalid_argument, "{}.{} does not own its data", table->database, table->name);
  if (table->partition_keys.empty()) {
    truncate(step, table, {}, table->storage.location, table->parameters);
    write_row(step, table, step.database(table->database).id);
    step.notify("ALTER_TABLE", table->database, table->name);
    return step.commit();
  }
  const Names names = request.partitions ? *request.partitions : step.partition_names(table);
  for (const std::string& name : names) {
    auto [id, partition] = step.partition(table, name);
    truncate(step, table, id, partition.storage ? partition.storage->location : std::nullopt, partition.parameters);
    step.save_partition(table, id, std::move(partition));
  }
  step.notify("ALTER_PARTITION", table->database, table->name, {{"partitions", names}});
  step.commit();
}

void Metastore::drop_table(const op::DropTable& request) {
  Step step = writing();
  erase_table(step, step.table(request.database, request.table), request.keep_data);
  step.commit();
}

}  // namespace polyhive::local
