#include "host/operations/object_parts.hpp"

#include <algorithm>

#include "abi/codec/codec.hpp"
#include "host/conventions/figures.hpp"
#include "host/operations/accuracy.hpp"

namespace polyhive::operations {
namespace {

constexpr std::string_view upkeep_keys[] = {"transient_lastDdlTime",
                                            "last_modified_by",
                                            "last_modified_time",
                                            "polyhive.commit",
                                            "numFiles",
                                            "numFilesErasureCoded",
                                            "totalSize",
                                            "numRows",
                                            "rawDataSize",
                                            accuracy_key};

std::uint64_t digest_of(const auto&... values) {
  cbor::Writer out;
  (cbor::write(out, values), ...);
  return std::hash<std::string>()(out.take()) | 1U;
}

template <class Object, class... Members>
Part<Object> members(const char* label, PartKind kind, Members Object::*... member) {
  return {label, kind, [=](const Object& object) { return digest_of(object.*member...); },
          [=](const Object& from, Object& to) { ((to.*member = from.*member), ...); }};
}

const StorageDescriptor& storage_of(const Table& table) { return table.storage; }
StorageDescriptor& storage_of(Table& table) { return table.storage; }

const StorageDescriptor& storage_of(const Partition& partition) {
  static const StorageDescriptor none;
  return partition.storage ? *partition.storage : none;
}
StorageDescriptor& storage_of(Partition& partition) {
  return partition.storage ? *partition.storage : partition.storage.emplace();
}

template <class Object>
Part<Object> location() {
  return {"location", PartKind::content, [](const Object& object) { return digest_of(storage_of(object).location); },
          [](const Object& from, Object& to) { storage_of(to).location = storage_of(from).location; }};
}

/// Columns, buckets and formats refer to each other, so they are one part.
template <class Object>
Part<Object> layout() {
  const auto digest = [](const Object& object) {
    cbor::Writer out;
    for_each_field(storage_of(object), [&](std::string_view field, const auto& value) {
      if (field != "location") cbor::write(out, value);
    });
    return std::hash<std::string>()(out.take());
  };
  const auto copy = [](const Object& from, Object& to) {
    StorageDescriptor copied = storage_of(from);
    copied.location = storage_of(to).location;
    storage_of(to) = std::move(copied);
  };
  return {"columns or format", PartKind::content, digest, copy};
}

std::string parameter_label(const std::string& key) { return "parameter " + key; }
std::uint64_t parameter_digest(const std::string& value) { return std::hash<std::string>()(value) | 1U; }

template <class Object>
Part<Object> parameter(const std::string& key) {
  const auto digest = [key](const Object& object) {
    const auto found = object.parameters.find(key);
    return found == object.parameters.end() ? 0 : parameter_digest(found->second);
  };
  const auto copy = [key](const Object& from, Object& to) {
    to.parameters.erase(key);
    if (const auto found = from.parameters.find(key); found != from.parameters.end()) to.parameters.insert(*found);
  };
  const bool is_upkeep = std::ranges::count(upkeep_keys, key) > 0;
  return {parameter_label(key), is_upkeep ? PartKind::upkeep : PartKind::content, digest, copy};
}

std::vector<Part<Table>> fixed_parts(const Table*) {
  using enum PartKind;
  return {members("name", name, &Table::database, &Table::name),
          members("identity", identity, &Table::create_time, &Table::id),
          location<Table>(),
          layout<Table>(),
          members("type", content, &Table::type),
          members("owner", content, &Table::owner, &Table::owner_type),
          members("definition", content, &Table::partition_keys, &Table::retention, &Table::view_original_text,
                  &Table::view_expanded_text, &Table::rewrite_enabled),
          members("upkeep", upkeep, &Table::last_access_time, &Table::creation_metadata, &Table::write_id,
                  &Table::preserved)};
}

std::vector<Part<Database>> fixed_parts(const Database*) {
  using enum PartKind;
  return {members("name", name, &Database::name),
          members("identity", identity, &Database::create_time),
          members("description", content, &Database::description),
          members("location", content, &Database::location),
          members("managed location", content, &Database::managed_location),
          members("owner", content, &Database::owner, &Database::owner_type),
          members("source", content, &Database::type, &Database::connector, &Database::remote_name),
          members("upkeep", upkeep, &Database::preserved)};
}

std::vector<Part<Partition>> fixed_parts(const Partition*) {
  using enum PartKind;
  return {members("name", name, &Partition::database, &Partition::table, &Partition::values),
          members("identity", identity, &Partition::create_time), location<Partition>(), layout<Partition>(),
          members("upkeep", upkeep, &Partition::last_access_time, &Partition::write_id, &Partition::preserved)};
}

}  // namespace

template <class Object>
std::vector<Part<Object>> parts_of(const Parameters& parameters) {
  std::vector<Part<Object>> parts = fixed_parts(static_cast<const Object*>(nullptr));
  for (const auto& entry : parameters) parts.push_back(parameter<Object>(entry.first));
  return parts;
}

template <class Object>
std::vector<std::uint64_t> digests_of(const Object& object) {
  // It is never destroyed, since other threads may still be in calls when the process exits.
  static const auto* const fixed = new std::vector(parts_of<Object>({}));
  std::vector<std::uint64_t> digests;
  digests.reserve(2 * (fixed->size() + object.parameters.size()));
  for (const Part<Object>& part : *fixed) digests.insert(digests.end(), {part.key(), part.digest(object)});
  for (const auto& [key, value] : object.parameters) {
    digests.insert(digests.end(), {key_of_part(parameter_label(key)), parameter_digest(value)});
  }
  return digests;
}

template std::vector<std::uint64_t> digests_of(const Table&);
template std::vector<std::uint64_t> digests_of(const Database&);
template std::vector<std::uint64_t> digests_of(const Partition&);
template std::vector<Part<Table>> parts_of(const Parameters&);
template std::vector<Part<Database>> parts_of(const Parameters&);
template std::vector<Part<Partition>> parts_of(const Parameters&);

}  // namespace polyhive::operations
