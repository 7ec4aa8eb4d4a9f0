#include "host/migration/comparable.hpp"

#include <algorithm>

#include "host/conventions/copy_mark.hpp"
#include "host/conventions/figures.hpp"
#include "host/migration/marks.hpp"

namespace polyhive::migration {
namespace {

constexpr const char* server_parameters[] = {
    "transient_lastDdlTime", "last_modified_time", "last_modified_by", "numFiles", "totalSize",
    "numFilesErasureCoded",  accuracy_key};

template <class... Fields>
void clear(Fields&... fields) {
  ((fields = Fields()), ...);
}

template <class Field, class Implied>
void clear_if(std::optional<Field>& field, const Implied& implied) {
  if (field == implied) field.reset();
}

/// Clears the fields that `matches` picks by name, in a struct and in all that it holds.
template <class T>
void clear_everywhere(T& value, bool (*matches)(std::string_view)) {
  if constexpr (requires { T::field_names; }) {
    for_each_field(value, [&](std::string_view name, auto& field) {
      matches(name) ? clear(field) : clear_everywhere(field, matches);
    });
  } else if constexpr (requires { value.has_value(); }) {
    if (value) clear_everywhere(*value, matches);
  } else if constexpr (requires { T::value_type::field_names; }) {
    for (auto& item : value) clear_everywhere(item, matches);
  }
}

/// Both sides are asked for the same catalog, and only some releases repeat its name.
template <class Model>
void clear_bookkeeping(Model& object) {
  clear_everywhere(object, [](std::string_view name) {
    return name == "preserved" || name == "catalog" || name == "create_time" || name == "last_access_time";
  });
}

void clear_server_set(StorageDescriptor& storage) {
  clear_if(storage.skew, Skew());
  clear_if(storage.stored_as_subdirectories, false);
}

/// Servers make up names such as "pk_-1375431213_1700000000000_0": the kind, a hash, the time and a counter.
bool is_made_up(const std::string& name) {
  constexpr std::size_t shortest = std::string_view("pk_0_1700000000000_0").size();
  return name.size() >= shortest && name[2] == '_' && std::ranges::count(name, '_') == 3 &&
         name.find_first_not_of("_-0123456789", 2) == std::string::npos;
}

/// Spark, Iceberg and Avro keep a location in these parameters.
constexpr const char* location_parameters[] = {"path", "metadata_location", "previous_metadata_location",
                                               "avro.schema.url"};

std::string without_last_slash(std::string text) {
  if (text.ends_with('/')) text.pop_back();
  return text;
}

}  // namespace

LocationMap::LocationMap(const Parameters& rules) {
  for (const auto& [from, to] : rules) targets_[without_last_slash(from)] = without_last_slash(to);
}

void LocationMap::apply(Database& database) const {
  if (database.location) apply(*database.location);
  if (database.managed_location) apply(*database.managed_location);
}

void LocationMap::apply(Table& table) const {
  apply(table.storage);
  apply(table.parameters);
}

void LocationMap::apply(Partition& partition) const {
  if (partition.storage) apply(*partition.storage);
  apply(partition.parameters);
}

void LocationMap::apply(Function& function) const {
  for (FunctionResource& resource : function.resources) apply(resource.uri);
}

void LocationMap::apply(std::string& location) const {
  for (const auto& [from, to] : targets_) {
    if (location != from && !location.starts_with(from + '/')) continue;
    location.replace(0, from.size(), to);
    return;
  }
}

void LocationMap::apply(Parameters& parameters) const {
  for (const char* key : location_parameters) {
    if (const auto found = parameters.find(key); found != parameters.end()) apply(found->second);
  }
}

void LocationMap::apply(StorageDescriptor& storage) const {
  if (storage.location) apply(*storage.location);
  apply(storage.serde.parameters);
  if (!storage.skew) return;
  for (auto& [values, location] : storage.skew->locations) apply(location);
}

void clear_server_set(Parameters& parameters) {
  for (const char* key : server_parameters) parameters.erase(key);
  for (const char* key : row_figures) {
    if (figure_in(parameters, key).empty()) parameters.erase(key);
  }
  std::erase_if(parameters, [](const auto& entry) {
    return entry.first == shared_files_key || entry.first == copied_metadata_key || entry.first.starts_with(state_key);
  });
}

std::string figure_in(const Parameters& parameters, const char* key) {
  const auto found = parameters.find(key);
  return found == parameters.end() || found->second == "-1" ? "" : found->second;
}

ColumnStatistics in_seconds(ColumnStatistics column) {
  const auto moments = std::exchange(column.data.timestamp, std::nullopt);
  if (moments) column.data.integer = as_seconds(*moments);
  return column;
}

void clear_server_set(Database& database) {
  clear_bookkeeping(database);
  clear_server_set(database.parameters);
  clear_if(database.type, DatabaseType::native);
  clear_if(database.owner_type, PrincipalType::user);
}

void clear_server_set(Table& table) {
  clear_bookkeeping(table);
  clear(table.id, table.write_id, table.transaction_id, table.is_stats_compliant, table.access_type,
        table.required_read_capabilities, table.required_write_capabilities);
  clear_if(table.owner_type, PrincipalType::user);
  clear_if(table.temporary, false);
  clear_if(table.rewrite_enabled, false);
  clear_server_set(table.parameters);
  clear_server_set(table.storage);
  if (auto& made = table.creation_metadata) {
    clear(made->valid_transactions, made->materialization_time, made->source_tables);
    std::ranges::sort(made->tables_used);
  }
}

void clear_server_set(Partition& partition) {
  clear_bookkeeping(partition);
  clear(partition.write_id, partition.is_stats_compliant);
  clear_server_set(partition.parameters);
  if (partition.storage) clear_server_set(*partition.storage);
}

void clear_server_set(Function& function) { clear_bookkeeping(function); }

void clear_server_set(Constraint& constraint) {
  if (is_made_up(constraint.name)) constraint.name.clear();
}

// A server's settings decide whether it gives out these sketches, and some make up an empty one.
void clear_server_set(Statistics& statistics) {
  clear_everywhere(statistics, [](std::string_view name) { return name == "bit_vectors" || name == "histogram"; });
}

}  // namespace polyhive::migration
