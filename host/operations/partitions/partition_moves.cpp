#include "host/operations/partitions/partition_moves.hpp"

#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/operations/deleting/folder_view.hpp"
#include "host/operations/deleting/server_files.hpp"
#include "host/operations/deleting/stored_objects.hpp"
#include "host/operations/perform.hpp"
#include "host/schema/partition_folder.hpp"

namespace polyhive::operations {
namespace {

using enum ErrorCode;

std::optional<Location> assumed_folder(const Table& table, const PartitionValues& values) {
  if (!table.storage.location) return std::nullopt;
  return parse_location(below(*table.storage.location, make_partition_name(table.partition_keys, values)));
}

Location folder_of(const Partition& partition) { return parse_location(partition.storage->location).value(); }

Location check_move(const ClientCall& call, FolderView& view, const Table& target, const PartitionMove& move) {
  const Location from = folder_of(move.partition);
  const std::optional<Location> to = parse_location(schema::partition_folder(target, move.values));
  if (!to) fail(invalid_argument, "{}.{} has no folder; give it Spark's option path", target.database, target.name);
  // On S3 a failure could leave a part of the files at each end, and no journal would tell of it.
  if (!from.shares_file_system(*to) || from.is_on_s3() || !view.list(from)) {
    fail(
        unsupported,
        "Spark expects the partition {} in {}, where the metastore would not put it, and {} cannot be moved there from "
        "here; move it with Spark",
        move.partition.name, to->uri(), from.uri());
  }
  require_vacant(call, to->uri());
  return *to;
}

void forget(ClientCall& call, const Table& table, const PartitionValues& values) {
  perform(call,
          op::DropPartitions{.database = table.database, .table = table.name, .values = {values}, .keep_data = true});
}

void move_one(ClientCall& call, storage::Files& files, const Table& source, const Table& target,
              const PartitionMove& move, const Location& to) {
  const Location from = folder_of(move.partition);
  Partition added{.values = move.values,
                  .storage = move.partition.storage,
                  .parameters = move.partition.parameters,
                  .create_time = move.partition.create_time};
  added.storage->location = to.uri();
  follow_move(*move.partition.storage, *added.storage);
  perform(call, op::AddPartitions{target.database, target.name, {added}});
  try {
    files.make_folder(to.parent());
    files.remove_if_empty(to);
    files.move(from, to);
  } catch (const Failure& failure) {
    if (failure.code() != outcome_unknown) forget(call, target, move.values);
    throw;
  }
  forget(call, source, move.partition.values);
}

}  // namespace

bool has_spark_folder(const Table& table, const PartitionValues& values) {
  return parse_location(schema::partition_folder(table, values)) != assumed_folder(table, values);
}

bool is_in_usual_folder(const Table& table, const Partition& partition) {
  const std::optional<Location> folder = partition.storage ? parse_location(partition.storage->location) : std::nullopt;
  return folder && (folder == parse_location(schema::partition_folder(table, partition.values)) ||
                    folder == assumed_folder(table, partition.values));
}

void move_partitions(ClientCall& call, const Table& source, const Table& target,
                     const std::vector<PartitionMove>& moves) {
  storage::Files files_in_view = files_to_look_at(call);
  FolderView view(files_in_view);
  std::vector<Location> folders;
  folders.reserve(moves.size());
  for (const PartitionMove& move : moves) folders.push_back(check_move(call, view, target, move));

  // A move is no drop, so PROTECT_MODE must not stop it half-way.
  CallOptions options = call.options();
  options.verbatim = true;
  ClientCall mover = with_options(call, options);
  storage::Files files = files_of_caller(call);
  for (std::size_t done = 0; done < moves.size(); ++done) {
    try {
      move_one(mover, files, source, target, moves[done], folders[done]);
    } catch (const Failure& failure) {
      if (!mover.has_written()) throw;
      fail(interrupted_change(Progress{static_cast<std::int64_t>(done), std::ssize(moves)}),
           "{}. {} of the {} partitions were moved before {}, whose files are in {} or in {}", failure.what(), done,
           moves.size(), moves[done].partition.name, folder_of(moves[done].partition).uri(), folders[done].uri());
    }
  }
}

void require_vacant(const ClientCall& call, const std::string& folder) {
  const std::optional<Location> location = parse_location(folder);
  if (!location) return;
  storage::Files files = files_to_look_at(call);
  if (FolderView(files).list(*location).value_or(std::vector<FileInfo>()).empty()) return;
  fail(invalid_argument, "{} already exists and is not empty, so no partition can be moved there", folder);
}

}  // namespace polyhive::operations
