// What Hive refuses as `invalid_argument` before it stores anything.
#pragma once

#include "polyhive/model.hpp"

namespace polyhive::local {

/// `kind` is what the name is of, such as "table".
void validate_name(std::string_view kind, std::string_view name);

/// Checks the name, the columns and what refers to columns.
void validate(const Table& table);

bool same_names_and_types(const std::vector<Column>& left, const std::vector<Column>& right);

}  // namespace polyhive::local
