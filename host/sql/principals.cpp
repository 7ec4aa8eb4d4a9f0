#include "host/sql/principals.hpp"

#include <algorithm>

#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/sql/partition_specs.hpp"

namespace polyhive::sql {

std::string stored_role(const Context& context, const std::string& written) {
  const Names roles = context.run(&Client::list_roles);
  for (const std::string& name : {written, lower_case(written)}) {
    if (std::ranges::count(roles, name) > 0) return name;
  }
  fail(absence_of({.kind = ObjectKind::role, .name = written}), "there is no role {}", written);
}

Principal stored_principal(const Context& context, Principal written) {
  if (written.type == PrincipalType::role) written.name = stored_role(context, written.name);
  return written;
}

std::vector<SecuredObject> secured_objects(const Context& context, const Secured& object, const Names& columns) {
  if (object.kind != Secured::Kind::table) {
    if (!columns.empty()) fail(ErrorCode::invalid_argument, "a privilege on columns needs ON TABLE");
    if (object.kind == Secured::Kind::everything) return {{ObjectType::global}};
    return {{ObjectType::database, object.name.database}};
  }
  const Table table = context.get_table(object.name);
  SecuredObject whole{ObjectType::table, table.database, table.name};
  if (!object.spec.empty()) {
    whole.type = ObjectType::partition;
    // A server accepts a grant on a partition that is missing, and stores nothing.
    const Partition partition =
        context.run(&Client::get_partition, {table.database, table.name, stored_values(context, table, object.spec)});
    whole.partition_values = stored_texts(partition.values);
  }
  if (columns.empty()) return {whole};
  std::vector<SecuredObject> objects;
  for (const std::string& column : columns) {
    if (std::ranges::count(table.storage.columns, column, &Column::name) +
            std::ranges::count(table.partition_keys, column, &Column::name) ==
        0) {
      fail(absence_of({ObjectKind::column, table.database, table.name, column}), "{}.{} has no column {}",
           table.database, table.name, column);
    }
    SecuredObject& one = objects.emplace_back(whole);
    one.type = ObjectType::column;
    one.column = column;
  }
  return objects;
}

}  // namespace polyhive::sql
