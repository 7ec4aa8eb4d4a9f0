// Dropping databases and catalogs. Hive deletes the folder of either with all that is in it, so it is never asked to
// delete one that may hold anything.
#include <algorithm>
#include <random>

#include "abi/base/default_catalog.hpp"
#include "abi/base/ownership.hpp"
#include "abi/base/parameters.hpp"
#include "host/base/attempt.hpp"
#include "host/operations/deleting/folder_view.hpp"
#include "host/operations/deleting/remote_files.hpp"
#include "host/operations/deleting/server_files.hpp"
#include "host/operations/deleting/stored_objects.hpp"
#include "host/operations/deleting/table_drops.hpp"
#include "host/operations/partitions/damaged_partitions.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/read_back.hpp"

namespace polyhive::operations {
namespace {

using enum ErrorCode;

/// Tries the drop without a cascade, so that the server raises any objection of its own before it finds that the
/// database is not empty. Returns true if the database was dropped after all.
bool ask_without_cascade(ClientCall& call, const std::string& database) {
  try {
    call.send(op::DropDatabase{.database = database, .keep_data = true});
    return true;
  } catch (const Failure& failure) {
    if (failure.code() != invalid_argument || failure.reason() == Reason::replication_source) throw;
    // A module need not give reasons, and the tables of a replicated database must stay all the same.
    if (!call.send(op::GetDatabase{database}).parameters["repl.source.for"].empty()) throw;
    return false;
  }
}

/// A server refuses to drop a table that a materialized view reads. Servers without catalogs are too old to have such
/// views.
void refuse_if_viewed_elsewhere(ClientCall& call, const std::string& database) {
  if (!is_server(call) || read_catalog_names(call).empty()) return;
  for (const Database& other : read_databases(call)) {
    if (other.name == database || other.type == DatabaseType::remote) continue;
    const auto check = [&](const Table& view) {
      for (const std::string& used : view.creation_metadata.value_or(CreationMetadata{}).tables_used) {
        if (!used.starts_with(database + '.')) continue;
        fail(invalid_argument, "the materialized view {}.{} reads {}, so nothing was dropped; drop that view first",
             view.database, view.name, used);
      }
    };
    for_each_table(call, other.name, check, table_type::materialized_view);
  }
}

void check_files_on_glue(const ClientCall& call, const std::vector<Table>& tables) {
  if (scheme_of(call) != net::Scheme::glue) return;
  for (const Table& table : tables) {
    if (parse_location(table.storage.location)) refuse_if_glue_would_keep_files(table);
  }
}

std::string abridged(const Names& names) {
  constexpr std::ptrdiff_t most = 20;
  if (std::ssize(names) <= most) return join(names, ", ");
  return fmt::format("{} and {} more, up to {}", join({names.begin(), names.begin() + most}, ", "),
                     std::ssize(names) - most, names.back());
}

/// Drops the contents of a database one at a time. It does so on every release, because a server's own cascade fails
/// before 2.0.
class Cascade {
 public:
  Cascade(ClientCall& call, const op::DropDatabase& request) : call_(call), request_(request) {}

  /// Refuses before anything is dropped, if it can tell that a later step would be refused. Returns false if the
  /// database is gone already.
  bool prepare() {
    if (call_.options().verbatim) {
      // Nothing is checked, so names and types will do.
      for (const TableSummary& table : call_.send(op::ListTableSummaries{request_.database})) {
        tables_.push_back({.database = request_.database, .name = table.name, .type = table.type});
      }
    } else {
      for_each_table(call_, request_.database, [&](Table table) { tables_.push_back(std::move(table)); });
    }
    // An index's table goes with its base table.
    std::erase_if(tables_, [](const Table& table) { return table.type == "INDEX_TABLE"; });
    if (tables_.empty()) return true;
    // A table cannot go before a materialized view of it.
    std::ranges::sort(tables_, {}, [](const Table& table) {
      return std::pair<bool, std::string_view>(table.type != table_type::materialized_view, table.name);
    });
    if (!request_.keep_data) check_files_on_glue(call_, tables_);
    refuse_if_viewed_elsewhere(call_, request_.database);
    kept_ = check_drops(call_, tables_, request_.keep_data);
    return !is_server(call_) || !ask_without_cascade(call_, request_.database);
  }

  void drop_contents() {
    for (const Table& table : tables_) {
      const bool keep_data = request_.keep_data || kept_.contains(table.name);
      drop_damaged_partitions(call_, table, keep_data);
      send_drop(call_, {request_.database, table.name, true, keep_data}, loses_files(table) && !keep_data);
      dropped_.push_back(table.name);
    }
    succeeds_unless(unsupported, [&] {
      for (const std::string& function : call_.send(op::ListFunctions{request_.database})) {
        call_.send(op::DropFunction{request_.database, function});
        dropped_.push_back("the function " + function);
      }
    });
  }

  /// Throws `failure` again, with a list of what has been dropped.
  [[noreturn]] void report(const Failure& failure) const {
    if (dropped_.empty()) throw failure;
    const Progress progress{std::min(std::ssize(dropped_), std::ssize(tables_)), std::ssize(tables_)};
    fail(failure.partly_done(progress), "{}. Before that, {} of the {} tables of {} were dropped: {}", failure.what(),
         progress.done, progress.total, request_.database, abridged(dropped_));
  }

 private:
  ClientCall& call_;
  const op::DropDatabase& request_;
  std::vector<Table> tables_;
  std::set<std::string> kept_;
  Names dropped_;
};

/// The database is gone whatever happens here, so a folder that cannot be removed just stays.
void remove_empty_folders(const ClientCall& call, const Database& dropped) {
  storage::Files files = files_to_look_at(call);
  FolderView view(files);
  for (const auto& uri : std::set{dropped.managed_location, dropped.location}) {
    const std::optional<Location> folder = parse_location(uri);
    if (!folder) continue;
    const Result<void> removed = attempt([&] {
      if (!view.is_seen_empty(*folder)) return;
      if (find_sharers(call, files, {{nullptr, dropped.name, {}, *folder}}).empty()) files.remove_if_empty(*folder);
    });
    if (!removed) call.log(LogLevel::warning, fmt::format("{} stays: {}", *uri, removed.error().message));
  }
}

/// Gives the catalog a folder that does not exist, for the server to delete in place of the real one.
void give_up_folder(ClientCall& call, Catalog catalog) {
  const std::string real = catalog.location;
  catalog.location = below(real, fmt::format(".polyhive-dropped-{}", std::random_device()()));
  if (succeeds_unless(unsupported, [&] { call.send(op::AlterCatalog{catalog}); })) return;
  fail(unsupported,
       "the server would delete all that is in {}, which is not seen to be empty. Empty it, or set hive_version to 3.1 "
       "or later, with which the folder can stay",
       real);
}

}  // namespace

void perform(ClientCall& call, const op::DropDatabase& request) {
  std::optional<Database> database;
  succeeds_unless(not_found, [&] { database = call.send(op::GetDatabase{request.database}); });
  if (!database && request.if_exists) return;
  if (!database)
    fail(absence_of({ObjectKind::database, request.database}), "there is no database {}", request.database);
  if (request.database == "default" && call.context().catalog.value_or(default_catalog) == default_catalog) {
    fail(invalid_argument, "the default database cannot be dropped");
  }
  // `local:` itself removes a folder only if it is empty, and Glue removes none.
  const bool removes_folders_here = !request.keep_data && is_server(call) && !call.options().verbatim;
  op::DropDatabase drop = request;
  drop.keep_data = request.keep_data || removes_folders_here;

  Cascade cascade(call, request);
  // The tables that a remote database shows belong to another system.
  const bool cascades = request.cascade && database->type != DatabaseType::remote;
  if (!cascades || cascade.prepare()) {
    try {
      if (cascades) cascade.drop_contents();
      if (drop.keep_data) {
        call.send_and_settle(drop, [&] { return !perform(call, op::DatabaseExists{request.database}); });
      } else {
        call.send(drop);  // Reading back cannot settle this; see loses_files.
      }
    } catch (const Failure& failure) {
      cascade.report(failure);
    }
  }
  const std::optional<Location> remote = request.keep_data ? std::nullopt : remote_folder(call, database->location);
  if (remote) database->managed_location.reset();
  if (removes_folders_here || remote) remove_empty_folders(call, *database);
}

void perform(ClientCall& call, const op::DropCatalog& request) {
  const Catalog catalog = call.send(op::GetCatalog{request.catalog});  // From 4.1, dropping a missing one succeeds.
  if (!is_server(call) || call.options().verbatim) return call.send(request);
  if (request.catalog == default_catalog) fail(invalid_argument, "the default catalog cannot be dropped");

  CallOptions options = call.options();
  options.catalog = request.catalog;
  ClientCall inside = with_options(call, options);
  const Names databases = inside.send(op::ListDatabases{});
  for (const std::string& database : databases) {
    if (database == "default" && inside.send(op::ListTables{database}).empty() &&
        inside.send(op::ListFunctions{database}).empty()) {
      continue;
    }
    fail(invalid_argument, "the catalog {} is not empty: see its database {}", request.catalog, database);
  }

  storage::Files files = files_to_look_at(call);
  const std::optional<Location> folder = parse_location(catalog.location);
  if (!folder || !FolderView(files).is_seen_empty(*folder)) give_up_folder(call, catalog);
  if (!databases.empty()) inside.send(op::DropDatabase{.database = "default", .keep_data = true});
  call.send(request);
}

}  // namespace polyhive::operations
