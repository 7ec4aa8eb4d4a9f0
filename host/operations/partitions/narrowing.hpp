// What a server is told, so that it sends fewer names and still every one that matches.
#pragma once

#include "abi/codec/module_operations.hpp"
#include "host/filter/spellings.hpp"

namespace polyhive::operations {

/// Exact stored values, by the position of their key.
using Required = std::map<std::size_t, PartitionValue>;

/// The few texts that some keys' values must be, or start with.
using Confined = std::map<std::size_t, filter::Spellings>;

op::FetchPartitionNames narrowed_request(const Table& table, const Required& required, const Confined& confined = {});

}  // namespace polyhive::operations
