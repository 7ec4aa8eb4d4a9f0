// The files of a `local:` metastore's tables on S3. Its module reaches only this machine's, so they are deleted from
// here, and only below the roots that the setting s3.deletable_roots lists.
//
// A rename leaves a folder where it is, and so under a name that a new table can take, which never happens on Hive.
// Shared folders are therefore spared even in a verbatim call.
#pragma once

#include "host/operations/client_call.hpp"
#include "host/storage/files.hpp"

namespace polyhive::operations {

/// Whether this is `local:`, with any such root.
bool has_remote_roots(const ClientCall& call);

/// Returns the folder if it lies below one of the roots.
std::optional<Location> remote_folder(const ClientCall& call, std::optional<std::string_view> location);

/// Those among the folders of a table and of its partitions. One that lies in the table's own is left out.
std::vector<Location> remote_folders_of(const ClientCall& call, const Table& table);

/// Refuses a new table whose usual folder is still that of a table which has been renamed.
void require_own_remote_folder(const ClientCall& call, const Table& table);

/// Marks the folder of a new table, as Hive makes one. A failure is only logged, since S3 needs no folders.
void make_remote_folder(const ClientCall& call, const Table& table);

/// Call it once the metadata is gone. A failure is `outcome_unknown`, and names the folder.
void delete_remote_folders(const ClientCall& call, const std::vector<Location>& folders);

/// On `local:`, fails with `unsupported` and the reason `read_only` if the folder of the table, or of one of these of
/// its partitions, is on S3 and below no root.
void require_below_roots(ClientCall& call, const Table& table, const Names& partitions);

/// Truncates a table, or these of its partitions, if its files are such. Returns false, and does nothing, if not.
bool truncate_remote(ClientCall& call, const Table& table, const Names& partitions);

}  // namespace polyhive::operations
