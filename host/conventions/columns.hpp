// Changes to the data columns of a table that is about to be written back. Names are in lower case. All fail with
// `unsupported` if readers take the table's schema from elsewhere. Spark's copy of the schema of a table in one of
// Hive's formats is changed when the table is written.
#pragma once

#include "polyhive/model.hpp"

namespace polyhive {

std::vector<Column>::iterator find_column(Table& table, const std::string& name);

void add_columns(Table& table, const std::vector<Column>& columns);

/// Also renames the column wherever the table's buckets, sorting or skew name it.
void rename_column(Table& table, const std::string& name, const std::string& new_name);

/// Both refuse to remove a column that the table is bucketed, sorted or skewed by.
void drop_column(Table& table, const std::string& name);
void replace_columns(Table& table, const std::vector<Column>& columns);

}  // namespace polyhive
