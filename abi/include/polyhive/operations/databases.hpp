// Operations on catalogs and databases.
#pragma once

#include "polyhive/model.hpp"

namespace polyhive::op {

/// Returns the names of the catalogs. Catalogs need Hive 3.0 or later.
struct ListCatalogs {
  using Response = Names;
  POLYHIVE_FIELDS(ListCatalogs);
};

/// Returns a catalog. Fails with `not_found` if it does not exist.
struct GetCatalog {
  using Response = Catalog;
  std::string catalog{};
  POLYHIVE_FIELDS(GetCatalog, catalog);
  POLYHIVE_ROLES(as::catalog(catalog));
};

/// Creates a catalog. Catalogs need Hive 3.0 or later.
struct CreateCatalog {
  using Response = void;
  Catalog catalog{};
  POLYHIVE_FIELDS(CreateCatalog, catalog);
};

/// Changes the catalog of the same name to the given definition. It needs Hive 3.1 or later, and on 3.1 the setting
/// `hive_version` must say so.
struct AlterCatalog {
  using Response = void;
  Catalog catalog{};
  POLYHIVE_FIELDS(AlterCatalog, catalog);
};

/// Drops a catalog, which must hold nothing but its empty default database. Its folder is deleted only if this process
/// sees that it is empty.
struct DropCatalog {
  using Response = void;
  std::string catalog{};
  POLYHIVE_FIELDS(DropCatalog, catalog);
  POLYHIVE_ROLES(as::catalog(catalog));
};

/// Returns the names of the databases, sorted.
struct ListDatabases {
  using Response = Names;

  /// In a pattern, `*` matches any text, `|` separates alternatives, case is ignored and the rest is literal.
  std::string pattern = "*";
  POLYHIVE_FIELDS(ListDatabases, pattern);
  POLYHIVE_ROLES(as::value(pattern));
};

/// Returns a database. Fails with `not_found` if it does not exist.
struct GetDatabase {
  using Response = Database;
  std::string database{};
  POLYHIVE_FIELDS(GetDatabase, database);
  POLYHIVE_ROLES(as::database(database));
};

/// Returns whether a database exists.
struct DatabaseExists {
  using Response = bool;
  std::string database{};
  POLYHIVE_FIELDS(DatabaseExists, database);
  POLYHIVE_ROLES(as::database(database));
};

/// Creates a database. Fails with `already_exists` if the name is taken, unless `if_not_exists` is set.
struct CreateDatabase {
  using Response = void;
  Database database{};
  bool if_not_exists{};
  POLYHIVE_FIELDS(CreateDatabase, database, if_not_exists);
};

/// Writes back a database that was read, keeping what others have changed since or else failing with `conflict`. A
/// change that the server ignores, such as a new description or location before Hive 3.0, fails with `unsupported` and
/// changes nothing.
struct AlterDatabase {
  using Response = void;
  Database database{};
  POLYHIVE_FIELDS(AlterDatabase, database);
};

/// Drops a database, and deletes its folder only if that is empty. Fails with `not_found` if the database does not
/// exist, unless `if_exists` is set.
struct DropDatabase {
  using Response = void;
  std::string database{};
  bool cascade{};  ///< Also drops its functions and tables, deleting their data as `drop_table` does.
  bool if_exists{};
  bool keep_data{};  ///< Leaves its folder and the files of its tables in place.
  POLYHIVE_FIELDS(DropDatabase, database, cascade, if_exists, keep_data);
  POLYHIVE_ROLES(as::database(database));
};

}  // namespace polyhive::op
