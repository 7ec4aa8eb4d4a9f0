// A record batch of partitions from a module, checked once so that reading it needs no checks.
#pragma once

#include "host/connection/descriptors.hpp"
#include "host/loader/barrier.hpp"
#include "polyhive/partitions.hpp"

namespace polyhive::detail {

/// One row of a column of strings, which may have a dictionary.
std::string_view text_at(const ArrowArray& array, std::size_t row);

/// The changes that are applied to a module's partitions before the caller sees them.
struct Presentation {
  std::string prefix{};                ///< The route's prefix, which is put before the names of databases.
  void (*mark)(Partition&) = nullptr;  ///< If it is set, it fills in `as_read` on each copied partition.
};

class Batch {
 public:
  /// Fails with `bad_module` unless the batch is as <polyhive/abi.h> describes.
  explicit Batch(loader::RecordBatch batch, Presentation shown_as = {});

  static const Batch& of(const PartitionBatch& batch) { return *batch.batch_; }

  std::size_t size() const { return static_cast<std::size_t>(batch_.array->length); }
  const ArrowArray& array() const { return *batch_.array; }
  const ArrowArray& column(arrow::PartitionColumn index) const { return *batch_.array->children[index]; }

  /// The dictionaries of the columns `storage` and `details`.
  Descriptors descriptors;
  std::vector<Partition> details;

  Presentation presentation;

 private:
  loader::RecordBatch batch_;
};

}  // namespace polyhive::detail
