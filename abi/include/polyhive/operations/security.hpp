// Operations on roles and privileges.
#pragma once

#include "polyhive/security.hpp"

namespace polyhive::op {

/// Returns the names of the roles, sorted.
struct ListRoles {
  using Response = Names;
  POLYHIVE_FIELDS(ListRoles);
};

/// Creates a role. Fails with `already_exists` if the name is taken.
struct CreateRole {
  using Response = void;
  std::string role{};
  POLYHIVE_FIELDS(CreateRole, role);
  POLYHIVE_ROLES(as::value(role));
};

/// Drops a role. Fails with `not_found` if it does not exist.
struct DropRole {
  using Response = void;
  std::string role{};
  POLYHIVE_FIELDS(DropRole, role);
  POLYHIVE_ROLES(as::value(role));
};

/// Grants a role to a principal. Fails with `not_found` if the role does not exist, and with `already_exists` if the
/// principal has it.
struct GrantRole {
  using Response = void;
  std::string role{};
  Principal principal{};
  bool grant_option{};                 ///< Lets the principal grant the role to others.
  std::optional<Principal> grantor{};  ///< The caller by default.
  POLYHIVE_FIELDS(GrantRole, role, principal, grant_option, grantor);
  POLYHIVE_ROLES(as::value(role));
};

/// Revokes a role from a principal. Fails with `not_found` if the role does not exist or the principal does not have
/// it.
struct RevokeRole {
  using Response = void;
  std::string role{};
  Principal principal{};
  bool grant_option_only{};  ///< Revokes only the right to grant the role to others.
  POLYHIVE_FIELDS(RevokeRole, role, principal, grant_option_only);
  POLYHIVE_ROLES(as::value(role));
};

/// Returns the roles granted directly to a principal, sorted by role. The role `public`, which everyone has, is left
/// out.
struct ListRoleGrants {
  using Response = std::vector<RoleGrant>;
  Principal principal{};
  POLYHIVE_FIELDS(ListRoleGrants, principal);
};

/// Returns the grants of a role, sorted by principal. Fails with `not_found` if the role does not exist.
struct ListRoleMembers {
  using Response = std::vector<RoleGrant>;
  std::string role{};
  POLYHIVE_FIELDS(ListRoleMembers, role);
  POLYHIVE_ROLES(as::value(role));
};

/// Grants privileges to principals. If one is already granted, it fails with `already_exists` and grants none.
struct GrantPrivileges {
  using Response = void;
  std::vector<Privilege> privileges{};
  POLYHIVE_FIELDS(GrantPrivileges, privileges);
};

/// Revokes privileges from principals. If one is not granted, it fails with `not_found` and revokes none.
struct RevokePrivileges {
  using Response = void;
  std::vector<Privilege> privileges{};
  bool grant_option_only{};  ///< Revokes only the right to grant the privileges to others.
  POLYHIVE_FIELDS(RevokePrivileges, privileges, grant_option_only);
};

/// Returns the privileges granted on an object, sorted by principal and then by privilege.
struct ListPrivileges {
  using Response = std::vector<Privilege>;
  SecuredObject object{};
  std::optional<Principal> principal{};  ///< Absent for everyone's.
  POLYHIVE_FIELDS(ListPrivileges, object, principal);
};

}  // namespace polyhive::op
