// The partition keys that tables had when they were last listed. They are a guess, with which the next listing can ask
// for the names while it reads the table.
#pragma once

#include <mutex>

#include "polyhive/model.hpp"

namespace polyhive::operations {

/// Thread-safe.
class KeyBook {
 public:
  /// Returns a table that has only its names and its keys.
  std::optional<Table> find(const std::string& database, const std::string& table) const {
    const std::scoped_lock lock(mutex_);
    const auto found = keys_.find({database, table});
    if (found == keys_.end()) return std::nullopt;
    return Table{.database = database, .name = table, .partition_keys = found->second};
  }

  void note(const Table& table) {
    const std::scoped_lock lock(mutex_);
    if (keys_.size() == max_tables) keys_.clear();
    keys_[{table.database, table.name}] = table.partition_keys;
  }

  void forget(const Table& table) {
    const std::scoped_lock lock(mutex_);
    keys_.erase({table.database, table.name});
  }

 private:
  static constexpr std::size_t max_tables = 10'000;

  mutable std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::vector<Column>> keys_;
};

}  // namespace polyhive::operations
