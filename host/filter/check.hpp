// What a filter comes to: a tree of checks on a partition's values, each of which passes or not.
//
// There is no NOT and no third truth value here. Binding moves each NOT down to a comparison, and turns that into the
// values for which it is false; a comparison with null is then neither, as SQL has it.
#pragma once

#include "host/base/like.hpp"
#include "host/filter/value_set.hpp"

namespace polyhive::filter {

struct Check;

/// The values of a partition, by the position of their key.
using Row = std::vector<Cell>;

/// A key's position, and the one value that it must have.
using Pin = std::pair<std::size_t, Cell>;

struct InSet {
  std::size_t key;
  ValueSet set;
};

/// Matches one key against a LIKE pattern. A null value never passes.
struct Like {
  std::size_t key;
  LikePattern pattern;
  bool must_match;
};

struct AllOf {
  std::vector<Check> checks;
};

struct AnyOf {
  std::vector<Check> checks;
  std::map<Pin, std::vector<Check>> indexed;  ///< More checks, each filed under a pin that a row must have to pass it.
};

struct Check {
  std::variant<InSet, Like, AllOf, AnyOf> node;
};

Check constant(bool passes);

/// These flatten what is nested, and merge the sets of each key into one.
Check all_of(std::vector<Check> checks);
Check any_of(std::vector<Check> checks);

/// Returns, sorted, the pins that a row must have to pass. The check must not be indexed yet.
std::vector<Pin> pins_of(const Check& check);

/// Returns a set that holds the key's value in every row that passes. The check must not be indexed yet.
ValueSet possible_values(const Check& check, std::size_t key);

/// Indexes the alternatives of an OR by their pins, so that a row is tested against only a few of thousands such as `(a
/// = 1 AND b = 2) OR ...`.
void index_alternatives(Check& check);

bool passes(const Check& check, const Row& row);

}  // namespace polyhive::filter
