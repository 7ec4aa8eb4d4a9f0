// Keeps a copy from deleting or changing the files of its source.
#pragma once

#include "host/migration/migration.hpp"

namespace polyhive::migration {

/// Makes the table external, with nothing that asks for its files to be purged, and marks them as another's.
void disown(Table& table);

/// Gives the database new folders in `parent`, which hold nobody's files, or no folders if there is no parent.
void disown(Database& database, const std::optional<std::string>& parent);

/// Whether the database has the folders that `disown` gives it.
bool is_disowned(const Database& database);

/// Whether the field differs only because one of the two is a disowned copy of the other.
bool is_by_copy(const Table& a, const Table& b, std::string_view field);
bool is_by_copy(const Database& a, const Database& b, std::string_view field);

/// Clears all that says who owns the files.
void clear_ownership(Table& table);
void clear_ownership(Parameters& parameters);

/// Decides who owns the files when a mirror writes `wanted`, which is still as in A, over `stored`. No table comes to
/// own files unless `may_take`, and no original loses its files because its copy does not own them.
void settle_ownership(Table& wanted, const Table& stored, bool may_take);

/// Whether dropping the two would do different things.
bool differ_in_ownership(const Table& a, const Table& b);

/// Whether dropping `database` would delete a folder that `other` has.
bool holds_folder_of(const Database& database, const Database& other);

/// Gives the reason if the table works only in its own metastore.
std::optional<std::string> why_not_copyable(const Table& table);

// The engines of Iceberg and Delta tables go by the log among the files, and not by what a metastore says of who owns
// them. So a commit or a drop through a copy changes the source.

/// Gives the reason if the table is of such a format and was not asked for.
std::optional<std::string> why_not_wanted(const Table& table, const CopyOptions& options);

/// Notes in the copy of an Iceberg table which of its versions was copied.
void note_copied_version(Table& wanted);

/// Whether an Iceberg table has had a commit since it was copied.
bool has_moved_on(const Table& stored);

/// Whether `stored` is an Iceberg table that may have commits which `wanted` lacks.
bool would_rewind(const Table& stored, const Table& wanted);

}  // namespace polyhive::migration
