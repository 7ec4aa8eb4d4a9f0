#include "host/config/site_properties.hpp"

#include <pwd.h>
#include <unistd.h>

#include <array>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"

namespace polyhive::config {
namespace {

constexpr int max_depth = 20;
constexpr int max_substitutions = 1000;
constexpr std::size_t max_value_bytes = std::size_t{64} << 10U;

/// Looks up an environment variable, written as NAME, NAME-DEFAULT or NAME:-DEFAULT as in a shell.
std::optional<std::string> from_environment(std::string_view reference) {
  const std::size_t dash = reference.find('-');
  std::string name(reference.substr(0, dash));
  if (dash == std::string_view::npos) return find_variable(name.c_str());
  const bool empty_is_absent = name.ends_with(':');
  if (empty_is_absent) name.pop_back();
  auto value = find_variable(name.c_str());
  if (!value || (value->empty() && empty_is_absent)) value = reference.substr(dash + 1);
  return value;
}

/// The two of Java's system properties that have a meaning without Java.
std::optional<std::string> system_property(std::string_view name) {
  if (name != "user.name" && name != "user.home") return std::nullopt;
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> buffer{};
  if (getpwuid_r(geteuid(), &entry, buffer.data(), buffer.size(), &found) != 0 || found == nullptr) return std::nullopt;
  return name == "user.name" ? entry.pw_name : entry.pw_dir;
}

/// Where the variable that starts `text` ends, past any that are nested in its name.
std::size_t closing_brace(std::string_view text) {
  int open = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at, 2) == "${") ++open;
    if (text[at] == '}' && --open == 0) return at;
  }
  return std::string_view::npos;
}

/// Expands one value.
class Expansion {
 public:
  Expansion(const Properties& properties, const std::string& origin, bool is_secret)
      : properties_(properties), origin_(origin), is_secret_(is_secret) {}

  const std::string& value_of(const Property& property) const {
    if (!property.is_incomplete) return *property.value;
    fail(ErrorCode::unsupported,
         "{} depends on an XML entity, or an element inside a value, and those are never resolved; write the text in "
         "place",
         origin_);
  }

  std::string expand(std::string_view text, int depth) {
    if (depth > max_depth) {
      fail(ErrorCode::limit_exceeded, "{} has variables that refer to themselves, or nest more than {} deep", origin_,
           max_depth);
    }
    check_size(text.size());
    std::string result;
    for (std::size_t start = text.find("${"); start != std::string_view::npos; start = text.find("${")) {
      const std::size_t length = closing_brace(text.substr(start));
      if (length == std::string_view::npos) break;
      result += text.substr(0, start);
      result += substitute(expand(text.substr(start + 2, length - 2), depth + 1), depth);
      text.remove_prefix(start + length + 1);
      check_size(result.size() + text.size());
    }
    return result += text;
  }

 private:
  void check_size(std::size_t size) const {
    if (size <= max_value_bytes) return;
    fail(ErrorCode::limit_exceeded, "{} is longer than {} KiB with its variables", origin_, max_value_bytes >> 10U);
  }

  std::string substitute(const std::string& name, int depth) {
    if (++substitutions_ > max_substitutions) {
      fail(ErrorCode::limit_exceeded, "{} takes more than {} substitutions", origin_, max_substitutions);
    }
    if (const auto value = look_up(name)) return expand(*value, depth + 1);
    // Hadoop leaves an undefined variable as written. Outside a password, that would only fail later and less clearly.
    if (is_secret_) return "${" + name + '}';
    fail(ErrorCode::invalid_argument, "{} uses ${{{}}}, which is not defined", origin_, name);
  }

  std::optional<std::string> look_up(std::string_view name) const {
    if (take_prefix(name, "env.") || take_prefix(name, "env:")) return from_environment(name);
    if (take_prefix(name, "system:")) return system_property(name);
    if (auto value = system_property(name)) return value;
    take_prefix(name, "hiveconf:");
    const auto found = properties_.find(name);
    if (found == properties_.end() || !found->second.value) return std::nullopt;
    const std::string& value = value_of(found->second);
    return is_secret_ ? value : std::string(trim(value));
  }

  const Properties& properties_;
  const std::string& origin_;
  bool is_secret_;
  int substitutions_ = 0;
};

Names spellings_of(std::string_view keys) {
  Names names;
  for (std::string_view key : split(keys, ' ')) {
    if (take_prefix(key, "*.")) {
      names.push_back(fmt::format("metastore.{}", key));
      names.push_back(fmt::format("hive.metastore.{}", key));
    } else if (!key.empty()) {
      names.emplace_back(key);
    }
  }
  return names;
}

}  // namespace

Path hadoop_folder() {
  if (std::string folder = variable("HADOOP_CONF_DIR"); !folder.empty()) return folder;
  const Path home = variable("HADOOP_HOME");
  if (!home.empty() && may_exist(home / "etc/hadoop/core-site.xml")) return home / "etc/hadoop";
  return "/etc/hadoop/conf";
}

SiteProperties::SiteProperties(const std::vector<Path>& files) {
  for (const Path& file : files) read_site_file(file, properties_);
}

std::optional<SiteValue> SiteProperties::find(std::string_view keys, bool is_secret) const {
  for (const std::string& key : spellings_of(keys)) {
    const auto found = properties_.find(key);
    if (found == properties_.end() || !found->second.value) continue;
    const std::string origin = fmt::format("{} ({})", found->second.file, key);
    Expansion expansion(properties_, origin, is_secret);
    const std::string text = expansion.expand(expansion.value_of(found->second), 0);
    if (trim(text).empty()) continue;
    // Spaces may be part of a password, unless it stands on a line of its own.
    return SiteValue{is_secret && !contains(text, "\n") ? text : std::string(trim(text)), origin};
  }
  return std::nullopt;
}

std::optional<SiteValue> SiteProperties::find(std::string_view keys) const { return find(keys, false); }

std::optional<SiteValue> SiteProperties::find_secret(std::string_view keys) const { return find(keys, true); }

Names SiteProperties::keys_starting_with(std::string_view start) const {
  Names keys;
  for (auto next = properties_.lower_bound(start); next != properties_.end() && next->first.starts_with(start);
       ++next) {
    keys.push_back(next->first);
  }
  return keys;
}

std::optional<SiteValue> SiteProperties::find_true(std::string_view keys) const {
  auto value = find(keys);
  if (value && !parse_boolean(value->text, value->place())) value.reset();
  return value;
}

}  // namespace polyhive::config
