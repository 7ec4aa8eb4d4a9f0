// Listings of partitions: views over the Arrow batches that modules produce.
#pragma once

#include <cstddef>
#include <iterator>
#include <memory>

#include "polyhive/export.hpp"
#include "polyhive/model.hpp"
#include "polyhive/result.hpp"

struct ArrowArrayStream;

namespace polyhive {

namespace detail {
class Batch;
class Prefetcher;
}  // namespace detail

/// One partition. It, and all that it returns by reference or view, is valid while a copy of its batch lives.
class POLYHIVE_API PartitionView {
 public:
  PartitionView(const detail::Batch& batch, std::size_t row) : batch_(&batch), row_(row) {}

  std::string_view name() const;
  std::optional<std::string_view> location() const;
  std::int32_t create_time() const;

  std::size_t value_count() const;
  /// The value is absent for the default partition. Requires index < value_count().
  std::optional<std::string_view> value(std::size_t index) const;

  std::size_t parameter_count() const;
  /// A key and its value. Requires index < parameter_count().
  std::pair<std::string_view, std::string_view> parameter(std::size_t index) const;

  /// The storage descriptor without its location, or null if there is none. Within a batch, partitions with equal
  /// descriptors return the same pointer.
  const StorageDescriptor* storage() const;

  /// Returns a copy with every field, which can be changed and written back.
  Partition to_partition() const;

 private:
  const detail::Batch* batch_;
  std::size_t row_;
};

/// Immutable, cheap to copy, and safe to read from many threads. It may outlive its stream and its client.
class POLYHIVE_API PartitionBatch {
 public:
  class Iterator {
   public:
    using value_type = PartitionView;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const detail::Batch* batch, std::size_t row) : batch_(batch), row_(row) {}
    PartitionView operator*() const { return {*batch_, row_}; }
    Iterator& operator++() { return ++row_, *this; }
    Iterator operator++(int) { return {batch_, row_++}; }
    bool operator==(const Iterator&) const = default;

   private:
    const detail::Batch* batch_ = nullptr;
    std::size_t row_ = 0;
  };

  explicit PartitionBatch(std::shared_ptr<const detail::Batch> batch) : batch_(std::move(batch)) {}

  std::size_t size() const;
  PartitionView operator[](std::size_t row) const { return {*batch_, row}; }
  Iterator begin() const { return {batch_.get(), 0}; }
  Iterator end() const { return {batch_.get(), size()}; }

 private:
  friend class detail::Batch;

  std::shared_ptr<const detail::Batch> batch_;
};

/// Walks a stream of batches an element at a time, for a `for` loop. Each element is a Result, and one that is an error
/// is the last. An element is valid until the loop goes on.
template <class Stream, class Batch, class Element>
class StreamIterator {
 public:
  using value_type = Result<Element>;
  using difference_type = std::ptrdiff_t;

  explicit StreamIterator(Stream& stream) : stream_(&stream) { fetch(); }

  Result<Element> operator*() const {
    if (!batch_.ok()) return batch_.error();
    return Element((**batch_)[row_]);
  }

  StreamIterator& operator++() {
    if (!batch_.ok()) {
      batch_ = std::optional<Batch>();
    } else if (++row_ == (*batch_)->size()) {
      fetch();
    }
    return *this;
  }
  void operator++(int) { ++*this; }

  bool operator==(std::default_sentinel_t) const { return batch_.ok() && !*batch_; }

 private:
  void fetch() {
    batch_ = stream_->next();
    row_ = 0;
  }

  Stream* stream_;
  Result<std::optional<Batch>> batch_ = std::optional<Batch>();
  std::size_t row_ = 0;
};

/// The partitions whose names matched when the listing began, less any dropped since. Only one thread may use it at a
/// time. Destroy it to stop early. It may outlive its client.
///
///   for (const auto& partition : *stream) {
///     if (!partition) return partition.error();
///     use(partition->name());
///   }
class POLYHIVE_API PartitionStream {
 public:
  explicit PartitionStream(std::unique_ptr<detail::Prefetcher> source);
  PartitionStream(PartitionStream&&) noexcept;
  PartitionStream& operator=(PartitionStream&&) noexcept;
  ~PartitionStream();

  /// The next batch, which is never empty, or nothing at the end. After an error, calling again retries that batch.
  Result<std::optional<PartitionBatch>> next();

  StreamIterator<PartitionStream, PartitionBatch, PartitionView> begin() {
    return StreamIterator<PartitionStream, PartitionBatch, PartitionView>(*this);
  }
  static std::default_sentinel_t end() { return {}; }

  /// Moves the rest of the stream into `out`, as Apache Arrow's C stream interface, which <polyhive/arrow.h> declares.
  /// The caller releases it. docs/reference/listings.md has the schema.
  Result<void> export_arrow(ArrowArrayStream* out) &&;

  /// How many names matched.
  std::size_t expected_size() const;

 private:
  std::unique_ptr<detail::Prefetcher> source_;
};

}  // namespace polyhive
