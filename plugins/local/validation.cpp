#include "plugins/local/validation.hpp"

#include <algorithm>
#include <set>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"

namespace polyhive::local {
namespace {

using enum ErrorCode;

constexpr std::size_t max_name_bytes = 255;

/// Like Hive, it looks only at the first word.
bool is_type(std::string_view type) {
  constexpr std::string_view words[] = {"array",
                                        "bigint",
                                        "binary",
                                        "boolean",
                                        "char",
                                        "date",
                                        "datetime",
                                        "decimal",
                                        "double",
                                        "float",
                                        "int",
                                        "integer",
                                        "interval_day_time",
                                        "interval_year_month",
                                        "map",
                                        "numeric",
                                        "smallint",
                                        "string",
                                        "struct",
                                        "timestamp",
                                        "timestamp_ns",
                                        "timestamptz_ns",
                                        "tinyint",
                                        "uniontype",
                                        "unknown",
                                        "varchar",
                                        "variant",
                                        "void"};
  type = trim(type);
  return type == "<derived from deserializer>" ||
         std::ranges::count(words, lower_case(type.substr(0, type.find_first_of("<( ")))) > 0;
}

}  // namespace

void validate_name(std::string_view kind, std::string_view name) {
  const auto is_allowed = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '\\'; };
  if (!name.empty() && name.size() <= max_name_bytes && std::ranges::all_of(name, is_allowed)) return;
  fail(invalid_argument, "'{}' is not a valid name of a {}: use 1 to {} printable ASCII characters, and no backslash",
       name, kind, max_name_bytes);
}

void validate(const Table& table) {
  validate_name("table", table.name);
  std::set<std::string_view> names;
  for (const auto* columns : {&table.storage.columns, &table.partition_keys}) {
    for (const Column& column : *columns) {
      if (!is_type(column.type))
        fail(invalid_argument, "the column {} has no valid type: '{}'", column.name, column.type);
      if (!names.insert(column.name).second) fail(invalid_argument, "the column {} is given twice", column.name);
    }
  }
  if (!table.storage.skew) return;
  for (const std::string& column : table.storage.skew->columns) {
    if (!names.contains(lower_case(column)))
      fail(invalid_argument, "the table is skewed by {}, which is no column", column);
  }
}

bool same_names_and_types(const std::vector<Column>& left, const std::vector<Column>& right) {
  return std::ranges::equal(left, right, [](const Column& one, const Column& other) {
    return one.name == other.name && one.type == other.type;
  });
}

}  // namespace polyhive::local
