#include "host/migration/grants.hpp"

#include "abi/base/text.hpp"
#include "host/base/characters.hpp"

namespace polyhive::migration {
namespace {

std::string label_of(const Privilege& privilege) {
  std::string label = fmt::format("{}.{}.{}", name_of(privilege.principal_type), privilege.principal,
                                  upper_case(privilege.grant.privilege));
  const SecuredObject& object = privilege.object;
  if (object.column) label += '(' + *object.column + ')';
  if (object.partition_values && !object.partition_values->empty()) {
    label += '[' + join(*object.partition_values, "/") + ']';
  }
  return label;
}

/// Several grantors may have granted the same. What counts is the most that one of them gave.
template <class Grant>
void add(Labelled<Grant>& held, const std::string& label, Grant grant) {
  const auto known = held.grants.find(label);
  if (known == held.grants.end() || may_pass_on(grant)) held.grants[label] = std::move(grant);
}

SecuredObject secured(const ObjectName& object) {
  if (object.kind == ObjectKind::table) return {ObjectType::table, object.database, object.table};
  if (object.kind == ObjectKind::database) return {ObjectType::database, object.database};
  return {ObjectType::global};
}

}  // namespace

Members members_of(const Side& side, const std::string& role) {
  if (role == "public") return {};
  Objects<RoleGrant> listed = side.read_objects(&Client::list_role_members, {role});
  Members members{.unsupported = std::move(listed.unsupported)};
  for (const RoleGrant& member : listed.items) {
    add(members, fmt::format("{}.{}", name_of(member.principal_type), member.principal), member);
  }
  return members;
}

Privileges GrantReader::on(const Side& side, const ObjectName& object) {
  Objects<Privilege> listed = side.read_objects(&Client::list_privileges, {secured(object)});
  if (listed.unsupported) return {.unsupported = std::move(listed.unsupported)};
  const std::scoped_lock lock(mutex_);
  if (object.kind == ObjectKind::table) std::ranges::move(on_parts_of(side, object), std::back_inserter(listed.items));
  Privileges privileges;
  for (const Privilege& privilege : listed.items) {
    if (privilege.principal_type == PrincipalType::role) roles_met_.insert(privilege.principal);
    add(privileges, label_of(privilege), privilege);
  }
  return privileges;
}

// A server lists these for one column or partition, or else for all tables. They are rare, so all are read once.
std::vector<Privilege> GrantReader::on_parts_of(const Side& side, const ObjectName& table) {
  if (!on_parts_.contains(side.label())) {
    ByTable all;
    for (const ObjectType type : {ObjectType::column, ObjectType::partition}) {
      for (const Privilege& privilege : side.read_objects(&Client::list_privileges, {{type}}).items) {
        all[{privilege.object.database.value_or(""), privilege.object.table.value_or("")}].push_back(privilege);
      }
    }
    on_parts_[side.label()] = std::move(all);
  }
  const ByTable& all = on_parts_[side.label()];
  const auto found = all.find({table.database, table.table});
  return found == all.end() ? std::vector<Privilege>() : found->second;
}

std::set<std::string> GrantReader::roles_met() const {
  const std::scoped_lock lock(mutex_);
  return roles_met_;
}

}  // namespace polyhive::migration
