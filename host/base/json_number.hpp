#pragma once

#include <cstdint>
#include <string>

#include "abi/base/json_tree.hpp"

namespace polyhive {

/// Whether `get<std::int64_t>` gives the value exactly. It cuts off a fraction, and is undefined for such as 1e30.
inline bool is_int64(const JsonTree& value) {
  return value.is_number_unsigned() ? value.get<std::uint64_t>() <= INT64_MAX : value.is_number_integer();
}

/// Returns a member of `object`. Throws `JsonTree::exception` unless it is a whole number that fits.
inline std::int64_t whole_number_at(const JsonTree& object, const std::string& key) {
  const JsonTree& value = object.at(key);
  if (!is_int64(value)) {
    constexpr int wrong_type = 302;
    throw JsonTree::type_error::create(wrong_type, '"' + key + "\" is not a whole number of 64 bits", &value);
  }
  return value.get<std::int64_t>();
}

}  // namespace polyhive
