#include "host/operations/kept_constraints.hpp"

#include <algorithm>

#include "abi/base/column_renames.hpp"
#include "abi/base/text.hpp"
#include "abi/codec/codec.hpp"
#include "host/base/attempt.hpp"
#include "host/base/json.hpp"
#include "host/operations/perform.hpp"

namespace polyhive::operations {
namespace {

using Additions = std::vector<op::AddConstraint>;

/// Whether another client's earlier change of columns has left this constraint without its columns.
bool is_emptied(const op::AddConstraint& addition) {
  const Constraint& constraint = addition.constraint;
  const auto has_blank = [](const Names& names) { return std::ranges::count(names, "") > 0; };
  return (constraint.columns.empty() && constraint.kind != ConstraintKind::check) || has_blank(constraint.columns) ||
         has_blank(constraint.referenced_columns);
}

/// Reads the constraints that a change of columns may damage. Foreign keys come last, after the keys that they refer
/// to.
Additions read_fragile(ClientCall& call, const Table& table) {
  Additions found;
  succeeds_unless(ErrorCode::unsupported,
                  [&] { found = call.send(op::FetchFragileConstraints{{table.database, table.name}}); });
  std::erase_if(found, is_emptied);
  std::ranges::stable_partition(found,
                                [](const auto& one) { return one.constraint.kind != ConstraintKind::foreign_key; });
  return found;
}

/// Gives `addition` the names that hold after the change. Returns false if it needs a column that is gone.
bool follow_change(op::AddConstraint& addition, const Table& before, const Table& after, const ColumnRenames& renames) {
  const auto follows = [&](auto& database, auto& table, Names& columns) {
    if (database != before.database || table != before.name) return true;
    database = after.database;
    table = after.name;
    return follow(columns, renames);
  };
  Constraint& constraint = addition.constraint;
  return follows(addition.database, addition.table, constraint.columns) &&
         follows(constraint.referenced_database, constraint.referenced_table, constraint.referenced_columns);
}

std::string describe(const Additions& additions) {
  Names parts;
  for (const op::AddConstraint& one : additions) {
    parts.push_back(fmt::format("{}.{} {}", one.database, one.table, cbor_to_json(cbor::encode(one.constraint))));
  }
  return join(parts, ", ");
}

/// Adds the constraints in `wanted` again, and drops those in `obsolete`. Each is removed from `wanted` once it is in
/// place, so after a failure `wanted` lists those that may be missing.
void restore(ClientCall& call, const Table& table, Additions& wanted, Additions obsolete) {
  const Additions intact = read_fragile(call, table);
  std::erase_if(wanted, [&](const op::AddConstraint& one) { return std::ranges::count(intact, one) > 0; });
  // Before 4.0, the server still holds the names of those that it has lost.
  obsolete.insert(obsolete.end(), wanted.rbegin(), wanted.rend());
  for (const op::AddConstraint& one : obsolete) {
    succeeds_unless(ErrorCode::not_found,
                    [&] { perform(call, op::DropConstraint{one.database, one.table, one.constraint.name}); });
  }
  std::optional<Error> refusal;
  std::erase_if(wanted, [&](const op::AddConstraint& one) {
    const Result<void> added = attempt([&] { call.send(one); });
    if (!added.ok() && !refusal) refusal = added.error();
    return added.ok();
  });
  if (refusal) throw Failure(*refusal);
}

}  // namespace

void keeping_constraints(ClientCall& call, const Table& before, const op::StoreTable& request,
                         const std::function<void()>& store) {
  const Table& after = request.definition;
  if (before.storage.columns == after.storage.columns) return store();
  Additions had = read_fragile(call, before);
  if (had.empty()) return store();

  const ColumnRenames renames = renames_between(before.storage.columns, after.storage.columns, request.renamed_columns);
  Additions wanted;
  Additions obsolete;
  for (op::AddConstraint& one : had) (follow_change(one, before, after, renames) ? wanted : obsolete).push_back(one);
  try {
    store();
  } catch (const Failure& failure) {
    if (failure.code() != ErrorCode::outcome_unknown || wanted.empty()) throw;
    fail(failure.error(), "{}. If the columns have changed, drop these constraints and add them again: {}",
         failure.what(), describe(wanted));
  }
  try {
    ClientCall repairing = call.detached(call.client_options().timeout);
    restore(repairing, after, wanted, std::move(obsolete));
  } catch (const Failure& failure) {
    fail(interrupted_change(),
         "{}.{} has been changed, and its constraints could not be put back: {}. These may be lost: {}", after.database,
         after.name, failure.what(), describe(wanted));
  }
}

}  // namespace polyhive::operations
