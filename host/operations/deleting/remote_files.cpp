#include "host/operations/deleting/remote_files.hpp"

#include <algorithm>

#include "abi/base/parameters.hpp"
#include "host/base/attempt.hpp"
#include "host/operations/deleting/folder_view.hpp"
#include "host/operations/deleting/server_files.hpp"
#include "host/operations/deleting/stored_objects.hpp"
#include "host/operations/partitions/selection.hpp"
#include "host/operations/perform.hpp"
#include "host/schema/partition_folder.hpp"
#include "host/schema/settings.hpp"

namespace polyhive::operations {
namespace {

std::vector<Location> deletable_roots(const ClientCall& call) {
  const std::string listed = schema::setting(call.client_options().storage.settings, "s3.deletable_roots").value_or("");
  std::vector<Location> roots;
  if (trim(listed).empty() || scheme_of(call) != net::Scheme::local) return roots;
  for (const std::string_view root : split(listed, ',')) {
    if (trim(root).empty()) continue;
    const std::optional<Location> folder = parse_location(trim(root));
    if (!folder || !folder->is_on_s3() || folder->authority.empty()) {
      fail(ErrorCode::invalid_argument, "s3.deletable_roots has '{}'; give folders such as s3://BUCKET/PATH",
           trim(root));
    }
    roots.push_back(folder->in_usual_scheme());
  }
  return roots;
}

std::vector<FolderToClear> clearings_of(const Table& table, const std::vector<Location>& folders) {
  std::vector<FolderToClear> clearings;
  clearings.reserve(folders.size());
  for (const Location& folder : folders) clearings.push_back({&table, table.database, "", folder});
  return clearings;
}

}  // namespace

bool has_remote_roots(const ClientCall& call) { return !deletable_roots(call).empty(); }

std::optional<Location> remote_folder(const ClientCall& call, std::optional<std::string_view> location) {
  const std::optional<Location> folder = parse_location(location);
  if (!folder || !folder->is_on_s3()) return std::nullopt;
  const Location usual = folder->in_usual_scheme();
  const std::vector<Location> roots = deletable_roots(call);
  const auto holds = [&](const Location& root) { return root.holds(usual); };
  const auto is_held = [&](const Location& root) { return usual.holds(root); };
  return std::ranges::any_of(roots, holds) && std::ranges::none_of(roots, is_held) ? std::optional(usual)
                                                                                   : std::nullopt;
}

std::vector<Location> remote_folders_of(const ClientCall& call, const Table& table) {
  std::vector<Location> folders;
  const std::optional<Location> home = remote_folder(call, table.storage.location);
  if (home) folders.push_back(*home);
  for_each_partition(call, table.database, table, [&](PartitionView partition) {
    const std::optional<Location> folder = remote_folder(call, partition.location());
    if (folder && !(home && home->holds(*folder))) folders.push_back(*folder);
  });
  if (call.options().verbatim && !find_folders_to_keep(call, clearings_of(table, folders)).empty()) return {};
  return folders;
}

void require_own_remote_folder(const ClientCall& call, const Table& table) {
  const std::optional<Location> folder = remote_folder(call, table.storage.location);
  if (!folder) return;
  storage::Files files = files_to_look_at(call);
  if (FolderView(files).list(*folder)) require_own_folders(call, clearings_of(table, {*folder}));
}

void make_remote_folder(const ClientCall& call, const Table& table) {
  const Result<void> made = attempt([&] {
    if (const auto folder = remote_folder(call, table.storage.location)) files_to_look_at(call).make_folder(*folder);
  });
  if (!made) call.log(LogLevel::warning, "the table's folder was not made: " + made.error().message);
}

void delete_remote_folders(const ClientCall& call, const std::vector<Location>& folders) {
  if (folders.empty()) return;
  storage::Files files = files_of_caller(call);
  for (const Location& folder : folders) {
    const Result<void> deleted = attempt([&] { files.remove_tree(folder); });
    if (deleted) continue;
    fail(interrupted_change(), "the metadata has changed, but the files in {} could not be deleted: {}", folder.uri(),
         deleted.error().message);
  }
}

void require_below_roots(ClientCall& call, const Table& table, const Names& partitions) {
  if (scheme_of(call) != net::Scheme::local) return;
  const auto require = [&](std::optional<std::string_view> location) {
    const std::optional<Location> folder = parse_location(location);
    if (!folder || !folder->is_on_s3() || remote_folder(call, location)) return;
    fail({.code = ErrorCode::unsupported, .reason = Reason::read_only},
         "the module local deletes only files on this machine, and on S3 below the roots in the storage setting "
         "s3.deletable_roots, so not those in '{}'",
         *location);
  };
  if (table.partition_keys.empty()) return require(schema::table_folder(table));
  find_partitions(call, table, partitions, {},
                  [&](std::size_t, PartitionView partition) { require(partition.location()); });
}

bool truncate_remote(ClientCall& call, const Table& table, const Names& partitions) {
  if (!has_remote_roots(call)) return false;
  std::vector<std::optional<Location>> folders;
  std::vector<FolderToClear> clearings;
  const auto take = [&](std::string_view partition, std::optional<std::string_view> location) {
    folders.push_back(remote_folder(call, location));
    add_clearing(clearings, call, table, partition, location);
  };
  if (table.partition_keys.empty()) take("", table.storage.location);
  find_partitions(call, table, partitions, {},
                  [&](std::size_t, PartitionView partition) { take(partition.name(), partition.location()); });
  const auto is_remote = [](const std::optional<Location>& folder) { return folder.has_value(); };
  if (folders.empty() || !std::ranges::all_of(folders, is_remote)) return false;
  if (call.options().verbatim) require_own_folders(call, clearings);

  // The statistics go first, so that a failure half-way leaves none that are wrong.
  if (table.partition_keys.empty()) {
    perform(call, op::DeleteTableStatistics{{table.database, table.name}});
  } else {
    perform(call, op::DeletePartitionStatistics{{table.database, table.name, partitions}});
  }
  storage::Files files = files_of_caller(call);
  for (const std::optional<Location>& folder : folders) {
    delete_remote_folders(call, {*folder});
    files.make_folder(*folder);
  }
  const Statistics nothing{0, 0, 0, 0};
  if (table.partition_keys.empty()) {
    perform(call, op::SetTableStatistics{table.database, table.name, nothing});
    return true;
  }
  op::SetPartitionStatistics emptied{table.database, table.name};
  for (const std::string& name : partitions) emptied.statistics[name] = nothing;
  perform(call, std::move(emptied));
  return true;
}

}  // namespace polyhive::operations
