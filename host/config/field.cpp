#include "host/config/field.hpp"

#include <array>
#include <span>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"
#include "host/base/number.hpp"
#include "host/config/quantity.hpp"
#include "host/net/endpoint.hpp"
#include "host/net/url.hpp"

namespace polyhive::config {
namespace {

using namespace std::string_view_literals;

// Each list of names is in the order of its enum's values.
auto choices(Authentication) { return std::array{"none"sv, "plain"sv, "kerberos"sv, "token"sv, "bearer"sv}; }
auto choices(Protection) { return std::array{"authentication"sv, "integrity"sv, "privacy"sv}; }
auto choices(Protocol) { return std::array{"binary"sv, "compact"sv}; }
auto choices(EndpointOrder) { return std::array{"sequential"sv, "random"sv}; }
auto choices(Isolation) { return std::array{"library"sv, "process"sv}; }

template <class Enum>
concept Choice = requires(Enum value) { choices(value); };

std::size_t index_of(std::string_view text, std::span<const std::string_view> names, const Place& place) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (equal_ignoring_case(text, names[index])) return index;
  }
  place.refuse(fmt::format("{} or {}", join({names.begin(), names.end() - 1}, ", "), names.back()), text);
}

struct TextReader {
  std::string_view text;
  const Place& place;

  void operator()(std::string* target) const { *target = text; }
  void operator()(std::optional<std::string>* target) const {
    *target = text.empty() ? std::nullopt : std::optional<std::string>(text);
  }
  void operator()(bool* target) const { *target = parse_boolean(text, place); }
  void operator()(Switch* target) const { *target = parse_boolean(text, place); }
  template <Choice Enum>
  void operator()(Enum* target) const {
    *target = static_cast<Enum>(index_of(text, choices(Enum{}), place));
  }
  void operator()(kind::File file) const { *file.target = text.empty() ? "" : resolve(text, place.folder).string(); }
  void operator()(kind::TicketCache cache) const {
    contains(text, ":") ? (*this)(cache.target) : (*this)(kind::File{cache.target});
  }
  void operator()(kind::Count count) const { *count.target = parse_count(text, count.least, place); }
  void operator()(kind::Size size) const {
    *size.target = parse_size(text).value_or(0);
    if (*size.target == 0) place.refuse(R"(a size from 1 byte to 1TiB, such as "256MiB")", text);
  }
  void operator()(kind::Pause pause) const {
    const auto time = parse_time(text, place.in_site_file);
    if (!time || (*time > longest_time && !place.in_site_file)) {
      place.refuse(R"(a time of up to 1000h, such as "500ms", "5s" or "2m")", text);
    }
    *pause.target = std::min(*time, longest_time);
  }
  void operator()(kind::Timeout deadline) const {
    (*this)(kind::Pause{deadline.target});
    if (deadline.target->count() > 0) return;
    if (!place.in_site_file) place.refuse("a time of at least 1ms", text);
    *deadline.target = longest_time;
  }
  void operator()(const auto&) const { fail(ErrorCode::internal, "{} is not read from text", place.subject); }
};

struct ListReader {
  const Names& items;
  const Place& place;

  void operator()(Names* target) const { *target = items; }
  void operator()(std::vector<Protection>* target) const {
    if (items.empty()) place.refuse("at least one level");
    target->clear();
    for (const std::string& item : items) TextReader{item, place}(&target->emplace_back());
  }
  void operator()(kind::Uris uris) const {
    const std::string all = join(items, ",");
    if (net::is_store_uri(all)) {
      const std::string_view path = trim(std::string_view(all).substr(all.find(':') + 1));
      const bool is_file = lower_case(all).starts_with("local:") && !path.empty();
      *uris.target = is_file ? "local:" + resolve(path, place.folder).string() : all;
      return;
    }
    if (contains(all, "@")) place.refuse("URIs with no user or password in them");
    const Names each = list_of(all);
    if (each.empty()) place.refuse("at least one URI");
    for (const std::string& uri : each) {
      if (!contains(uri, "://")) place.refuse("URIs such as thrift://HOST:PORT", uri);
    }
    *uris.target = join(each, ",");
  }
  void operator()(kind::Modules modules) const {
    if (items.empty()) place.refuse("at least one source");
    modules.target->clear();
    for (const std::string& item : items) {
      modules.target->push_back(item == "builtin" || net::is_url(item) ? item : resolve(item, place.folder).string());
    }
  }
  void operator()(const auto&) const { fail(ErrorCode::internal, "{} is not a list", place.subject); }
};

struct Shower {
  std::string operator()(std::string* text) const { return *text; }
  std::string operator()(std::optional<std::string>* text) const { return text->value_or(""); }
  std::string operator()(bool* flag) const { return *flag ? "true" : "false"; }
  std::string operator()(Switch* flag) const {
    return flag->is_given() ? fmt::format("{}", static_cast<bool>(*flag)) : "";
  }
  std::string operator()(Names* list) const { return join(*list, ", "); }
  std::string operator()(std::size_t* count) const { return std::to_string(*count); }
  std::string operator()(std::chrono::milliseconds* time) const { return show_time(*time); }
  std::string operator()(kind::Size size) const { return show_size(*size.target); }
  template <Choice Enum>
  std::string operator()(Enum* value) const {
    return std::string(choices(Enum{}).at(static_cast<std::size_t>(*value)));
  }
  std::string operator()(std::vector<Protection>* levels) const {
    Names names;
    for (Protection& level : *levels) names.push_back((*this)(&level));
    return join(names, ", ");
  }
  std::string operator()(kind::Modules modules) const {
    Names sources;
    for (const std::string& source : *modules.target) sources.push_back(net::without_secrets(source));
    return join(sources, ", ");
  }
  std::string operator()(Parameters* map) const {
    Names names;
    for (const auto& entry : *map) names.push_back(entry.first + "=(hidden)");
    return join(names, ", ");
  }
  std::string operator()(Secret* secret) const {
    if (!secret->file.empty()) return "(in the file " + secret->file + ')';
    if (!secret->environment.empty()) return "(in the variable " + secret->environment + ')';
    return secret->value.empty() ? "" : "(hidden)";
  }
  std::string operator()(const auto& wrapper) const { return (*this)(wrapper.target); }
};

}  // namespace

void Place::refuse(std::string_view expected, std::optional<std::string_view> text) const {
  if (!text) fail(ErrorCode::invalid_argument, "{} takes {}", subject, expected);
  // A closing tag or quote that is missing makes a value swallow the lines after it, which may hold a secret.
  const std::string_view start = text->substr(0, std::min<std::size_t>(text->find('\n'), 80));
  fail(ErrorCode::invalid_argument, "{} takes {}, not '{}{}'", subject, expected, start, start == *text ? "" : "...");
}

Names list_of(std::string_view text) {
  Names items;
  for (const std::string_view piece : split(text, ',')) {
    if (!trim(piece).empty()) items.emplace_back(trim(piece));
  }
  return items;
}

bool parse_boolean(std::string_view text, const Place& place) {
  return index_of(text, std::array{"true"sv, "false"sv}, place) == 0;
}

std::size_t parse_count(std::string_view text, std::size_t least, const Place& place) {
  constexpr std::size_t most = 0x7FFFFFFF;
  if (const auto count = number_in<std::size_t>(text); count && *count >= least && *count <= most) return *count;
  place.refuse(fmt::format("a whole number from {} to {}", least, most), text);
}

bool is_list(const Field& field) {
  return std::holds_alternative<Names*>(field) || std::holds_alternative<std::vector<Protection>*>(field) ||
         std::holds_alternative<kind::Uris>(field) || std::holds_alternative<kind::Modules>(field);
}

void assign_text(const Field& field, std::string_view text, const Place& place) {
  if (std::holds_alternative<kind::Uris>(field) && net::is_store_uri(text)) {
    return assign_list(field, {std::string(trim(text))}, place);
  }
  is_list(field) ? assign_list(field, list_of(text), place) : std::visit(TextReader{trim(text), place}, field);
}

void assign_list(const Field& field, const Names& items, const Place& place) {
  std::visit(ListReader{items, place}, field);
}

Names choices_of(const Field& field) {
  return std::visit(
      []<class Target>(const Target&) {
        using Value = std::remove_pointer_t<Target>;
        using Item = std::conditional_t<std::same_as<Value, std::vector<Protection>>, Protection, Value>;
        Names words;
        if constexpr (Choice<Item>) {
          for (const std::string_view word : choices(Item{})) words.emplace_back(word);
        }
        return words;
      },
      field);
}

std::string show(const Field& field) { return std::visit(Shower{}, field); }

}  // namespace polyhive::config
