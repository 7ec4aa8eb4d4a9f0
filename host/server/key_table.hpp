// Every setting of the daemon. docs/reference/settings.md is generated from this table.
#pragma once

#include "host/config/field.hpp"
#include "host/server/server_options.hpp"

namespace polyhive::server {

struct Key {
  std::string_view name;
  config::Field field;
  std::string_view meaning;  ///< In Markdown, for the manual.
};

/// Returns every key, with its field in `options`. The order is always the same.
std::vector<Key> keys_of(ServerOptions& options);

}  // namespace polyhive::server
