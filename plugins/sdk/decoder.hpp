// The two lists that can be long. Each is checked and decoded in one pass while it arrives, through a small buffer, and
// without an object for each element. The result, or the error, is what generated code gives.
#pragma once

#include "plugins/sdk/exchange.hpp"
#include "plugins/sdk/partition_parser.hpp"

namespace polyhive::sdk {

/// Reads a list of strings, and returns it in CBOR. Call it, or the next, from an `Exchange::ListReader`.
std::string encode_names(Exchange& exchange, Input& in);

/// Most partitions differ from the one before only in their values, times, location and the values of their parameters.
/// Such a one is compared and those are copied. Any other is checked, and goes to a PartitionParser.
BatchBuilder decode_partitions(Exchange& exchange, Input& in, const ReferenceReader& reference);

}  // namespace polyhive::sdk
