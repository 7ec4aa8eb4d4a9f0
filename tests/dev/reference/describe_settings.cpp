// Prints the manual's table of settings: `describe_settings client` or `describe_settings daemon`.

#include <fmt/format.h>

#include <algorithm>

#include "abi/base/text.hpp"
#include "host/server/key_table.hpp"
#include "host/settings/keys.hpp"

namespace polyhive {
namespace {

namespace kind = config::kind;

template <class... Alternatives>
bool is_one_of(const config::Field& field) {
  return (std::holds_alternative<Alternatives>(field) || ...);
}

std::string as_code(const Names& words, std::string_view separator) {
  return words.empty() ? "" : fmt::format("`{}`", join(words, fmt::format("`{}`", separator)));
}

std::string value_of(const config::Field& field) {
  if (const Names choices = config::choices_of(field); !choices.empty()) {
    return (config::is_list(field) ? "List of " : "") + as_code(choices, ", ");
  }
  if (config::is_list(field)) return "List";
  if (is_one_of<bool*, Switch*>(field)) return "Boolean";
  if (is_one_of<kind::Timeout, kind::Pause>(field)) return "Time";
  if (is_one_of<kind::Count>(field)) return "Number";
  if (is_one_of<kind::Size>(field)) return "Size";
  if (is_one_of<kind::File>(field)) return "Path";
  if (is_one_of<Secret*>(field)) return "Secret";
  return is_one_of<Parameters*>(field) ? "Table" : "Text";
}

void print_row(std::string_view name, const config::Field& field, std::string_view meaning, const Names& site_keys) {
  const std::string shown = config::show(field);
  fmt::print("| `{}` | {} | {} | {}{} |\n", name, value_of(field), shown.empty() ? "" : '`' + shown + '`', meaning,
             site_keys.empty() ? "" : ". In site files: " + as_code(site_keys, " or "));
}

void print_table(bool of_daemon) {
  fmt::print("| Key | Value | Default | Meaning |\n|---|---|---|---|\n");
  if (of_daemon) {
    server::ServerOptions defaults;
    for (const server::Key& key : server::keys_of(defaults)) print_row(key.name, key.field, key.meaning, {});
    return;
  }
  ClientOptions defaults;
  for (const settings::Key& key : settings::keys_of(defaults)) {
    std::string site_keys(key.site_keys);
    std::ranges::replace(site_keys, ' ', ',');
    print_row(key.name, key.field, key.meaning, config::list_of(site_keys));
  }
}

}  // namespace
}  // namespace polyhive

int main(int argc, char** argv) { polyhive::print_table(argc > 1 && std::string_view(argv[1]) == "daemon"); }
