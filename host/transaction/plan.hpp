// All that a commit will do. The journal holds it, so these fields are a stored format: docs/reference/transactions.md.
#pragma once

#include "polyhive/model.hpp"
#include "polyhive/storage.hpp"

namespace polyhive::transaction {

inline constexpr const char* commit_parameter = "polyhive.commit";

/// A table or a partition, as it was read and as it is to be. Absent means that there is none.
template <class Object>
struct Change {
  std::optional<Object> before{};
  std::optional<Object> after{};
  bool has_new_data{};
  std::optional<Statistics> statistics{};
  POLYHIVE_FIELDS(Change, before, after, has_new_data, statistics);

  const Object& object() const { return after ? *after : *before; }
  /// Whether an object that was there, and stays, gets new data.
  bool is_reloaded() const { return before && after && has_new_data; }
};

struct TablePlan {
  std::string database{};  ///< As the caller names it.
  std::string table{};
  std::optional<Change<Table>> change{};  ///< Absent if only its partitions change.
  bool replaces{};
  std::vector<Change<Partition>> partitions{};
  Parameters renamed_columns{};
  POLYHIVE_FIELDS(TablePlan, database, table, change, replaces, partitions, renamed_columns);
};

struct StagedFile {
  std::string source{};
  std::string name{};  ///< The file's name in the table's folder.
  std::int64_t size{};
  std::optional<std::int64_t> modified{};
  FileRights rights{};  ///< The rights that the file had at its source.
  POLYHIVE_FIELDS(StagedFile, source, name, size, modified, rights);
};

/// What happens to one folder of data. One end of each move lies in a folder of the commit's own, so what is there
/// always shows which moves have been made.
struct FolderPlan {
  std::string location{};
  std::optional<std::string> incoming{};  ///< Where the staged files gather. Absent if the folder is only dropped.
  std::optional<std::string> aside{};     ///< Where the old data waits to be deleted. Absent if there is none.

  /// Whether the folder stays while its entries move out and in one by one. Otherwise it is moved away as a whole, and
  /// in a journal of format 1 `incoming` may take its place.
  bool stays{};

  std::optional<std::int32_t> permissions{};  ///< Only journals of format 1 have this.
  std::vector<StagedFile> files{};
  bool replaces{};    ///< A folder that stays will hold the staged files alone.
  Names old_names{};  ///< The entries that are moved out, sorted.
  bool purge{};       ///< The old data skips the trash.
  POLYHIVE_FIELDS(FolderPlan, location, incoming, aside, stays, permissions, files, replaces, old_names, purge);
};

struct Plan {
  std::vector<TablePlan> tables{};
  std::vector<FolderPlan> folders{};
  Names work_folders{};  ///< The folders that the commit makes for its own use.
  Names new_folders{};   ///< Those that the commit or the server will make, parents first.
  /// The path that our work folder has, or would have, in each folder where another commit to these tables may have
  /// one.
  Names claims{};
  POLYHIVE_FIELDS(Plan, tables, folders, work_folders, new_folders, claims);
};

/// Who commits, and where. It holds no secret.
struct Origin {
  std::string id{};
  std::string user{};
  Names groups{};
  std::optional<std::string> catalog{};
  std::string metastore{};  ///< The metastore's URIs.
  Parameters databases{};   ///< Maps the caller's name of each database to the metastore's.
  Names copies{};           ///< The folders into which loads have copied files.
  POLYHIVE_FIELDS(Origin, id, user, groups, catalog, metastore, databases, copies);
};

/// The phases of a commit, in order. One that has reached `finish` is completed rather than undone, if it can be.
POLYHIVE_ENUM(Phase, gather, set_aside, move_in, write, finish, clean_up)

}  // namespace polyhive::transaction
