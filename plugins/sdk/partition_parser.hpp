// Takes one partition apart, from Thrift's bytes into a row of a batch.
#pragma once

#include <functional>

#include "abi/codec/thrift_reader.hpp"
#include "plugins/sdk/batch_builder.hpp"

namespace polyhive::sdk {

/// Reads one partition with a release's generated code.
using ReferenceReader = std::function<Partition(thrift_encoding::Input&)>;

/// A row, and what its spans point to. Its texts are views of the partition's bytes.
struct ParsedPartition {
  BatchBuilder::Row row;
  std::vector<std::string_view> values;
  std::vector<BatchBuilder::Parameter> parameters;
  std::vector<std::pair<std::size_t, std::int32_t*>> times;  ///< Where in the bytes each of the row's times stands.
};

/// It reads only what differs from one partition to the next, which has had the same field ids in every release: the
/// values (1), times (4, 5), descriptor (6) and parameters (7), and the descriptor's columns (1) and location (2). All
/// else goes to the reference, once for each distinct run of bytes. So does a whole partition that is irregular: one
/// with a field that comes twice, or with elements of another type.
class PartitionParser {
 public:
  PartitionParser(BatchBuilder& batch, const ReferenceReader& reference) : batch_(batch), reference_(reference) {}

  /// Adds a partition to the batch, from bytes that have been checked. Returns whether it is regular, and so `last()`.
  bool add(std::string_view bytes);
  ParsedPartition& last() { return last_; }

 private:
  using Input = thrift_encoding::Input;

  struct ColumnView {
    std::string_view name;
    std::string_view type;
    std::optional<std::string_view> comment;
    POLYHIVE_FIELDS(ColumnView, name, type, comment);
  };

  // These return false for something irregular.
  bool read_partition(Input& in);
  bool read_values(Input& in);
  bool read_parameters(Input& in);
  bool read_storage(Input& in);
  bool read_columns(Input& in);

  void share_storage();
  void share_details();
  Partition decode(std::string_view bytes) const;

  BatchBuilder& batch_;
  const ReferenceReader& reference_;
  ParsedPartition last_;

  // Of the partition being read. These keep their memory from one to the next.
  std::string details_;       ///< Its fields that are not read here.
  std::string storage_rest_;  ///< The same for its descriptor, as a field of a partition.
  std::vector<ColumnView> columns_;
  cbor::Writer storage_;

  // What the reference has made of those fields.
  std::unordered_map<std::string, std::int32_t> details_indices_;
  std::unordered_map<std::string, std::string> encoded_rests_;
};

}  // namespace polyhive::sdk
