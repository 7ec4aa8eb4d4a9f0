#include "host/operations/accuracy.hpp"

#include "abi/base/json_tree.hpp"
#include "abi/base/text.hpp"
#include "host/conventions/figures.hpp"
#include "host/schema/settings.hpp"

namespace polyhive::operations {
namespace {

constexpr const char* columns_key = "COLUMN_STATS";

void doubt(const ClientCall& call, const Parameters& before, Parameters& after, bool moves,
           const std::optional<Parameters>& environment) {
  const auto differs = [&](const char* key) { return schema::setting(before, key) != schema::setting(after, key); };
  const std::optional<std::string> source = schema::setting(environment.value_or(Parameters()), "STATS_GENERATED");
  const bool is_left_to_us = !source && !call.options().verbatim && !differs(accuracy_key);
  if (source == "USER" || (is_left_to_us && (moves || differs("numRows") || differs("rawDataSize")))) {
    after.erase(accuracy_key);
  }
}

/// Parses a mark such as {"BASIC_STATS":"true","COLUMN_STATS":{"id":"true"}}. Returns null unless it names columns;
/// before 2.0 the mark is one word.
JsonTree parse_mark(const Parameters& parameters) {
  const std::string text = schema::setting(parameters, accuracy_key).value_or("");
  if (nests_deeper(text, 2)) return {};
  JsonTree mark = JsonTree::parse(text, nullptr, false);
  return mark.contains(columns_key) && mark[columns_key].is_object() ? std::move(mark) : JsonTree();
}

}  // namespace

void doubt_changed_figures(const ClientCall& call, const Table& before, Table& after,
                           const std::optional<Parameters>& environment) {
  doubt(call, before.parameters, after.parameters, before.storage.location != after.storage.location, environment);
}

void doubt_changed_figures(const ClientCall& call, const Partition& before, Partition& after,
                           const std::optional<Parameters>& environment) {
  const bool moves = before.storage && after.storage && before.storage->location != after.storage->location;
  doubt(call, before.parameters, after.parameters, moves, environment);
}

Names accurate_columns(const Parameters& parameters) {
  Names columns;
  JsonTree mark = parse_mark(parameters);
  for (const auto& entry : mark[columns_key].items()) columns.push_back(entry.key());
  return columns;
}

bool doubt_columns(Parameters& parameters, const Names& columns) {
  JsonTree mark = parse_mark(parameters);
  if (mark.is_null()) return false;
  std::size_t erased = 0;
  for (const std::string& column : columns) erased += mark[columns_key].erase(column);
  if (erased == 0) return false;
  if (mark[columns_key].empty()) mark.erase(columns_key);
  if (mark.empty()) {
    parameters.erase(accuracy_key);
  } else {
    parameters[accuracy_key] = mark.dump();
  }
  return true;
}

}  // namespace polyhive::operations
