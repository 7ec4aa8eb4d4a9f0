#include "host/sql/spelling.hpp"

#include "host/base/characters.hpp"
#include "host/conventions/key_spelling.hpp"
#include "host/conventions/type_text.hpp"

namespace polyhive::sql {
namespace {

/// Hive pads a char, and cuts off what is too long. Here that is no value, since the rest would be lost unnoticed.
std::optional<std::string> spell_text(const Type& type, std::string text) {
  constexpr std::int32_t longest_char = 255;
  if (type.kind != TypeKind::varchar && type.kind != TypeKind::padded_char) return text;
  std::int32_t length = 0;
  for (std::string_view rest = text; !rest.empty(); take_character(rest)) ++length;
  if (length > type.length) return std::nullopt;
  if (type.kind == TypeKind::padded_char && type.length <= longest_char)
    text.append(static_cast<std::size_t>(type.length - length), ' ');
  return text;
}

}  // namespace

Type type_of_key(const Column& key) {
  Result<Type> type = try_read_type(key.type);
  return type ? *std::move(type) : Type{TypeKind::string};
}

bool has_spellings(const Type& type) { return filter::is_comparable(type) && !filter::is_verbatim(type); }

std::optional<std::string> spelling(const Type& type, std::string_view text, bool since_hive_3) {
  if (!filter::is_comparable(type) || (text.empty() && !has_spellings(type))) return std::string(text);
  const std::optional<filter::Value> value = filter::parse_value(type, text, filter::Excess::round);
  if (!value || text.empty()) return std::nullopt;
  if (const auto* bytes = std::get_if<std::string>(&*value)) return spell_text(type, *bytes);
  std::string usual = filter::usual_spelling(type, *value);
  const bool has_fraction = usual.find('.') != std::string::npos;
  if (type.kind == TypeKind::timestamp && !has_fraction && !since_hive_3) return usual + ".0";
  if (type.kind == TypeKind::decimal && has_fraction) usual.erase(usual.find_last_not_of('0') + 1);
  if (usual.ends_with('.')) usual.pop_back();
  return usual;
}

}  // namespace polyhive::sql
