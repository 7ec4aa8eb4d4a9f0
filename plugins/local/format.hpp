// The file's format, which docs/reference/local.md promises for good. Any change to it, a new field of the model
// included, takes a new version and an upgrade from each older one.
#pragma once

#include <cstdint>

namespace polyhive::local {

inline constexpr std::int32_t application_id = 0x50485645;  // "PHVE"
inline constexpr std::int32_t format_version = 1;

/// Creates the tables, empty.
extern const char* const schema;

}  // namespace polyhive::local
