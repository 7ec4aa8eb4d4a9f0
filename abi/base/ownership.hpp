// Which tables own their files. The three rules differ because Hive, `local:` and Glue's engines do.
#pragma once

#include "abi/base/parameters.hpp"

namespace polyhive {

/// Whether a Hive server deletes files when the table, or a partition of it, is dropped. It deletes them after it has
/// forgotten the object, so the object's absence does not show that the drop is over and its folder safe to use again.
inline bool loses_files(const Table& table) {
  if (table.type == table_type::view) return false;
  return !is_true(table.parameters, "EXTERNAL") || is_true(table.parameters, "external.table.purge");
}

inline bool is_managed(const Table& table) {
  return (table.type == table_type::managed || table.type == table_type::materialized_view) &&
         !is_true(table.parameters, "EXTERNAL");
}

/// Whether `local:` deletes the table's files with it, on this machine or on S3.
inline bool owns_files(const Table& table) {
  return is_managed(table) || (table.type == table_type::external && is_true(table.parameters, "external.table.purge"));
}

/// Glue deletes no files, so this fails with `unsupported` for a table whose files a drop should delete. The table
/// must have a location.
inline void refuse_if_glue_would_keep_files(const Table& table) {
  const bool is_owner = (table.type == table_type::managed && !is_true(table.parameters, "EXTERNAL")) ||
                        is_true(table.parameters, "external.table.purge");
  if (!is_owner) return;
  fail(ErrorCode::unsupported,
       "{}.{} owns its files, and Glue deletes none; give keep_data, and delete those in {} yourself", table.database,
       table.name, table.storage.location.value_or(""));
}

}  // namespace polyhive
