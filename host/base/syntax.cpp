#include "host/base/syntax.hpp"

#include <algorithm>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"

namespace polyhive::syntax {

void Source::refuse(std::size_t offset, std::string_view problem, ErrorCode code) const {
  constexpr std::size_t excerpt_bytes = 24;
  const auto position = 1 + std::ranges::count(text.substr(0, offset), false, continues_character);
  std::string_view excerpt = text.substr(offset);
  std::size_t size = std::min({excerpt.size(), excerpt.find_first_of("\r\n"), excerpt_bytes});
  while (size > 0 && size < excerpt.size() && continues_character(excerpt[size])) --size;
  excerpt = excerpt.substr(0, size);
  const std::string place = offset == text.size() ? "at its end" : fmt::format("near \"{}\"", excerpt);
  throw Unreadable({code, fmt::format("position {} of the {}, {}: {}", position, what, place, problem), Reason::syntax},
                   problem);
}

std::string quote(std::string_view text, char mark) {
  std::string quoted(1, mark);
  for (const char letter : text) quoted.append(letter == mark ? 2 : 1, letter);
  quoted += mark;
  return quoted;
}

std::string unquote(std::string_view quoted) {
  std::string text;
  for (std::size_t at = 1; at + 1 < quoted.size(); at += quoted[at] == quoted.front() ? 2 : 1) text += quoted[at];
  return text;
}

bool is_word(std::string_view text) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  return text.find_first_not_of(letters) == std::string_view::npos && !text.empty() && text.front() > '9';
}

}  // namespace polyhive::syntax
