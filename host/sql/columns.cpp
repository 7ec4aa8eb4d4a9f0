#include "host/sql/columns.hpp"

#include "abi/base/text.hpp"
#include "host/sql/parser.hpp"
#include "polyhive/schema.hpp"

namespace polyhive::sql {
namespace {

std::string rule_of(const Constraint& constraint) {
  const std::string columns = name_list(constraint.columns);
  switch (constraint.kind) {
    case ConstraintKind::primary_key:
      return "PRIMARY KEY " + columns;
    case ConstraintKind::unique:
      return "UNIQUE " + columns;
    case ConstraintKind::foreign_key:
      return fmt::format(
          "FOREIGN KEY {} REFERENCES {}.{} {}", columns, quote_name(constraint.referenced_database.value_or("")),
          quote_name(constraint.referenced_table.value_or("")), name_list(constraint.referenced_columns));
    case ConstraintKind::default_value:
      return "DEFAULT " + constraint.expression.value_or("");
    case ConstraintKind::check:
      return "CHECK (" + constraint.expression.value_or("") + ')';
    default:
      return "NOT NULL";
  }
}

}  // namespace

std::vector<Column> data_columns(const Context& context, const Table& table) {
  ScanInfo scan = scan_info(table);
  if (!scan.columns && scan.kind == TableKind::plain) {
    scan = context.run(&Client::get_scan_info, {table.database, table.name});
  }
  if (scan.columns) return *scan.columns;
  context.log(LogLevel::warning, fmt::format("{}.{} is shown with its stored columns: {}", table.database, table.name,
                                             join(scan.notes, "; ")));
  return table.storage.columns;
}

std::vector<Column> all_columns(const Context& context, const Table& table) {
  std::vector<Column> columns = data_columns(context, table);
  for (const Column& key : scan_info(table).partition_keys) columns.push_back(key);
  return columns;
}

std::vector<Constraint> constraints_of(const Context& context, const op::GetTable& table, ConstraintKind kind) {
  std::vector<Constraint> found;
  succeeds_unless(ErrorCode::unsupported,
                  [&] { found = context.run(&Client::get_constraints, {table.database, table.table, kind}); });
  return found;
}

std::vector<Constraint> constraints_of(const Context& context, const Table& table) {
  using enum ConstraintKind;
  std::vector<Constraint> all = constraints_of(context, {table.database, table.name}, unset);
  // A statement shows its keys before those that may refer to them.
  std::ranges::stable_partition(all,
                                [](const Constraint& one) { return one.kind == primary_key || one.kind == unique; });
  return all;
}

std::string constraint_clause(const Constraint& constraint) {
  return fmt::format("CONSTRAINT {} {} {} {} {}", quote_name(constraint.name), rule_of(constraint),
                     constraint.enable ? "ENABLE" : "DISABLE", constraint.validate ? "VALIDATE" : "NOVALIDATE",
                     constraint.rely ? "RELY" : "NORELY");
}

bool stands_at_column(const Constraint& constraint) {
  const bool is_key = constraint.kind == ConstraintKind::primary_key || constraint.kind == ConstraintKind::unique ||
                      constraint.kind == ConstraintKind::foreign_key;
  return !is_key && !constraint.columns.empty();
}

std::string name_list(const Names& names) {
  Names quoted;
  for (const std::string& name : names) quoted.push_back(quote_name(name));
  return '(' + join(quoted, ", ") + ')';
}

}  // namespace polyhive::sql
