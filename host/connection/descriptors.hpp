// The distinct storage descriptors of a batch. Most batches have one or two. Where each partition has its own, building
// their columns would take most of a listing's time and memory, so that waits until a reader asks.
#pragma once

#include <mutex>

#include "polyhive/model.hpp"

namespace polyhive::detail {

/// Thread-safe.
class Descriptors {
 public:
  /// Takes their CBOR, which must outlive it. Fails now if one cannot be decoded.
  explicit Descriptors(const std::vector<std::string_view>& encoded);

  const StorageDescriptor& operator[](std::size_t index) const;

 private:
  struct Entry {
    std::string_view encoded;
    std::unique_ptr<const StorageDescriptor> decoded;
  };

  mutable std::mutex mutex_;  ///< Guards the entries that were left for later.
  mutable std::vector<Entry> entries_;
};

}  // namespace polyhive::detail
