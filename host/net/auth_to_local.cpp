#include "host/net/auth_to_local.hpp"

#include <algorithm>
#include <boost/regex.hpp>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"
#include "host/base/number.hpp"

namespace polyhive::net {
namespace {

/// DEFAULT, or RULE:[COMPONENTS:FORMAT](FILTER)s/PATTERN/REPLACEMENT/g/L, where all after the bracket is optional.
struct Rule {
  bool is_default = false;
  std::size_t components = 0;
  std::string format{};
  std::optional<boost::regex> filter{};
  std::optional<boost::regex> pattern{};
  std::string replacement{};
  bool replaces_all = false;
  bool lowers_case = false;
};

/// Removes the text up to and including `end`, and returns it without `end`.
std::string take_through(std::string_view& text, char end) {
  const std::size_t size = text.find(end);
  if (size == std::string_view::npos) throw std::invalid_argument(fmt::format("it lacks a '{}'", end));
  std::string taken(text.substr(0, size));
  text.remove_prefix(size + 1);
  return taken;
}

/// Replaces $0 with the realm, and $1 and $2 with the principal's components.
std::string fill_in(std::string_view format, const std::vector<std::string_view>& parts) {
  std::string text;
  for (std::size_t sign = format.find('$'); sign != std::string_view::npos; sign = format.find('$')) {
    const std::size_t end = std::min(format.find_first_not_of("0123456789", sign + 1), format.size());
    const auto index = number_in<std::size_t>(format.substr(sign + 1, end - sign - 1));
    if (!index || *index >= parts.size()) throw std::invalid_argument("a $ in its brackets stands for no component");
    text.append(format.substr(0, sign)).append(parts[*index]);
    format.remove_prefix(end);
  }
  return text.append(format);
}

/// Throws a standard exception with the reason.
Rule take_rule(std::string_view& text) {
  if (take_prefix(text, "DEFAULT")) {
    take_prefix(text, "/");
    take_prefix(text, "L");  // Hadoop reads it here, and ignores it.
    return {.is_default = true};
  }
  if (!take_prefix(text, "RULE:[")) throw std::invalid_argument("it starts with neither RULE:[ nor DEFAULT");
  const auto components = number_in<std::uint8_t>(take_through(text, ':'));
  if (!components) throw std::invalid_argument("it has no number of components");
  Rule rule{.components = *components, .format = take_through(text, ']')};
  fill_in(rule.format, std::vector<std::string_view>(rule.components + 1));
  if (take_prefix(text, "(")) rule.filter.emplace(take_through(text, ')'));
  if (take_prefix(text, "s/")) {
    rule.pattern.emplace(take_through(text, '/'));
    rule.replacement = take_through(text, '/');
    rule.replaces_all = take_prefix(text, "g");
  }
  take_prefix(text, "/");
  rule.lowers_case = take_prefix(text, "L");
  return rule;
}

/// `parts` are the realm and then the components.
std::optional<std::string> apply_rule(const Rule& rule, const std::vector<std::string_view>& parts) {
  if (parts.size() != rule.components + 1) return std::nullopt;
  std::string name = fill_in(rule.format, parts);
  if (rule.filter && !boost::regex_match(name, *rule.filter)) return std::nullopt;
  if (rule.pattern) {
    name = boost::regex_replace(name, *rule.pattern, rule.replacement,
                                rule.replaces_all ? boost::format_default : boost::format_first_only);
  }
  return rule.lowers_case ? lower_case(name) : name;
}

}  // namespace

struct AuthToLocal::Rules {
  std::vector<Rule> all;
};

AuthToLocal::AuthToLocal(std::string_view rules, std::string own_realm, std::string_view setting)
    : own_realm_(std::move(own_realm)) {
  auto parsed = std::make_shared<Rules>();
  for (rules = trim(rules); !rules.empty(); rules = trim(rules)) {
    const std::string_view start = rules.substr(0, std::min<std::size_t>(rules.find('\n'), 80));
    try {
      parsed->all.push_back(take_rule(rules));
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& reason) {
      fail(ErrorCode::invalid_argument, "{} has a rule that cannot be read, at '{}': {}", setting, start,
           reason.what());
    }
  }
  rules_ = std::move(parsed);
}

std::optional<std::string> AuthToLocal::user_of(std::string_view principal) const {
  if (principal.find_first_of("/@") == std::string_view::npos) return std::string(principal);
  // An escaped / or @ would be taken for the end of a component.
  if (contains(principal, "\\")) return std::nullopt;
  const std::vector<std::string_view> halves = split(principal, '@');
  std::vector<std::string_view> parts = split(halves.front(), '/');
  if (halves.size() > 2 || parts.size() > 2) return std::nullopt;
  parts.insert(parts.begin(), halves.size() == 2 ? halves.back() : own_realm_);

  for (const Rule& rule : rules_->all) {
    std::optional<std::string> user;
    if (!rule.is_default) {
      user = apply_rule(rule, parts);
    } else if (own_realm_.empty() || parts[0] == own_realm_) {
      user = parts[1];
    }
    if (user) return user->empty() || user->find_first_of("/@") != std::string::npos ? std::nullopt : user;
  }
  return std::nullopt;
}

}  // namespace polyhive::net
