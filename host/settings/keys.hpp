// This folder works out a client's settings. It merges a program's overrides, Polyhive's TOML file, the environment and
// Hive's site files into a ClientOptions, and remembers where each value came from. The files are parsed by
// host/config.
//
// This file has the table of all keys, and the Draft in which their values are collected.
#pragma once

#include "host/config/field.hpp"
#include "polyhive/settings.hpp"

namespace polyhive::settings {

using namespace config;

struct Key {
  std::string_view name;  ///< In the TOML file, below [metastores.NAME].
  Field field;
  std::string_view meaning;  ///< In Markdown, for the manual.

  /// The site keys that hold the same value, as SiteProperties::find takes them. site_settings.cpp works out the
  /// others.
  std::string_view site_keys{};

  std::string origin{};  ///< Empty until something sets it.
};

/// Returns every key, with its field in `options`.
std::vector<Key> keys_of(ClientOptions& options);

/// Collects settings. Sources are applied from the strongest down, and each sets only the keys that are still open,
/// which means not yet set. So a site value that is overridden is never examined, and cannot be refused.
class Draft {
 public:
  Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  ClientOptions& options() { return options_; }
  std::vector<Key>& keys() { return keys_; }

  /// Null if there is no such key.
  Key* find(std::string_view name);
  Key& operator[](std::string_view name);

  bool is_open(std::string_view name) { return (*this)[name].origin.empty(); }

  /// Records that the value from `origin` is not used, because it is meant for other URIs. If no other source gives a
  /// password or a token, the client skips the log-in that would need one.
  void withhold(std::string_view name, const std::string& origin);

  Settings finish();

 private:
  ClientOptions options_;
  std::vector<Key> keys_;
  std::map<std::string, std::string, std::less<>> withheld_;  ///< Origins by name.
};

/// Sets each named key, even if the draft has a value for it already. Throws Failure.
void apply_overrides(const Parameters& overrides, Draft& draft);

}  // namespace polyhive::settings
