// Principals, roles and privileges.
#pragma once

#include <cstdint>

#include "polyhive/fields.hpp"

namespace polyhive {

POLYHIVE_ENUM(PrincipalType, user, role, group)

/// A user, a role or a group.
struct Principal {
  std::string name{};
  PrincipalType type = PrincipalType::user;
  POLYHIVE_FIELDS(Principal, name, type);
};

/// A privilege, with who granted it and when.
struct Grant {
  std::string privilege{};     ///< Such as "SELECT".
  std::int32_t create_time{};  ///< Seconds since 1970.
  std::optional<std::string> grantor{};
  std::optional<PrincipalType> grantor_type{};
  bool grant_option{};  ///< Lets the holder grant the privilege to others.
  Preserved preserved{};
  POLYHIVE_FIELDS(Grant, privilege, create_time, grantor, grantor_type, grant_option, preserved);
};

/// The grants on one object, by the name of the principal.
struct Grants {
  std::map<std::string, std::vector<Grant>> users{};
  std::map<std::string, std::vector<Grant>> groups{};
  std::map<std::string, std::vector<Grant>> roles{};
  Preserved preserved{};
  POLYHIVE_FIELDS(Grants, users, groups, roles, preserved);
};

POLYHIVE_ENUM(ObjectType, global, database, table, partition, column, data_connector)

/// What a privilege applies to, given by the names that its `type` needs.
struct SecuredObject {
  ObjectType type = ObjectType::table;
  std::optional<std::string> database{};
  std::optional<std::string> table{};
  std::optional<Names> partition_values{};
  std::optional<std::string> column{};
  std::optional<std::string> catalog{};
  POLYHIVE_FIELDS(SecuredObject, type, database, table, partition_values, column, catalog);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::column(column));
};

/// A grant to one principal on one object.
struct Privilege {
  SecuredObject object{};
  std::string principal{};
  PrincipalType principal_type = PrincipalType::user;
  Grant grant{};
  std::optional<std::string> authorizer{};
  POLYHIVE_FIELDS(Privilege, object, principal, principal_type, grant, authorizer);
};

/// The grant of a role to a principal.
struct RoleGrant {
  std::string role{};
  std::string principal{};
  PrincipalType principal_type = PrincipalType::user;
  bool grant_option{};        ///< Lets the principal grant the role to others.
  std::int32_t grant_time{};  ///< Seconds since 1970.
  std::optional<std::string> grantor{};
  std::optional<PrincipalType> grantor_type{};
  POLYHIVE_FIELDS(RoleGrant, role, principal, principal_type, grant_option, grant_time, grantor, grantor_type);
};

}  // namespace polyhive
