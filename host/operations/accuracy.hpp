// The parameter COLUMN_STATS_ACCURATE, by which a table or a partition says that its statistics are exact. Hive then
// answers count(*), min and max from them without reading a file, so the mark must go when they may not be.
#pragma once

#include "host/operations/client_call.hpp"

namespace polyhive::operations {

/// Takes the mark off `after` if it has another row count or location than `before`. A writer who changes the mark too,
/// or whose `environment` says where the figures come from, is taken at its word, and so is a verbatim call.
void doubt_changed_figures(const ClientCall& call, const Table& before, Table& after,
                           const std::optional<Parameters>& environment);
void doubt_changed_figures(const ClientCall& call, const Partition& before, Partition& after,
                           const std::optional<Parameters>& environment);

/// The columns whose statistics are marked exact.
Names accurate_columns(const Parameters& parameters);

/// Takes the mark off these columns. Returns whether any had it.
bool doubt_columns(Parameters& parameters, const Names& columns);

}  // namespace polyhive::operations
