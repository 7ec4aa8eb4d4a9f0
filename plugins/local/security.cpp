// Roles and privileges. As on a server, they are records for engines to enforce.
#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "plugins/local/metastore.hpp"

namespace polyhive::local {
namespace {

using enum ErrorCode;

void require_role(Step& step, const std::string& role) {
  if (!step.sql().number("SELECT 1 FROM roles WHERE name = ?", {role})) fail(not_found, "there is no role {}", role);
}

std::vector<RoleGrant> role_grants(Step& step, const char* sql, Arguments arguments) {
  std::vector<RoleGrant> grants;
  for (auto rows = step.sql().query(sql, arguments); rows.next();) grants.push_back(unpack<RoleGrant>(rows.bytes(0)));
  return grants;
}

/// Whether `member` is `role`, or has it through any chain of roles.
bool has_role(Step& step, const std::string& member, const std::string& role) {
  constexpr const char* sql = R"(
    WITH RECURSIVE held(name) AS (
      SELECT ?1 UNION SELECT role FROM role_grants JOIN held ON principal = name AND principal_type = 'role')
    SELECT 1 FROM held WHERE name = ?2)";
  return step.sql().number(sql, {member, role}).has_value();
}

/// An object as a row of `privileges` names it. Only a database's own privileges have its id, so that those on a table
/// go with the table to another database.
struct Subject {
  std::optional<std::int64_t> database, table, partition;
  std::optional<std::string> column;
};

Subject subject_of(Step& step, const SecuredObject& object) {
  using enum ObjectType;
  if (object.type == global) return {};
  if (object.type == database) return {step.database(object.database.value_or("")).id, {}, {}, {}};
  if (object.type != table && object.type != partition && object.type != column) {
    fail(unsupported, "the module local has no privileges on an object of the type {}", name_of(object.type));
  }
  const Stored<Table> stored = step.table(object.database.value_or(""), object.table.value_or(""));
  Subject subject{{}, stored.id, {}, object.type == column ? object.column : std::nullopt};
  if (object.type != table && object.partition_values) {
    const PartitionValues values(object.partition_values->begin(), object.partition_values->end());
    if (values.size() != stored->partition_keys.size()) fail(invalid_argument, "give a value for each partition key");
    subject.partition = step.partition_id(stored, make_partition_name(stored->partition_keys, values));
  }
  return subject;
}

std::vector<Stored<Privilege>> privileges_on(Step& step, SecuredObject object) {
  const Subject subject = subject_of(step, object);
  if (object.type != ObjectType::global) object.catalog = step.catalog();
  auto rows = step.sql().query(R"(
    SELECT id, principal, principal_type, definition, authorizer FROM privileges
    WHERE database_id IS ? AND table_id IS ? AND partition_id IS ? AND column_name IS ?)",
                               {subject.database, subject.table, subject.partition, subject.column});
  std::vector<Stored<Privilege>> privileges;
  while (rows.next()) {
    using enum PrincipalType;
    const PrincipalType type = rows.bytes(2) == name_of(role) ? role : rows.bytes(2) == name_of(group) ? group : user;
    privileges.push_back(
        {*rows.number(0), {object, rows.text(1), type, unpack<Grant>(rows.bytes(3)), rows.optional_text(4)}});
  }
  return privileges;
}

/// As a server does, it takes a column with any partition values for the columns of all partitions.
std::vector<Stored<Privilege>> privileges_on_all(Step& step, const SecuredObject& kind) {
  if (kind.type == ObjectType::database) {
    std::vector<Stored<Privilege>> privileges;
    for (const std::string& name : step.sql().names("SELECT name FROM databases WHERE catalog = ?", {step.catalog()})) {
      std::ranges::move(privileges_on(step, {kind.type, name}), std::back_inserter(privileges));
    }
    return privileges;
  }
  auto rows = step.sql().query(R"(
    SELECT DISTINCT databases.name, tables.name, partitions.name, column_name FROM privileges
    JOIN tables ON tables.id = privileges.table_id JOIN databases ON databases.id = tables.database_id
    LEFT JOIN partitions ON partitions.id = partition_id
    WHERE catalog = ? AND (column_name IS NOT NULL) = ? AND (partition_id IS NOT NULL) = ?)",
                               {step.catalog(), std::int64_t{kind.type == ObjectType::column ? 1 : 0},
                                std::int64_t{kind.type == ObjectType::partition || kind.partition_values ? 1 : 0}});
  std::vector<SecuredObject> objects;
  while (rows.next()) {
    SecuredObject object{kind.type, rows.text(0), rows.text(1), {}, rows.optional_text(3)};
    if (const std::optional<std::string> partition = rows.optional_text(2)) {
      object.partition_values = stored_texts(parse_partition_name(*partition));
    }
    objects.push_back(std::move(object));
  }
  std::vector<Stored<Privilege>> privileges;
  for (const SecuredObject& object : objects)
    std::ranges::move(privileges_on(step, object), std::back_inserter(privileges));
  return privileges;
}

std::optional<Stored<Privilege>> find_privilege(Step& step, const Privilege& wanted) {
  for (Stored<Privilege>& one : privileges_on(step, wanted.object)) {
    if (one->principal == wanted.principal && one->principal_type == wanted.principal_type &&
        equal_ignoring_case(one->grant.privilege, wanted.grant.privilege)) {
      return std::move(one);
    }
  }
  return std::nullopt;
}

void check_principal(const Principal& principal) {
  if (!principal.name.empty() && principal.type != PrincipalType::unset && !name_of(principal.type).empty()) return;
  fail(invalid_argument, "a principal needs a name, and the type user, role or group");
}

void insert_privilege(Step& step, Privilege privilege) {
  if (privilege.grant.create_time == 0) privilege.grant.create_time = now();
  const Subject subject = subject_of(step, privilege.object);
  step.sql().run("INSERT INTO privileges VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                 {subject.database, subject.table, subject.partition, subject.column, privilege.principal,
                  name_of(privilege.principal_type), privilege.authorizer, pack(privilege.grant)});
}

}  // namespace

void store_grants(Step& step, const Table& table, const Grants& grants) {
  const auto store = [&](const std::map<std::string, std::vector<Grant>>& by_principal, PrincipalType type) {
    for (const auto& [principal, held] : by_principal) {
      for (const Grant& grant : held) {
        insert_privilege(step, {{ObjectType::table, table.database, table.name}, principal, type, grant});
      }
    }
  };
  store(grants.users, PrincipalType::user);
  store(grants.groups, PrincipalType::group);
  store(grants.roles, PrincipalType::role);
}

Names Metastore::list_roles(const op::ListRoles&) { return reading().sql().names("SELECT name FROM roles"); }

void Metastore::create_role(const op::CreateRole& request) {
  Step step = writing();
  if (step.sql().run("INSERT OR IGNORE INTO roles VALUES (?, ?, ?)", {request.role, step.context().user, now()}) == 0) {
    fail(already_exists, "the role {} already exists", request.role);
  }
  step.commit();
}

void Metastore::drop_role(const op::DropRole& request) {
  if (request.role == "admin" || request.role == "public") {
    fail(invalid_argument, "the role {} cannot be dropped", request.role);
  }
  Step step = writing();
  require_role(step, request.role);
  step.sql().run("DELETE FROM roles WHERE name = ?", {request.role});
  step.sql().run("DELETE FROM role_grants WHERE principal = ? AND principal_type = 'role'", {request.role});
  step.sql().run("DELETE FROM privileges WHERE principal = ? AND principal_type = 'role'", {request.role});
  step.commit();
}

void Metastore::grant_role(const op::GrantRole& request) {
  const auto& [member, type] = request.principal;
  check_principal(request.principal);
  if (request.role == "public") fail(invalid_argument, "everyone has the role public");
  Step step = writing();
  require_role(step, request.role);
  if (type == PrincipalType::role) {
    require_role(step, member);
    if (has_role(step, request.role, member)) fail(invalid_argument, "the role {} would come to hold itself", member);
  }
  const Principal grantor = request.grantor.value_or(Principal{step.context().user});
  const RoleGrant grant{request.role, member, type, request.grant_option, now(), grantor.name, grantor.type};
  if (step.sql().run("INSERT OR IGNORE INTO role_grants VALUES (?, ?, ?, ?)",
                     {request.role, member, name_of(type), pack(grant)}) == 0) {
    fail(already_exists, "{} already has the role {}", member, request.role);
  }
  step.commit();
}

void Metastore::revoke_role(const op::RevokeRole& request) {
  const auto& [member, type] = request.principal;
  Step step = writing();
  std::vector<RoleGrant> revoked = role_grants(
      step, "DELETE FROM role_grants WHERE role = ? AND principal = ? AND principal_type = ? RETURNING definition",
      {request.role, member, name_of(type)});
  if (revoked.empty()) fail(not_found, "{} does not have the role {}", member, request.role);
  if (request.grant_option_only) {
    revoked.front().grant_option = false;
    step.sql().run("INSERT INTO role_grants VALUES (?, ?, ?, ?)",
                   {request.role, member, name_of(type), pack(revoked.front())});
  }
  step.commit();
}

std::vector<RoleGrant> Metastore::list_role_grants(const op::ListRoleGrants& request) {
  Step step = reading();
  return role_grants(step, "SELECT definition FROM role_grants WHERE principal = ? AND principal_type = ?",
                     {request.principal.name, name_of(request.principal.type)});
}

std::vector<RoleGrant> Metastore::list_role_members(const op::ListRoleMembers& request) {
  Step step = reading();
  return role_grants(step, "SELECT definition FROM role_grants WHERE role = ?", {request.role});
}

void Metastore::grant_privileges(op::GrantPrivileges& request) {
  Step step = writing();
  for (Privilege& privilege : request.privileges) {
    check_principal({privilege.principal, privilege.principal_type});
    if (privilege.principal_type == PrincipalType::role) require_role(step, privilege.principal);
    if (find_privilege(step, privilege)) {
      fail(already_exists, "{} already has the privilege {}", privilege.principal, privilege.grant.privilege);
    }
    insert_privilege(step, std::move(privilege));
  }
  step.commit();
}

void Metastore::revoke_privileges(const op::RevokePrivileges& request) {
  Step step = writing();
  for (const Privilege& privilege : request.privileges) {
    auto held = find_privilege(step, privilege);
    if (!held) fail(not_found, "{} does not have the privilege {}", privilege.principal, privilege.grant.privilege);
    Grant& grant = held->object.grant;
    grant.grant_option = false;
    request.grant_option_only
        ? step.sql().run("UPDATE privileges SET definition = ? WHERE id = ?", {pack(grant), held->id})
        : step.sql().run("DELETE FROM privileges WHERE id = ?", {held->id});
  }
  step.commit();
}

std::vector<Privilege> Metastore::list_privileges(const op::ListPrivileges& request) {
  Step step = reading();
  std::vector<Privilege> privileges;
  const ObjectType type = request.object.type;
  const bool is_of_all = type >= ObjectType::database && type <= ObjectType::column && !request.object.database;
  for (Stored<Privilege>& one :
       is_of_all ? privileges_on_all(step, request.object) : privileges_on(step, request.object)) {
    if (request.principal && request.principal != Principal{one->principal, one->principal_type}) continue;
    privileges.push_back(std::move(one.object));
  }
  return privileges;
}

}  // namespace polyhive::local
