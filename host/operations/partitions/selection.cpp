#include "host/operations/partitions/selection.hpp"

#include <algorithm>
#include <future>

#include "abi/base/parameters.hpp"
#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/base/attempt.hpp"
#include "host/filter/predicate.hpp"
#include "host/operations/partitions/key_book.hpp"
#include "host/operations/partitions/listing.hpp"
#include "host/operations/perform.hpp"
#include "polyhive/filter.hpp"

namespace polyhive::operations {
namespace {

using Clock = Deadline::Clock;

/// Reading a table must take this long for it to be worth a thread and a second connection.
constexpr std::chrono::microseconds slow_table{1500};

std::string key_list(const Table& table) {
  Names keys;
  for (const Column& key : table.partition_keys) keys.push_back(key.name);
  return keys.empty() ? "none" : join(keys, ", ");
}

void validate_value(std::string_view key, const PartitionValue& value) {
  if (value == "") {
    fail(ErrorCode::invalid_argument,
         "the value of the partition key {} is empty, which servers read as any value; null is the default partition",
         key);
  }
}

PartitionValue as_parsed(const PartitionValue& value) { return value == default_partition ? std::nullopt : value; }

Required required_by(const Table& table, const PartitionSpec& spec) {
  Required required;
  for (const auto& [key, value] : spec) {
    validate_value(key, value);
    if (!required.emplace(key_index(table, key), as_parsed(value)).second) {
      fail(ErrorCode::invalid_argument, "the partition key {} is given twice", key);
    }
  }
  return required;
}

NameList fetch_names(ClientCall& call, const op::FetchPartitionNames& request) {
  return NameList::from_cbor(call.send_raw(request).cbor);
}

PartitionValues parse_stored_name(const Table& table, std::string_view name) {
  PartitionValues values = parse_partition_name(name);
  if (values.size() == table.partition_keys.size()) return values;
  fail(ErrorCode::server_error, "the stored partition '{}' does not fit the table's keys ({})", name, key_list(table));
}

PartitionValues parse_given_name(const Table& table, const std::string& name) {
  const std::vector<std::string_view> pieces = split(name, '/');
  const auto has_key = [](std::string_view piece, const Column& key) {
    return equal_ignoring_case(piece.substr(0, piece.find('=')), split(make_partition_name({key}, {{}}), '=').front());
  };
  if (!std::ranges::equal(pieces, table.partition_keys, has_key)) {
    fail(ErrorCode::invalid_argument, "the partition name '{}' does not fit the table's keys ({})", name,
         key_list(table));
  }
  return parse_partition_name(name);
}

/// A query, parsed and checked against one table's partition keys.
struct Plan {
  Plan(const Table& table, const PartitionQuery& query, const Confined& confined = {})
      : exact(required_by(table, query.spec)) {
    if (query.limit.value_or(0) < 0) fail(ErrorCode::invalid_argument, "the limit is negative");
    Required required = exact;
    if (!trim(query.filter).empty()) {
      predicate.emplace(query.filter, table.partition_keys);
      required.insert(predicate->required().begin(), predicate->required().end());
    }
    request = narrowed_request(table, required, predicate ? predicate->spellings() : confined);
  }

  bool accepts(const PartitionValues& values) const {
    const auto holds = [&](const auto& entry) { return values[entry.first] == entry.second; };
    return std::ranges::all_of(exact, holds) && (!predicate || predicate->accepts(values));
  }

  Required exact;
  std::optional<filter::Predicate> predicate;
  op::FetchPartitionNames request;
};

/// A spec is about a key's stored text, not its value, so it reads `stored(hour) = '07'`.
std::string evaluated_text(const Table& table, const Plan& plan) {
  Names parts;
  if (plan.predicate) {
    const filter::Expression& expression = plan.predicate->expression();
    const bool needs_parentheses = expression.kind == filter::Expression::Kind::any && !plan.exact.empty();
    parts.push_back(needs_parentheses ? fmt::format("({})", to_string(expression)) : to_string(expression));
  }
  for (const auto& [index, value] : plan.exact) {
    parts.push_back(fmt::format("stored({}) {}", filter::quote_name(table.partition_keys[index].name),
                                value ? "= " + filter::Literal(*value).text() : "IS NULL"));
  }
  return join(parts, " AND ");
}

/// Keeps those of the server's names that match, sorted and up to the limit.
NameList judge(ClientCall& call, const Table& table, const PartitionQuery& query, const Plan& plan, NameList list) {
  std::vector<std::string_view>& names = list.views;
  if (names.empty()) confirm_listed(call, table.database, table.name);
  if (!query.filter.empty() || !query.spec.empty()) {
    std::erase_if(names, [&](std::string_view name) {
      call.deadline().check("applying the filter");
      return !plan.accepts(parse_stored_name(table, name));
    });
  }
  if (!std::ranges::is_sorted(names)) std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  if (query.limit && std::cmp_less(*query.limit, names.size())) names.resize(static_cast<std::size_t>(*query.limit));
  return list;
}

void check_projection(const ClientCall& call, const Table& table, const NameList& names) {
  if (call.options().verbatim || table.partition_keys.empty() || !is_true(table.parameters, "projection.enabled"))
    return;
  const std::string fact =
      fmt::format("the partitions of {}.{} are projected from the rules in its parameters", table.database, table.name);
  if (names.views.empty()) {
    fail({.code = ErrorCode::unsupported, .reason = Reason::projected_partitions},
         "{}, and the metastore does not list them", fact);
  }
  call.log(LogLevel::warning, fact + ", so it may have more than those that the metastore stores");
}

/// Reads the query's table, and keeps its keys if that took long.
Table read_and_note(ClientCall& call, const PartitionQuery& query) {
  const auto start = Clock::now();
  Table table = call.read_table(query.database, query.table);
  const bool is_worth_a_guess = Clock::now() - start >= slow_table && !table.partition_keys.empty();
  is_worth_a_guess ? call.backend().keys->note(table) : call.backend().keys->forget(table);
  return table;
}

/// Asks for the names by the keys that the table last had, and meanwhile reads it. Returns nothing if there is no
/// guess, or if it was wrong.
std::optional<Selection> select_by_guess(ClientCall& call, const PartitionQuery& query) {
  const ClientOptions& options = call.client_options();
  if (options.prefetch == 0 || options.pool.max_connections < 2 || call.knows(query.database, query.table)) return {};
  const std::optional<Table> guess = call.backend().keys->find(query.database, query.table);
  if (!guess) return {};
  const Result<Plan> plan = attempt([&] { return Plan(*guess, query); });
  if (!plan) return {};

  // If no thread can be started, this policy lets the caller's thread do the work. The task then must own nothing,
  // since the failed attempt has moved from it.
  ClientCall aside = call;
  auto reading = std::async(std::launch::async | std::launch::deferred, [&] { return read_and_note(aside, query); });
  const auto start = Clock::now();
  Result<NameList> names = attempt([&] { return fetch_names(call, plan->request); });
  Selection selection{.time_for_names = Clock::now() - start};
  selection.table = reading.get();
  if (selection.table.partition_keys != guess->partition_keys) return {};
  selection.names = judge(call, selection.table, query, *plan, value_of(std::move(names)));
  check_projection(call, selection.table, selection.names);
  return selection;
}

void refuse_missing(const Table& table, const Names& missing) {
  if (missing.empty()) return;
  fail(absence_of({ObjectKind::partition, table.database, table.name, missing.front()}),
       "the table {}.{} has no partition {}{}", table.database, table.name, missing.front(),
       missing.size() > 1 ? fmt::format(", nor {} more of those named", missing.size() - 1) : "");
}

template <class Keep>
auto require_all(ClientCall& call, const Table& table, const Names& names, const std::vector<PartitionValues>& values,
                 Keep keep) {
  std::vector<std::invoke_result_t<Keep, PartitionView>> kept;
  refuse_missing(table, find_partitions(call, table, names, values, [&](std::size_t position, PartitionView view) {
                   kept.resize(std::max(kept.size(), position + 1));
                   kept[position] = keep(view);
                 }));
  return kept;
}

}  // namespace

Table get_partitioned_table(ClientCall& call, const std::string& database, const std::string& table) {
  Table found = call.read_table(database, table);
  if (!found.partition_keys.empty()) return found;
  fail(ErrorCode::invalid_argument, "the table {}.{} is not partitioned", database, table);
}

std::size_t key_index(const Table& table, std::string_view key) {
  for (std::size_t index = 0; index < table.partition_keys.size(); ++index) {
    if (equal_ignoring_case(table.partition_keys[index].name, key)) return index;
  }
  fail(ErrorCode::invalid_argument, "'{}' is not a partition key of {}.{}, whose keys are {}", key, table.database,
       table.name, key_list(table));
}

void validate_values(const Table& table, const PartitionValues& values) {
  if (values.size() != table.partition_keys.size()) {
    fail(ErrorCode::invalid_argument, "a partition of {}.{} has a value for each key ({}), but {} were given",
         table.database, table.name, key_list(table), values.size());
  }
  for (std::size_t index = 0; index < values.size(); ++index) {
    validate_value(table.partition_keys[index].name, values[index]);
  }
}

NameList select_names(ClientCall& call, const Table& table, const PartitionQuery& query, const Confined& confined) {
  const Plan plan(table, query, confined);
  return table.partition_keys.empty() ? NameList() : judge(call, table, query, plan, fetch_names(call, plan.request));
}

NameList list_names(ClientCall& call, const Table& table, const PartitionQuery& query) {
  NameList names = select_names(call, table, query);
  check_projection(call, table, names);
  return names;
}

Selection select(ClientCall& call, const PartitionQuery& query) {
  if (std::optional<Selection> selection = select_by_guess(call, query)) return *std::move(selection);
  Selection selection{read_and_note(call, query)};
  const auto start = Clock::now();
  selection.names = list_names(call, selection.table, query);
  selection.time_for_names = Clock::now() - start;
  return selection;
}

op::ExplainPartitionQuery::Response explain(const Table& table, const PartitionQuery& query) {
  const Plan plan(table, query);
  op::ExplainPartitionQuery::Response explanation{.evaluated = evaluated_text(table, plan)};
  for (std::size_t key = 0; key < plan.request.values.size(); ++key) {
    const std::string& value = plan.request.values[key];
    if (!value.empty()) explanation.pushed[table.partition_keys[key].name] = as_parsed(value);
  }
  if (const auto& choice = plan.request.choice) {
    explanation.starts[table.partition_keys[static_cast<std::size_t>(choice->key)].name] = choice->texts;
  }
  return explanation;
}

Names find_partitions(ClientCall& call, const Table& table, const Names& names,
                      const std::vector<PartitionValues>& values,
                      const std::function<void(std::size_t position, PartitionView partition)>& found) {
  std::map<PartitionValues, std::size_t> wanted;
  Names asked;
  const auto want = [&](PartitionValues one, const std::string* name) {
    validate_values(table, one);
    std::ranges::transform(one, one.begin(), as_parsed);
    if (!wanted.emplace(one, asked.size()).second) return;
    asked.push_back(name != nullptr ? *name : make_partition_name(table.partition_keys, one));
  };
  for (const std::string& name : names) want(parse_given_name(table, name), &name);
  for (const PartitionValues& one : values) want(one, nullptr);

  const auto fetch = [&](NameList candidates) {
    detail::Listing listing(table, std::move(candidates));
    while (const std::optional<PartitionBatch> batch = listing.next(call)) {
      for (const PartitionView partition : *batch) {
        if (const auto entry = wanted.extract(parse_partition_name(partition.name()))) found(entry.mapped(), partition);
      }
    }
  };
  fetch(NameList(asked));
  if (wanted.empty()) return {};

  // The rest may be stored under another spelling: releases and their clients have escaped different characters.
  Required common;
  for (const PartitionValue& value : wanted.begin()->first) common.emplace(common.size(), value);
  for (const auto& one : wanted) {
    std::erase_if(common, [&](const auto& entry) { return one.first[entry.first] != entry.second; });
  }
  NameList respelled = fetch_names(call, narrowed_request(table, common));
  std::erase_if(respelled.views, [&](std::string_view name) { return !wanted.contains(parse_partition_name(name)); });
  fetch(std::move(respelled));

  std::map<std::size_t, std::string> missing;
  for (const auto& [one, position] : wanted) missing[position] = asked[position];
  Names ordered;
  for (auto& [position, name] : missing) ordered.push_back(std::move(name));
  return ordered;
}

std::vector<Partition> require_partitions(ClientCall& call, const Table& table, const Names& names,
                                          const std::vector<PartitionValues>& values) {
  return require_all(call, table, names, values, [](PartitionView view) { return view.to_partition(); });
}

Names require_stored_names(ClientCall& call, const Table& table, const Names& names,
                           const std::vector<PartitionValues>& values) {
  return require_all(call, table, names, values, [](PartitionView view) { return std::string(view.name()); });
}

}  // namespace polyhive::operations
