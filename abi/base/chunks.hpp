// Splits a list for calls that take only so many elements.
#pragma once

#include <algorithm>
#include <vector>

namespace polyhive {

/// Calls `action` with each run of at most `size` elements.
template <class Element, class Action>
void for_each_chunk(const std::vector<Element>& elements, std::size_t size, Action&& action) {
  for (auto next = elements.begin(); next != elements.end();) {
    const auto first = next;
    next += std::min(static_cast<std::ptrdiff_t>(size), elements.end() - next);
    action(std::vector<Element>(first, next));
  }
}

}  // namespace polyhive
