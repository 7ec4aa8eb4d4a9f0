// Small text helpers for both sides of the barrier. None depends on the locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace polyhive {

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);

std::string_view trim(std::string_view text);

/// Keeps empty pieces, so the result is never empty.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// The location or URL of `name` in `folder`.
std::string below(std::string_view folder, std::string_view name);

/// Whether JSON has more than `levels` of arrays and objects. A parser's own limit takes quadratic time for a long
/// list.
bool nests_deeper(std::string_view json, int levels);

bool is_utf8(std::string_view text);

/// Whether a byte of UTF-8 is other than the first of its character.
inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// Two lower-case digits for each byte.
std::string to_hex(std::string_view bytes);

/// Removes `prefix` from the start of `text`, and returns whether it was there.
bool take_prefix(std::string_view& text, std::string_view prefix);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace polyhive
