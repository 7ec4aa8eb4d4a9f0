// Operations on tables, views and their columns. Those that change one thing read the table and write it back whole,
// under the table's lock, so they undo no other writer.
#pragma once

#include "polyhive/model.hpp"
#include "polyhive/scan.hpp"

namespace polyhive::op {

/// Returns the names of a database's tables and views, sorted. Fails with `not_found` if the database does not exist.
struct ListTables {
  using Response = Names;
  std::string database{};

  /// In a pattern, `*` matches any text, `|` separates alternatives, case is ignored and the rest is literal.
  std::string pattern = "*";

  /// One of `MANAGED_TABLE`, `EXTERNAL_TABLE`, `VIRTUAL_VIEW`, `MATERIALIZED_VIEW` and `INDEX_TABLE`. Absent for all.
  std::optional<std::string> type{};
  POLYHIVE_FIELDS(ListTables, database, pattern, type);
  POLYHIVE_ROLES(as::database(database), as::value(pattern), as::value(type));
};

/// Returns the name, type and comment of each matching table, sorted by database and name.
struct ListTableSummaries {
  using Response = std::vector<TableSummary>;

  /// In a pattern, `*` matches any text, `|` separates alternatives, case is ignored and the rest is literal.
  std::string database_pattern = "*";
  std::string table_pattern = "*";  ///< A pattern with the same syntax as `database_pattern`.
  Names types{};                    ///< Table types, such as `EXTERNAL_TABLE`. Empty for all.
  POLYHIVE_FIELDS(ListTableSummaries, database_pattern, table_pattern, types);
  POLYHIVE_ROLES(as::database_pattern(database_pattern), as::value(table_pattern));
};

/// Returns a table or a view. Fails with `not_found` if it does not exist.
struct GetTable {
  using Response = Table;
  std::string database{};
  std::string table{};
  POLYHIVE_FIELDS(GetTable, database, table);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Returns several tables of one database. Those that do not exist are named in `missing`.
struct GetTables {
  struct Response {
    std::vector<Table> tables{};  ///< In the order asked, each once.
    Names missing{};
    POLYHIVE_FIELDS(Response, tables, missing);
  };
  std::string database{};
  Names tables{};
  POLYHIVE_FIELDS(GetTables, database, tables);
  POLYHIVE_ROLES(as::database(database));
};

/// Returns whether a table or a view exists.
struct TableExists {
  using Response = bool;
  std::string database{};
  std::string table{};
  POLYHIVE_FIELDS(TableExists, database, table);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Creates a table or a view, and returns what the server stored. That can differ: Hive 4.x turns a managed table that
/// is not ACID into an external one.
struct CreateTable {
  using Response = Table;
  Table table{};
  bool if_not_exists{};  ///< Returns an existing table of that name, instead of failing with `already_exists`.
  POLYHIVE_FIELDS(CreateTable, table, if_not_exists);
};

/// Writes back a table that was read, keeping what others have changed since or else failing with `conflict`.
struct AlterTable {
  using Response = void;
  Table table{};
  bool cascade{};  ///< Applies the change of columns to every partition too.

  std::optional<std::string> old_database{};  ///< The table's present database, if it is to move in the same step.
  std::optional<std::string> old_name{};      ///< The table's present name, if it is to be renamed in the same step.

  /// A parameter that must have `expected_value` in the stored table, or the call fails with `conflict`.
  std::optional<std::string> expected_key{};
  std::optional<std::string> expected_value{};  ///< Absent means that the parameter `expected_key` must not be set.

  /// Hive's environment context. Without one, the server is told not to recompute statistics.
  std::optional<Parameters> environment{};

  /// The new name of each renamed column, by its old name. Its constraints follow it, whereas a column that is merely
  /// gone loses them.
  Parameters renamed_columns{};
  POLYHIVE_FIELDS(AlterTable, table, cascade, old_database, old_name, expected_key, expected_value, environment,
                  renamed_columns);
  POLYHIVE_ROLES(as::other_database(old_database), as::other_table(old_name), as::value(expected_key),
                 as::value(expected_value));
};

/// Gives an existing table or view a new definition in one step, whatever others have changed. Its creation time stays,
/// as do its owner and location unless the new definition has its own.
struct ReplaceTable {
  using Response = void;
  Table table{};
  POLYHIVE_FIELDS(ReplaceTable, table);
};

/// Renames a table, or fails with `already_exists` if the name is taken. The server moves a managed table's folder, and
/// Spark's `path` parameter follows it.
struct RenameTable {
  using Response = void;
  std::string database{};
  std::string table{};
  std::string new_name{};
  std::optional<std::string> new_database{};  ///< Absent keeps the table in its database.
  POLYHIVE_FIELDS(RenameTable, database, table, new_name, new_database);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::other_table(new_name), as::other_database(new_database));
};

/// Sets a table's owner. A role or a group as the owner needs Hive 3.0 or later.
struct SetTableOwner {
  using Response = void;
  std::string database{};
  std::string table{};
  Principal owner{};
  POLYHIVE_FIELDS(SetTableOwner, database, table, owner);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Sets or removes a table's comment.
struct SetTableComment {
  using Response = void;
  std::string database{};
  std::string table{};
  std::optional<std::string> comment{};  ///< Absent removes it.
  POLYHIVE_FIELDS(SetTableComment, database, table, comment);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(comment));
};

/// Sets and removes parameters of a table, and leaves the others as they are. The parameter `EXTERNAL` also decides
/// whether the table is external or managed.
struct SetTableParameters {
  using Response = void;
  std::string database{};
  std::string table{};
  Parameters set{};  ///< The parameters to add or overwrite.
  Names remove{};    ///< The keys to remove. One that is not set is no error.
  POLYHIVE_FIELDS(SetTableParameters, database, table, set, remove);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Sets a table's parameter `key` to `value` if it is still `expected`, and fails with `conflict` if not.
struct CompareAndSetTableParameter {
  using Response = void;
  std::string database{};
  std::string table{};
  std::string key{};
  std::optional<std::string> expected{};  ///< Absent means that the parameter must not be set.
  std::string value{};
  Parameters also_set{};  ///< More parameters, which are written in the same step.
  POLYHIVE_FIELDS(CompareAndSetTableParameter, database, table, key, expected, value, also_set);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(key), as::value(expected), as::value(value));
};

/// Deletes the data of a managed table, or of some of its partitions, on the server. Fails with `invalid_argument` if
/// the files of another object would be deleted too.
struct TruncateTable {
  using Response = void;
  std::string database{};
  std::string table{};
  std::optional<Names> partitions{};  ///< Partition names. Absent for all.
  POLYHIVE_FIELDS(TruncateTable, database, table, partitions);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Drops a table or a view, and deletes its data if the table is managed, or external with `external.table.purge`.
/// Another object's files are never deleted with it.
struct DropTable {
  using Response = void;
  std::string database{};
  std::string table{};
  bool if_exists{};  ///< Succeeds if the table does not exist, instead of failing with `not_found`.
  bool keep_data{};  ///< Leaves the files in place.
  bool purge{};      ///< Deletes the files without moving them to the trash. It cannot be set with `keep_data`.
  POLYHIVE_FIELDS(DropTable, database, table, if_exists, keep_data, purge);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Adds a data column to a table. Fails with `already_exists` if a column or a partition key has that name.
struct AddColumn {
  using Response = void;
  std::string database{};
  std::string table{};
  Column column{};
  bool cascade{};  ///< Applies the change of columns to every partition too.
  POLYHIVE_FIELDS(AddColumn, database, table, column, cascade);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Renames a table's data column, and its constraints follow it. Fails with `already_exists` if the new name is taken.
struct RenameColumn {
  using Response = void;
  std::string database{};
  std::string table{};
  std::string column{};
  std::string new_name{};
  bool cascade{};  ///< Applies the change of columns to every partition too.
  POLYHIVE_FIELDS(RenameColumn, database, table, column, new_name, cascade);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::column(column), as::other_column(new_name));
};

/// Changes the type of a table's data column. A change that the server does not allow fails with the reason
/// `incompatible_types`.
struct SetColumnType {
  using Response = void;
  std::string database{};
  std::string table{};
  std::string column{};
  std::string type{};  ///< In Hive's syntax, such as "array<decimal(10,2)>".
  bool cascade{};      ///< Applies the change of columns to every partition too.
  POLYHIVE_FIELDS(SetColumnType, database, table, column, type, cascade);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::column(column), as::value(type));
};

/// Drops a table's data column, and its constraints. Fails with `invalid_argument` for a partition key, the only
/// column, or one by which the table is bucketed, sorted or skewed.
struct DropColumn {
  using Response = void;
  std::string database{};
  std::string table{};
  std::string column{};
  bool cascade{};  ///< Applies the change of columns to every partition too.
  POLYHIVE_FIELDS(DropColumn, database, table, column, cascade);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::column(column));
};

/// Returns how to read a table or a partition. Unlike `scan_info`, it asks the server for a schema that only a serde
/// can give.
struct GetScanInfo {
  using Response = ScanInfo;
  std::string database{};
  std::string table{};
  std::optional<std::string> partition{};  ///< A partition's name. Absent for the table itself.
  POLYHIVE_FIELDS(GetScanInfo, database, table, partition);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(partition));
};

}  // namespace polyhive::op
