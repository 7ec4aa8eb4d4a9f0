// This folder has the rules about metastore objects that the library, SQL and the daemon must all follow alike: how
// names are spelled, how columns change, and which locks and parameters are Polyhive's own. It does no I/O.
//
// This file normalizes identifiers and matches them against patterns.
#pragma once

#include "polyhive/fields.hpp"

namespace polyhive {

/// Lower-cases an identifier as servers do, and refuses one that they would misread. `kind` is such as "database".
void normalize_name(std::string_view kind, std::string& name);

/// `*` is any text, `|` separates alternatives, and case is ignored. Servers also read a pattern as a regular
/// expression or as SQL's LIKE, by release, so none is ever sent to them.
bool matches_pattern(std::string_view name, std::string_view pattern);

Names sorted_matches(Names names, std::string_view pattern);

/// Keeps the first of each name, in order.
Names without_repeats(const Names& names);

}  // namespace polyhive
