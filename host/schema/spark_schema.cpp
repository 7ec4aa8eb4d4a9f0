#include "host/schema/spark_schema.hpp"

#include <algorithm>
#include <set>

#include "abi/base/json_tree.hpp"
#include "host/base/characters.hpp"
#include "host/base/out_of_memory.hpp"
#include "host/conventions/type_text.hpp"
#include "host/schema/json_schemas.hpp"
#include "host/schema/scan.hpp"
#include "host/schema/settings.hpp"
#include "host/schema/spark_statistics.hpp"

namespace polyhive::schema {
namespace {

/// Spark splits a longer schema, because most databases hold no more in a parameter.
constexpr std::size_t longest_part = 4000;

/// Whether Spark's type is what Hive stores as `stored`.
bool is_stored_as(const Type& sparks, const Type& stored) {
  const auto plain = [](TypeKind kind) {
    if (kind == TypeKind::varchar || kind == TypeKind::padded_char) return TypeKind::string;
    return kind == TypeKind::local_timestamp ? TypeKind::timestamp : kind;
  };
  return plain(sparks.kind) == plain(stored.kind) && sparks.precision == stored.precision &&
         sparks.scale == stored.scale && std::ranges::equal(sparks.names, stored.names, equal_ignoring_case) &&
         std::ranges::equal(sparks.children, stored.children, is_stored_as);
}

bool is_placeholder(const std::vector<Column>& stored) {
  return stored.empty() || (stored.size() == 1 && stored[0].name == "col" && stored[0].type == "array<string>");
}

bool has_declared_length(const Type& type) {
  return type.length > 0 || std::ranges::any_of(type.children, has_declared_length);
}

/// What "timestamp" means in a type. Spark reads that of a serde's column as an instant, and has no wall-clock time
/// there.
enum class Timestamps { instants, wall_clock };

OrderedJsonTree spark_field(const std::string& name, const Type& type, Timestamps timestamps);

OrderedJsonTree to_spark(const Type& type, Timestamps timestamps) {
  using enum TypeKind;
  constexpr std::pair<TypeKind, const char*> renamed[] = {{int8, "byte"},      {int16, "short"},
                                                          {int32, "integer"},  {int64, "long"},
                                                          {varchar, "string"}, {padded_char, "string"}};
  for (const auto& [kind, name] : renamed) {
    if (kind == type.kind) return name;
  }
  if (timestamps == Timestamps::wall_clock && type.kind == timestamp) return "timestamp_ntz";
  if (timestamps == Timestamps::wall_clock && type.kind == local_timestamp) return "timestamp";
  if (type.kind <= timestamp) return write_type(type);
  OrderedJsonTree tree;
  if (type.kind == array) {
    tree["type"] = "array";
    tree["elementType"] = to_spark(type.children[0], timestamps);
    tree["containsNull"] = true;
  } else if (type.kind == map) {
    tree["type"] = "map";
    tree["keyType"] = to_spark(type.children[0], timestamps);
    tree["valueType"] = to_spark(type.children[1], timestamps);
    tree["valueContainsNull"] = true;
  } else if (type.kind == structure) {
    tree["type"] = "struct";
    tree["fields"] = OrderedJsonTree::array();
    for (std::size_t index = 0; index < type.children.size(); ++index) {
      tree["fields"].push_back(spark_field(type.names[index], type.children[index], timestamps));
    }
  } else {
    fail(ErrorCode::unsupported, "Spark could not read this table with a column of the type {}", write_type(type));
  }
  return tree;
}

OrderedJsonTree spark_field(const std::string& name, const Type& type, Timestamps timestamps) {
  OrderedJsonTree field;
  field["name"] = name;
  field["type"] = to_spark(type, timestamps);
  field["nullable"] = true;
  field["metadata"] = OrderedJsonTree::object();
  return field;
}

/// `old` is the column as it was, and `field` its entry in Spark's schema. Both are null for a new column.
OrderedJsonTree changed_field(const Column& column, const Column* old, const OrderedJsonTree* field,
                              Timestamps timestamps) {
  const Type type = read_type(column.type);
  OrderedJsonTree changed = field != nullptr ? *field : spark_field(column.name, type, timestamps);
  if (old != nullptr && old->name != column.name) changed["name"] = column.name;
  OrderedJsonTree& metadata = changed["metadata"];
  if (metadata.is_null()) metadata = OrderedJsonTree::object();
  if (old == nullptr || old->type != column.type) {
    changed["type"] = to_spark(type, timestamps);
    for (const char* key : {"HIVE_TYPE_STRING", "__CHAR_VARCHAR_TYPE_STRING"}) metadata.erase(key);
    if (has_declared_length(type)) metadata["__CHAR_VARCHAR_TYPE_STRING"] = write_type(type);
  }
  if (old == nullptr || old->comment != column.comment) {
    metadata.erase("comment");
    if (column.comment) metadata["comment"] = *column.comment;
  }
  return changed;
}

/// A schema that was stored in parts stays so, since Spark before 2.0 reads nothing else.
void store_schema(std::string_view json, Parameters& parameters) {
  const std::string parts_key = fmt::format("{}.numParts", spark_schema_key);
  const bool is_whole = !parameters.contains(parts_key) && json.size() <= longest_part;
  std::erase_if(parameters, [&](const auto& entry) {
    return entry.first == spark_schema_key || entry.first.starts_with(fmt::format("{}.part.", spark_schema_key));
  });
  if (is_whole) return void(parameters[spark_schema_key] = json);
  std::size_t count = 0;
  while (!json.empty()) {
    std::string& part = parameters[fmt::format("{}.part.{}", spark_schema_key, count++)];
    while (!json.empty() && part.size() + first_character(json).bytes.size() <= longest_part) {
      part += take_character(json).bytes;
    }
  }
  parameters[parts_key] = std::to_string(count);
}

Parameters schema_parameters(Parameters parameters) {
  std::erase_if(parameters, [](const auto& entry) { return !entry.first.starts_with(spark_schema_key); });
  return parameters;
}

}  // namespace

Names spark_list(const Table& table, std::string_view count_name, std::string_view item_name) {
  const std::int32_t count = count_setting(table.parameters, fmt::format("{}.{}", spark_schema_key, count_name));
  Names items;
  for (std::int32_t index = 0; index < count; ++index) {
    const std::string key = fmt::format("{}.{}.{}", spark_schema_key, item_name, index);
    auto item = setting(table.parameters, key);
    if (!item) fail(ErrorCode::invalid_argument, "the parameter {} is missing", key);
    items.push_back(*std::move(item));
  }
  return items;
}

std::string spark_schema_text(const Table& table) {
  const std::optional<std::string> whole = setting(table.parameters, spark_schema_key);
  return whole ? *whole : join(spark_list(table, "numParts", "part"), "");
}

std::optional<SparkSchema> read_spark_schema(const Table& table) {
  const std::string json = spark_schema_text(table);
  if (json.empty()) return std::nullopt;
  SparkSchema schema{.columns = spark_columns(json), .has_collation = contains(json, "\"__COLLATIONS\"")};
  if (schema.columns.empty()) return std::nullopt;
  if (contains(json, "EXISTS_DEFAULT")) schema.defaults = spark_defaults(json);

  Names key_names = spark_list(table, "numPartCols", "partCol");
  if (key_names.empty()) std::ranges::transform(table.partition_keys, std::back_inserter(key_names), &Column::name);
  for (const std::string& name : key_names) {
    const auto key =
        std::ranges::find_if(schema.columns, [&](const Column& one) { return equal_ignoring_case(one.name, name); });
    if (key == schema.columns.end()) {
      fail(ErrorCode::invalid_argument, "Spark's schema lacks the partition key {}", name);
    }
    schema.partition_keys.push_back(std::move(*key));
    schema.columns.erase(key);
  }
  return schema;
}

std::optional<SparkSchema> current_spark_schema(const Table& table) {
  const bool has_no_other = is_placeholder(table.storage.columns);
  Result<std::optional<SparkSchema>> schema = attempt_unless_out_of_memory([&] { return read_spark_schema(table); });
  if (has_no_other) return value_of(std::move(schema));
  const auto agrees = [](const Column& sparks, const Column& stored) {
    const Result<Type> type = try_read_type(stored.type);
    return equal_ignoring_case(sparks.name, stored.name) && type && is_stored_as(read_type(sparks.type), *type);
  };
  if (!schema || !*schema || !std::ranges::equal((*schema)->columns, table.storage.columns, agrees))
    return std::nullopt;
  return *std::move(schema);
}

void store_spark_schema(const std::vector<Column>& columns, std::size_t key_count, Parameters& parameters) {
  OrderedJsonTree tree;
  tree["type"] = "struct";
  for (const Column& column : columns) {
    if (!is_utf8(column.name) || !is_utf8(column.type) || !is_utf8(column.comment.value_or(""))) {
      fail(ErrorCode::invalid_argument, "a column has text that is not UTF-8, which Spark's schema must be");
    }
    tree["fields"].push_back(changed_field(column, nullptr, nullptr, Timestamps::wall_clock));
  }
  store_schema(tree.dump(), parameters);
  if (key_count > 0) parameters[fmt::format("{}.numPartCols", spark_schema_key)] = std::to_string(key_count);
  for (std::size_t index = 0; index < key_count; ++index) {
    parameters[fmt::format("{}.partCol.{}", spark_schema_key, index)] =
        columns[columns.size() - key_count + index].name;
  }
}

void follow_columns(const Table& before, const Parameters& renamed, Table& after) {
  if (before.storage.columns == after.storage.columns || spark_provider(before) || before.type == table_type::view ||
      schema_parameters(before.parameters) != schema_parameters(after.parameters)) {
    return;
  }
  const std::optional<SparkSchema> schema = current_spark_schema(before);
  if (!schema) return;
  if (schema->columns.size() != before.storage.columns.size() ||
      !equal_ignoring_case(schema->columns[0].name, before.storage.columns[0].name)) {
    fail(ErrorCode::unsupported, "only Spark knows the columns of {}.{}, so change them with Spark", before.database,
         before.name);
  }
  OrderedJsonTree tree = OrderedJsonTree::parse(spark_schema_text(before));
  std::map<std::string, const OrderedJsonTree*> old_fields;
  for (const OrderedJsonTree& field : tree["fields"])
    old_fields.emplace(lower_case(field["name"].get<std::string>()), &field);
  const auto field_named = [&](const std::string& name) { return old_fields.at(lower_case(name)); };
  std::map<std::string, const Column*> by_new_name;
  for (const Column& old : before.storage.columns)
    by_new_name.emplace(setting(renamed, old.name).value_or(old.name), &old);

  OrderedJsonTree fields = OrderedJsonTree::array();
  std::set<std::string_view> unchanged;
  for (const Column& column : after.storage.columns) {
    const Column* old = by_new_name[column.name];
    const bool is_new = old == nullptr;
    fields.push_back(changed_field(column, old, is_new ? nullptr : field_named(old->name), Timestamps::instants));
    if (!is_new && old->name == column.name && old->type == column.type) unchanged.insert(column.name);
  }
  for (const Column& key : schema->partition_keys) fields.push_back(*field_named(key.name));
  tree["fields"] = std::move(fields);
  if (!std::ranges::all_of(after.storage.columns,
                           [](const Column& one) { return is_utf8(one.comment.value_or("")); })) {
    fail(ErrorCode::invalid_argument, "a column's comment is not UTF-8, which Spark's schema must be");
  }
  store_schema(tree.dump(), after.parameters);

  for (auto& [key, value] : after.parameters) {
    const bool names_column = key.starts_with(fmt::format("{}.bucketCol.", spark_schema_key)) ||
                              key.starts_with(fmt::format("{}.sortCol.", spark_schema_key));
    if (names_column) value = setting(renamed, lower_case(value)).value_or(value);
  }
  Names changed;
  for (const Column& old : before.storage.columns) {
    if (!unchanged.contains(old.name)) changed.push_back(old.name);
  }
  if (!changed.empty()) erase_spark_statistics(after.parameters, changed);
}

}  // namespace polyhive::schema
