#include "host/operations/partitions/narrowing.hpp"

#include <algorithm>

#include "abi/base/partition_name.hpp"

namespace polyhive::operations {
namespace {

/// Servers turn a value into a regular expression or a LIKE pattern. In both, '.' and '_' at worst match too much, but
/// other punctuation can match too little.
constexpr std::string_view safe_to_send = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";

bool is_safe(std::string_view text) {
  return !text.empty() && text.find_first_not_of(safe_to_send) == std::string_view::npos;
}

/// The first key that narrows the names further than `values` do.
std::optional<op::ValueChoice> choose(const Table& table, const Names& values, const Confined& confined) {
  for (auto [key, spellings] : confined) {
    if (key < values.size() && !values[key].empty()) continue;
    if (spellings.are_starts) {
      if (key < values.size() || key + 1 == table.partition_keys.size()) continue;
      for (std::string& text : spellings.texts)
        text.resize(std::min(text.size(), text.find_first_not_of(safe_to_send)));
    }
    if (std::ranges::all_of(spellings.texts, is_safe)) {
      return op::ValueChoice{static_cast<std::int32_t>(key), std::move(spellings.texts), spellings.are_starts};
    }
  }
  return std::nullopt;
}

}  // namespace

op::FetchPartitionNames narrowed_request(const Table& table, const Required& required, const Confined& confined) {
  op::FetchPartitionNames request{table.database, table.name};
  for (const auto& [key, value] : required) {
    if (value && !is_safe(*value)) continue;
    request.values.resize(key + 1);
    request.values[key] = value.value_or(std::string(default_partition));
  }
  request.choice = choose(table, request.values, confined);
  return request;
}

}  // namespace polyhive::operations
