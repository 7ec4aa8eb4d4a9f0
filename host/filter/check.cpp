#include "host/filter/check.hpp"

#include <algorithm>
#include <utility>

namespace polyhive::filter {
namespace {

template <class Chain>
Check chain(std::vector<Check> checks) {
  std::map<std::size_t, std::vector<ValueSet>> sets;
  std::vector<Check> others;
  const auto add = [&](Check& check) {
    if (auto* in_set = std::get_if<InSet>(&check.node)) {
      sets[in_set->key].push_back(std::move(in_set->set));
    } else {
      others.push_back(std::move(check));
    }
  };
  for (Check& check : checks) {
    if (auto* inner = std::get_if<Chain>(&check.node)) {
      std::ranges::for_each(inner->checks, add);
    } else {
      add(check);
    }
  }

  // The sets go first, because they cost least.
  Chain result;
  for (auto& [key, of_key] : sets) {
    const std::size_t needed = std::is_same_v<Chain, AllOf> ? of_key.size() : 1;
    result.checks.emplace_back().node = InSet{key, ValueSet::in_at_least(needed, std::move(of_key))};
  }
  std::ranges::move(others, std::back_inserter(result.checks));
  if (result.checks.size() == 1) return std::move(result.checks.front());
  return {std::move(result)};
}

/// Counts, for each pin, the checks that require it.
std::map<Pin, std::size_t> count_pins(const std::vector<Check>& checks) {
  std::map<Pin, std::size_t> counts;
  for (const Check& check : checks) {
    for (Pin& pin : pins_of(check)) ++counts[std::move(pin)];
  }
  return counts;
}

std::vector<Pin> pins_in_at_least(std::size_t needed, const std::vector<Check>& checks) {
  std::vector<Pin> pins;
  for (const auto& [pin, count] : count_pins(checks)) {
    if (count >= needed) pins.push_back(pin);
  }
  return pins;
}

bool passes(const InSet& check, const Row& row) { return check.set.contains(row[check.key]); }

bool passes(const Like& check, const Row& row) {
  return row[check.key] && check.pattern.matches(std::get<std::string>(*row[check.key])) == check.must_match;
}

bool passes(const AllOf& all, const Row& row) {
  return std::ranges::all_of(all.checks, [&](const Check& check) { return filter::passes(check, row); });
}

bool passes(const AnyOf& any, const Row& row) {
  const auto passes_here = [&](const Check& check) { return filter::passes(check, row); };
  for (std::size_t key = 0; key < row.size() && !any.indexed.empty(); ++key) {
    const auto found = any.indexed.find({key, row[key]});
    if (found != any.indexed.end() && std::ranges::any_of(found->second, passes_here)) return true;
  }
  return std::ranges::any_of(any.checks, passes_here);
}

}  // namespace

Check constant(bool passes) { return passes ? Check{AllOf{}} : Check{AnyOf{}}; }

Check all_of(std::vector<Check> checks) { return chain<AllOf>(std::move(checks)); }

Check any_of(std::vector<Check> checks) { return chain<AnyOf>(std::move(checks)); }

std::vector<Pin> pins_of(const Check& check) {
  if (const auto* all = std::get_if<AllOf>(&check.node)) return pins_in_at_least(1, all->checks);
  if (const auto* any = std::get_if<AnyOf>(&check.node)) return pins_in_at_least(any->checks.size(), any->checks);
  if (const auto* in_set = std::get_if<InSet>(&check.node)) {
    if (const std::optional<Cell> member = in_set->set.sole_member()) return {{in_set->key, *member}};
  }
  return {};
}

ValueSet possible_values(const Check& check, std::size_t key) {
  const auto in_at_least = [key](std::size_t needed, const std::vector<Check>& checks) {
    std::vector<ValueSet> sets;
    sets.reserve(checks.size());
    for (const Check& one : checks) sets.push_back(possible_values(one, key));
    return ValueSet::in_at_least(needed, std::move(sets));
  };
  if (const auto* all = std::get_if<AllOf>(&check.node)) return in_at_least(all->checks.size(), all->checks);
  if (const auto* any = std::get_if<AnyOf>(&check.node)) return in_at_least(1, any->checks);
  if (const auto* in_set = std::get_if<InSet>(&check.node); in_set != nullptr && in_set->key == key) return in_set->set;
  if (const auto* like = std::get_if<Like>(&check.node); like != nullptr && like->key == key && like->must_match) {
    const std::string start(like->pattern.start());
    // UTF-8 has no byte FF.
    return ValueSet::in_at_least(
        2, {ValueSet::where(Comparison::greater_or_equal, start), ValueSet::where(Comparison::less, start + '\xFF')});
  }
  return ValueSet::in_at_least(0, {});
}

void index_alternatives(Check& check) {
  if (auto* all = std::get_if<AllOf>(&check.node)) std::ranges::for_each(all->checks, index_alternatives);
  auto* any = std::get_if<AnyOf>(&check.node);
  if (any == nullptr) return;
  const std::map<Pin, std::size_t> counts = count_pins(any->checks);
  for (Check& alternative : std::exchange(any->checks, {})) {
    const std::vector<Pin> pins = pins_of(alternative);
    const auto rarest = std::ranges::min_element(pins, {}, [&](const Pin& pin) { return counts.at(pin); });
    index_alternatives(alternative);
    (rarest == pins.end() ? any->checks : any->indexed[*rarest]).push_back(std::move(alternative));
  }
}

bool passes(const Check& check, const Row& row) {
  return std::visit([&](const auto& node) { return passes(node, row); }, check.node);
}

}  // namespace polyhive::filter
