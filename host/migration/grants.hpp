// Reads who may do what: the grants on an object, and the members of a role.
#pragma once

#include <mutex>
#include <set>

#include "host/migration/side.hpp"

namespace polyhive::migration {

/// Grants by a label that is the same in every metastore, such as "user.ana.SELECT" or "role.audit.SELECT(salary)".
template <class Grant>
struct Labelled {
  std::map<std::string, Grant> grants{};
  std::optional<Error> unsupported{};  ///< Set when there are none because this metastore cannot hold any.
};

using Privileges = Labelled<Privilege>;
using Members = Labelled<RoleGrant>;

/// Who granted it, and when, is not compared.
inline bool may_pass_on(const Privilege& privilege) { return privilege.grant.grant_option; }
inline bool may_pass_on(const RoleGrant& member) { return member.grant_option; }

/// Stands for the metastore itself, on which global privileges are granted.
inline const ObjectName whole_metastore{.kind = ObjectKind::catalog};

inline ObjectName role_named(const std::string& name) { return {.kind = ObjectKind::role, .name = name}; }

inline bool is_built_in(const std::string& role) { return role == "admin" || role == "public"; }

/// Everyone has "public", and servers list no members of it.
Members members_of(const Side& side, const std::string& role);

/// One job's reader of grants. Thread-safe.
class GrantReader {
 public:
  /// `object` is a database, the whole metastore, or a table with its columns and partitions.
  Privileges on(const Side& side, const ObjectName& object);

  /// The roles to which any of those grants was made.
  std::set<std::string> roles_met() const;

 private:
  using ByTable = std::map<std::pair<std::string, std::string>, std::vector<Privilege>>;

  std::vector<Privilege> on_parts_of(const Side& side, const ObjectName& table);

  mutable std::mutex mutex_;
  std::map<Side::Label, ByTable> on_parts_;
  std::set<std::string> roles_met_;
};

}  // namespace polyhive::migration
