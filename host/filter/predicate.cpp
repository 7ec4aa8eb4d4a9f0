#include "host/filter/predicate.hpp"

namespace polyhive::filter {

Predicate::Predicate(Expression expression, const syntax::Source& source, const std::vector<Column>& keys)
    : expression_(std::move(expression)), bound_(filter::bind(expression_, source, keys)) {
  for (const auto& [key, cell] : pins_of(bound_.check)) {
    if (!is_verbatim(bound_.types.at(key))) continue;
    required_.emplace(key, cell ? PartitionValue(std::get<std::string>(*cell)) : std::nullopt);
  }
  for (const auto& [key, type] : bound_.types) {
    if (auto found = spellings_of(possible_values(bound_.check, key), type)) spellings_.emplace(key, *std::move(found));
  }
  index_alternatives(bound_.check);
}

bool Predicate::accepts(const PartitionValues& values) const {
  Row row(values.size());
  for (const auto& [key, type] : bound_.types) {
    if (values[key]) row[key] = parse_value(type, *values[key], Excess::round);
  }
  return passes(bound_.check, row);
}

}  // namespace polyhive::filter
