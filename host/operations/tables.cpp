#include <algorithm>

#include "abi/base/chunks.hpp"
#include "abi/base/damaged_text.hpp"
#include "abi/base/parameters.hpp"
#include "abi/base/text.hpp"
#include "host/conventions/names.hpp"
#include "host/operations/deleting/remote_files.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/read_back.hpp"
#include "host/operations/stored_text.hpp"

namespace polyhive::operations {
namespace {

/// Servers believe the parameter over the type, and a table that they take for managed loses its data when dropped.
void settle_external(Table& table) {
  const bool marked = is_true(table.parameters, "EXTERNAL");
  if (marked && table.type == table_type::managed) table.type = table_type::external;
  if (table.type != table_type::external) return;
  if (!marked && table.parameters.contains("EXTERNAL")) {
    fail(ErrorCode::invalid_argument, "the table's type is {}, but its parameter EXTERNAL is '{}'; make them agree",
         table.type, table.parameters.at("EXTERNAL"));
  }
  table.parameters["EXTERNAL"] = "TRUE";
}

/// Removes `as_read` from the source tables that a materialized view holds, since it must not be stored.
void unmark_sources(Table& table) {
  if (!table.creation_metadata || !table.creation_metadata->source_tables) return;
  for (SourceTable& source : *table.creation_metadata->source_tables) {
    Table unmarked = *source.table;
    unmarked.as_read.reset();
    unmark_sources(unmarked);
    source.table = Boxed(std::move(unmarked));
  }
}

}  // namespace

void prepare_table(const ClientCall& call, Table& table) {
  normalize_name("database", table.database);
  normalize_name("table", table.name);
  require_same_catalog(call, table.catalog);
  require_storable(call, "the table's name", table.name, max_table_name);
  for (auto* columns : {&table.storage.columns, &table.partition_keys}) {
    for (Column& column : *columns) normalize_name("column", column.name);
  }
  settle_external(table);
  unmark_sources(table);
}

Names perform(ClientCall& call, const op::ListTables& request) {
  constexpr std::string_view types[] = {table_type::managed, table_type::external, table_type::view,
                                        table_type::materialized_view, "INDEX_TABLE"};
  if (request.type && std::ranges::count(types, *request.type) == 0) {
    fail(ErrorCode::invalid_argument, "'{}' is not a type of table; the types are {}", *request.type,
         join({std::begin(types), std::end(types)}, ", "));
  }
  Names names = call.send(op::ListTables{.database = request.database, .type = request.type});
  if (names.empty()) confirm_listed(call, request.database);
  return sorted_matches(std::move(names), request.pattern);
}

std::vector<TableSummary> summarize_tables(ClientCall& call, const std::string& database,
                                           const op::ListTableSummaries& request) {
  std::vector<TableSummary> tables;
  try {
    tables = call.send(op::ListTableSummaries{database});
  } catch (const Failure& failure) {
    // Hive leaves out a database that the caller may not read, and one that has just been dropped.
    const bool is_hidden = failure.code() == ErrorCode::permission_denied || failure.code() == ErrorCode::not_found;
    if (!is_hidden || !call.options().verbatim) throw;
  }
  std::erase_if(tables, [&](const TableSummary& table) {
    const bool of_type = request.types.empty() || std::ranges::count(request.types, table.type) > 0;
    return !of_type || !matches_pattern(table.name, request.table_pattern);
  });
  std::ranges::sort(tables, {}, &TableSummary::name);
  return tables;
}

std::vector<TableSummary> perform(ClientCall& call, const op::ListTableSummaries& request) {
  std::vector<TableSummary> summaries;
  for (const std::string& database : perform(call, op::ListDatabases{request.database_pattern})) {
    std::ranges::move(summarize_tables(call, database, request), std::back_inserter(summaries));
  }
  return summaries;
}

op::GetTables::Response perform(ClientCall& call, op::GetTables request) {
  for (std::string& name : request.tables) normalize_name("table", name);
  op::GetTables::Response response;
  for_each_chunk(without_repeats(request.tables), tables_per_call, [&](const Names& names) {
    std::vector<Table> found = call.send(op::GetTables{request.database, names}).tables;
    for (const std::string& name : names) {
      if (const auto table = std::ranges::find(found, name, &Table::name); table != found.end()) {
        response.tables.push_back(std::move(*table));
      } else {
        response.missing.push_back(name);
      }
    }
  });
  if (response.tables.empty()) confirm_listed(call, request.database);
  return response;
}

bool perform(ClientCall& call, const op::TableExists& request) {
  try {
    call.acid_aware().send(op::GetTable{request.database, request.table});
  } catch (const Failure& failure) {
    if (failure.code() == ErrorCode::not_found) return false;
    if (failure.code() != ErrorCode::unsupported) throw;
    // A module before 3.0 is refused an insert-only table, but is told its name.
    return std::ranges::count(call.send(op::ListTables{request.database}), request.table) > 0;
  }
  return true;
}

Table perform(ClientCall& call, op::CreateTable request) {
  Table& table = request.table;
  prepare_table(call, table);
  if (!table.owner && !call.options().verbatim) table.owner = call.context().user;
  // Asking first also shows, before anything is written, that this module can read the result back.
  if (perform(call, op::TableExists{table.database, table.name})) {
    if (request.if_not_exists) return call.send(op::GetTable{table.database, table.name});
    fail(ErrorCode::already_exists, "the table {}.{} already exists", table.database, table.name);
  }
  try {
    call.send_and_settle(op::InsertTable{table}, [&] {
      return perform(call, op::TableExists{table.database, table.name}) &&
             is_stored_as(call.acid_aware().send(op::GetTable{table.database, table.name}), table);
    });
  } catch (const Failure& failure) {
    if (failure.code() == ErrorCode::invalid_argument) confirm_exists(call, table.database);
    if (!request.if_not_exists || failure.code() != ErrorCode::already_exists) throw;
    return call.acid_aware().send(op::GetTable{table.database, table.name});
  }
  Table stored = call.acid_aware().send(op::GetTable{table.database, table.name});
  check_stored_text(
      call, fmt::format("the table {}.{}", table.database, table.name), table, {},
      [&]() -> const Table& { return stored; },
      [&] {
        call.send(op::DropTable{.database = table.database, .table = table.name, .keep_data = true});
        if (!table.storage.location) remove_unused_folder(call, stored.storage.location);
      });
  try {
    if (!table.storage.location) require_own_remote_folder(call, stored);
  } catch (const Failure& failure) {
    call.send(op::DropTable{.database = table.database, .table = table.name, .keep_data = true});
    fail(failure.error(), "{}; give the new table a location of its own", failure.what());
  }
  make_remote_folder(call, stored);
  return stored;
}

}  // namespace polyhive::operations
