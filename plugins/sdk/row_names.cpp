#include "plugins/sdk/row_names.hpp"

#include <algorithm>
#include <set>

#include "abi/base/damaged_text.hpp"
#include "abi/base/failure.hpp"
#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"

namespace polyhive::sdk {
namespace {

/// The values of those names that have an empty one, as only Glue's can.
std::set<PartitionValues> with_empty_value(const Names& names) {
  std::set<PartitionValues> found;
  for (const std::string& name : names) {
    if (name.ends_with('=') || contains(name, "=/")) found.insert(parse_partition_name(name));
  }
  return found;
}

/// The values as a name holds them. Unless they are among `exact`, an empty one is the default partition, as in Hive.
PartitionValues as_named(const BatchBuilder::Row& row, const std::set<PartitionValues>& exact) {
  PartitionValues values;
  values.reserve(row.values.size());
  for (const std::string_view value : row.values) {
    values.push_back(value == default_partition ? PartitionValue() : std::string(value));
  }
  if (!exact.contains(values)) std::ranges::replace(values, PartitionValue(""), PartitionValue());
  return values;
}

bool is_cut_from(const PartitionValue& stored, const PartitionValue& named) {
  return stored == named || (stored && named && stored->size() >= shortest_cut && named->starts_with(*stored));
}

/// The server's database may ignore trailing spaces, and so answer one name with its neighbour too.
bool is_padded_alike(std::string_view name, PartitionValues values) {
  PartitionValues named = parse_partition_name(name);
  for (PartitionValues* each : {&named, &values}) {
    if (!each->empty() && each->back()) each->back()->erase(each->back()->find_last_not_of(' ') + 1);
  }
  return named == values;
}

std::vector<Column> keys_of(std::string_view name) {
  std::vector<Column> keys;
  for (const std::string_view piece : split(name, '/')) {
    keys.push_back({parse_partition_name(fmt::format("={}", split(piece, '=').front())).front().value_or("")});
  }
  return keys;
}

}  // namespace

bool plainly_names(std::string_view name, std::span<const std::string_view> values) {
  return std::ranges::none_of(values, &std::string_view::empty) && name_has_values(name, values);
}

RowNames::NamedRows RowNames::match(const Names& names, std::span<Row> rows) {
  NamedRows named;
  named.reserve(rows.size());
  // Most servers answer in the order of the names, which is mostly the order asked.
  auto name = names.begin();
  auto row = rows.begin();
  for (; name != names.end() && row != rows.end() && plainly_names(*name, row->values); ++name, ++row) {
    named.emplace_back(*name, &*row);
  }
  if (row == rows.end()) return named;
  const std::set<PartitionValues> exact = with_empty_value(names);
  std::multimap<PartitionValues, Row*> unnamed;
  for (; row != rows.end(); ++row) unnamed.emplace(as_named(*row, exact), &*row);
  for (; name != names.end() && !unnamed.empty(); ++name) {
    if (const auto found = unnamed.extract(parse_partition_name(*name))) named.emplace_back(*name, found.mapped());
  }
  if (!unnamed.empty()) name_strays(names, unnamed, named);
  return named;
}

/// A server's database may have cut a partition's values and kept its whole name. Such a row gets the values that its
/// name has. It may also take one name for another, and such a row gets the name that its values make.
void RowNames::name_strays(const Names& names, const std::multimap<PartitionValues, Row*>& strays, NamedRows& rows) {
  std::set<std::string_view> unanswered(names.begin(), names.end());
  for (const auto& row : rows) unanswered.erase(row.first);
  std::set<PartitionValues> met;  // A reply may repeat a row any number of times.
  for (const auto& [values, row] : strays) {
    if (met.contains(values)) continue;
    const auto fits = [&](std::string_view name) { return parse_partition_name(name).size() == values.size(); };
    const auto cut = std::ranges::find_if(unanswered, [&](std::string_view name) {
      return std::ranges::equal(values, parse_partition_name(name), is_cut_from);
    });
    if (cut == unanswered.end()) {
      met.insert(values);
      if (std::ranges::count(names, values, parse_partition_name) > 0) continue;
    }
    const auto name = cut != unanswered.end() ? cut : std::ranges::find_if(unanswered, fits);
    if (name == unanswered.end()) {
      if (std::ranges::any_of(names, [&](const auto& one) { return is_padded_alike(one, values); })) continue;
      fail(ErrorCode::server_error, "the server sent a partition whose values fit none of the names asked for, at '{}'",
           row->location.value_or(""));
    }
    Mended& mended = mended_.emplace_front();
    mended.values = cut != unanswered.end() ? parse_partition_name(*name) : values;
    mended.name = cut != unanswered.end() ? std::string(*name) : make_partition_name(keys_of(*name), values);
    for (const PartitionValue& value : mended.values)
      mended.views.push_back(value ? std::string_view(*value) : default_partition);
    row->values = mended.views;
    rows.emplace_back(mended.name, row);
    unanswered.erase(name);
  }
  std::map<std::string_view, std::size_t> positions;
  for (const std::string& name : names) positions.emplace(name, positions.size());
  std::ranges::stable_sort(rows, {}, [&](const auto& row) {
    return positions.contains(row.first) ? positions.at(row.first) : positions.size();
  });
}

}  // namespace polyhive::sdk
