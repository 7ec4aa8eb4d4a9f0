#include "host/transaction/planner.hpp"

#include <set>

#include "abi/base/parameters.hpp"
#include "host/base/out_of_memory.hpp"
#include "host/conventions/figures.hpp"
#include "host/operations/deleting/deletion.hpp"
#include "host/transaction/claims.hpp"
#include "host/transaction/layout.hpp"
#include "host/transaction/loadable.hpp"
#include "host/transaction/staged_files.hpp"

namespace polyhive::transaction {
namespace {

using storage::Files;

class Planner {
 public:
  Planner(CommitContext& context, std::string id, CommitOptions options)
      : context_(context), files_(context.files), id_(std::move(id)), options_(options) {}

  void add(const TableName& name, const PendingTable& pending) {
    note_kept(pending);
    for (const auto& entry : pending.partitions) note_kept(entry.second);
    if (!pending.has_writes() || (!pending.before && !pending.after)) return;
    table_ = &pending;
    has_looked_for_log_ = false;
    home_ = pending.object().type == table_type::view ? std::nullopt : data_location(pending.object());
    database_ = value_of(context_.client.locate(name.first, context_.options)).database;
    tag_ = claim_tag(database_, name.second);

    TablePlan plan{name.first, name.second, {}, pending.replaces, {}, pending.renamed_columns};
    if (pending.is_written) plan.change = plan_object(pending);
    if (pending.loses_old_files) clear_outlying_partitions();
    for (const auto& [values, partition] : pending.partitions) {
      if (partition.is_written && (partition.before || partition.after))
        plan.partitions.push_back(plan_object(partition));
    }
    plan_.tables.push_back(std::move(plan));
  }

  Plan finish() && {
    for (const auto& [location, owner] : owners_) {
      refuse_others_in(location, owner, owners_);
      if (cleared_.contains(location)) refuse_others_in(location, owner, kept_);
    }
    operations::refuse_shared({context_.backend, context_.options}, files_, clearings_, ErrorCode::unsupported);
    for (const Location& claim : claims_) plan_.claims.push_back(claim.uri());
    for (const Location& folder : new_folders_) plan_.new_folders.push_back(folder.uri());
    for (const Location& folder : work_folders_) plan_.work_folders.push_back(folder.uri());
    return std::move(plan_);
  }

 private:
  [[noreturn]] static void refuse_overlap(std::string_view one, std::string_view other, const Location& location) {
    fail(ErrorCode::unsupported, "the files of {} lie with those of {} in {}, so they cannot be changed apart", one,
         other, location.uri());
  }

  /// Maps each folder, with symbolic links followed, to the table or partition that owns it.
  using Owners = std::multimap<Location, std::string>;

  static void refuse_others_in(const Location& location, const std::string& owner, const Owners& all) {
    const auto [first, last] = all.equal_range(location);
    for (auto same = first; same != last; ++same) {
      if (same->second != owner) refuse_overlap(owner, same->second, location);
    }
    const auto inner = all.lower_bound(location / "");
    if (inner != all.end() && location.holds(inner->first)) refuse_overlap(owner, inner->second, location);
  }

  /// Follows symbolic links if it can. A commit of metadata alone must work where the files cannot be reached.
  Location resolved(const Location& location) {
    const Result<Location> real = attempt_unless_out_of_memory([&] { return files_.resolve(location); });
    if (!real && real.error().code == ErrorCode::limit_exceeded) throw Failure(real.error());
    return real ? *real : location;
  }

  template <class Object>
  void note_kept(const Pending<Object>& pending) {
    if (const auto location = pending.after ? data_location(*pending.after) : std::nullopt)
      kept_.emplace(resolved(*location), pending.after->name);
  }

  template <class Object>
  Change<Object> plan_object(const Pending<Object>& pending) {
    Change<Object> change = pending;
    const std::string& name = pending.object().name;

    const std::optional<Location> old = pending.loses_old_files ? data_location(*pending.before) : std::nullopt;
    const std::optional<Location> target = pending.after ? data_location(*pending.after) : std::nullopt;
    if (old && old != target) plan_drop(*old, name);
    if (!pending.after) return change;

    change.after->as_read = {};
    Parameters& parameters = change.after->parameters;
    parameters[commit_parameter] = id_;
    parameters.erase("transient_lastDdlTime");
    if (!target && !pending.sources.empty()) fail(ErrorCode::invalid_argument, "{} has no location to load into", name);
    if (target && !pending.before && !pending.has_new_data) note_server_will_make(*target);
    if (!pending.has_new_data || !target) return change;
    const Totals totals = plan_load(*target, pending, pending.replaces_data || old == target);
    std::erase_if(parameters, [](const auto& entry) {
      const std::string& key = entry.first;
      return key == "numRows" || key == "rawDataSize" || key == accuracy_key ||
             key.starts_with(spark_statistics_prefix);
    });
    parameters["numFiles"] = std::to_string(totals.files);
    parameters["totalSize"] = std::to_string(totals.bytes);
    return change;
  }

  void clear_outlying_partitions() {
    if (table_->before->partition_keys.empty()) return;
    for (const auto& [name, location] : context_.partition_locations(table_->before->database, table_->before->name)) {
      if (!(home_ && home_->holds(location)) && !owners_.contains(resolved(location))) plan_drop(location, name);
    }
  }

  /// Returns whether the folder exists.
  bool take_folder(const Location& location, const std::string& owner, bool clears) {
    operations::refuse_if_copy(table_->object());
    const Location real = resolved(location);
    if (const auto other = owners_.find(real); other != owners_.end()) refuse_overlap(owner, other->second, location);
    owners_.emplace(real, owner);
    if (clears) cleared_.insert(real);
    const std::optional<FileInfo> found = files_.status(location);
    if (found && !found->is_folder)
      fail(ErrorCode::unsupported, "the location of {}, {}, is a file", owner, location.uri());
    return found.has_value();
  }

  bool purges() const {
    const Parameters& parameters = table_->object().parameters;
    return options_.purge || is_true(parameters, "auto.purge") || is_true(parameters, "skip.trash");
  }

  /// Plans to move the whole folder into a work folder beside it.
  void plan_drop(const Location& location, const std::string& owner) {
    const bool exists = take_folder(location, owner, true);
    claim(location);
    if (!exists) return;
    note_clearing(location, owner);
    const Location aside = work_in(location.parent()) / fmt::format("old-{}", plan_.folders.size());
    plan_.folders.push_back({.location = location.uri(), .aside = aside.uri(), .purge = purges()});
  }

  /// The folder stays, with its owner, its ACL, its quota and its encryption zone, so the work folder is inside it.
  /// Returns what it will hold.
  template <class Object>
  Totals plan_load(const Location& location, const Pending<Object>& pending, bool clears) {
    const Table& table = *table_->after;
    const std::string& owner = pending.after->name;
    const bool exists = take_folder(location, owner, clears);
    claim(location);
    if (home_ && home_->shares_file_system(location) && !std::exchange(has_looked_for_log_, true)) {
      require_no_log(files_, table, *home_);
    }

    const Location work = work_in(location);
    FolderPlan folder{.location = location.uri(), .stays = true, .replaces = clears || !exists, .purge = purges()};
    folder.incoming = (work / fmt::format("new-{}", plan_.folders.size())).uri();
    for (const FileInfo& entry : exists&& clears ? files_.list(location) : std::vector<FileInfo>()) {
      if (!is_fixture(entry.name)) folder.old_names.push_back(entry.name);
    }
    if (!folder.old_names.empty()) {
      note_clearing(location, owner);
      folder.aside = (work / fmt::format("old-{}", plan_.folders.size())).uri();
    }
    const Totals totals = staged_.plan(folder, pending.sources);

    if (folder.files.empty() && pending.needs_files) {
      fail(ErrorCode::not_found, "the files to load into {} are gone, so it would be emptied", owner);
    }
    Names names;
    for (const StagedFile& file : folder.files) names.push_back(file.name);
    require_bucket_names(table, names);
    if (!names.empty() && !pending.loses_old_files) require_mutable(files_, table, location);
    plan_.folders.push_back(std::move(folder));
    return totals;
  }

  /// Notes a folder that will be emptied. Any location can be given to any object, so `finish` looks for others in it.
  void note_clearing(const Location& location, const std::string& owner) {
    const Table& table = table_->object();
    const bool is_of_partition = !table.partition_keys.empty() && table_->after;
    if (is_of_partition && home_ && resolved(location).holds(resolved(*home_))) {
      refuse_overlap(owner, "its whole table", location);
    }
    clearings_.push_back({&table, database_, is_of_partition ? owner : "", location});
  }

  /// Any two commits that change one folder must find each other: in the table's folder, or beside it if one drops
  /// that. A partition in another file system stands in for its table.
  void claim(const Location& location) {
    const Location& folder = home_ && home_->shares_file_system(location) ? *home_ : location;
    watch(folder);
    watch(folder.parent());
    if (table_->after && folder != location) work_in(folder);
  }

  void watch(const Location& folder) {
    const Location claim = folder / claim_name(tag_, id_);
    if (claims_.insert(claim).second) refuse_if_contested(files_, claim);
  }

  Location work_in(const Location& folder) {
    note_missing(folder);
    return *work_folders_.insert(folder / claim_name(tag_, id_)).first;
  }

  /// Notes a folder that the server will create, so that an undo removes it: a repair would take it for a partition.
  /// Failures are ignored, since a commit of metadata alone must work where the files cannot be reached.
  void note_server_will_make(const Location& folder) {
    if (!sees_files_) return;
    const Result<void> noted = attempt([&] { note_missing(folder); });
    if (!noted && noted.error().code == ErrorCode::limit_exceeded) throw Failure(noted.error());
    sees_files_ = noted.ok();
  }

  void note_missing(Location folder) {
    for (; !folder.is_root() && looked_at_.insert(folder).second && !files_.status(folder); folder = folder.parent()) {
      new_folders_.insert(folder);
    }
  }

  CommitContext& context_;
  Files& files_;
  std::string id_;
  CommitOptions options_;
  StagedFiles staged_{files_};
  Plan plan_;
  Owners owners_;  ///< The owners of the folders that change.
  Owners kept_;    ///< The owners of the folders that are known to be in use afterwards.
  std::set<Location> cleared_;
  std::vector<operations::FolderToClear> clearings_;  ///< The cleared folders that have something to lose.
  std::set<Location> claims_;
  std::set<Location> work_folders_;
  std::set<Location> new_folders_;
  std::set<Location> looked_at_;
  bool sees_files_ = true;

  // These describe the table that `add` is working on.
  const PendingTable* table_ = nullptr;
  std::string database_;  ///< As the metastore names it.
  std::optional<Location> home_;
  std::string tag_;
  bool has_looked_for_log_ = false;
};

}  // namespace

Plan make_plan(CommitContext& context, const std::map<TableName, PendingTable>& tables, const std::string& id,
               const CommitOptions& options) {
  Planner planner(context, id, options);
  for (const auto& [name, table] : tables) planner.add(name, table);
  return std::move(planner).finish();
}

}  // namespace polyhive::transaction
