// Operations on functions, constraints and indexes.
#pragma once

#include "polyhive/model.hpp"

namespace polyhive::op {

/// Returns the names of a database's functions, sorted. Fails with `not_found` if the database does not exist.
struct ListFunctions {
  using Response = Names;
  std::string database{};

  /// In a pattern, `*` matches any text, `|` separates alternatives, case is ignored and the rest is literal.
  std::string pattern = "*";
  POLYHIVE_FIELDS(ListFunctions, database, pattern);
  POLYHIVE_ROLES(as::database(database), as::value(pattern));
};

/// Returns a function. Fails with `not_found` if it does not exist.
struct GetFunction {
  using Response = Function;
  std::string database{};
  std::string function{};
  POLYHIVE_FIELDS(GetFunction, database, function);
  POLYHIVE_ROLES(as::database(database), as::function(function));
};

/// Creates a function, which must have a `class_name`. The caller owns it unless it names an owner.
struct CreateFunction {
  using Response = void;
  Function function{};
  POLYHIVE_FIELDS(CreateFunction, function);
};

/// Changes a function, and renames it if the definition has another name. Where the server ignores the change, the
/// function is dropped and created again, so it is missing for a moment.
struct AlterFunction {
  using Response = void;
  std::string database{};
  std::string function{};
  Function definition{};  ///< The new definition. An empty `database` or `name` keeps the present one.
  POLYHIVE_FIELDS(AlterFunction, database, function, definition);
  POLYHIVE_ROLES(as::database(database), as::function(function));
};

/// Drops a function from a database.
struct DropFunction {
  using Response = void;
  std::string database{};
  std::string function{};
  POLYHIVE_FIELDS(DropFunction, database, function);
  POLYHIVE_ROLES(as::database(database), as::function(function));
};

/// Returns a table's constraints, sorted by kind and then by name. Fails with `not_found` if the table does not exist.
struct GetConstraints {
  using Response = std::vector<Constraint>;
  std::string database{};
  std::string table{};
  ConstraintKind kind{};  ///< The one kind to return. Leave it unset for every kind that the release has.
  POLYHIVE_FIELDS(GetConstraints, database, table, kind);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Adds a constraint to a table. Fails with `already_exists` for a second primary key, or if the table has a constraint
/// of the same kind and name.
struct AddConstraint {
  using Response = void;
  std::string database{};
  std::string table{};
  Constraint constraint{};
  POLYHIVE_FIELDS(AddConstraint, database, table, constraint);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Drops a table's constraint by its name. Fails with `not_found` if the table has no such constraint.
struct DropConstraint {
  using Response = void;
  std::string database{};
  std::string table{};
  std::string constraint{};
  POLYHIVE_FIELDS(DropConstraint, database, table, constraint);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::constraint(constraint));
};

/// Returns a table's indexes, sorted by name. Hive removed indexes in 3.0.
struct ListIndexes {
  using Response = std::vector<Index>;
  std::string database{};
  std::string table{};
  POLYHIVE_FIELDS(ListIndexes, database, table);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

}  // namespace polyhive::op
