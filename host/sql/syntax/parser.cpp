#include "host/sql/parser.hpp"

#include <utility>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"
#include "host/base/characters.hpp"
#include "host/base/syntax.hpp"
#include "host/sql/syntax/lexicon.hpp"
#include "host/sql/syntax/tree.hpp"

namespace polyhive::sql {
namespace {

using namespace syntax;

/// Returns the position at the end of `text`, which begins at `position`.
Position advance(Position position, std::string_view text) {
  while (!text.empty()) {
    const std::string_view sign = text.starts_with("\r\n") ? "\r\n" : first_character(text).bytes;
    if (sign.front() == '\n' || sign.front() == '\r') {
      position = {position.line + 1, 1};
    } else {
      ++position.column;
    }
    text.remove_prefix(sign.size());
  }
  return position;
}

/// Describes the word or character that `rest` starts with. It never shows a string, which may hold a secret.
std::string near(std::string_view rest) {
  constexpr std::size_t longest = 40;
  if (rest.empty()) return "at the end";
  if (rest.starts_with("\xC2\xA0")) return "at a no-break space, as text copied from a web page has";
  Input in(rest.substr(0, longest), "");
  const bool is_word = peg::parse<lexicon::Word>(in);
  const std::string_view sign = first_character(rest).bytes;
  return "near " + quote_string(is_word ? std::string_view(rest.begin(), in.current()) : sign);
}

/// A setting's value is as typed, so what looks like the start of a string or a comment in it may have no end.
bool is_runaway_setting(std::string_view text, bool is_left_open) {
  Input in(text, "");
  if (!peg::parse<peg::seq<peg::istring<'s', 'e', 't'>, peg::space>>(in) || !contains(text, ";")) return false;
  return is_left_open || contains(text.substr(text.find(';')), "\n");
}

}  // namespace

Statement parse(std::string_view text, Position start) {
  if (text.size() > max_statement_bytes) {
    fail(ErrorCode::limit_exceeded, "the statement has {} bytes, and the limit is {}", text.size(),
         max_statement_bytes);
  }
  try {
    return build_statement(read_tree(text));
  } catch (const Mistake& mistake) {
    const auto [line, column] = advance(start, {text.begin(), mistake.place});
    fail({.code = mistake.code, .reason = Reason::syntax}, "line {}, column {}, {}: {}", line, column,
         near({mistake.place, text.end()}), mistake.problem);
  }
}

std::vector<Piece> split_script(std::string_view script) {
  std::vector<Piece> pieces;
  Position position;
  Input in(script, "");
  for (const char* counted = script.begin(); peg::parse<lexicon::Blanks>(in) && !in.empty();) {
    const char* start = in.current();
    peg::parse<peg::star<lexicon::AnyBut<';'>, lexicon::Blanks>>(in);
    bool is_closed = !in.empty() && in.peek_char() == ';';
    std::string_view text(start, is_closed ? in.current() : script.end());
    if (is_runaway_setting(text, !is_closed && !in.empty())) {
      text = text.substr(0, text.find(';'));
      is_closed = true;
    }
    position = advance(position, {std::exchange(counted, start), start});
    if (!text.empty()) pieces.push_back({text, position, is_closed});
    if (!is_closed) break;
    in.restart();
    in.bump(static_cast<std::size_t>(text.end() + 1 - script.begin()));
  }
  return pieces;
}

}  // namespace polyhive::sql
