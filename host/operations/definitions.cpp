#include <algorithm>

#include "abi/base/damaged_text.hpp"
#include "abi/base/text.hpp"
#include "host/conventions/names.hpp"
#include "host/operations/locks/change_lock.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/read_back.hpp"
#include "host/operations/stored_text.hpp"

namespace polyhive::operations {
namespace {

void prepare_function(const ClientCall& call, Function& function) {
  normalize_name("database", function.database);
  normalize_name("function", function.name);
  require_same_catalog(call, function.catalog);
  require_storable(call, "the function's name", function.name, max_name);
  if (function.class_name.empty()) fail(ErrorCode::invalid_argument, "the function has no class_name");
  if (!function.owner && !call.options().verbatim) function.owner = call.context().user;
  const auto now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
  if (function.create_time == 0) function.create_time = static_cast<std::int32_t>(now);  // Servers do not set it.
}

std::string name_of_function(const Function& function) {
  return fmt::format("the function {}.{}", function.database, function.name);
}

std::optional<Function> find_function(ClientCall& call, const std::string& database, const std::string& name) {
  std::optional<Function> found;
  succeeds_unless(ErrorCode::not_found, [&] { found = perform(call, op::GetFunction{database, name}); });
  return found;
}

void validate_constraint(const Constraint& constraint) {
  using enum ConstraintKind;
  const ConstraintKind kind = constraint.kind;
  const auto require = [&](bool condition, std::string_view need) {
    if (!condition) fail(ErrorCode::invalid_argument, "a {} constraint needs {}", name_of(kind), need);
  };
  const std::size_t columns = constraint.columns.size();
  require(kind == check || columns > 0, "a column");
  require(columns <= 1 || kind == primary_key || kind == foreign_key || kind == unique, "at most one column");
  require((kind != default_value && kind != check) || constraint.expression, "an expression");
  require(kind != foreign_key || (constraint.referenced_table && constraint.referenced_columns.size() == columns),
          "a referenced table, and a referenced column for each of its own");
}

std::vector<Constraint> all_constraints(ClientCall& call, const std::string& database, const std::string& table) {
  using enum ConstraintKind;
  std::vector<Constraint> all;
  if (succeeds_unless(ErrorCode::unsupported, [&] { all = call.send(op::FetchAllConstraints{{database, table}}); })) {
    return all;
  }
  all = call.send(op::GetConstraints{database, table, primary_key});
  succeeds_unless(ErrorCode::unsupported, [&] {  // They are in the order in which releases added them.
    for (const ConstraintKind kind : {foreign_key, unique, not_null, default_value, check}) {
      std::ranges::move(call.send(op::GetConstraints{database, table, kind}), std::back_inserter(all));
    }
  });
  return all;
}

bool has_constraint(ClientCall& call, const op::DropConstraint& request) {
  bool found = false;
  succeeds_unless(ErrorCode::unsupported, [&] {
    const std::vector<Constraint> all = all_constraints(call, request.database, request.table);
    found = std::ranges::count(all, request.constraint, &Constraint::name) > 0;
  });
  return found;
}

void require_kind(ConstraintKind kind) {
  if (kind > ConstraintKind::unset && kind <= ConstraintKind::check) return;
  fail(ErrorCode::invalid_argument,
       "give the constraint's kind: primary_key, foreign_key, unique, not_null, default_value or check");
}

}  // namespace

Names perform(ClientCall& call, const op::ListFunctions& request) {
  Names names = call.send(op::ListFunctions{request.database});
  if (names.empty()) confirm_listed(call, request.database);
  return sorted_matches(std::move(names), request.pattern);
}

Function perform(ClientCall& call, const op::GetFunction& request) {
  try {
    return call.send(request);
  } catch (const Failure& failure) {
    // Some releases wrap their "no such object" in a general error.
    if (failure.code() != ErrorCode::server_error) throw;
    if (std::ranges::count(call.send(op::ListFunctions{request.database}), request.function) > 0) throw;
    fail(ErrorCode::not_found, "there is no function {}.{}", request.database, request.function);
  }
}

void perform(ClientCall& call, op::CreateFunction request) {
  Function& wanted = request.function;
  prepare_function(call, wanted);
  const auto read = [&] { return perform(call, op::GetFunction{wanted.database, wanted.name}); };
  send_to_reach(call, request, [&] { return is_stored_as(read(), wanted); });
  check_stored_text(call, name_of_function(wanted), wanted, {}, read,
                    [&] { call.send(op::DropFunction{wanted.database, wanted.name}); });
}

void perform(ClientCall& call, const op::DropFunction& request) {
  send_to_reach(call, request, [&] { return !find_function(call, request.database, request.function); });
}

void perform(ClientCall& call, op::AlterFunction request) {
  Function& wanted = request.definition;
  const auto lock = ChangeLock::on_database(call, request.database);
  const Function before = perform(call, op::GetFunction{request.database, request.function});
  if (wanted.database.empty()) wanted.database = request.database;
  if (wanted.name.empty()) wanted.name = request.function;
  if (!wanted.owner) std::tie(wanted.owner, wanted.owner_type) = std::tie(before.owner, before.owner_type);
  wanted.create_time = before.create_time;
  prepare_function(call, wanted);
  const bool renamed = wanted.database != request.database || wanted.name != request.function;
  if (renamed) confirm_exists(call, wanted.database);
  if (renamed && find_function(call, wanted.database, wanted.name)) {
    fail(presence_of({ObjectKind::function, wanted.database, {}, wanted.name}), "the function {}.{} already exists",
         wanted.database, wanted.name);
  }

  call.send(request);
  const std::optional<Function> stored = find_function(call, wanted.database, wanted.name);
  if (stored && is_stored_as(*stored, wanted)) return;

  // The server ignored some or all of the change.
  const Function& current = stored ? *stored : before;
  call.send(op::DropFunction{current.database, current.name});
  try {
    call.send(op::CreateFunction{wanted});
  } catch (const Failure& failure) {
    if (failure.code() == ErrorCode::outcome_unknown) throw;
    call.detached(call.client_options().timeout).send(op::CreateFunction{before});
    throw;
  }
  check_stored_text(
      call, name_of_function(wanted), wanted, before,
      [&] { return perform(call, op::GetFunction{wanted.database, wanted.name}); },
      [&] {
        call.send(op::DropFunction{wanted.database, wanted.name});
        call.send(op::CreateFunction{before});
      });
}

std::vector<Constraint> perform(ClientCall& call, const op::GetConstraints& request) {
  const bool of_every_kind = request.kind == ConstraintKind::unset;
  if (!of_every_kind) require_kind(request.kind);
  std::vector<Constraint> constraints =
      of_every_kind ? all_constraints(call, request.database, request.table) : call.send(request);
  if (constraints.empty() && !call.knows(request.database, request.table)) {
    confirm_listed(call, request.database, request.table);
  }
  return constraints;
}

void perform(ClientCall& call, op::AddConstraint request) {
  Constraint& constraint = request.constraint;
  require_kind(constraint.kind);
  validate_constraint(constraint);
  constraint.name = lower_case(constraint.name);
  for (Names* columns : {&constraint.columns, &constraint.referenced_columns}) {
    for (std::string& column : *columns) normalize_name("column", column);
  }
  if (constraint.referenced_database) normalize_name("database", *constraint.referenced_database);
  if (constraint.referenced_table) normalize_name("table", *constraint.referenced_table);
  const op::GetConstraints of_its_kind{request.database, request.table, constraint.kind};
  const std::vector<Constraint> before = perform(call, of_its_kind);
  for (const Constraint& other : before) {
    if (other.name != constraint.name && constraint.kind != ConstraintKind::primary_key) continue;
    fail(presence_of({ObjectKind::constraint, request.database, request.table, other.name}),
         "the table already has the {} constraint {}", name_of(other.kind), other.name);
  }
  call.send(request);
  if (!checks_text(call) || !brings_fragile_text(constraint)) return;
  for (const Constraint& stored : call.send(of_its_kind)) {
    if (std::ranges::count(before, stored) > 0 || stored.columns != constraint.columns) continue;
    refuse_damage(fmt::format("a constraint of {}.{}", request.database, request.table),
                  find_damage(constraint, stored),
                  [&] { call.send(op::DropConstraint{request.database, request.table, stored.name}); });
  }
}

void perform(ClientCall& call, op::DropConstraint request) {
  normalize_name("constraint", request.constraint);
  try {
    call.send(request);
  } catch (const Failure& failure) {
    if (failure.code() != ErrorCode::server_error || has_constraint(call, request)) throw;
    fail(ErrorCode::not_found, "the table {}.{} has no constraint {}", request.database, request.table,
         request.constraint);
  }
}

std::vector<Index> perform(ClientCall& call, const op::ListIndexes& request) {
  std::vector<Index> indexes = call.send(request);
  if (indexes.empty()) confirm_listed(call, request.database, request.table);
  std::ranges::sort(indexes, {}, &Index::name);
  return indexes;
}

}  // namespace polyhive::operations
