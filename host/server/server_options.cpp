#include "host/server/server_options.hpp"

#include <algorithm>

#include "abi/base/text.hpp"
#include "host/base/location.hpp"
#include "host/base/out_of_memory.hpp"
#include "host/config/toml_values.hpp"
#include "host/server/key_table.hpp"

namespace polyhive::server {
namespace {

void read_table(ServerOptions& options, const config::TomlSource& source, const toml::table& table,
                const std::string& prefix) {
  const std::vector<Key> keys = keys_of(options);
  const Names tables{"server.security", "server.sql", "server.tls"};
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    const config::Place place = source.place_of(key, name);
    if (name == "server.audit_log" && trim(config::text_of(node, place)) == "-") {
      options.audit_log = "-";
    } else if (const auto found = std::ranges::find(keys, name, &Key::name); found != keys.end()) {
      config::assign_node(found->field, node, place);
    } else if (std::ranges::count(tables, name) > 0) {
      read_table(options, source, config::table_of(node, place), name + '.');
    } else {
      Names known = tables;
      for (const Key& each : keys) known.emplace_back(each.name);
      source.refuse_key(key, name, known);
    }
  }
}

/// Returns a setting's value including any secret. It is for comparing, and must never be shown.
std::string whole_value(const config::Field& field) {
  const auto* secret = std::get_if<Secret*>(&field);
  return config::show(field) + (secret == nullptr ? "" : (*secret)->value);
}

Address guarded_address(const std::string& key, const std::string& text, bool may_be_open, std::string_view advice) {
  const Address address = Address::parse(trim(text), {key});
  if (address.is_loopback() || may_be_open) return address;
  fail(ErrorCode::invalid_argument,
       "{} is {}, where other machines could call without proving who they are; {}, or set "
       "server.allow_unauthenticated = true",
       key, text, advice);
}

}  // namespace

ServerOptions read_server_options(const std::string& file) {
  ServerOptions options;
  if (file.empty()) return options;
  const config::TomlSource source(file);
  const toml::table root = config::parse_toml(file);
  if (const auto entry = root.find("server"); entry != root.end()) {
    read_table(options, source, config::table_of(entry->second, source.place_of(entry->first, "server")), "server.");
  }
  for (std::string& root : options.allowed_roots) {
    const Result<Location> location = attempt_unless_out_of_memory([&] { return Location::parse(trim(root)); });
    if (!location) fail(ErrorCode::invalid_argument, "{}: in server.allowed_roots, {}", file, location.error().message);
    root = location->uri();
  }
  if (options.authenticator.authenticates() && !options.allowed.is_empty()) {
    fail(ErrorCode::invalid_argument,
         "{}: server.allowed_users and server.allowed_groups are for a daemon without Kerberos and client "
         "certificates, and would shut nobody out here",
         file);
  }
  return options;
}

Names differing_keys(ServerOptions left, ServerOptions right) {
  const std::vector<Key> keys = keys_of(left);
  const std::vector<Key> others = keys_of(right);
  Names names;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (whole_value(keys[index].field) != whole_value(others[index].field)) names.emplace_back(keys[index].name);
  }
  std::ranges::sort(names);
  return names;
}

Address front_end_address(const ServerOptions& options, const std::string& name, const std::string& listen) {
  return guarded_address("server." + name + "_listen", listen,
                         options.authenticator.authenticates() || options.allow_unauthenticated,
                         "listen on 127.0.0.1, require Kerberos or client certificates");
}

Address admin_address(const ServerOptions& options) {
  return guarded_address("server.admin_listen", options.admin_listen, options.allow_unauthenticated,
                         "listen on 127.0.0.1");
}

}  // namespace polyhive::server
