#include "plugins/glue/mapping.hpp"

#include "abi/base/damaged_text.hpp"
#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"

namespace polyhive::glue {
namespace {

/// Removes the members that Glue sets itself and does not accept as input.
void discard(Json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) take<Json>(object, key);
}

Json take_object(Json& object, const char* key) { return take<Json>(object, key).value_or(Json::object()); }

/// Leaves out empty text, which Glue refuses in most optional members.
void put_text(Json& object, const char* key, const std::optional<std::string>& text) {
  if (has_text(text)) object[key] = *text;
}

std::int32_t whole_seconds(double time) { return static_cast<std::int32_t>(std::clamp<double>(time, 0, INT32_MAX)); }

/// A time that the model cannot hold exactly stays in the object too.
std::int32_t take_access_time(Json& object) {
  const auto time = take_or_empty<double>(object, "LastAccessTime");
  if (time != whole_seconds(time)) object["LastAccessTime"] = time;
  return whole_seconds(time);
}

void put_access_time(Json& object, std::int32_t time) {
  const auto exact = take_or_empty<double>(object, "LastAccessTime");
  if (whole_seconds(exact) != time) {
    object["LastAccessTime"] = time;
  } else if (exact != 0) {
    object["LastAccessTime"] = exact;
  }
}

/// Glue's names are the model's in upper case.
template <class Enum>
Enum take_enum(Json& object, const char* key, Enum absent) {
  const std::optional<std::string> name = take(object, key);
  if (!name) return absent;
  for (int value = 1; !name_of(static_cast<Enum>(value)).empty(); ++value) {
    if (equal_ignoring_case(name_of(static_cast<Enum>(value)), *name)) return static_cast<Enum>(value);
  }
  object[key] = *name;
  return Enum::unset;
}

template <class Enum>
void put_enum(Json& object, const char* key, Enum value) {
  if (value == Enum::unset) return;
  std::string name(name_of(value));
  for (char& letter : name) letter = static_cast<char>(letter - 'a' + 'A');
  object[key] = name;
}

// Glue has one text where Hive has a list with a value for each skewed column. AWS's client for Hive writes each value
// as its length, a dollar sign and itself.

std::string encode_skewed(const Names& values) {
  std::string text;
  for (const std::string& value : values) {
    std::size_t length = 0;  // In UTF-16, as Java counts.
    for (const unsigned char byte : value) length += (byte & 0xC0U) == 0x80 ? 0 : byte >= 0xF0 ? 2 : 1;
    text += fmt::format("{}${}", length, value);
  }
  return text;
}

/// Text that is not in that encoding is taken as one value.
Names decode_skewed(const std::string& text) {
  Names values;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t dollar = text.find_first_not_of("0123456789", at);
    if (dollar == at || dollar == std::string::npos || dollar - at > 9 || text[dollar] != '$') return {text};
    int length = std::stoi(text.substr(at, dollar - at));
    for (at = dollar + 1; at < text.size(); ++at) {
      const auto byte = static_cast<unsigned char>(text[at]);
      if ((byte & 0xC0U) == 0x80) continue;
      if (length <= 0) break;
      length -= byte >= 0xF0 ? 2 : 1;
    }
    values.push_back(text.substr(dollar + 1, at - dollar - 1));
  }
  return encode_skewed(values) == text ? values : Names{text};
}

Skew read_skew(Json object) {
  Skew skew{.columns = take_or_empty<Names>(object, "SkewedColumnNames")};
  for (const std::string& text : take_or_empty<Names>(object, "SkewedColumnValues")) {
    skew.values.push_back(decode_skewed(text));
  }
  for (const auto& [text, location] : take_or_empty<Parameters>(object, "SkewedColumnValueLocationMaps")) {
    skew.locations[decode_skewed(text)] = location;
  }
  return skew;
}

Json write_skew(const Skew& skew) {
  Names values;
  Parameters locations;
  values.reserve(skew.values.size());
  for (const Names& one : skew.values) values.push_back(encode_skewed(one));
  for (const auto& [one, location] : skew.locations) locations[encode_skewed(one)] = location;
  return {{"SkewedColumnNames", skew.columns},
          {"SkewedColumnValues", values},
          {"SkewedColumnValueLocationMaps", locations}};
}

/// Trino and Hive grant the owner of a new object all rights to it. That says nothing which the owner's name does not.
bool has_grants(const std::optional<Grants>& grants, const std::optional<std::string>& owner = std::nullopt) {
  if (!grants) return false;
  const auto is_granted = [](const auto& entry) { return !entry.second.empty(); };
  return std::ranges::any_of(grants->groups, is_granted) || std::ranges::any_of(grants->roles, is_granted) ||
         std::ranges::any_of(grants->users, [&](const auto& user) { return user.first != owner && is_granted(user); });
}

// Glue has no field for a database's owner, and nearly every client sets one. So it is kept among the parameters.
constexpr const char* owner_key = "polyhive.owner";
constexpr const char* owner_type_key = "polyhive.owner_type";

void take_owner(Database& database) {
  const auto owner = database.parameters.extract(owner_key);
  if (owner.empty()) return;
  database.owner = owner.mapped();
  database.owner_type = PrincipalType::user;
  const auto type = database.parameters.extract(owner_type_key);
  for (const PrincipalType other : {PrincipalType::role, PrincipalType::group}) {
    if (!type.empty() && type.mapped() == name_of(other)) database.owner_type = other;
  }
}

Parameters parameters_with_owner(const Database& database) {
  Parameters parameters = database.parameters;
  if (!database.owner || database.owner->empty()) return parameters;
  parameters[owner_key] = *database.owner;
  parameters.erase(owner_type_key);
  if (database.owner_type && *database.owner_type > PrincipalType::user)
    parameters[owner_type_key] = name_of(*database.owner_type);
  return parameters;
}

}  // namespace

void refuse_if(bool is_set, std::string_view what) {
  if (is_set) fail(ErrorCode::unsupported, "Glue cannot hold {}", what);
}

Preserved Mapping::pack(Json rest) const {
  std::erase_if(rest.get_ref<Json::object_t&>(), [](const auto& member) { return member.second.is_null(); });
  return rest.empty() ? Preserved() : Bytes{mark_ + serialize(rest)};
}

Json Mapping::unpack(const Preserved& preserved) const {
  if (!preserved || !preserved->data.starts_with(mark_)) return Json::object();
  Json rest = parse(std::string_view(preserved->data).substr(mark_.size()));
  if (rest.is_object()) return rest;
  fail(ErrorCode::invalid_argument, "a 'preserved' field is damaged; pass it back as it was read, or leave it out");
}

Database Mapping::database(Json object) const {
  discard(object, {"CatalogId"});
  Database database{.name = take_required(object, "Name"),
                    .description = take(object, "Description"),
                    .location = take(object, "LocationUri"),
                    .parameters = take_or_empty<Parameters>(object, "Parameters"),
                    .create_time = whole_seconds(take_or_empty<double>(object, "CreateTime")),
                    .type = object.contains("TargetDatabase") ? std::optional(DatabaseType::remote) : std::nullopt,
                    .preserved = pack(std::move(object))};
  take_owner(database);
  return database;
}

Json Mapping::input(const Database& database) const {
  refuse_if(has_grants(database.privileges, database.owner), "a database's privileges, except its owner's");
  refuse_if(has_text(database.managed_location), "a database's managed_location");
  Json object = unpack(database.preserved);
  const bool is_foreign = database.type == DatabaseType::remote && !object.contains("TargetDatabase");
  refuse_if(is_foreign || has_text(database.connector) || has_text(database.remote_name), "a remote database");
  object["Name"] = database.name;
  if (database.description) object["Description"] = *database.description;
  put_text(object, "LocationUri", database.location);
  object["Parameters"] = parameters_with_owner(database);
  return object;
}

std::vector<Column> Mapping::columns(Json::array_t list) const {
  std::vector<Column> columns;
  columns.reserve(list.size());
  for (Json& one : list) {
    columns.push_back(
        {take_required(one, "Name"), take_or_empty(one, "Type"), take(one, "Comment"), pack(std::move(one))});
  }
  return columns;
}

Json Mapping::input(const std::vector<Column>& columns) const {
  constexpr std::size_t max_comment = 255;
  Json list = Json::array();
  for (const Column& column : columns) {
    Json& object = list.emplace_back(unpack(column.preserved));
    object["Name"] = column.name;
    put_text(object, "Type", column.type);
    if (count_characters(column.comment.value_or("")) > max_comment) {
      fail({.code = ErrorCode::invalid_argument, .reason = Reason::text_changed},
           "the comment of the column {} is longer than the {} characters that Glue holds", column.name, max_comment);
    }
    if (column.comment) object["Comment"] = *column.comment;
  }
  return list;
}

StorageDescriptor Mapping::storage(Json object) const {
  Json serde = take_object(object, "SerdeInfo");
  StorageDescriptor storage{.columns = columns(take_list(object, "Columns")),
                            .location = take(object, "Location"),
                            .input_format = take(object, "InputFormat"),
                            .output_format = take(object, "OutputFormat"),
                            .compressed = take_or_empty<bool>(object, "Compressed"),
                            .bucket_count = take_or_empty<std::int32_t>(object, "NumberOfBuckets"),
                            .serde = {.name = take(serde, "Name"),
                                      .library = take(serde, "SerializationLibrary"),
                                      .parameters = take_or_empty<Parameters>(serde, "Parameters"),
                                      .preserved = pack(std::move(serde))},
                            .bucket_columns = take_or_empty<Names>(object, "BucketColumns"),
                            .parameters = take_or_empty<Parameters>(object, "Parameters"),
                            .stored_as_subdirectories = take<bool>(object, "StoredAsSubDirectories")};
  for (Json& one : take_list(object, "SortColumns")) {
    storage.sort_columns.push_back(
        {take_required(one, "Column"), take_or_empty<std::int32_t>(one, "SortOrder"), pack(std::move(one))});
  }
  if (const std::optional<Json> skew = take<Json>(object, "SkewedInfo")) {
    storage.skew = read_skew(*skew);
    if (write_skew(*storage.skew) != *skew) storage.skew->preserved = pack(*skew);
  }
  storage.preserved = pack(std::move(object));
  return storage;
}

Json Mapping::input(const StorageDescriptor& storage) const {
  const Serde& serde = storage.serde;
  refuse_if(has_text(serde.description) || has_text(serde.serializer_class) || has_text(serde.deserializer_class) ||
                serde.type == SerdeType::schema_registry,
            "a serde's description, classes or type");
  Json object = unpack(storage.preserved);
  object["Columns"] = input(storage.columns);
  if (storage.location) object["Location"] = *storage.location;
  if (storage.input_format) object["InputFormat"] = *storage.input_format;
  if (storage.output_format) object["OutputFormat"] = *storage.output_format;
  object["Compressed"] = storage.compressed;
  object["NumberOfBuckets"] = storage.bucket_count;
  if (serde != Serde{}) {
    Json& info = object["SerdeInfo"] = unpack(serde.preserved);
    put_text(info, "Name", serde.name);
    put_text(info, "SerializationLibrary", serde.library);
    info["Parameters"] = serde.parameters;
  }
  object["BucketColumns"] = storage.bucket_columns;
  Json& sorted = object["SortColumns"] = Json::array();
  for (const SortColumn& column : storage.sort_columns) {
    sorted.emplace_back(unpack(column.preserved)).update({{"Column", column.name}, {"SortOrder", column.order}});
  }
  object["Parameters"] = storage.parameters;
  if (storage.skew) {
    // Another writer's spelling stays for as long as the skew does.
    const Json as_read = unpack(storage.skew->preserved);
    const Json wanted = write_skew(*storage.skew);
    object["SkewedInfo"] = !as_read.empty() && write_skew(read_skew(as_read)) == wanted ? as_read : wanted;
  }
  if (storage.stored_as_subdirectories) object["StoredAsSubDirectories"] = *storage.stored_as_subdirectories;
  return object;
}

Table Mapping::table(Json object) const {
  discard(object, {"CatalogId", "UpdateTime", "CreatedBy", "IsRegisteredWithLakeFormation", "VersionId", "Status",
                   "IsMultiDialectView", "IsMaterializedView", "IcebergTableMetadata", "RLSProperties"});
  std::optional<Json> descriptor = take<Json>(object, "StorageDescriptor");
  return {.database = take_or_empty(object, "DatabaseName"),
          .name = take_required(object, "Name"),
          .type = take_or_empty(object, "TableType"),
          .storage = descriptor ? storage(*std::move(descriptor)) : StorageDescriptor{},
          .partition_keys = columns(take_list(object, "PartitionKeys")),
          .parameters = take_or_empty<Parameters>(object, "Parameters"),
          .owner = take(object, "Owner"),
          .create_time = whole_seconds(take_or_empty<double>(object, "CreateTime")),
          .last_access_time = take_access_time(object),
          .retention = take_or_empty<std::int32_t>(object, "Retention"),
          .view_original_text = take(object, "ViewOriginalText"),
          .view_expanded_text = take(object, "ViewExpandedText"),
          .preserved = pack(std::move(object))};
}

Json Mapping::input(const Table& table) const {
  refuse_if(table.owner_type > PrincipalType::user, "a role or a group as a table's owner");
  refuse_if(has_grants(table.privileges, table.owner), "a table's privileges, except its owner's");
  refuse_if(table.temporary.value_or(false), "a temporary table");
  refuse_if(table.rewrite_enabled.value_or(false) || table.creation_metadata, "how a materialized view was made");
  refuse_if(table.column_statistics.has_value(), "statistics inside a table; use set_table_statistics");
  refuse_if(table.file_metadata || table.dictionary, "a table's file_metadata or dictionary");
  Json object = unpack(table.preserved);
  object["Name"] = table.name;
  put_text(object, "TableType", table.type);
  if (table.storage != StorageDescriptor{}) object["StorageDescriptor"] = input(table.storage);
  object["PartitionKeys"] = input(table.partition_keys);
  object["Parameters"] = table.parameters;
  put_text(object, "Owner", table.owner);
  put_access_time(object, table.last_access_time);
  object["Retention"] = table.retention;
  if (table.view_original_text) object["ViewOriginalText"] = *table.view_original_text;
  if (table.view_expanded_text) object["ViewExpandedText"] = *table.view_expanded_text;
  return object;
}

Partition Mapping::partition(Json object) const {
  discard(object, {"CatalogId"});
  std::optional<Json> descriptor = take<Json>(object, "StorageDescriptor");
  return {.values = parsed_values(take_required<Names>(object, "Values")),
          .database = take_or_empty(object, "DatabaseName"),
          .table = take_or_empty(object, "TableName"),
          .storage = descriptor ? std::optional(storage(*std::move(descriptor))) : std::nullopt,
          .parameters = take_or_empty<Parameters>(object, "Parameters"),
          .create_time = whole_seconds(take_or_empty<double>(object, "CreationTime")),
          .last_access_time = take_access_time(object),
          .preserved = pack(std::move(object))};
}

Json Mapping::input(const Partition& partition) const {
  refuse_if(has_grants(partition.privileges), "a partition's privileges");
  refuse_if(partition.column_statistics.has_value(), "statistics inside a partition; use set_partition_statistics");
  refuse_if(partition.file_metadata.has_value(), "a partition's file_metadata");
  Json object = unpack(partition.preserved);
  object["Values"] = stored_texts(partition.values);
  if (partition.storage) object["StorageDescriptor"] = input(*partition.storage);
  object["Parameters"] = partition.parameters;
  put_access_time(object, partition.last_access_time);
  return object;
}

Function Mapping::function(Json object) const {
  discard(object, {"CatalogId"});
  Function function{.database = take_or_empty(object, "DatabaseName"),
                    .name = take_required(object, "FunctionName"),
                    .class_name = take_or_empty(object, "ClassName"),
                    .owner = take(object, "OwnerName"),
                    .owner_type = take_enum(object, "OwnerType", PrincipalType::user),
                    .create_time = whole_seconds(take_or_empty<double>(object, "CreateTime"))};
  for (Json& one : take_list(object, "ResourceUris")) {
    function.resources.push_back(
        {take_enum(one, "ResourceType", ResourceType::unset), take_or_empty(one, "Uri"), pack(std::move(one))});
  }
  function.preserved = pack(std::move(object));
  return function;
}

Json Mapping::input(const Function& function) const {
  Json object = unpack(function.preserved);
  object["FunctionName"] = function.name;
  object["ClassName"] = function.class_name;
  put_text(object, "OwnerName", function.owner);
  put_enum(object, "OwnerType", function.owner_type);
  Json& resources = object["ResourceUris"] = Json::array();
  for (const FunctionResource& resource : function.resources) {
    Json& one = resources.emplace_back(unpack(resource.preserved));
    put_enum(one, "ResourceType", resource.type);
    one["Uri"] = resource.uri;
  }
  return object;
}

}  // namespace polyhive::glue
