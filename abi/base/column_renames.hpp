// What becomes of a table's columns in an alteration, and so of the constraints on them.
#pragma once

#include "polyhive/model.hpp"

namespace polyhive {

/// The result points into `columns`.
std::map<std::string_view, std::string_view> types_by_name(const std::vector<Column>& columns);

/// The new name of each column that has been renamed, and nothing for each that is gone.
using ColumnRenames = std::map<std::string, std::optional<std::string>>;

/// `renamed` maps old names to new ones. Any other column that `after` lacks is gone, whatever has taken its place.
ColumnRenames renames_between(const std::vector<Column>& before, const std::vector<Column>& after,
                              const Parameters& renamed);

/// Gives `columns` their new names. Returns false if one of them is gone.
bool follow(Names& columns, const ColumnRenames& renames);

}  // namespace polyhive
