#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace polyhive {

/// SQL's LIKE: '%' is any text, '_' is one UTF-8 character, and letter case matters.
class LikePattern {
 public:
  /// `escape` is one character, or empty for none. Returns nothing if the pattern escapes anything but '%', '_' or the
  /// escape itself.
  static std::optional<LikePattern> compile(std::string_view pattern, std::string_view escape);

  /// Takes time at most in proportion to the square of the text's length, whatever the pattern.
  bool matches(std::string_view text) const;

  /// What every text that matches starts with.
  std::string_view start() const;

 private:
  struct Piece {
    enum class Kind { literal, one_character, any_text } kind;
    std::string text{};
  };

  std::vector<Piece> pieces_;
};

}  // namespace polyhive
