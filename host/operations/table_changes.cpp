#include <algorithm>

#include "abi/base/parameters.hpp"
#include "abi/base/text.hpp"
#include "host/base/attempt.hpp"
#include "host/conventions/columns.hpp"
#include "host/conventions/names.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/table_update.hpp"
#include "host/operations/write_back.hpp"
#include "polyhive/schema.hpp"

namespace polyhive::operations {
namespace {

/// Changes the table that `request` names.
template <class Request, class Change>
void update(ClientCall& call, const Request& request, Change&& change) {
  update_table(call, {request.database, request.table}, [&](const Table&, op::StoreTable& stored) {
    if constexpr (requires { request.cascade; }) stored.cascade = request.cascade;
    if constexpr (requires { request.new_name; }) stored.renamed_columns = {{request.column, request.new_name}};
    change(stored.definition);
    return true;
  });
}

void set_parameters(Table& table, const Parameters& set, const Names& remove = {}) {
  // Whoever marks a table external wants its files to outlive it, on every release.
  if (is_true(set, "EXTERNAL") && table.parameters.erase(translated_key) > 0) {
    table.parameters.erase("external.table.purge");
  }
  for (const std::string& key : remove) table.parameters.erase(key);
  for (const auto& [key, value] : set) table.parameters[key] = value;
  // As in HiveQL, the parameter decides.
  const bool touched = set.contains("EXTERNAL") || std::ranges::count(remove, "EXTERNAL") > 0;
  if (touched && table.type == table_type::external) table.type = table_type::managed;
}

void require_valid_type(const std::string& type) { value_of(parse_type(type)); }

void require_free_place(ClientCall& call, const std::string& database, const std::string& table) {
  confirm_exists(call, database);
  if (perform(call, op::TableExists{database, table})) {
    fail(presence_of({ObjectKind::table, database, table}), "the table {}.{} already exists", database, table);
  }
}

/// A request that expects a value relies on a lock, since most servers ignore the expectation. A Polyhive client behind
/// the daemon says when it holds that lock itself.
ChangeLock lock_for(const ClientCall& call, const op::AlterTable& request, const op::GetTable& name) {
  const bool is_held = request.environment && request.environment->contains("polyhive.comparison.locked");
  return request.expected_key && !is_held ? ChangeLock::for_comparison(call, name.database, name.table)
                                          : ChangeLock::on_table(call, name.database, name.table);
}

}  // namespace

void keep_location(const Table& stored, Table& wanted) {
  if (wanted.storage.location || wanted.type == table_type::view) return;
  const bool owns_data = stored.type != table_type::external || stored.parameters.contains(translated_key);
  if (!owns_data && wanted.type == table_type::managed) {
    fail(ErrorCode::invalid_argument,
         "{}.{} is external, and as a managed table it would lose its files when dropped; give the type {}, or a "
         "location",
         stored.database, stored.name, table_type::external);
  }
  wanted.storage.location = stored.storage.location;
}

bool follow_move(const StorageDescriptor& before, StorageDescriptor& after) {
  const auto is_path = [](const auto& parameter) { return equal_ignoring_case(parameter.first, "path"); };
  const auto path = std::ranges::find_if(after.serde.parameters, is_path);
  if (path == after.serde.parameters.end() || !after.location || after.location == before.location) return false;
  path->second = *after.location;
  return true;
}

void perform(ClientCall& call, op::AlterTable request) {
  normalize_name("database", request.table.database);
  normalize_name("table", request.table.name);
  require_same_catalog(call, request.table.catalog);
  const op::GetTable name{request.table.database, request.table.name};
  const op::GetTable old{request.old_database.value_or(name.database), request.old_name.value_or(name.table)};
  const ChangeLock lock = lock_for(call, request, old);
  if (request.expected_key && !call.options().verbatim) lock.require_on_server();

  std::optional<WriteBack<Table>> write_back;
  Table sent;
  update_table(call, old, [&](const Table& before, op::StoreTable& stored) {
    if (request.expected_key) require_expected(before, *request.expected_key, request.expected_value);
    if (old != name) require_free_place(call, name.database, name.table);
    stored.definition = write_back.emplace(call, request.table, before).merged();
    prepare_table(call, stored.definition);
    keep_location(before, stored.definition);
    sent = stored.definition;
    stored.cascade = request.cascade;
    stored.expected_key = request.expected_value ? request.expected_key : std::nullopt;
    stored.expected_value = request.expected_value.value_or("");
    stored.new_figures = changed_row_figures(before, stored.definition);
    stored.environment = request.environment;
    stored.renamed_columns = pending_renames(request.renamed_columns, before, stored.definition);
    return true;
  });
  std::optional<Table> now;
  if (write_back->wants_read_back()) std::ignore = attempt([&] { now = call.send(name); });
  write_back->remember(sent, now);
}

void perform(ClientCall& call, op::ReplaceTable request) {
  prepare_table(call, request.table);
  update(call, op::GetTable{request.table.database, request.table.name}, [&](Table& table) {
    Table wanted = request.table;
    wanted.create_time = table.create_time;
    keep_location(table, wanted);
    if (!wanted.owner) std::tie(wanted.owner, wanted.owner_type) = std::tie(table.owner, table.owner_type);
    table = std::move(wanted);
  });
}

void perform(ClientCall& call, const op::RenameTable& request) {
  const op::GetTable renamed{request.new_database.value_or(request.database), request.new_name};
  StorageDescriptor storage;
  update_table(call, {request.database, request.table}, [&](const Table& before, op::StoreTable& stored) {
    require_free_place(call, renamed.database, renamed.table);
    storage = before.storage;
    stored.definition.database = renamed.database;
    stored.definition.name = renamed.table;
    return true;
  });
  // Most tables have no `path`, and then need no second lock.
  if (Table moved = call.send(renamed); !follow_move(storage, moved.storage)) return;
  update_table(call, renamed,
               [&](const Table&, op::StoreTable& stored) { return follow_move(storage, stored.definition.storage); });
}

void perform(ClientCall& call, const op::SetTableOwner& request) {
  if (request.owner.name.empty()) fail(ErrorCode::invalid_argument, "the owner has no name");
  update(call, request, [&](Table& table) {
    table.owner = request.owner.name;
    table.owner_type = request.owner.type;
  });
}

void perform(ClientCall& call, const op::SetTableComment& request) {
  update(call, request, [&](Table& table) {
    table.parameters.erase("comment");
    if (request.comment) table.parameters["comment"] = *request.comment;
  });
}

void perform(ClientCall& call, const op::SetTableParameters& request) {
  update_table(call, {request.database, request.table}, [&](const Table& before, op::StoreTable& stored) {
    set_parameters(stored.definition, request.set, request.remove);
    stored.new_figures = changed_row_figures(before, stored.definition);
    return true;
  });
}

void perform(ClientCall& call, const op::CompareAndSetTableParameter& request) {
  if (request.key.empty()) fail(ErrorCode::invalid_argument, "the parameter has no key");
  // A metastore without locks may offer the operation natively.
  const std::string_view name = declaration_of<op::CompareAndSetTableParameter>().name;
  const auto lock = ChangeLock::for_comparison(call, request.database, request.table);
  if (!lock.is_on_server() && std::ranges::count(call.send(op::GetCapabilities{}), name, &Capability::operation) > 0) {
    return call.send(request);
  }
  lock.require_on_server();
  update_table(call, {request.database, request.table}, [&](const Table& before, op::StoreTable& stored) {
    require_expected(before, request.key, request.expected);
    set_parameters(stored.definition, request.also_set);
    set_parameters(stored.definition, {{request.key, request.value}});
    stored.new_figures = changed_row_figures(before, stored.definition);
    stored.expected_key = request.expected ? std::optional(request.key) : std::nullopt;
    stored.expected_value = request.expected.value_or("");
    return true;
  });
}

void perform(ClientCall& call, op::AddColumn request) {
  normalize_name("column", request.column.name);
  require_valid_type(request.column.type);
  update(call, request, [&](Table& table) { add_columns(table, {request.column}); });
}

void perform(ClientCall& call, const op::RenameColumn& request) {
  update(call, request, [&](Table& table) { rename_column(table, request.column, request.new_name); });
}

void perform(ClientCall& call, const op::SetColumnType& request) {
  require_valid_type(request.type);
  update(call, request, [&](Table& table) { find_column(table, request.column)->type = request.type; });
}

void perform(ClientCall& call, const op::DropColumn& request) {
  update(call, request, [&](Table& table) { drop_column(table, request.column); });
}

}  // namespace polyhive::operations
