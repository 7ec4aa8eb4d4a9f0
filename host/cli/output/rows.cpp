#include "host/cli/output/rows.hpp"

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cwchar>

#include "host/base/syntax.hpp"

namespace polyhive::cli {
namespace {

constexpr std::size_t gap = 2;

/// A wider cell pushes the rest of its own row aside, rather than padding all the others.
constexpr std::size_t widest_column = 120;

std::size_t width_of(char32_t code) {
  if (code < 0x80) return 1;
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(unicode);
  const int width = wcwidth(static_cast<wchar_t>(code));
  uselocale(previous);
  return width < 0 ? 1 : static_cast<std::size_t>(width);
}

bool is_signed_number(std::string_view text) {
  if (!text.starts_with('-') && !text.starts_with('+')) return false;
  text.remove_prefix(1);
  if (text.find_first_of("0123456789.") != 0) return false;  // Rules out a second sign, "inf" and "nan".
  double number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end();
}

std::string csv_field(std::string text) {
  if (text.find_first_of("=+-@\t\r\n") == 0 && !is_signed_number(text)) text.insert(text.begin(), '\'');
  // A spreadsheet may also split at a semicolon or a tab, and a formula could then start there.
  if (!text.empty() && text.find_first_of("\",;\t\r\n") == std::string::npos) return text;
  return syntax::quote(text, '"');
}

}  // namespace

void AlignedTable::add(const Row& row) {
  widths_.resize(std::max(widths_.size(), row.size()));
  Names& texts = pending_.emplace_back();
  for (std::size_t column = 0; column < row.size(); ++column) {
    const std::size_t width = display_width(texts.emplace_back(row[column] ? visible(*row[column]) : "NULL"));
    if (width <= widest_column) widths_[column] = std::max(widths_[column], width);
  }
}

void AlignedTable::write(Stream& stream) {
  for (const Names& texts : pending_) {
    std::string line;
    std::size_t padding = 0;  // It is written only if more text follows, so that no line ends in spaces.
    for (std::size_t column = 0; column < texts.size(); ++column) {
      if (!texts[column].empty()) line.append(std::exchange(padding, 0), ' ').append(texts[column]);
      padding += widths_[column] - std::min(widths_[column], display_width(texts[column])) + gap;
    }
    stream.write(line + '\n');
  }
  pending_.clear();
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += width_of(take_character(text).code.value_or(U'?'));
  return width;
}

std::string csv_line(const Row& row) {
  std::string line;
  for (const Cell& cell : row) {
    if (&cell != row.data()) line += ',';
    if (cell) line += csv_field(*cell);
  }
  return line + "\r\n";
}

}  // namespace polyhive::cli
