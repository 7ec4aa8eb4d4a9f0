#include "host/cli/output/printer.hpp"

#include <algorithm>

namespace polyhive::cli {
namespace {

/// Returns the members of a record, or null if the value is no record, is empty, or only wraps bytes.
const Record* fields_of(const Value& value) {
  const auto* record = value.as<Record>();
  return record != nullptr && !record->empty() && value[bytes_key].is_null() ? record : nullptr;
}

/// Every key of the records in order of appearance, or a number for each position in the lists.
Names columns_of(const List& items) {
  Names columns;
  for (const Value& item : items) {
    if (const Record* record = fields_of(item)) {
      for (const auto& [key, member] : *record) {
        if (std::ranges::find(columns, key) == columns.end()) columns.push_back(key);
      }
    } else if (const auto* list = item.as<List>()) {
      while (columns.size() < list->size()) columns.push_back(std::to_string(columns.size()));
    }
  }
  return columns.empty() ? Names{"value"} : columns;
}

/// Appends a path such as "storage.columns.0.name" and its value for each leaf.
void flatten(const std::string& path, const Value& value, List& rows) {
  const std::string prefix = path.empty() ? "" : path + '.';
  if (const Record* record = fields_of(value)) {
    for (const auto& [key, member] : *record) flatten(prefix + key, member, rows);
  } else if (const auto* list = value.as<List>(); list != nullptr && !list->empty()) {
    for (std::size_t index = 0; const Value& item : *list) flatten(prefix + std::to_string(index++), item, rows);
  } else {
    rows.emplace_back(List{path, value});
  }
}

/// CSV has no escapes of its own, and a terminal would obey what is in its cells.
void write_csv(Row row, Stream& stream) {
  for (Cell& cell : row) {
    if (cell && stream.is_terminal()) cell = visible(*cell);
  }
  stream.write(csv_line(row));
}

List values_of(const PartitionView& partition) {
  List values;
  for (std::size_t index = 0; index < partition.value_count(); ++index) values.emplace_back(partition.value(index));
  return values;
}

Value record_of(const PartitionView& partition) {
  Record parameters;
  for (std::size_t index = 0; index < partition.parameter_count(); ++index) {
    const auto [key, value] = partition.parameter(index);
    parameters.emplace_back(key, value);
  }
  return Record{{"name", partition.name()},
                {"values", values_of(partition)},
                {"location", partition.location()},
                {"parameters", to_map(std::move(parameters))}};
}

Value row_of(const PartitionView& partition) {
  List row = values_of(partition);
  row.emplace(row.begin(), partition.name());
  row.emplace_back(partition.location());
  return row;
}

}  // namespace

ListPrinter::ListPrinter(Stream& stream, Format format, Names columns)
    : stream_(stream), format_(format), columns_(std::move(columns)) {
  const Row heading(columns_.begin(), columns_.end());
  if (format_ == Format::csv) write_csv(heading, stream_);
  if (format_ == Format::table && heading.size() > 1) table_.add(heading);
}

void ListPrinter::add(const Value& item) {
  switch (format_) {
    case Format::table:
      table_.add(to_row(item));
      break;
    case Format::csv:
      write_csv(to_row(item), stream_);
      break;
    case Format::json:
      stream_.write((empty_ ? "[\n  " : ",\n  ") + compact_json(item));
      break;
    case Format::jsonl:
      stream_.write(compact_json(item) + '\n');
      break;
  }
  empty_ = false;
}

void ListPrinter::add(const PartitionBatch& partitions) {
  const bool is_json = format_ == Format::json || format_ == Format::jsonl;
  for (const PartitionView partition : partitions) add(is_json ? record_of(partition) : row_of(partition));
}

void ListPrinter::flush() {
  table_.write(stream_);
  stream_.flush();
}

void ListPrinter::flush_even_if_interrupted() {
  stream_.overlook_interruption();
  flush();
}

void ListPrinter::finish() {
  if (format_ == Format::json) stream_.write(empty_ ? "[]\n" : "\n]\n");
  flush();
}

Row ListPrinter::to_row(const Value& item) const {
  Row row;
  if (fields_of(item) != nullptr) {
    for (const std::string& column : columns_) row.push_back(to_cell(item[column]));
  } else if (const auto* list = item.as<List>()) {
    for (const Value& element : *list) row.push_back(to_cell(element));
  } else {
    row.push_back(to_cell(item));
  }
  row.resize(std::max(row.size(), columns_.size()));
  return row;
}

void Printer::print(const Value& value) {
  if (const auto* items = value.as<List>()) return print_list(columns_of(*items), *items);
  if (format_ == Format::json) return stream_.write(indented_json(value) + '\n');
  if (format_ == Format::jsonl) return stream_.write(compact_json(value) + '\n');
  if (value.is_null() || (value.as<Record>() != nullptr && value.as<Record>()->empty())) return;
  if (fields_of(value) == nullptr) return print_list({"value"}, List(1, value));
  List rows;
  flatten("", value, rows);
  print_list({"field", "value"}, rows);
}

void Printer::announce(const Record& record) {
  Printer(stream_, format_ == Format::json ? Format::jsonl : format_).print(record);
  stream_.flush();
}

void Printer::print_list(Names columns, const List& items) {
  ListPrinter list = begin_list(std::move(columns));
  for (const Value& item : items) list.add(item);
  list.finish();
}

void Printer::print_section(const Row& heading, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  if (std::exchange(after_section_, true)) stream_.write("\n");
  AlignedTable table;
  if (!heading.empty()) table.add(heading);
  for (const Row& row : rows) table.add(row);
  table.write(stream_);
}

}  // namespace polyhive::cli
