#include "abi/base/damaged_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "abi/base/text.hpp"

namespace polyhive {
namespace {

bool is_beyond_ascii(char byte) { return static_cast<unsigned char>(byte) >= 0x80; }

std::string_view leading_character(std::string_view text) {
  const auto end = std::find_if_not(text.begin() + 1, text.end(), continues_character);
  return {text.begin(), end};
}

/// What MySQL, Oracle, Java and others put in place of a character that they cannot encode.
bool is_stand_in(std::string_view character) {
  return character == "?" || character == "\u00BF" || character == "\uFFFD" || character == "\x1A";
}

}  // namespace

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

bool is_fragile(std::string_view text) {
  return text.size() > shortest_cut || text.ends_with(' ') || std::ranges::any_of(text, is_beyond_ascii);
}

std::optional<std::string> describe_damage(std::string_view given, std::string_view stored) {
  const std::size_t stored_length = count_characters(stored);
  bool has_replaced = false;
  while (!stored.empty()) {
    const std::string_view character = leading_character(stored);
    stored.remove_prefix(character.size());
    if (given.starts_with(character)) {
      given.remove_prefix(character.size());
    } else if (is_stand_in(character) && !given.empty() && is_beyond_ascii(given.front())) {
      given.remove_prefix(leading_character(given).size());
      has_replaced = true;
    } else if (!is_stand_in(character) || !has_replaced) {  // One character may get several stand-ins.
      return std::nullopt;
    }
  }
  std::vector<std::string> changes;
  if (has_replaced) changes.emplace_back("stripped of the characters that the database cannot encode");
  if (given.find_first_not_of(' ') != std::string_view::npos) {
    if (stored_length < shortest_cut && !is_beyond_ascii(given.front()) && !has_replaced) return std::nullopt;
    changes.push_back(fmt::format("cut to {} characters", stored_length));
  } else if (!given.empty()) {
    changes.emplace_back("stripped of its trailing spaces");
  }
  return changes.empty() ? std::nullopt : std::optional(join(changes, " and "));
}

}  // namespace polyhive
