#include "plugins/sdk/batch_builder.hpp"

#include <algorithm>

#include "abi/base/partition_name.hpp"
#include "abi/codec/codec.hpp"
#include "plugins/sdk/row_names.hpp"

namespace polyhive::sdk {

[[gnu::flatten]] void BatchBuilder::Columns::add(const Row& row) {
  for (const std::string_view value : row.values) {
    values.add(value == default_partition ? std::nullopt : std::optional(value));
  }
  value_offsets.end_at(values.size());
  for (std::size_t position = 0; const auto& [key, value] : row.parameters) {
    parameter_keys.add(parameter_keys.intern(key, position++));  // Most have the keys of the first.
    parameter_values.add(value);
  }
  parameter_offsets.end_at(parameter_keys.size());
  create_times.push_back(row.create_time);
  access_times.push_back(row.last_access_time);
  locations.add(row.location);
  storage.add(row.storage);
  details.add(row.details);
}

void BatchBuilder::Columns::append_values(std::size_t row, std::vector<std::string_view>& out) const {
  for (std::size_t at = value_offsets[row]; at < value_offsets[row + 1]; ++at) {
    out.push_back(values.find(at).value_or(default_partition));
  }
}

void BatchBuilder::Columns::fit(std::size_t times) {
  using arrow::fit;
  const auto fit_each = [times](auto&... columns) { (fit(columns, times), ...); };
  fit_each(names, values, locations, parameter_values, value_offsets, parameter_offsets, create_times, access_times,
           parameter_keys, storage, details);
}

arrow::Data BatchBuilder::Columns::finish() {
  fit(1);  // A batch may be kept for long.
  const std::size_t rows = names.size();
  const arrow::Data entries{parameter_keys.size(), 0, {nullptr}, {parameter_keys.finish(), parameter_values.finish()}};
  return {rows,
          0,
          {nullptr},
          {
              names.finish(),
              {rows, 0, {nullptr, value_offsets.data()}, {values.finish()}},
              locations.finish(),
              {rows, 0, {nullptr, create_times.data()}},
              {rows, 0, {nullptr, access_times.data()}},
              {rows, 0, {nullptr, parameter_offsets.data()}, {entries}},
              storage.finish(),
              details.finish(),
          }};
}

void BatchBuilder::add(Partition partition) {
  const PartitionValues stored = std::exchange(partition.values, {});
  std::vector<std::string_view> values;
  values.reserve(stored.size());
  for (const PartitionValue& value : stored) values.push_back(value ? std::string_view(*value) : default_partition);
  const Parameters all = std::exchange(partition.parameters, {});
  const std::vector<Parameter> parameters(all.begin(), all.end());
  Row row{values, parameters, {}, std::exchange(partition.create_time, 0), std::exchange(partition.last_access_time, 0),
          {}};
  std::optional<std::string> location;
  if (std::optional<StorageDescriptor> storage = std::exchange(partition.storage, {})) {
    location.swap(storage->location);
    row.location = location;
    row.storage = share_storage(cbor::encode(*storage));
  }
  row.details = share_details(partition);
  add(row);
}

std::int32_t BatchBuilder::share_details(const Partition& details) {
  return columns_.details.intern(cbor::encode(details));
}

bool BatchBuilder::is_in_order_of(const Names& names) const {
  if (columns_.size() > names.size()) return false;
  std::vector<std::string_view> values;
  for (std::size_t row = 0; row < columns_.size(); ++row) {
    values.clear();
    columns_.append_values(row, values);
    if (!plainly_names(names[row], values)) return false;
  }
  return true;
}

BatchBuilder::Columns BatchBuilder::rearranged(const op::FetchPartitions& request) && {
  const Columns& from = columns_;
  std::vector<std::string_view> values;
  std::vector<Parameter> parameters;
  for (std::size_t row = 0; row < from.size(); ++row) from.append_values(row, values);
  parameters.reserve(from.parameter_values.size());
  for (std::size_t at = 0; at < from.parameter_values.size(); ++at) {
    parameters.emplace_back(from.parameter_keys[at], from.parameter_values[at]);
  }
  std::vector<Row> rows;
  rows.reserve(from.size());
  for (std::size_t row = 0; row < from.size(); ++row) {
    const auto part = [row](const auto& all, const arrow::Offsets& offsets) {
      return std::span(all).first(offsets[row + 1]).subspan(offsets[row]);
    };
    rows.push_back({part(values, from.value_offsets), part(parameters, from.parameter_offsets),
                    from.locations.find(row), from.create_times[row], from.access_times[row],
                    from.storage.index_at(row), from.details.index_at(row).value_or(0)});
    if (!request.wants(PartitionField::parameters)) rows.back().parameters = {};
  }

  Columns to;
  if (request.wants(PartitionField::storage)) {
    to.storage = std::move(columns_.storage).without_rows();
    to.details = std::move(columns_.details).without_rows();
  } else {
    const std::int32_t storage = to.storage.intern(cbor::encode(StorageDescriptor()));
    const std::int32_t details =
        to.details.intern(cbor::encode(Partition{.database = request.database, .table = request.table}));
    for (Row& row : rows) {
      row.storage = row.location ? std::optional(storage) : std::nullopt;
      row.details = details;
    }
  }
  RowNames names;
  for (const auto& [name, row] : names.match(request.names, rows)) {
    to.names.add(name);
    to.add(*row);
  }
  return to;
}

arrow::Owned<ArrowArray> BatchBuilder::finish(const op::FetchPartitions& request) && {
  const bool stays = !request.fields && is_in_order_of(request.names);
  for (std::size_t row = 0; stays && row < columns_.size(); ++row) columns_.names.add(request.names[row]);
  const auto columns = std::make_shared<Columns>(stays ? std::move(columns_) : std::move(*this).rearranged(request));
  return arrow::export_array(columns->finish(), columns);
}

}  // namespace polyhive::sdk
