// Servers report a missing or a repeated role or grant as their own fault, or by hanging up, so each is checked here
// first.
#include <algorithm>

#include "abi/base/damaged_text.hpp"
#include "abi/base/default_catalog.hpp"
#include "abi/base/text.hpp"
#include "host/conventions/names.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/stored_text.hpp"

namespace polyhive::operations {
namespace {

bool has_role(ClientCall& call, const std::string& role) {
  return std::ranges::count(call.send(op::ListRoles{}), role) > 0;
}

void require_role(ClientCall& call, const std::string& role) {
  if (!has_role(call, role)) fail(absence_of({.kind = ObjectKind::role, .name = role}), "there is no role {}", role);
}

void prepare_object(ClientCall& call, SecuredObject& object) {
  if (object.database) normalize_name("database", *object.database);
  if (object.table) normalize_name("table", *object.table);
  if (object.column) normalize_name("column", *object.column);
  require_same_catalog(call, object.catalog);
  // A server takes a missing name for "any", or for nothing.
  const bool needs_table = object.type >= ObjectType::table && object.type <= ObjectType::column;
  if (((needs_table || object.type == ObjectType::database) && !object.database) || (needs_table && !object.table) ||
      (object.type == ObjectType::partition && !object.partition_values) ||
      (object.type == ObjectType::column && !object.column)) {
    fail(ErrorCode::invalid_argument, "the object is a {}, but lacks a part of its name", name_of(object.type));
  }
  const std::string table = object.table.value_or("");
  if (object.database && !call.knows(*object.database, table)) confirm_exists(call, *object.database, table);
}

bool is_granted(ClientCall& call, const Privilege& privilege) {
  const op::ListPrivileges request{privilege.object, Principal{privilege.principal, privilege.principal_type}};
  return std::ranges::any_of(call.send(request), [&](const Privilege& other) {
    return equal_ignoring_case(other.grant.privilege, privilege.grant.privilege);
  });
}

/// Returns nothing if the release cannot list a principal's roles.
std::optional<bool> is_granted(ClientCall& call, const std::string& role, const Principal& principal) {
  std::optional<bool> granted;
  succeeds_unless(ErrorCode::unsupported, [&] {
    granted = std::ranges::count(call.send(op::ListRoleGrants{principal}), role, &RoleGrant::role) > 0;
  });
  return granted;
}

/// Call it after a write that has stored the name of a role or a user. `read` returns names among which it should be.
/// `undo` may use the given name, since the server damages it in the same way again.
void check_stored_name(const ClientCall& call, std::string_view object, const std::string& given,
                       const std::function<Names()>& read, const std::function<void()>& undo) {
  if (!checks_text(call) || !is_fragile(given)) return;
  const Names names = read();
  if (std::ranges::count(names, given) > 0) return;
  for (const std::string& stored : names) {
    Principal wanted{given};
    refuse_damage(object, find_damage(wanted, Principal{stored}), undo);
  }
}

/// The privileges on all objects of one type in the call's catalog.
std::vector<Privilege> privileges_on_all(ClientCall& call, op::ListPrivileges request) {
  std::vector<Privilege> privileges = call.send(request);
  if (request.object.type == ObjectType::column) {
    request.object.partition_values = {{"any"}};  // A server then lists those on the columns of partitions.
    std::ranges::move(call.send(request), std::back_inserter(privileges));
  }
  const std::string catalog = call.context().catalog.value_or(default_catalog);
  std::erase_if(privileges, [&](const Privilege& one) { return one.object.catalog.value_or(catalog) != catalog; });
  return privileges;
}

template <class Grant>
Names principals_of(const std::vector<Grant>& grants) {
  Names names;
  std::ranges::transform(grants, std::back_inserter(names), &Grant::principal);
  return names;
}

}  // namespace

Names perform(ClientCall& call, const op::ListRoles& request) { return sorted_matches(call.send(request), "*"); }

void perform(ClientCall& call, const op::CreateRole& request) {
  if (request.role.empty()) fail(ErrorCode::invalid_argument, "the role has no name");
  if (has_role(call, request.role))
    fail(presence_of({.kind = ObjectKind::role, .name = request.role}), "the role {} already exists", request.role);
  require_storable(call, "the role's name", request.role, max_name);
  call.send(request);
  check_stored_name(
      call, "the role", request.role, [&] { return call.send(op::ListRoles{}); },
      [&] { call.send(op::DropRole{request.role}); });
}

void perform(ClientCall& call, const op::DropRole& request) {
  require_role(call, request.role);
  call.send(request);
}

void perform(ClientCall& call, const op::GrantRole& request) {
  require_role(call, request.role);
  if (is_granted(call, request.role, request.principal) == true) {
    fail(ErrorCode::already_exists, "{} already has the role {}", request.principal.name, request.role);
  }
  require_storable(call, "the principal's name", request.principal.name, max_name);
  call.send(request);
  check_stored_name(
      call, "the grant of the role " + request.role, request.principal.name,
      [&] { return principals_of(call.send(op::ListRoleMembers{request.role})); },
      [&] { call.send(op::RevokeRole{request.role, request.principal}); });
}

void perform(ClientCall& call, const op::RevokeRole& request) {
  require_role(call, request.role);
  if (is_granted(call, request.role, request.principal) == false) {
    fail(ErrorCode::not_found, "{} does not have the role {}", request.principal.name, request.role);
  }
  call.send(request);
}

std::vector<RoleGrant> perform(ClientCall& call, const op::ListRoleGrants& request) {
  std::vector<RoleGrant> grants = call.send(request);
  std::erase_if(grants, [](const RoleGrant& grant) { return grant.role == "public"; });
  std::ranges::sort(grants, {}, &RoleGrant::role);
  return grants;
}

std::vector<RoleGrant> perform(ClientCall& call, const op::ListRoleMembers& request) {
  std::vector<RoleGrant> grants = call.send(request);
  if (grants.empty()) require_role(call, request.role);
  std::ranges::sort(grants, {}, &RoleGrant::principal);
  return grants;
}

void perform(ClientCall& call, op::GrantPrivileges request) {
  for (Privilege& privilege : request.privileges) {
    prepare_object(call, privilege.object);
    require_storable(call, "the principal's name", privilege.principal, max_name);
    if (!privilege.grant.grantor) privilege.grant.grantor = call.context().user;
    if (!privilege.grant.grantor_type) privilege.grant.grantor_type = PrincipalType::user;
    if (!is_granted(call, privilege)) continue;
    fail(ErrorCode::already_exists, "{} already has the privilege {}", privilege.principal, privilege.grant.privilege);
  }
  call.send(request);
  for (const Privilege& privilege : request.privileges) {
    const op::ListPrivileges its_own{privilege.object, Principal{privilege.principal, privilege.principal_type}};
    check_stored_name(
        call, "the grant of " + privilege.grant.privilege, privilege.principal,
        [&] { return principals_of(call.send(its_own)); },
        [&] { call.send(op::RevokePrivileges{request.privileges}); });
  }
}

void perform(ClientCall& call, op::RevokePrivileges request) {
  for (Privilege& privilege : request.privileges) {
    prepare_object(call, privilege.object);
    if (!privilege.grant.grantor_type) privilege.grant.grantor_type = PrincipalType::user;  // Servers read it anyway.
    if (is_granted(call, privilege)) continue;
    fail(ErrorCode::not_found, "{} does not have the privilege {}", privilege.principal, privilege.grant.privilege);
  }
  call.send(request);
}

std::vector<Privilege> perform(ClientCall& call, op::ListPrivileges request) {
  const ObjectType type = request.object.type;
  const bool is_rare = type == ObjectType::column || type == ObjectType::partition;
  const bool is_of_one = request.principal && (type == ObjectType::table || type == ObjectType::database);
  const bool is_of_all = request.object == SecuredObject{type} && (is_rare || is_of_one);
  if (!is_of_all) prepare_object(call, request.object);
  std::vector<Privilege> privileges = is_of_all ? privileges_on_all(call, request) : call.send(request);
  std::ranges::sort(privileges, {}, [](const Privilege& one) { return std::tie(one.principal, one.grant.privilege); });
  return privileges;
}

}  // namespace polyhive::operations
