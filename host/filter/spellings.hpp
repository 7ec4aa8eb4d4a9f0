// The stored texts that a set of values can have, as far as a server can be asked for them.
#pragma once

#include "host/filter/value_set.hpp"

namespace polyhive::filter {

/// Each costs a request. A day has at most this many spellings.
inline constexpr std::size_t max_spellings = 4;

struct Spellings {
  Names texts{};
  bool are_starts = false;  ///< A stored value may go on after its text.
};

/// Returns texts that cover every way to store a value of the set, or nothing if no few do. A number is never covered,
/// since any number of zeros may stand before it.
std::optional<Spellings> spellings_of(const ValueSet& values, const Type& type);

}  // namespace polyhive::filter
