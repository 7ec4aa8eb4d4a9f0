// Builds the record batches that <polyhive/abi.h> describes.
#pragma once

#include <span>

#include "abi/codec/arrow_builder.hpp"
#include "abi/codec/module_operations.hpp"

namespace polyhive::sdk {

/// Takes partitions in the server's order, and gives them their names at the end: a reply has none.
class BatchBuilder {
 public:
  using Parameter = std::pair<std::string_view, std::string_view>;

  /// A partition whose text is borrowed.
  struct Row {
    std::span<const std::string_view> values;  ///< As stored.
    std::span<const Parameter> parameters;     ///< Sorted, and each key once.
    std::optional<std::string_view> location;
    std::int32_t create_time = 0;
    std::int32_t last_access_time = 0;
    std::optional<std::int32_t> storage;
    std::int32_t details = 0;
  };

  void add(const Row& row) { columns_.add(row); }
  void add(Partition partition);

  /// Makes room for `times` as many partitions as it has, if they are like those.
  void expect(std::size_t times) { columns_.fit(times); }

  /// These return what stands for the object in a Row. The first takes the CBOR of a descriptor that has no location,
  /// and `details` has none of the fields that a Row has.
  std::int32_t share_storage(std::string_view encoded) { return columns_.storage.intern(encoded); }
  std::int32_t share_details(const Partition& details);

  /// The partitions that the request names, in that order and with the fields that it asks for. One whose values differ
  /// from its name is among them too, so that it hides no other. One that no name accounts for is `server_error`.
  arrow::Owned<ArrowArray> finish(const op::FetchPartitions& request) &&;

 private:
  struct Columns {
    /// Adds all but its name.
    void add(const Row& row);
    std::size_t size() const { return create_times.size(); }
    void append_values(std::size_t row, std::vector<std::string_view>& out) const;
    void fit(std::size_t times);
    arrow::Data finish();

    arrow::Strings names, values, locations, parameter_values;
    arrow::Offsets value_offsets, parameter_offsets;
    std::vector<std::int32_t> create_times, access_times;
    arrow::Dictionary parameter_keys, storage, details;
  };

  bool is_in_order_of(const Names& names) const;
  Columns rearranged(const op::FetchPartitions& request) &&;

  Columns columns_;
};

}  // namespace polyhive::sdk
