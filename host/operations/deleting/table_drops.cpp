#include "host/operations/deleting/table_drops.hpp"

#include "abi/base/ownership.hpp"
#include "host/base/attempt.hpp"
#include "host/conventions/copy_mark.hpp"
#include "host/operations/deleting/folder_view.hpp"
#include "host/operations/deleting/remote_files.hpp"
#include "host/operations/deleting/server_files.hpp"
#include "host/operations/partitions/damaged_partitions.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/read_back.hpp"

namespace polyhive::operations {
namespace {

std::vector<Location> remote_folders_to_drop(ClientCall& call, const op::DropTable& request) {
  if (!has_remote_roots(call)) return {};
  const Table table = call.acid_aware().send(op::GetTable{request.database, request.table});
  return owns_files(table) ? remote_folders_of(call, table) : std::vector<Location>();
}

}  // namespace

std::set<std::string> check_drops(const ClientCall& call, const std::vector<Table>& tables, bool keep_data) {
  if (call.options().verbatim) return {};
  std::set<std::string> kept;
  std::vector<FolderToClear> clearings;
  for (const Table& table : tables) {
    if (is_copy(table)) kept.insert(table.name);
    const bool deletes = !keep_data && loses_files(table) && !is_copy(table);
    const std::size_t others = clearings.size();
    if (deletes) add_clearing(clearings, call, table, "", table.storage.location);
    // On S3, the folders of partitions may go while their table's, which is a root, stays.
    const auto home = clearings.size() > others ? std::optional(clearings.back().folder) : std::nullopt;
    require_droppable(call, table.database, table, [&](PartitionView partition) {
      const auto folder = deletes ? parse_location(partition.location()) : std::nullopt;
      if (folder && !(home && home->holds(*folder))) add_clearing(clearings, call, table, "", partition.location());
    });
  }
  for (const std::size_t position : find_folders_to_keep(call, clearings)) {
    kept.insert(clearings[position].table->name);
  }
  return kept;
}

void send_drop(ClientCall& call, const op::DropTable& request, bool deletes_files) {
  try {
    if (deletes_files) {
      const std::vector<Location> remote =
          request.keep_data ? std::vector<Location>() : remote_folders_to_drop(call, request);
      call.send(request);  // Reading back cannot settle this; see loses_files.
      return delete_remote_folders(call, remote);
    }
    call.send_and_settle(request, [&] { return !perform(call, op::TableExists{request.database, request.table}); });
  } catch (const Failure& failure) {
    // Before 2.3 a missing table is reported as the server's own fault.
    const bool missing =
        failure.code() == ErrorCode::not_found ||
        (failure.code() == ErrorCode::server_error && !perform(call, op::TableExists{request.database, request.table}));
    if (!request.if_exists || !missing) throw;
  }
}

void perform(ClientCall& call, const op::DropTable& request) {
  if (request.keep_data && request.purge) fail(ErrorCode::invalid_argument, "give keep_data or purge, not both");
  const auto table = attempt([&] { return call.acid_aware().send(op::GetTable{request.database, request.table}); });
  if (!table) {
    const ErrorCode code = table.error().code;
    if (code == ErrorCode::not_found) return request.if_exists ? void() : throw Failure(table.error());
    if (request.keep_data || call.options().verbatim) return send_drop(call, request, true);
    if (code != ErrorCode::server_error && code != ErrorCode::unsupported) throw Failure(table.error());
    fail(table.error(), "{}. The files of a table that cannot be read may be another's; drop it with keep_data",
         table.error().message);
  }
  op::DropTable drop = request;
  if (!check_drops(call, {*table}, request.keep_data).empty()) {
    drop.keep_data = true;
    drop.purge = false;
  }
  drop_damaged_partitions(call, *table, drop.keep_data);
  send_drop(call, drop, loses_files(*table) && !drop.keep_data);
}

}  // namespace polyhive::operations
