#include "host/filter/value_set.hpp"

#include <algorithm>

namespace polyhive::filter {

ValueSet ValueSet::where(Comparison comparison, const Value& value) {
  using enum Comparison;
  const bool below = comparison == less || comparison == less_or_equal || comparison == not_equal;
  const bool at = comparison == equal || comparison == less_or_equal || comparison == greater_or_equal;
  const bool above = comparison == greater || comparison == greater_or_equal || comparison == not_equal;
  ValueSet set;
  set.starts_inside_ = below;
  if (below != at) set.cuts_.push_back({value, false});
  if (at != above) set.cuts_.push_back({value, true});
  return set;
}

ValueSet ValueSet::only_null() {
  ValueSet set;
  set.has_null_ = true;
  return set;
}

ValueSet ValueSet::all_but_null() {
  ValueSet set;
  set.starts_inside_ = true;
  return set;
}

ValueSet ValueSet::in_at_least(std::size_t count, std::vector<ValueSet> sets) {
  std::map<Cut, std::ptrdiff_t> changes;
  for (ValueSet& set : sets) {
    bool inside = set.starts_inside_;
    for (Cut& cut : set.cuts_) {
      inside = !inside;
      changes[std::move(cut)] += inside ? 1 : -1;
    }
  }

  const auto needed = static_cast<std::ptrdiff_t>(count);
  std::ptrdiff_t covering = std::ranges::count(sets, true, &ValueSet::starts_inside_);
  ValueSet result;
  result.has_null_ = std::ranges::count(sets, true, &ValueSet::has_null_) >= needed;
  result.starts_inside_ = covering >= needed;
  for (const auto& [cut, change] : changes) {
    if ((covering >= needed) != (covering + change >= needed)) result.cuts_.push_back(cut);
    covering += change;
  }
  return result;
}

bool ValueSet::contains(const Cell& cell) const {
  if (!cell) return has_null_;
  const auto is_below = [&](const Cut& cut) { return cut.is_after ? cut.value < *cell : cut.value <= *cell; };
  const auto passed = std::ranges::partition_point(cuts_, is_below) - cuts_.begin();
  return starts_inside_ == (passed % 2 == 0);
}

std::vector<ValueSet::Range> ValueSet::bounded_ranges() const {
  std::vector<Range> ranges;
  if (has_null_ || starts_inside_ || cuts_.size() % 2 != 0) return ranges;
  for (std::size_t at = 0; at < cuts_.size(); at += 2) ranges.push_back({cuts_[at], cuts_[at + 1]});
  return ranges;
}

std::optional<Cell> ValueSet::sole_member() const {
  if (starts_inside_) return std::nullopt;
  if (has_null_ && cuts_.empty()) return std::make_optional<Cell>();
  if (!has_null_ && cuts_.size() == 2 && cuts_[0].value == cuts_[1].value) return Cell(cuts_[0].value);
  return std::nullopt;
}

}  // namespace polyhive::filter
