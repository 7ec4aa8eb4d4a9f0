#include "host/base/like.hpp"

#include "host/base/characters.hpp"

namespace polyhive {

std::optional<LikePattern> LikePattern::compile(std::string_view pattern, std::string_view escape) {
  using enum Piece::Kind;
  LikePattern compiled;
  std::vector<Piece>& pieces = compiled.pieces_;
  while (!pattern.empty()) {
    std::string_view character = take_character(pattern).bytes;
    Piece::Kind kind = character == "%" ? any_text : character == "_" ? one_character : literal;
    if (character == escape) {
      character = take_character(pattern).bytes;
      if (character != "%" && character != "_" && character != escape) return std::nullopt;
      kind = literal;
    }
    if (pieces.empty() || pieces.back().kind != kind || kind == one_character) pieces.push_back({kind});
    if (kind == literal) pieces.back().text += character;
  }
  return compiled;
}

std::string_view LikePattern::start() const { return pieces_.empty() ? std::string_view() : pieces_.front().text; }

bool LikePattern::matches(std::string_view text) const {
  using enum Piece::Kind;
  // After a mismatch it is enough to let the last '%' match more text. Going back to an earlier one gains nothing.
  std::optional<std::size_t> after_wildcard;
  std::string_view untaken;
  for (std::size_t next = 0; next < pieces_.size() || !text.empty();) {
    const Piece* piece = next < pieces_.size() ? &pieces_[next++] : nullptr;
    if (piece != nullptr && piece->kind == any_text) {
      after_wildcard = next;
      untaken = text;
    } else if (piece != nullptr && piece->kind == one_character && !text.empty()) {
      take_character(text);
    } else if (piece != nullptr && piece->kind == literal && text.starts_with(piece->text)) {
      text.remove_prefix(piece->text.size());
    } else {
      if (!after_wildcard || untaken.empty()) return false;
      take_character(untaken);
      text = untaken;
      next = *after_wildcard;
    }
  }
  return true;
}

}  // namespace polyhive
