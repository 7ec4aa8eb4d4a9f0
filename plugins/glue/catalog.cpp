#include "plugins/glue/catalog.hpp"

#include "abi/base/ownership.hpp"
#include "abi/base/parameters.hpp"
#include "abi/base/text.hpp"
#include "abi/codec/as_read.hpp"
#include "plugins/glue/commits.hpp"

namespace polyhive::glue {
namespace {

using enum ErrorCode;

constexpr int page_size = 100;

}  // namespace

std::optional<std::string> DataCatalog::get_reported_version(const op::GetReportedVersion&) {
  succeeds_unless(permission_denied, [&] { service_.read("GetDatabases", {{"MaxResults", 1}}); });
  return std::nullopt;
}

Names DataCatalog::list_databases(const op::ListDatabases&) {
  Names names;
  service_.read_pages("GetDatabases", {{"MaxResults", page_size}}, "DatabaseList",
                      [&](Json& database) { names.push_back(take_required(database, "Name")); });
  return names;
}

Database DataCatalog::get_database(const op::GetDatabase& request) {
  Json reply = service_.read("GetDatabase", {{"Name", request.database}});
  return mapping_.database(take_required<Json>(reply, "Database"));
}

void DataCatalog::create_database(const op::CreateDatabase& request) {
  service_.write("CreateDatabase", {{"DatabaseInput", mapping_.input(request.database)}});
}

void DataCatalog::alter_database(op::AlterDatabase& request) {
  mapping_.inherit(get_database({request.database.name}).preserved, request.database.preserved);
  service_.write("UpdateDatabase",
                 {{"Name", request.database.name}, {"DatabaseInput", mapping_.input(request.database)}});
}

// Glue itself always cascades, except through a resource link, of which it deletes only the link.
void DataCatalog::drop_database(const op::DropDatabase& request) {
  const bool is_link = get_database({request.database}).type == DatabaseType::remote;
  if (!request.cascade && !is_link &&
      !(list_tables({request.database}).empty() && list_functions({request.database}).empty())) {
    fail(invalid_argument, "the database {} is not empty; drop it with cascade", request.database);
  }
  service_.write("DeleteDatabase", {{"Name", request.database}});
}

Names DataCatalog::list_tables(const op::ListTables& request) {
  Names names;
  const Json query = {
      {"DatabaseName", request.database}, {"MaxResults", page_size}, {"AttributesToGet", Names{"NAME", "TABLE_TYPE"}}};
  service_.read_pages("GetTables", query, "TableList", [&](Json& table) {
    if (!request.type || request.type == take(table, "TableType")) names.push_back(take_required(table, "Name"));
  });
  return names;
}

// The host passes one database's name as the pattern.
std::vector<TableSummary> DataCatalog::list_table_summaries(const op::ListTableSummaries& request) {
  const std::string& database = request.database_pattern;
  std::vector<TableSummary> summaries;
  service_.read_pages(
      "GetTables", {{"DatabaseName", database}, {"MaxResults", page_size}}, "TableList", [&](Json& table) {
        summaries.push_back({database, take_required(table, "Name"), take_or_empty(table, "TableType")});
        auto parameters = take_or_empty<Parameters>(table, "Parameters");
        if (parameters.contains("comment")) summaries.back().comment = parameters["comment"];
      });
  return summaries;
}

DataCatalog::Versioned DataCatalog::read_table(const std::string& database, const std::string& table) {
  Json reply = service_.read("GetTable", {{"DatabaseName", database}, {"Name", table}});
  Json object = take_required<Json>(reply, "Table");
  std::optional<std::string> version = take(object, "VersionId");
  Versioned found{mapping_.table(std::move(object)), std::move(version)};
  // Through a resource link Glue may answer with its target's names, which mean something else in this catalog.
  found.table.database = database;
  found.table.name = table;
  return found;
}

Table DataCatalog::get_table(const op::GetTable& request) { return read_table(request.database, request.table).table; }

sdk::Emulated<op::GetTables::Response> DataCatalog::get_tables(const op::GetTables& request) {
  op::GetTables::Response found;
  for (const std::string& name : request.tables) {
    succeeds_unless(not_found, [&] { found.tables.push_back(get_table({request.database, name})); });
  }
  return {std::move(found)};
}

void DataCatalog::insert_table(op::InsertTable& request) {
  Table& table = request.table;
  if (!has_text(table.storage.location) && table.type != table_type::view) {
    const std::optional<std::string> folder = get_database({table.database}).location;
    if (has_text(folder)) table.storage.location = below(*folder, table.name);
  }
  service_.write("CreateTable", {{"DatabaseName", table.database}, {"TableInput", mapping_.input(table)}});
}

void DataCatalog::update_table(const Versioned& current, const Table& wanted, bool skips_archive) {
  if (!std::ranges::equal(current.table.partition_keys, wanted.partition_keys, equal_ignoring_case, &Column::name,
                          &Column::name)) {
    fail(invalid_argument, "the partition keys of {}.{} cannot be changed", wanted.database, wanted.name);
  }
  Json input = mapping_.input(wanted);
  if (input.contains("ViewDefinition")) {
    fail(unsupported, "{}.{} is a view of Glue's own kind, which only its engines can change", wanted.database,
         wanted.name);
  }
  // Glue shows the registry's columns, and refuses to take them back.
  if (input.contains("StorageDescriptor") && input["StorageDescriptor"].contains("SchemaReference")) {
    if (wanted.storage.columns != current.table.storage.columns) {
      fail(unsupported, "the columns of {}.{} are in Glue's Schema Registry", wanted.database, wanted.name);
    }
    input["StorageDescriptor"].erase("Columns");
  }
  Json request = {{"DatabaseName", wanted.database}, {"TableInput", std::move(input)}};
  if (current.version) request["VersionId"] = *current.version;
  if (skips_archive) request["SkipArchive"] = true;
  service_.write("UpdateTable", std::move(request));
}

// The model has no field for Glue's version id. So the table is read again, and that version is used if nothing has
// changed since the host's read.
void DataCatalog::store_table(op::StoreTable& request) {
  Table& wanted = request.definition;
  if (wanted.database != request.database || wanted.name != request.table) {
    fail(unsupported, "Glue cannot rename a table");
  }
  if (request.cascade) fail(unsupported, "Glue cannot give columns to partitions");  // The host then does it itself.
  const Versioned current = read_table(request.database, request.table);
  require_as_read(current.table, request);
  if (session_.context().verbatim) require_successor(current.table, request);
  // The host adds EXTERNAL to every external table, but the daemon's client has not asked for it.
  if (request.environment && request.environment->contains("polyhive.external.unmarked")) {
    wanted.parameters.erase("EXTERNAL");
  }
  mapping_.inherit(current.table, wanted, request.renamed_columns);
  // AWS's client for Hive reads this key of the environment.
  const bool is_asked = request.environment && is_true(*request.environment, "skipAWSGlueArchive");
  update_table(current, wanted, is_asked || is_commit(current.table, wanted));
}

sdk::Emulated<> DataCatalog::compare_and_set_table_parameter(const op::CompareAndSetTableParameter& request) {
  const Versioned current = read_table(request.database, request.table);
  if (!current.version) fail(unsupported, "Glue gives no version id for {}.{}", request.database, request.table);
  Table table = current.table;
  require_expected(table, request.key, request.expected);
  for (const auto& [key, value] : request.also_set) table.parameters[key] = value;
  table.parameters[request.key] = request.value;
  // As in HiveQL, the parameter decides.
  if ((request.key == "EXTERNAL" || request.also_set.contains("EXTERNAL")) &&
      (table.type == table_type::managed || table.type == table_type::external)) {
    table.type = is_true(table.parameters, "EXTERNAL") ? table_type::external : table_type::managed;
  }
  update_table(current, table, true);
  return {};
}

void DataCatalog::refuse_to_delete_files(const std::string& database, const std::string& table) {
  const Table found = get_table({database, table});
  if (has_text(found.storage.location)) refuse_if_glue_would_keep_files(found);
}

void DataCatalog::drop_table(const op::DropTable& request) {
  if (!request.keep_data) refuse_to_delete_files(request.database, request.table);
  service_.write("DeleteTable", {{"DatabaseName", request.database}, {"Name", request.table}});
}

Names DataCatalog::list_functions(const op::ListFunctions& request) {
  Names names;
  service_.read_pages(
      "GetUserDefinedFunctions", {{"DatabaseName", request.database}, {"Pattern", ".*"}, {"MaxResults", page_size}},
      "UserDefinedFunctions", [&](Json& function) { names.push_back(take_required(function, "FunctionName")); });
  return names;
}

Function DataCatalog::get_function(const op::GetFunction& request) {
  Json reply =
      service_.read("GetUserDefinedFunction", {{"DatabaseName", request.database}, {"FunctionName", request.function}});
  Function function = mapping_.function(take_required<Json>(reply, "UserDefinedFunction"));
  function.database = request.database;
  return function;
}

void DataCatalog::create_function(const op::CreateFunction& request) {
  service_.write("CreateUserDefinedFunction",
                 {{"DatabaseName", request.function.database}, {"FunctionInput", mapping_.input(request.function)}});
}

void DataCatalog::alter_function(op::AlterFunction& request) {
  Function& wanted = request.definition;
  mapping_.inherit(get_function({request.database, request.function}).preserved, wanted.preserved);
  if (wanted.database == request.database && wanted.name == request.function) {
    service_.write("UpdateUserDefinedFunction", {{"DatabaseName", request.database},
                                                 {"FunctionName", request.function},
                                                 {"FunctionInput", mapping_.input(wanted)}});
    return;
  }
  create_function({wanted});
  try {
    drop_function({request.database, request.function});
  } catch (const Failure& failure) {
    fail(failure.partly_done(), "{}. The function is there under its new name as well", failure.what());
  }
}

void DataCatalog::drop_function(const op::DropFunction& request) {
  service_.write("DeleteUserDefinedFunction", {{"DatabaseName", request.database}, {"FunctionName", request.function}});
}

}  // namespace polyhive::glue

#define POLYHIVE_MANIFEST "name=glue\nrelease=0.0\nvendor=polyhive\nabi=1\n"

POLYHIVE_DEFINE_NOTE(POLYHIVE_MANIFEST);

extern "C" __attribute__((visibility("default"))) polyhive_status polyhive_module_entry(const polyhive_host* host,
                                                                                        const polyhive_module** module,
                                                                                        const char** reason) {
  return polyhive::sdk::enter<polyhive::glue::DataCatalog>(POLYHIVE_MANIFEST, host, module, reason);
}
