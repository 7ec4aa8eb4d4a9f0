// Finds which of the names that were asked for each partition of a reply has, since a reply holds only their values.
#pragma once

#include <forward_list>

#include "plugins/sdk/batch_builder.hpp"

namespace polyhive::sdk {

/// Whether `name` is spelled from just these stored values.
bool plainly_names(std::string_view name, std::span<const std::string_view> values);

class RowNames {
 public:
  using Row = BatchBuilder::Row;
  using NamedRows = std::vector<std::pair<std::string_view, const Row*>>;

  /// Returns each name that was found, with its row, in the order of `names`. A damaged row is given other values. The
  /// result is valid while this object and the arguments are.
  NamedRows match(const Names& names, std::span<Row> rows);

 private:
  /// The name and the values that are shown for a damaged partition.
  struct Mended {
    std::string name;
    PartitionValues values;
    std::vector<std::string_view> views;
  };

  void name_strays(const Names& names, const std::multimap<PartitionValues, Row*>& strays, NamedRows& rows);

  std::forward_list<Mended> mended_;
};

}  // namespace polyhive::sdk
