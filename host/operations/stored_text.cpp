#include "host/operations/stored_text.hpp"

#include <algorithm>
#include <set>

#include "abi/base/damaged_text.hpp"
#include "abi/base/text.hpp"
#include "abi/codec/codec.hpp"
#include "host/base/attempt.hpp"
#include "host/conventions/figures.hpp"
#include "host/conventions/roles.hpp"
#include "host/operations/accuracy.hpp"
#include "host/operations/deleting/folder_view.hpp"
#include "host/operations/deleting/server_files.hpp"

namespace polyhive::operations {
namespace {

/// Where a text lies in an object. It is spelled out only for a message.
struct TextPlace {
  const TextPlace* parent = nullptr;
  std::string_view member{};
  std::optional<std::size_t> index{};

  std::string label() const {
    if (parent == nullptr) return {};
    if (index) return fmt::format("{}[{}]", parent->label(), *index);
    return parent->parent == nullptr ? std::string(member) : fmt::format("{}.{}", parent->label(), member);
  }
};

/// Calls `visit(place, given, other)` for each text and each set of parameters in two objects of one type. A part that
/// `other` lacks is passed as null.
template <class Given, class Other, class Visit>
void pair_texts(const TextPlace& place, Given& given, const Other* other, const Visit& visit) {
  if constexpr (OneOf<Other, std::string, Parameters>) {
    visit(place, given, other);
  } else if constexpr (cbor::Optional<Other>) {
    if (given) pair_texts(place, *given, other != nullptr && *other ? &**other : nullptr, visit);
  } else if constexpr (cbor::Vector<Other>) {
    for (std::size_t index = 0; index < given.size(); ++index) {
      const bool is_paired = other != nullptr && index < other->size();
      pair_texts({&place, {}, index}, given[index], is_paired ? &(*other)[index] : nullptr, visit);
    }
  } else if constexpr (requires { Other::field_names; } && !OneOf<Other, Grants, ColumnStatisticsSet>) {
    static const Other& empty = *new Other;
    std::string_view names = Other::field_names;
    given.visit_fields([&](auto&... mine) {
      (other != nullptr ? *other : empty).visit_fields([&](const auto&... theirs) {
        (pair_texts({&place, detail::take_name(names)}, mine, other != nullptr ? &theirs : nullptr, visit), ...);
      });
    });
  }
}

/// What is left of a key in a database that ignores letter case and trailing spaces.
std::string folded_key(std::string_view key) { return lower_case(key.substr(0, key.find_last_not_of(' ') + 1)); }

bool is_location(const TextPlace& place) { return place.member.ends_with("location"); }

bool is_at_risk(const TextPlace& place, const std::string& given, const std::string* known) {
  if (known != nullptr && given == *known) return false;
  // Locations are often long, and their columns hold 4,000 characters.
  constexpr std::size_t safe_location = 1000;
  if (!is_location(place) || given.size() > safe_location) return is_fragile(given);
  return count_characters(given) != given.size() || given.ends_with(' ');
}

bool is_at_risk(const TextPlace&, const Parameters& given, const Parameters* known) {
  std::set<std::string> keys;
  return std::ranges::any_of(given, [&](const auto& entry) {
    const auto& [key, value] = entry;
    if (!keys.insert(folded_key(key)).second) return true;
    if (key == accuracy_key || (known != nullptr && known->contains(key) && known->at(key) == value)) return false;
    return is_fragile(key) || is_fragile(value);
  });
}

/// Shows stored text in a message, unless it is long or may be a secret.
std::string shown_as_stored(std::string_view label, std::string_view stored) {
  constexpr std::string_view secrets[] = {"password", "secret", "token", "credential"};
  const auto is_named = [name = lower_case(label)](std::string_view word) { return contains(name, word); };
  return stored.size() > shortest_cut || std::ranges::any_of(secrets, is_named) ? "" : fmt::format(", as '{}'", stored);
}

void adopt_damage(const TextPlace& place, std::string& given, const std::string* stored, Names& damage) {
  if (stored == nullptr) return;
  // A server gives a location the scheme and the authority that it lacks, and tidies its slashes.
  const auto left = is_location(place) ? parse_location(given) : std::nullopt;
  const auto right = left ? parse_location(*stored) : std::nullopt;
  const auto how = right ? describe_damage(left->path, right->path) : describe_damage(given, *stored);
  if (!how) return;
  damage.push_back(fmt::format("{} was stored {}{}", place.label(), *how, shown_as_stored(place.label(), *stored)));
  given = *stored;
}

void adopt_damage(const TextPlace& place, Parameters& given, const Parameters* stored, Names& damage) {
  if (stored == nullptr) return;
  for (const auto& [key, value] : Parameters(given)) {
    if (const auto found = stored->find(key); found != stored->end()) {
      if (key != accuracy_key) adopt_damage({&place, key}, given[key], &found->second, damage);
      continue;
    }
    const auto twin = std::ranges::find_if(*stored, [&, &wanted = key](const auto& entry) {
      return folded_key(entry.first) == folded_key(wanted) || describe_damage(wanted, entry.first);
    });
    if (twin == stored->end()) continue;
    damage.push_back(fmt::format("the key '{}' of {} was stored {} '{}'", key, place.label(),
                                 given.contains(twin->first) ? "over" : "as", twin->first));
    given.erase(key);
    given[twin->first] = twin->second;
  }
}

}  // namespace

bool checks_text(const ClientCall& call) { return !call.options().verbatim && is_server(call); }

void require_storable(const ClientCall& call, std::string_view what, std::string_view name, std::size_t limit) {
  if (count_characters(name) <= limit || !checks_text(call)) return;
  fail({.code = ErrorCode::invalid_argument, .reason = Reason::text_changed},
       "{} has {} characters, and a metastore's database holds {}; nothing was changed", what, count_characters(name),
       limit);
}

template <class Object>
bool brings_fragile_text(const Object& given, const Object& known) {
  bool found = false;
  pair_texts({}, given, &known, [&](const TextPlace& place, const auto& mine, const auto* theirs) {
    found = found || is_at_risk(place, mine, theirs);
  });
  return found;
}

template <class Object>
Names find_damage(Object& given, const Object& stored) {
  Names damage;
  pair_texts({}, given, &stored, [&](const TextPlace& place, auto& mine, const auto* theirs) {
    adopt_damage(place, mine, theirs, damage);
  });
  return damage;
}

#define POLYHIVE_CHECK_TEXT_OF(Object)                             \
  template bool brings_fragile_text(const Object&, const Object&); \
  template Names find_damage(Object&, const Object&); /* NOLINT(bugprone-macro-parentheses) */
POLYHIVE_CHECK_TEXT_OF(Catalog)
POLYHIVE_CHECK_TEXT_OF(Database)
POLYHIVE_CHECK_TEXT_OF(Table)
POLYHIVE_CHECK_TEXT_OF(Partition)
POLYHIVE_CHECK_TEXT_OF(Function)
POLYHIVE_CHECK_TEXT_OF(Constraint)
POLYHIVE_CHECK_TEXT_OF(Principal)
#undef POLYHIVE_CHECK_TEXT_OF

void refuse_damage(std::string_view object, const Names& damage, const std::function<void()>& undo) {
  if (damage.empty()) return;
  constexpr std::ptrdiff_t most_shown = 3;
  const auto shown = std::min(std::ssize(damage), most_shown);
  std::string problem = fmt::format("the metastore's database cannot hold the text of {}: {}", object,
                                    join({damage.begin(), damage.begin() + shown}, "; "));
  if (shown < std::ssize(damage)) problem += fmt::format("; and {} more", std::ssize(damage) - shown);
  if (!undo)
    fail(interrupted_change(), "{}. The write cannot be undone safely, so that is what is stored now", problem);
  if (const Result<void> undone = attempt(undo); !undone) {
    fail(interrupted_change(), "{}. That is what is stored now, unless undoing the write has worked after all: {}",
         problem, undone.error().message);
  }
  fail({.code = ErrorCode::invalid_argument, .reason = Reason::text_changed},
       "{}. The write was undone, so all is as before", problem);
}

void remove_unused_folder(const ClientCall& call, const std::optional<std::string>& location) {
  const std::optional<Location> folder = parse_location(location);
  if (folder) std::ignore = attempt([&] { files_to_look_at(call).remove_if_empty(*folder); });
}

}  // namespace polyhive::operations
