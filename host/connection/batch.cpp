#include "host/connection/batch.hpp"

#include <algorithm>
#include <span>

#include "abi/base/failure.hpp"
#include "abi/codec/codec.hpp"

namespace polyhive {
namespace {

bool is_valid(const ArrowArray& array, std::size_t row) {
  const auto* bits = static_cast<const std::uint8_t*>(array.buffers[0]);
  return bits == nullptr || (bits[row / 8] >> (row % 8) & 1) != 0;
}

/// An array's values, indices or offsets.
const std::int32_t* integers(const ArrowArray& array) { return static_cast<const std::int32_t*>(array.buffers[1]); }

std::size_t index_at(const ArrowArray& array, std::size_t row) {
  return static_cast<std::size_t>(integers(array)[row]);
}
std::size_t count_at(const ArrowArray& array, std::size_t row) {
  return index_at(array, row + 1) - index_at(array, row);
}

std::string_view plain_text_at(const ArrowArray& array, std::size_t row) {
  return {static_cast<const char*>(array.buffers[2]) + index_at(array, row), count_at(array, row)};
}

std::optional<std::string_view> nullable_text_at(const ArrowArray& array, std::size_t row) {
  return is_valid(array, row) ? std::optional(plain_text_at(array, row)) : std::nullopt;
}

/// Checks the batch as far as is possible: Arrow's interface does not give the sizes of buffers.
void validate(const arrow::Field& field, const ArrowSchema* schema, const ArrowArray* array, std::int64_t min_length) {
  const auto require = [&](bool condition, std::string_view fault) {
    if (!condition) fail(ErrorCode::bad_module, "a module sent partitions whose column '{}' {}", field.name, fault);
  };
  const std::string_view format = field.format;
  require(schema != nullptr && array != nullptr && schema->release != nullptr && array->release != nullptr,
          "is missing");
  require(schema->format != nullptr && format == schema->format, "has the wrong type");
  require(array->offset == 0 && array->length >= min_length, "has the wrong length or offset");
  require(array->buffers != nullptr && array->n_buffers == (format == "z"    ? 3
                                                            : format == "+s" ? 1
                                                                             : 2),
          "lacks a buffer");
  require(field.nullable || array->buffers[0] == nullptr || array->null_count == 0, "has nulls");
  require(format == "+s" || array->length == 0 || array->buffers[1] != nullptr, "lacks a buffer");
  const auto length = static_cast<std::size_t>(array->length);

  std::int64_t child_length = format == "+s" ? array->length : 0;
  if (format != "+s" && format != "i" && length > 0) {
    const std::span offsets(integers(*array), length + 1);
    require(offsets.front() >= 0 && std::ranges::is_sorted(offsets), "has offsets out of order");
    require(format != "z" || offsets.back() == 0 || array->buffers[2] != nullptr, "lacks a buffer");
    child_length = offsets.back();
  }
  for (std::size_t index = 0; index < field.children.size(); ++index) {
    require(std::cmp_less(index, std::min(schema->n_children, array->n_children)) && schema->children != nullptr &&
                array->children != nullptr,
            "lacks a child");
    validate(field.children[index], schema->children[index], array->children[index], child_length);
  }
  if (field.dictionary_format == nullptr) return require(array->dictionary == nullptr, "has the wrong type");
  validate({field.name, field.dictionary_format}, schema->dictionary, array->dictionary, 0);
  const auto size = static_cast<std::size_t>(array->dictionary->length);
  std::size_t row = 0;
  while (row < length && (index_at(*array, row) < size || (field.nullable && !is_valid(*array, row)))) ++row;
  require(row == length, "points outside its dictionary");
}

std::vector<std::string_view> dictionary_of(const ArrowArray& column) {
  std::vector<std::string_view> values(static_cast<std::size_t>(column.dictionary->length));
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = plain_text_at(*column.dictionary, row);
  return values;
}

const ArrowArray& validated(loader::RecordBatch& batch) {
  validate(arrow::partition_schema(), batch.schema.get(), batch.array.get(), 0);
  return *batch.array;
}

}  // namespace

std::string_view detail::text_at(const ArrowArray& array, std::size_t row) {
  return array.dictionary != nullptr ? plain_text_at(*array.dictionary, index_at(array, row))
                                     : plain_text_at(array, row);
}

detail::Batch::Batch(loader::RecordBatch batch, Presentation shown_as)
    : descriptors(dictionary_of(*validated(batch).children[arrow::storage])),
      presentation(std::move(shown_as)),
      batch_(std::move(batch)) {
  const std::string& prefix = presentation.prefix;
  for (const std::string_view encoded : dictionary_of(column(arrow::details))) {
    Partition& shared = details.emplace_back(cbor::decode<Partition>(encoded));
    shared.database.insert(0, prefix);
    if (shared.column_statistics) shared.column_statistics->subject.database.insert(0, prefix);
  }
}

std::size_t PartitionBatch::size() const { return batch_->size(); }

std::string_view PartitionView::name() const { return plain_text_at(batch_->column(arrow::name), row_); }

std::optional<std::string_view> PartitionView::location() const {
  return nullable_text_at(batch_->column(arrow::location), row_);
}

std::int32_t PartitionView::create_time() const { return integers(batch_->column(arrow::create_time))[row_]; }

std::size_t PartitionView::value_count() const { return count_at(batch_->column(arrow::values), row_); }

std::optional<std::string_view> PartitionView::value(std::size_t index) const {
  const ArrowArray& lists = batch_->column(arrow::values);
  return nullable_text_at(*lists.children[0], index_at(lists, row_) + index);
}

std::size_t PartitionView::parameter_count() const { return count_at(batch_->column(arrow::parameters), row_); }

std::pair<std::string_view, std::string_view> PartitionView::parameter(std::size_t index) const {
  const ArrowArray& maps = batch_->column(arrow::parameters);
  const ArrowArray& entries = *maps.children[0];
  const std::size_t entry = index_at(maps, row_) + index;
  const ArrowArray& keys = *entries.children[0];
  return {plain_text_at(*keys.dictionary, index_at(keys, entry)), plain_text_at(*entries.children[1], entry)};
}

const StorageDescriptor* PartitionView::storage() const {
  const ArrowArray& indices = batch_->column(arrow::storage);
  return is_valid(indices, row_) ? &batch_->descriptors[index_at(indices, row_)] : nullptr;
}

Partition PartitionView::to_partition() const {
  Partition partition = batch_->details[index_at(batch_->column(arrow::details), row_)];
  partition.name = name();
  for (std::size_t index = 0; index < value_count(); ++index) partition.values.emplace_back(value(index));
  for (std::size_t index = 0; index < parameter_count(); ++index) partition.parameters.emplace(parameter(index));
  partition.create_time = create_time();
  partition.last_access_time = integers(batch_->column(arrow::last_access_time))[row_];
  if (const StorageDescriptor* shared = storage()) {
    partition.storage = *shared;
    partition.storage->location = location();
  }
  if (const auto& [prefix, mark] = batch_->presentation; mark != nullptr) {
    partition.database.erase(0, prefix.size());
    mark(partition);
    partition.database.insert(0, prefix);
  }
  return partition;
}

}  // namespace polyhive
