#include "abi/base/column_renames.hpp"

namespace polyhive {

std::map<std::string_view, std::string_view> types_by_name(const std::vector<Column>& columns) {
  std::map<std::string_view, std::string_view> types;
  for (const Column& column : columns) types.emplace(column.name, column.type);
  return types;
}

ColumnRenames renames_between(const std::vector<Column>& before, const std::vector<Column>& after,
                              const Parameters& renamed) {
  ColumnRenames renames(renamed.begin(), renamed.end());
  const auto remaining = types_by_name(after);
  for (const Column& column : before) {
    if (!remaining.contains(column.name)) renames.try_emplace(column.name);
  }
  return renames;
}

bool follow(Names& columns, const ColumnRenames& renames) {
  for (std::string& column : columns) {
    const auto fate = renames.find(column);
    if (fate == renames.end()) continue;
    if (!fate->second) return false;
    column = *fate->second;
  }
  return true;
}

}  // namespace polyhive
