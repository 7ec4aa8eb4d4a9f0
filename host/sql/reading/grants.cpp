// SHOW ROLES, SHOW ROLE GRANT, SHOW PRINCIPALS and SHOW GRANT.
#include <algorithm>
#include <set>

#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/base/characters.hpp"
#include "host/conventions/projection.hpp"
#include "host/sql/execute.hpp"
#include "host/sql/principals.hpp"
#include "host/sql/reading/listings.hpp"

namespace polyhive::sql {
namespace {

/// Hive shows the time of a grant in milliseconds.
std::int64_t grant_time(std::int32_t seconds) { return std::int64_t{seconds} * 1000; }

/// Returns the roles that the session's user has, directly or through other roles. Hive leaves out "admin" until a
/// session asks for it.
Names current_roles(const Context& context) {
  std::set<std::string> roles{"public"};
  std::vector<Principal> pending{{context.user(context.state.database)}};
  while (!pending.empty()) {
    const Principal next = std::move(pending.back());
    pending.pop_back();
    for (const RoleGrant& grant : context.run(&Client::list_role_grants, {next})) {
      if (grant.role != "admin" && roles.insert(grant.role).second)
        pending.push_back({grant.role, PrincipalType::role});
    }
  }
  return {roles.begin(), roles.end()};
}

/// Calls `visit` with a table, and with each of its partitions and columns.
void visit_parts(const Context& context, const Table& table, const auto& visit) {
  const auto visit_with_columns = [&](SecuredObject object) {
    visit(object);
    object.type = ObjectType::column;
    for (const auto* columns : {&table.storage.columns, &table.partition_keys}) {
      for (const Column& column : *columns) {
        object.column = column.name;
        visit(object);
      }
    }
  };
  visit_with_columns({ObjectType::table, table.database, table.name});
  if (table.partition_keys.empty()) return;
  for (const std::string& name :
       stored_only([&] { return context.run(&Client::list_partition_names, {{table.database, table.name}}); })) {
    visit_with_columns({ObjectType::partition, table.database, table.name, stored_texts(parse_partition_name(name))});
  }
}

std::vector<Privilege> granted_privileges(const Context& context, const ShowGrants& statement) {
  const auto principal =
      statement.principal ? std::optional(stored_principal(context, *statement.principal)) : std::nullopt;
  std::vector<Privilege> all;
  const auto add = [&](const SecuredObject& object) {
    std::ranges::move(context.run(&Client::list_privileges, {object, principal}), std::back_inserter(all));
  };
  if (statement.object.kind != Secured::Kind::everything) {
    std::ranges::for_each(secured_objects(context, statement.object, statement.columns), add);
    return all;
  }
  // Hive takes an object without a type for all objects. Any other metastore is asked about each in turn.
  if (succeeds_unless(ErrorCode::unsupported, [&] { add({ObjectType::unset}); })) return all;
  add({ObjectType::global});
  for_each_database(context, Pattern::of_show({}), [&](const std::string& database) {
    add({ObjectType::database, database});
    for (const std::string& table : context.run(&Client::list_tables, {database})) {
      succeeds_unless(ErrorCode::not_found, [&] { visit_parts(context, context.get_table({database, table}), add); });
    }
  });
  return all;
}

}  // namespace

Rows run(Context& context, const ShowRoles& statement) {
  return rows_of(statement.current ? current_roles(context) : context.run(&Client::list_roles));
}

Rows run(Context& context, const ShowRoleGrants& statement) {
  std::vector<RoleGrant> grants =
      context.run(&Client::list_role_grants, {stored_principal(context, statement.principal)});
  if (statement.principal.type == PrincipalType::user) grants.push_back({"public"});
  std::ranges::sort(grants, {}, &RoleGrant::role);
  Rows rows;
  for (const RoleGrant& grant : grants)
    rows.push_back({grant.role, grant.grant_option, grant_time(grant.grant_time), grant.grantor.value_or("")});
  return rows;
}

Rows run(Context& context, const ShowPrincipals& statement) {
  Rows rows;
  for (const RoleGrant& grant : context.run(&Client::list_role_members, {stored_role(context, statement.role)})) {
    rows.push_back({grant.principal, upper_case(name_of(grant.principal_type)), grant.grant_option,
                    grant.grantor.value_or(""), grant.grantor_type ? upper_case(name_of(*grant.grantor_type)) : "",
                    grant_time(grant.grant_time)});
  }
  return rows;
}

Rows run(Context& context, const ShowGrants& statement) {
  Rows rows;
  for (const Privilege& one : granted_privileges(context, statement)) {
    const SecuredObject& object = one.object;
    const Names values = object.partition_values.value_or(Names());
    rows.push_back({object.database.value_or(""), object.table.value_or(""),
                    values.empty() ? "" : '[' + join(values, ", ") + ']',
                    object.column ? '[' + *object.column + ']' : "", one.principal,
                    upper_case(name_of(one.principal_type)), upper_case(one.grant.privilege), one.grant.grant_option,
                    grant_time(one.grant.create_time), one.grant.grantor.value_or("")});
  }
  std::sort(rows.begin(), rows.end());
  return rows;
}

}  // namespace polyhive::sql
