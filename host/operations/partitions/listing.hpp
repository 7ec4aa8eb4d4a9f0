// Fetching named partitions, a batch at a time.
//
// In this folder, selection.hpp finds the names that a caller means, helped by narrowing.hpp and key_book.hpp, and
// prefetcher.hpp reads a listing ahead. partitions.cpp has the reads. partition_changes.cpp has the writes, helped by
// partition_updates.hpp, partition_moves.hpp and partition_exchange.cpp.
#pragma once

#include <atomic>
#include <deque>

#include "host/connection/batch.hpp"
#include "host/operations/client_call.hpp"
#include "host/operations/partitions/name_list.hpp"
#include "polyhive/partitions.hpp"

namespace polyhive::detail {

/// A listing holds no connection between batches, so a slow or abandoned reader costs the server nothing.
class Listing {
 public:
  /// Positions among the names.
  struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  struct Fetched {
    std::size_t end = 0;
    std::deque<PartitionBatch> batches{};  ///< Empty batches are left out.
  };

  /// `names` must have no repeats. Those that do not exist are passed over. The time that the server took to list
  /// them tells how large a batch should be.
  Listing(const Table& table, operations::NameList names, std::chrono::nanoseconds time_for_names = {},
          std::optional<std::vector<PartitionField>> fields = {});

  /// Sets how partitions are adjusted, for a listing that goes to the caller.
  void show_as(Presentation presentation) { presentation_ = std::move(presentation); }

  std::size_t size() const { return names_.views.size(); }

  /// Returns the range that the request starting at `begin` should ask for.
  Range range_from(std::size_t begin) const { return {begin, std::min(begin + batch_size_, size())}; }

  /// Thread-safe. A range whose reply is too large is fetched in parts, and later ranges are shorter.
  Fetched fetch(operations::ClientCall& call, Range range);

  /// The next batch of one pass over all the names. After a failure, calling again goes on from the same place.
  std::optional<PartitionBatch> next(const std::function<Fetched(std::size_t begin)>& fetch_from);

  /// Works like the other `next`, but fetches on this thread within the deadline of `call`.
  std::optional<PartitionBatch> next(operations::ClientCall& call);

 private:
  std::string database_;
  std::string table_;
  std::optional<std::vector<PartitionField>> fields_;
  Presentation presentation_;
  operations::NameList names_;
  std::atomic<std::size_t> batch_size_;
  std::size_t fetched_ = 0;
  std::deque<PartitionBatch> ready_;
};

}  // namespace polyhive::detail
