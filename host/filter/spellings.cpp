#include "host/filter/spellings.hpp"

#include <algorithm>
#include <chrono>

#include "abi/base/text.hpp"

namespace polyhive::filter {
namespace {

using std::chrono::year_month_day;

constexpr Int128 nanoseconds_per_day = nanoseconds_per_second * 60 * 60 * 24;

std::optional<Spellings> spell_texts(const std::vector<ValueSet::Range>& ranges) {
  const auto text = [](const ValueSet::Cut& cut) { return std::get<std::string>(cut.value); };
  const auto is_one_value = [](const ValueSet::Range& range) { return range.from.value == range.to.value; };
  Spellings spellings;
  if (ranges.size() <= max_spellings && std::ranges::all_of(ranges, is_one_value)) {
    for (const ValueSet::Range& range : ranges) spellings.texts.push_back(text(range.from));
    return spellings;
  }
  // Bytes are compared, so all that lies between two texts starts with what they both start with.
  const std::string first = text(ranges.front().from);
  const std::string last = text(ranges.back().to);
  return Spellings{{{first.begin(), std::ranges::mismatch(first, last).in1}}, true};
}

/// Adds the number to each text in both ways that it may be stored: with two digits, and with as few as it needs.
Names with_number(const Names& texts, unsigned number, std::string_view after) {
  Names longer;
  for (const std::string& text : texts) {
    longer.push_back(fmt::format("{}{:02}{}", text, number, after));
    if (number < 10) longer.push_back(fmt::format("{}{}{}", text, number, after));
  }
  return longer;
}

std::optional<Spellings> spell_dates(const ValueSet::Cut& from, const ValueSet::Cut& to) {
  const auto day_at = [](const ValueSet::Cut& cut, int step) {
    const auto days = static_cast<int>(std::get<Int128>(cut.value) / nanoseconds_per_day);
    return year_month_day(std::chrono::sys_days(std::chrono::days(days + step)));
  };
  // A date may be compared with a moment within a day. Such a bound is not worth the rounding.
  if (std::get<Int128>(from.value) % nanoseconds_per_day != 0 ||
      std::get<Int128>(to.value) % nanoseconds_per_day != 0) {
    return std::nullopt;
  }
  const year_month_day first = day_at(from, from.is_after ? 1 : 0);
  const year_month_day last = day_at(to, to.is_after ? 0 : -1);
  if (first.year() != last.year()) return std::nullopt;
  const Names year{fmt::format("{:04}-", static_cast<int>(first.year()))};
  if (first.month() != last.month()) return Spellings{year, true};
  const Names month = with_number(year, static_cast<unsigned>(first.month()), "-");
  if (first != last) return Spellings{month, true};
  return Spellings{with_number(month, static_cast<unsigned>(first.day()), "")};
}

}  // namespace

std::optional<Spellings> spellings_of(const ValueSet& values, const Type& type) {
  const std::vector<ValueSet::Range> ranges = values.bounded_ranges();
  if (ranges.empty()) return std::nullopt;
  if (is_verbatim(type)) return spell_texts(ranges);
  return type.kind == TypeKind::date ? spell_dates(ranges.front().from, ranges.back().to) : std::nullopt;
}

}  // namespace polyhive::filter
