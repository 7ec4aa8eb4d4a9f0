#pragma once

#include "host/conventions/key_value.hpp"
#include "host/filter/expression.hpp"

namespace polyhive::filter {

/// A value, or null.
using Cell = std::optional<Value>;

/// Ranges of one key's values, and perhaps null. However many comparisons made it, a look-up is one binary search.
class ValueSet {
 public:
  /// The values `v` for which `v comparison value` is true.
  static ValueSet where(Comparison comparison, const Value& value);
  static ValueSet only_null();
  static ValueSet all_but_null();

  /// Returns the values that are in at least `count` of the sets. A count of 1 gives their union, and a count of all
  /// their intersection.
  static ValueSet in_at_least(std::size_t count, std::vector<ValueSet> sets);

  bool contains(const Cell& cell) const;

  /// The member, if there is exactly one.
  std::optional<Cell> sole_member() const;

  /// A boundary just before or just after a value.
  struct Cut {
    Value value;
    bool is_after;
    auto operator<=>(const Cut&) const = default;
  };

  struct Range {
    Cut from;
    Cut to;
  };

  /// The set's ranges, ascending. Returns none if it has null, or has no lowest or no highest bound.
  std::vector<Range> bounded_ranges() const;

 private:
  bool has_null_ = false;
  bool starts_inside_ = false;
  std::vector<Cut> cuts_;  ///< Ascending. At each, the values pass into the set or out of it.
};

}  // namespace polyhive::filter
