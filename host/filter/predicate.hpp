// This folder evaluates partition filters on the client, so that they mean the same on every release. A filter's text
// is parsed into an Expression, bound to a table's keys as a tree of Checks, and run on each partition's values. A
// Predicate does all three.
#pragma once

#include "host/filter/binder.hpp"
#include "host/filter/spellings.hpp"

namespace polyhive::filter {

/// A filter, made ready for the partitions of one table. Immutable.
class Predicate {
 public:
  /// Fails with the position of a mistake in `text`.
  Predicate(std::string_view text, const std::vector<Column>& keys) : Predicate(parse(text), {"filter", text}, keys) {}

  /// The offsets in `expression` are those of `source`.
  Predicate(Expression expression, const syntax::Source& source, const std::vector<Column>& keys);

  bool names_key(std::size_t position) const { return bound_.types.contains(position); }

  /// Whether the filter is true. Requires a stored value for each key.
  bool accepts(const PartitionValues& values) const;

  /// Returns the stored values that every accepted partition must have, by the position of their key. An int key is
  /// never among them, since 7 may be stored as "07", and any text that is no number counts as null.
  const std::map<std::size_t, PartitionValue>& required() const { return required_; }

  /// For the keys whose values are confined to a few texts, or to what starts with them.
  const std::map<std::size_t, Spellings>& spellings() const { return spellings_; }

  const Expression& expression() const { return expression_; }

 private:
  Expression expression_;
  Bound bound_;
  std::map<std::size_t, PartitionValue> required_;
  std::map<std::size_t, Spellings> spellings_;
};

}  // namespace polyhive::filter
