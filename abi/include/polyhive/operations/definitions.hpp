// Operations on functions, constraints and indexes.
#pragma once

#include "polyhive/model.hpp"

namespace polyhive::op {

struct ListFunctions {
  using Response = Names;
  std::string database{};
  std::string pattern = "*";
  POLYHIVE_FIELDS(ListFunctions, database, pattern);
  POLYHIVE_ROLES(as::database(database), as::value(pattern));
};

struct GetFunction {
  using Response = Function;
  std::string database{};
  std::string function{};
  POLYHIVE_FIELDS(GetFunction, database, function);
  POLYHIVE_ROLES(as::database(database), as::function(function));
};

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
  Function definition{};
  POLYHIVE_FIELDS(AlterFunction, database, function, definition);
  POLYHIVE_ROLES(as::database(database), as::function(function));
};

struct DropFunction {
  using Response = void;
  std::string database{};
  std::string function{};
  POLYHIVE_FIELDS(DropFunction, database, function);
  POLYHIVE_ROLES(as::database(database), as::function(function));
};

/// A table's constraints of one kind, sorted by name. With no kind, those of every kind that the release has, by kind.
struct GetConstraints {
  using Response = std::vector<Constraint>;
  std::string database{};
  std::string table{};
  ConstraintKind kind{};
  POLYHIVE_FIELDS(GetConstraints, database, table, kind);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

struct AddConstraint {
  using Response = void;
  std::string database{};
  std::string table{};
  Constraint constraint{};
  POLYHIVE_FIELDS(AddConstraint, database, table, constraint);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

struct DropConstraint {
  using Response = void;
  std::string database{};
  std::string table{};
  std::string constraint{};
  POLYHIVE_FIELDS(DropConstraint, database, table, constraint);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::constraint(constraint));
};

/// Hive removed indexes in 3.0.
struct ListIndexes {
  using Response = std::vector<Index>;
  std::string database{};
  std::string table{};
  POLYHIVE_FIELDS(ListIndexes, database, table);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

}  // namespace polyhive::op
