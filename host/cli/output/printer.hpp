// The program's output. A command builds Values, and the Printer writes them as a table, CSV or JSON, whichever the
// user chose. Long lists are printed item by item, and text from a metastore never reaches a terminal unescaped.
#pragma once

#include "host/cli/output/progress.hpp"
#include "host/cli/output/rows.hpp"
#include "host/cli/output/value.hpp"
#include "polyhive/partitions.hpp"

namespace polyhive::cli {

enum class Format { table, json, jsonl, csv };

/// Prints a list item by item, holding no more than what came since the last `flush`.
class ListPrinter {
 public:
  /// `columns` head a table or CSV. A table of one column has no heading, so that a shell can loop over it.
  ListPrinter(Stream& stream, Format format, Names columns);

  /// In a table or CSV, a record gives its members by the columns' names, a list its elements, and anything else
  /// one cell.
  void add(const Value& item);

  /// Adds a record for each partition in JSON, and otherwise a row of its name, its values and its location.
  void add(const PartitionBatch& partitions);

  void flush();

  /// For rows that were held back, and that tell what has been done.
  void flush_even_if_interrupted();

  /// Only this closes the JSON array, so a list that fails midway cannot pass for a whole one.
  void finish();

 private:
  Row to_row(const Value& item) const;

  Stream& stream_;
  Format format_;
  Names columns_;
  AlignedTable table_;
  bool empty_ = true;
};

class Printer {
 public:
  Printer(Stream& stream, Format format) : stream_(stream), format_(format) {}

  ProgressLine show_progress(std::function<std::string()> describe) { return {stream_, std::move(describe)}; }

  Format format() const { return format_; }
  bool is_json() const { return format_ == Format::json || format_ == Format::jsonl; }

  /// In a table or CSV, a list has a row for each item and a record one for each field, at any depth.
  void print(const Value& value);

  /// Prints a record at once, and JSON on one line, for a reader who waits for it while the program goes on.
  void announce(const Record& record);

  void print_list(Names columns, const List& items);
  ListPrinter begin_list(Names columns) { return {stream_, format_, std::move(columns)}; }

  /// Prints aligned rows after a blank line, for a command that lays out the table format itself.
  /// A section without rows is left out, heading and all.
  void print_section(const Row& heading, const std::vector<Row>& rows);

 private:
  Stream& stream_;
  Format format_;
  bool after_section_ = false;
};

}  // namespace polyhive::cli
