#include "host/operations/read_back.hpp"

#include <algorithm>

#include "abi/base/parameters.hpp"
#include "host/conventions/figures.hpp"

namespace polyhive::operations {
namespace {

/// Compares parameters, except those that a server recounts or stamps. A count that the writer gave is still compared.
bool same_parameters(Parameters stored, Parameters wanted) {
  for (const char* key : {"numFiles", "totalSize", "numFilesErasureCoded", "numRows", "rawDataSize"}) {
    if (!wanted.contains(key)) stored.erase(key);
  }
  for (const char* key : {"transient_lastDdlTime", accuracy_key, "DO_NOT_UPDATE_STATS"}) {
    stored.erase(key);
    wanted.erase(key);
  }
  return stored == wanted;
}

bool same_columns(const std::vector<Column>& stored, const std::vector<Column>& wanted) {
  return std::ranges::equal(stored, wanted, [](const Column& left, const Column& right) {
    return left.name == right.name && left.type == right.type && left.comment == right.comment;
  });
}

bool agrees_if_given(const auto& stored, const auto& wanted) { return !wanted || stored == wanted; }

bool same_storage(const StorageDescriptor& stored, const StorageDescriptor& wanted) {
  const auto essence = [](const StorageDescriptor& one) {
    return std::tie(one.input_format, one.output_format, one.compressed, one.bucket_count, one.bucket_columns,
                    one.parameters, one.serde.library, one.serde.parameters);
  };
  const auto same_order = [](const SortColumn& left, const SortColumn& right) {
    return left.name == right.name && left.order == right.order;
  };
  const Skew stored_skew = stored.skew.value_or(Skew{});
  const Skew wanted_skew = wanted.skew.value_or(Skew{});
  return essence(stored) == essence(wanted) && same_columns(stored.columns, wanted.columns) &&
         agrees_if_given(stored.location, wanted.location) &&
         std::ranges::equal(stored.sort_columns, wanted.sort_columns, same_order) &&
         std::tie(stored_skew.columns, stored_skew.values) == std::tie(wanted_skew.columns, wanted_skew.values);
}

}  // namespace

bool is_stored_as(const Database& stored, const Database& wanted) {
  return stored.description == wanted.description && stored.parameters == wanted.parameters &&
         agrees_if_given(stored.location, wanted.location) && agrees_if_given(stored.owner, wanted.owner) &&
         agrees_if_given(stored.managed_location, wanted.managed_location);
}

bool is_stored_as(const Table& stored, const Table& wanted) {
  Parameters parameters = stored.parameters;
  std::string type = stored.type;
  if (wanted.type == table_type::managed && parameters.erase(translated_key) > 0) {
    parameters.erase("EXTERNAL");
    parameters.erase("external.table.purge");
    type = table_type::managed;
  }
  const auto essence = [](const Table& one) {
    return std::tie(one.database, one.name, one.owner, one.retention, one.view_original_text, one.view_expanded_text);
  };
  return essence(stored) == essence(wanted) && type == wanted.type && same_storage(stored.storage, wanted.storage) &&
         same_columns(stored.partition_keys, wanted.partition_keys) &&
         same_parameters(std::move(parameters), wanted.parameters);
}

bool is_stored_as(const Partition& stored, const Partition& wanted) {
  return stored.values == wanted.values && same_parameters(stored.parameters, wanted.parameters) &&
         same_storage(stored.storage.value_or(StorageDescriptor{}), wanted.storage.value_or(StorageDescriptor{}));
}

bool is_stored_as(const Function& stored, const Function& wanted) {
  const auto essence = [](const Function& one) {
    return std::tie(one.class_name, one.resources, one.owner_type, one.type);
  };
  // Glue stores no empty owner.
  return essence(stored) == essence(wanted) && stored.owner.value_or("") == wanted.owner.value_or("");
}

}  // namespace polyhive::operations
