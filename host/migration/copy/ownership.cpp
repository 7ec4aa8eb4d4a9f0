#include "host/migration/copy/ownership.hpp"

#include <random>
#include <span>

#include "abi/base/ownership.hpp"
#include "abi/base/parameters.hpp"
#include "host/base/number.hpp"
#include "host/conventions/copy_mark.hpp"
#include "host/migration/marks.hpp"
#include "polyhive/schema.hpp"

namespace polyhive::migration {
namespace {

constexpr const char* purging_parameters[] = {"external.table.purge", "TRANSLATED_TO_EXTERNAL", "auto.purge",
                                              "skip.trash"};

/// With the table's type, these say whether it owns its files. Hive 4 says the same in other words than its elders.
constexpr const char* owning_parameters[] = {"EXTERNAL", "external.table.purge", "TRANSLATED_TO_EXTERNAL",
                                             shared_files_key};

/// These say how an owner deletes them.
constexpr const char* deleting_parameters[] = {"auto.purge", "skip.trash", "gc.enabled"};

void take_parameters(Table& table, const Table& from, std::span<const char* const> keys) {
  for (const char* key : keys) {
    table.parameters.erase(key);
    if (const auto found = from.parameters.find(key); found != from.parameters.end()) table.parameters.insert(*found);
  }
}

bool holds(const std::optional<std::string>& folder, const std::optional<std::string>& other) {
  return folder && other && (*other + '/').starts_with(below(*folder, ""));
}

constexpr const char* metadata_key = "metadata_location";

std::string parameter(const Table& table, const char* key) {
  const auto found = table.parameters.find(key);
  return found == table.parameters.end() ? "" : found->second;
}

/// The number in a file's name such as 00005-UUID.metadata.json or v5.metadata.json.
std::optional<std::int64_t> version_of(std::string_view location) {
  std::string_view name = location.substr(location.rfind('/') + 1);
  if (name.starts_with('v')) name.remove_prefix(1);
  return number_in<std::int64_t>(name.substr(0, name.find_first_of("-.")));
}

}  // namespace

void disown(Table& table) {
  if (table.type == table_type::view) return;
  table.type = table_type::external;
  table.parameters["EXTERNAL"] = "TRUE";
  table.parameters[shared_files_key] = "true";
  for (const char* key : purging_parameters) table.parameters.erase(key);
  if (table.parameters.contains("metadata_location")) table.parameters["gc.enabled"] = "false";
}

// Without a managed location, Hive 4 deletes WAREHOUSE/NAME.db with the database, wherever its location is.
void disown(Database& database, const std::optional<std::string>& parent) {
  database.location = database.managed_location = std::nullopt;
  if (!parent) return;
  database.location = below(*parent, database.name + '.' + std::to_string(std::random_device()()));
  database.managed_location = *database.location + ".managed";
}

bool is_disowned(const Database& database) {
  if (!database.location) return true;
  const std::string_view folder = std::string_view(*database.location).substr(database.location->rfind('/') + 1);
  return folder.starts_with(database.name + '.') &&
         number_in<std::uint32_t>(folder.substr(database.name.size() + 1)).has_value();
}

bool is_by_copy(const Table& a, const Table& b, std::string_view field) {
  if (is_copy(a) == is_copy(b)) return false;
  const Table& copy = is_copy(a) ? a : b;
  Table expected = is_copy(a) ? b : a;
  disown(expected);
  if (field == "type") return copy.type == expected.type;
  const auto is_as_expected = [&](const char* key) {
    return field == std::string("parameters.") + key && parameter(copy, key) == parameter(expected, key);
  };
  return std::ranges::any_of(owning_parameters, is_as_expected) ||
         std::ranges::any_of(deleting_parameters, is_as_expected);
}

bool is_by_copy(const Database& a, const Database& b, std::string_view field) {
  const auto is_a_copy = [](const Database& one) {
    if (one.name == "default") return one.parameters.contains(state_key);
    return is_disowned(one) &&
           (one.parameters.contains(state_key) || one.managed_location == one.location.value_or("") + ".managed");
  };
  return (field == "location" || field == "managed_location") && (is_a_copy(a) || is_a_copy(b));
}

void clear_ownership(Parameters& parameters) {
  for (const char* key : owning_parameters) parameters.erase(key);
  for (const char* key : deleting_parameters) parameters.erase(key);
  if (is_true(parameters, "transactional")) return;
  for (const char* key : {"transactional", "transactional_properties"}) parameters.erase(key);  // As Hive 4 does.
}

void clear_ownership(Table& table) {
  if (table.type == table_type::managed) table.type = table_type::external;
  clear_ownership(table.parameters);
}

void settle_ownership(Table& wanted, const Table& stored, bool may_take) {
  const bool takes = may_take && !is_copy(wanted);
  if (wanted.type == table_type::view || stored.type == table_type::view || is_copy(stored)) {
    if (!takes) disown(wanted);
    return;
  }
  if (!takes) take_parameters(wanted, stored, deleting_parameters);
  if (is_copy(wanted) || (loses_files(wanted) && (loses_files(stored) || !takes))) {
    wanted.type = stored.type;
    take_parameters(wanted, stored, owning_parameters);
  }
}

bool differ_in_ownership(const Table& a, const Table& b) {
  return loses_files(a) != loses_files(b) || is_copy(a) != is_copy(b) ||
         std::ranges::any_of(deleting_parameters,
                             [&](const char* key) { return parameter(a, key) != parameter(b, key); });
}

bool holds_folder_of(const Database& database, const Database& other) {
  const auto holds_either = [&](const std::optional<std::string>& folder) {
    return holds(folder, other.location) || holds(folder, other.managed_location);
  };
  return holds_either(database.location) || holds_either(database.managed_location);
}

std::optional<std::string> why_not_copyable(const Table& table) {
  if (table.type == table_type::materialized_view) return "a materialized view depends on its metastore's transactions";
  if (table.type == "INDEX_TABLE") return "the table holds an index, and indexes are not copied";
  if (is_true(table.parameters, "transactional"))
    return "an ACID table's files are readable only with its metastore's transactions";
  return std::nullopt;
}

std::optional<std::string> why_not_wanted(const Table& table, const CopyOptions& options) {
  if (options.take_ownership) return std::nullopt;
  const TableKind kind = scan_info(table).kind;
  if (kind == TableKind::iceberg && !options.include_iceberg) {
    return "an engine that writes to or drops the copy of an Iceberg table spoils A's; give --include-iceberg to copy "
           "it";
  }
  if (kind == TableKind::delta && !options.include_delta) {
    return "an engine that writes to or drops the copy of a Delta table changes A's; give --include-delta to copy it";
  }
  return std::nullopt;
}

void note_copied_version(Table& wanted) {
  if (!wanted.parameters.contains(metadata_key)) return;
  wanted.parameters[copied_metadata_key] = wanted.parameters.at(metadata_key);
}

bool has_moved_on(const Table& stored) {
  return parameter(stored, metadata_key) != parameter(stored, copied_metadata_key);
}

bool would_rewind(const Table& stored, const Table& wanted) {
  const std::string current = parameter(stored, metadata_key);
  const std::string next = parameter(wanted, metadata_key);
  if (current.empty() || current == next || current == parameter(wanted, "previous_metadata_location")) return false;
  return has_moved_on(stored) || (version_of(next) && version_of(next) < version_of(current));
}

}  // namespace polyhive::migration
