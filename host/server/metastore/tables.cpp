// Tables and views.
#include "abi/base/chunks.hpp"
#include "abi/base/text.hpp"
#include "host/conventions/names.hpp"
#include "host/conventions/renamed_columns.hpp"
#include "host/server/metastore/handlers.hpp"
#include "host/server/metastore/table_filter.hpp"
#include "host/sql/pattern.hpp"

namespace polyhive::server::metastore {
namespace {

using sql::Pattern;

/// Passes on what this client can read, so that the metastore refuses or disguises other tables.
void pass_on_capabilities(MetastoreCall& call, auto& request) {
  const auto declared =
      request.capabilities ? or_empty(request.capabilities->values) : std::vector<wire::ClientCapability>();
  call.options().acid_aware = std::ranges::count(declared, wire::ClientCapability::INSERT_ONLY_TABLES) > 0;
  call.options().processor_capabilities = request.processor_capabilities;
}

/// Reads a table, and bypasses the cache if it has a metadata_location. Iceberg's writers compare that pointer with the
/// one that they began from, so a stale one would lose a commit.
Table get_with_current_pointer(MetastoreCall& call, const Subject& subject) {
  const Meter meter;
  call.options().meter = meter;
  Table table = call.get_table(subject);
  const bool from_cache = meter.read().calls == 0 && !call.options().fresh;
  if (!from_cache || !table.parameters.contains("metadata_location")) return table;
  call.options().fresh = true;
  return call.get_table(subject);
}

/// Servers list a missing database as an empty one.
Names list_tables(MetastoreCall& call, const std::string& database, const Pattern& pattern,
                  const std::string& type = {}) {
  return pattern.select(empty_if(ErrorCode::not_found, [&] {
    return call.run(&Client::list_tables, {database, pattern.widened(), unless_empty(type)});
  }));
}

constexpr std::string_view serdes_of_stored_columns[] = {
    ".LazySimpleSerDe", ".LazyBinarySerDe",  ".ColumnarSerDe", ".LazyBinaryColumnarSerDe",
    ".OrcSerde",        ".ParquetHiveSerDe", ".DynamicSerDe",  ".MetadataTypedColumnsetSerDe"};

/// The stored columns may be stale or missing where the serde has the last word, as those of Avro and CSV have.
std::vector<Column> data_columns(MetastoreCall& call, const Table& table) {
  const std::string serde = table.storage.serde.library.value_or("");
  const auto is_it = [&](std::string_view name) { return serde.ends_with(name); };
  if (serde.empty() || std::ranges::any_of(serdes_of_stored_columns, is_it)) return table.storage.columns;
  const ScanInfo scan = call.run(&Client::get_scan_info, {table.database, table.name});
  if (scan.kind == TableKind::iceberg || scan.kind == TableKind::delta) return table.storage.columns;
  if (!scan.columns) fail(ErrorCode::unsupported, "{}", join(scan.notes, "; "));
  return *scan.columns;
}

/// To a server the parameter decides, and clients that make a table managed change nothing else. But Glue has external
/// tables that never had the parameter, and a client that writes one back has removed nothing.
void settle_type(MetastoreCall& call, const Subject& subject, Table& wanted, Parameters& environment) {
  if (wanted.type != table_type::external || is_true(wanted.parameters, "EXTERNAL")) return;
  call.options().fresh = true;
  const Table stored = call.get_table(subject);
  if (stored.type != table_type::external || stored.parameters.contains("EXTERNAL") ||
      wanted.parameters.contains("EXTERNAL")) {
    wanted.type = table_type::managed;
    return;
  }
  // If the table gained the parameter now, the client's next write of its copy would count as removing it.
  environment["polyhive.external.unmarked"] = "true";
}

/// Clients before 4.0 put the condition in the context. It stays there, because 2.3.10 obeys it.
void take_expectation(op::AlterTable& change, Parameters& environment, const wire::AlterTable& request) {
  const bool in_context = environment.contains("expected_parameter_key");
  change.expected_key =
      in_context ? environment["expected_parameter_key"] : unless_empty(request.expected_parameter_key);
  change.expected_value = in_context ? environment["expected_parameter_value"] : request.expected_parameter_value;
}

/// Where Hive puts a table that names no location.
std::optional<std::string> usual_location(const Database& database, const Table& table) {
  const bool wants_managed = table.type != table_type::external && !is_true(table.parameters, "EXTERNAL");
  const auto& parent = wants_managed && database.managed_location ? database.managed_location : database.location;
  if (parent.value_or("").empty()) return std::nullopt;
  std::string folder;
  for (const char letter : lower_case(table.name)) {
    const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_' ||
                          static_cast<unsigned char>(letter) >= 0x80;
    folder += is_plain ? std::string{letter} : fmt::format("-{}-", static_cast<int>(letter));
  }
  return below(*parent, folder);
}

}  // namespace

void for_each_table(MetastoreCall& call, const std::string& database, const Names& names,
                    const std::function<void(Table&)>& visit) {
  constexpr std::size_t tables_at_once = 100;
  const auto read = [&](const Names& some) {
    std::vector<Table> tables;
    try {
      tables = call.run(&Client::get_tables, {database, some}).tables;
    } catch (const Failure& failure) {
      if (failure.code() != ErrorCode::unsupported || failure.reason() == Reason::acid_table) throw;
      return false;
    }
    std::ranges::for_each(tables, visit);
    return true;
  };
  for_each_chunk(names, tables_at_once, [&](const Names& some) {
    if (!read(some) && some.size() > 1) for_each_chunk(some, 1, read);
  });
}

Names get_tables(MetastoreCall& call, wire::GetTables& request) {
  return list_tables(call, call.about(request).database, Pattern::of_metastore(request.pattern), request.table_type);
}

Names get_table_names_by_filter(MetastoreCall& call, wire::GetTableNamesByFilter& request) {
  const std::string database = call.about(request).database;
  const TableFilter filter(request.filter);
  const Names all = list_tables(call, database, Pattern::of_metastore("*"));
  Names names;
  const auto consider = [&](const Table& table) {
    if (filter.accepts(table)) names.push_back(table.name);
  };
  if (filter.needs_only_names()) {
    for (const std::string& name : all) consider({.name = name});
  } else {
    for_each_table(call, database, all, consider);
  }
  keep_first(names, request.limit);
  return names;
}

std::vector<wire::TableMeta> get_table_meta(MetastoreCall& call, wire::GetTableMeta& request) {
  const Pattern databases = Pattern::of_metastore(call.about({}, request.db_patterns).database);
  const Pattern tables = Pattern::of_metastore(request.tbl_patterns);
  std::vector<wire::TableMeta> rows;
  for (const TableSummary& table :
       call.run(&Client::list_table_summaries, {databases.widened(), tables.widened(), or_empty(request.tbl_types)})) {
    if (!databases.matches(table.database) || !tables.matches(table.name)) continue;
    rows.push_back({table.database, table.name, table.type, table.comment.value_or(""), call.catalog()});
  }
  return rows;
}

Table get_table(MetastoreCall& call, wire::GetTable& request) {
  const Subject subject = call.about(request);
  pass_on_capabilities(call, request);
  Table table = get_with_current_pointer(call, subject);
  if (request.get_column_stats != true) return table;
  const std::string engine = engine_of(request.engine);
  const Statistics statistics = call.run(&Client::get_table_statistics, {table.database, table.name, {}, engine});
  table.column_statistics = statistics_set(call, subject, std::nullopt, statistics, engine);
  return table;
}

std::vector<Table> get_table_objects_by_name(MetastoreCall& call, wire::GetTableObjectsByName& request) {
  const std::string database = call.about(request).database;
  pass_on_capabilities(call, request);
  const Pattern pattern = Pattern::of_metastore(request.tables_pattern);
  const bool by_pattern_alone = !request.tables_pattern.empty() && or_empty(request.tbl_names).empty();
  const Names names =
      by_pattern_alone ? list_tables(call, database, pattern) : pattern.select(given(request.tbl_names));
  if (names.empty()) return {};
  call.options().fresh = true;  // Some may be Iceberg tables, whose pointer must be current.
  return call.run(&Client::get_tables, {database, names}).tables;
}

std::vector<Column> get_fields(MetastoreCall& call, wire::GetFields& request) {
  return data_columns(call, call.get_table(call.about(request)));
}

std::vector<Column> get_schema(MetastoreCall& call, wire::GetSchema& request) {
  const Table table = call.get_table(call.about(request));
  std::vector<Column> columns = data_columns(call, table);
  columns.insert(columns.end(), table.partition_keys.begin(), table.partition_keys.end());
  return columns;
}

// For CREATE TABLE AS, Hive 4 writes the rows into the folder that this names, and then creates the table there. The
// type stays, since only the servers that have this method make a managed table external.
Table translate_table_dryrun(MetastoreCall& call, wire::TranslateTableDryrun& request) {
  Table& table = given(request.definition);
  const Subject subject = call.about(table.catalog.value_or(""), table.database, table.name);
  const Database database = call.run(&Client::get_database, {subject.database});
  table.catalog = call.catalog();
  if (table.type != table_type::view && table.storage.location.value_or("").empty()) {
    table.storage.location = usual_location(database, table);
  }
  return std::move(table);
}

void create_table(MetastoreCall& call, wire::CreateTable& request) {
  const Table& table = given(request.definition);
  const Subject subject = call.about(table.catalog.value_or(""), table.database, table.name);
  const std::vector<Constraint> constraints = constraints_of(request);
  call.options().processor_capabilities = or_empty(request.processor_capabilities);
  call.run(&Client::create_table, {table});
  call.options().processor_capabilities.reset();
  try {
    for (const Constraint& one : constraints) call.run(&Client::add_constraint, {subject.database, subject.table, one});
  } catch (const Failure& failure) {
    // To the client it is all one call, so the table is dropped again. The folder stays, since it may have been there
    // before.
    try {
      call.run(&Client::drop_table, {.database = subject.database, .table = subject.table, .keep_data = true});
    } catch (const Failure&) {
      fail(interrupted_change(), "{}. The table may be there, without all its constraints", failure.what());
    }
    throw;
  }
}

void alter_table(MetastoreCall& call, wire::AlterTable& request) {
  Table& table = given(request.definition);
  const auto [database, name] =
      call.about(unless_empty(request.catalog).value_or(table.catalog.value_or("")), request.database, request.table);
  refuse_transaction(request.write_id);
  Parameters environment = properties_of(request.environment);
  settle_type(call, {database, name}, table, environment);
  op::AlterTable change{table, request.cascade == true || is_true(environment, "CASCADE"), database, name};
  take_expectation(change, environment, request);
  change.renamed_columns = renames_in(environment);
  change.environment = std::move(environment);
  call.options().processor_capabilities = request.processor_capabilities;
  try {
    call.run(&Client::alter_table, change);
  } catch (const Failure& failure) {
    // Iceberg knows these two failures by their words.
    if (failure.code() == ErrorCode::already_exists) {
      fail(failure.error(), "new table {}.{} already exists", table.database, table.name);
    }
    const bool is_conditional = change.expected_key || table.parameters.contains("metadata_location");
    if (failure.code() != ErrorCode::conflict || !is_conditional) throw;
    fail(failure.error(), "The table has been modified. The parameter value for key '{}' is not as expected ({})",
         change.expected_key.value_or("metadata_location"), failure.what());
  }
}

void truncate_table(MetastoreCall& call, wire::TruncateTable& request) {
  const auto [database, table] = call.about(request);
  refuse_transaction(request.write_id);
  if (is_true(properties_of(request.environment), "truncateSkipDataDeletion")) {
    fail(ErrorCode::unsupported, "Polyhive cannot truncate a table and keep its files");
  }
  call.run(&Client::truncate_table, {database, table, request.part_names});
}

void drop_table(MetastoreCall& call, wire::DropTable& request) {
  const auto [database, table] = call.about(request.catalog, request.database, request.name);
  const bool deletes = request.delete_data == true;
  call.run(&Client::drop_table, {.database = database,
                                 .table = table,
                                 .keep_data = !deletes,
                                 .purge = deletes && is_true(properties_of(request.environment), "ifPurge")});
}

}  // namespace polyhive::server::metastore
