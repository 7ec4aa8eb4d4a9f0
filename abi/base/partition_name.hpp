// Partition names such as "day=2024-01-01/city=a%2Fb".
#pragma once

#include <span>

#include "polyhive/model.hpp"

namespace polyhive {

/// How Hive stores a null partition value.
inline constexpr std::string_view default_partition = "__HIVE_DEFAULT_PARTITION__";

/// These turn null into `default_partition`, and back. An empty value is not null: Glue keeps the two apart.
Names stored_texts(const PartitionValues& values);
PartitionValues parsed_values(const Names& texts);

/// The values in a stored name. A '%' that starts no escape is itself.
PartitionValues parse_partition_name(std::string_view name);

/// Whether a stored name holds these values, where an empty one is the default partition. It parses nothing that it
/// need not.
bool name_has_values(std::string_view name, std::span<const std::string_view> values);

/// The name that a current Hive gives to these values. A stored name can differ, so prefer one wherever it is known.
/// Requires as many values as keys.
std::string make_partition_name(const std::vector<Column>& keys, const PartitionValues& values);

}  // namespace polyhive
