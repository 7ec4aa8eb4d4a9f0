#include "host/settings/keys.hpp"

#include <algorithm>

#include "abi/base/failure.hpp"
#include "host/config/nearest.hpp"

namespace polyhive::settings {
namespace {

/// `part` is what follows the key's own name and a dot. Returns whether the key has such a part.
bool assign(Key& key, std::string_view part, const std::string& text) {
  if (auto* const* map = std::get_if<Parameters*>(&key.field)) {
    if (!part.empty()) (**map)[std::string(part)] = text;
    return !part.empty();
  }
  if (auto* const* secret = std::get_if<Secret*>(&key.field)) {
    if (part.empty()) **secret = {.value = text};
    if (part == "file") **secret = {.file = resolve(text, {}).string()};
    if (part == "environment") **secret = {.environment = text};
    return part.empty() || part == "file" || part == "environment";
  }
  if (part.empty()) assign_text(key.field, text, {fmt::format("the setting {}", key.name)});
  return part.empty();
}

void apply(const std::string& name, const std::string& text, Draft& draft) {
  Names known;
  for (Key& key : draft.keys()) {
    const std::string prefix = std::string(key.name) + '.';
    known.push_back(std::holds_alternative<Parameters*>(key.field) ? prefix + "NAME" : std::string(key.name));
    if (name != key.name && !name.starts_with(prefix)) continue;
    if (!assign(key, std::string_view(name).substr(std::min(prefix.size(), name.size())), text)) continue;
    key.origin = "argument";
    return;
  }
  fail(ErrorCode::invalid_argument, "there is no setting '{}'; the nearest is {}", name, nearest(name, known));
}

}  // namespace

Draft::Draft() : keys_(keys_of(options_)) {}

Key* Draft::find(std::string_view name) {
  const auto found = std::ranges::find(keys_, name, &Key::name);
  return found == keys_.end() ? nullptr : &*found;
}

Key& Draft::operator[](std::string_view name) {
  Key* key = find(name);
  if (key == nullptr) fail(ErrorCode::internal, "there is no setting {}", name);
  return *key;
}

void Draft::withhold(std::string_view name, const std::string& origin) { withheld_.emplace(name, origin); }

Settings Draft::finish() {
  SecurityOptions& security = options_.security;
  const bool lacks_secret = (withheld_.contains("security.password") || withheld_.contains("security.token")) &&
                            !security.password.is_set() && !security.token.is_set();
  const bool is_demanded = (*this)["security.authentication"].origin == "argument";
  if (lacks_secret && !is_demanded) {
    security.authentication = Authentication::none;
  }
  Settings settings{options_};
  Draft defaults;
  for (const Key& key : keys_) {
    std::string value = show(key.field);
    if (value != show(defaults[key.name].field)) {
      settings.origins.push_back({std::string(key.name), std::move(value), key.origin});
    } else if (const auto withheld = withheld_.find(key.name); withheld != withheld_.end()) {
      settings.origins.push_back({withheld->first, "(not sent, as it is for other URIs)", withheld->second});
    }
  }
  return settings;
}

void apply_overrides(const Parameters& overrides, Draft& draft) {
  for (const auto& [name, text] : overrides) apply(name, text, draft);
}

}  // namespace polyhive::settings
