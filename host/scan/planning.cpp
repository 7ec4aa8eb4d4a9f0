// Works out a plan: the table's columns, what the filter prunes, and the partitions that are left.

#include "abi/base/partition_name.hpp"
#include "host/base/attempt.hpp"
#include "host/conventions/names.hpp"
#include "host/conventions/type_text.hpp"
#include "host/operations/partitions/selection.hpp"
#include "host/operations/perform.hpp"
#include "host/routing/routed_call.hpp"
#include "host/scan/arrow_types.hpp"
#include "host/scan/file_names.hpp"
#include "host/scan/folders.hpp"
#include "host/scan/uncommitted.hpp"

namespace polyhive {
namespace scan {
namespace {

using detail::Plan;
using transaction::PendingTable;

bool has_own_reader(const ScanInfo& info) { return info.kind == TableKind::iceberg || info.kind == TableKind::delta; }

void add_columns(Plan& plan, const std::vector<Column>& columns, bool are_keys) {
  for (const Column& column : columns) {
    Result<Type> type = try_read_type(column.type);
    if (!type || !has_arrow_type(*type)) {
      plan.refuse(Reason::table_schema, fmt::format("the column {} is of the type {}", column.name, column.type));
    }
    const auto value = plan.info.defaults.find(column.name);
    plan.columns.push_back({column.name, *std::move(type), are_keys,
                            value != plan.info.defaults.end() ? std::optional(value->second) : std::nullopt});
  }
}

void select_partitions(Plan& plan) {
  PartitionQuery query;
  for (const auto& [index, value] : plan.pruning->predicate.required()) {
    if (value != "") query.spec[plan.table.partition_keys[index].name] = value;
  }
  // Engines read more spellings of a date than we do, and a plan must see such a one to refuse it.
  operations::Confined confined = plan.pruning->predicate.spellings();
  std::erase_if(confined, [&](const auto& entry) { return plan.keys.columns()[entry.first].type != "string"; });
  const auto start = Deadline::Clock::now();
  plan.partitions = operations::select_names(plan.call, plan.table, query, confined);
  plan.time_for_names = Deadline::Clock::now() - start;
  std::erase_if(plan.partitions.views, [&](std::string_view name) {
    plan.call.deadline().check("applying the filter");
    return !plan.keeps(parse_partition_name(name));
  });
}

void find_stored(Plan& plan) {
  plan.found = find_folders(plan);
  if (plan.found) return;
  if (plan.table.partition_keys.size() != plan.keys.columns().size()) {
    plan.refuse(Reason::table_schema, "Spark and the metastore have different partition keys for it");
  }
  select_partitions(plan);
}

void work_out(Plan& plan, const std::string& filter, const PendingTable* pending) {
  plan.info = operations::describe_table(plan.call, plan.table);
  if (has_own_reader(plan.info)) {
    if (!trim(filter).empty()) plan.whole_filter = {FilterKind::opaque, filter};
    return;
  }
  plan.require_files();
  plan.selection = schema::selection_of(plan.table, plan.info);
  if (plan.selection.name_pattern) plan.name_globs = expand_braces(*plan.selection.name_pattern);
  add_columns(plan, *plan.info.columns, false);
  add_columns(plan, plan.info.partition_keys, true);
  plan.keys = PartitionKeys(plan.columns);
  plan.pruning = prune(filter, plan.columns, plan.keys.columns());

  if (pending == nullptr || pending->before) {
    find_stored(plan);
  } else {
    plan.found.emplace();
  }
  if (pending != nullptr) add_uncommitted(plan, *pending);
  if (plan.keys.columns().empty()) return;
  for (const Folder& folder : plan.uncommitted) plan.unnamed_partitions.insert(folder.values);
  if (!plan.found) return;
  for (const Folder& folder : *plan.found) plan.unnamed_partitions.insert(folder.values);
}

/// Reads the table unless it is `known`. `pending` has a transaction's changes to it, if there is one.
ScanPlan make_plan(const detail::Router& router, const ScanRequest& request, const CallOptions& options,
                   const Table* known = nullptr, const PendingTable* pending = nullptr) {
  routing::RoutedCall routed(router, options, Effect::read);
  ScanRequest inward = request;
  const auto plan = std::make_shared<Plan>(routed.enter(inward), fmt::format("{}.{}", request.database, request.table));
  normalize_name("database", inward.database);
  normalize_name("table", inward.table);
  try {
    plan->table = known != nullptr ? *known : plan->call.acid_aware().send(op::GetTable{inward.database, inward.table});
    if (known != nullptr) std::tie(plan->table.database, plan->table.name) = std::tie(inward.database, inward.table);
    work_out(*plan, inward.filter, pending);
  } catch (const Failure& failure) {
    Error error = attempt([&] {
                    if (failure.code() == ErrorCode::not_found)
                      operations::confirm_listed(plan->call, inward.database, inward.table);
                    plan->raise(failure.error());
                  }).error();
    if (!error.object) error.object = {ObjectKind::table, inward.database, inward.table};
    routed.rethrow(std::move(error));
  }
  return ScanPlan(plan);
}

}  // namespace
}  // namespace scan

Result<ScanPlan> Client::plan_scan(const ScanRequest& request, const CallOptions& options) const {
  return attempt([&] { return scan::make_plan(*router_, request, options); });
}

Result<ScanPlan> Client::plan_scan_of(const Table& table, std::string_view filter, const CallOptions& options) const {
  return attempt(
      [&] { return scan::make_plan(*router_, {table.database, table.name, std::string(filter)}, options, &table); });
}

Result<ScanPlan> Transaction::plan_scan(const ScanRequest& request) {
  return attempt([&] {
    const transaction::PendingTable& pending = running(changes_).pending({request.database, request.table});
    const transaction::CommitContext& context = *changes_->context;
    return scan::make_plan(detail::Router::of(context.client), request, context.options, &*pending.after, &pending);
  });
}

}  // namespace polyhive
