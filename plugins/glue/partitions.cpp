#include "abi/base/chunks.hpp"
#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "plugins/glue/catalog.hpp"
#include "plugins/sdk/batch_builder.hpp"

namespace polyhive::glue {
namespace {

using enum ErrorCode;

constexpr std::size_t max_read = 1000;
constexpr std::size_t max_expression_bytes = 2048;

/// One of Glue's calls that change many partitions, each of which may fail alone.
struct BatchWrite {
  const char* action;
  std::size_t max_entries;
  const char* entries;
  const char* values_in_entry;
  const char* values_in_error;
};

constexpr BatchWrite creation{"BatchCreatePartition", 100, "PartitionInputList", "Values", "PartitionValues"};
constexpr BatchWrite update{"BatchUpdatePartition", 100, "Entries", "PartitionValueList", "PartitionValueList"};
constexpr BatchWrite deletion{"BatchDeletePartition", 25, "PartitionsToDelete", "Values", "PartitionValues"};

Json about(const auto& request) { return {{"DatabaseName", request.database}, {"TableName", request.table}}; }

Json key_of(const PartitionValues& values) { return {{"Values", stored_texts(values)}}; }

Json::array_t keys_of(const Names& names) {
  Json::array_t keys;
  for (const std::string& name : names) keys.push_back(key_of(parse_partition_name(name)));
  return keys;
}

bool is_made_of(std::string_view text, std::string_view letters) {
  return !text.empty() && text.find_first_not_of(letters) == std::string_view::npos;
}

/// A condition that holds for a stored `value`, if there is one that Glue is sure to read that way.
std::optional<std::string> condition_for(const Column& key, const std::string& value) {
  constexpr std::string_view digits = "0123456789";
  const std::string name = lower_case(key.name);
  const std::string type = lower_case(key.type);
  // Glue documents no way to quote a name, and SQL reads some as values.
  if (!is_made_of(name, "abcdefghijklmnopqrstuvwxyz0123456789_") || is_made_of(name.substr(0, 1), digits) ||
      name == "null" || name == "true" || name == "false" || name.starts_with("current")) {
    return std::nullopt;
  }
  const bool is_integer = type == "tinyint" || type == "smallint" || type == "int" || type == "bigint";
  if (is_integer && is_made_of(value, digits) && (value == "0" || value[0] != '0')) {
    return fmt::format("{} = {}", key.name, value);
  }
  const bool is_text = type == "string" && !value.empty() && value.find_first_of("'\\") == std::string::npos;
  const bool is_date = type == "date" && value.size() == 10 && is_made_of(value, "0123456789-");
  return is_text || is_date ? std::optional(fmt::format("{} = '{}'", key.name, value)) : std::nullopt;
}

std::string expression_for(const std::vector<Column>& keys, const Names& values) {
  Names conditions;
  for (std::size_t index = 0; index < std::min(keys.size(), values.size()); ++index) {
    const std::optional<std::string> condition = condition_for(keys[index], values[index]);
    if (!condition) continue;
    conditions.push_back(*condition);
    if (join(conditions, " AND ").size() > max_expression_bytes) conditions.pop_back();
  }
  return join(conditions, " AND ");
}

/// Visits each partition in `keys` that exists.
void read_batches(Service& service, Json request, const Json::array_t& keys, const std::function<void(Json&)>& visit) {
  for_each_chunk(keys, max_read, [&](Json::array_t left) {
    for (BackOff patience = service.back_off(); !left.empty();) {
      const std::size_t asked = left.size();
      request["PartitionsToGet"] = std::move(left);
      Json reply = service.read("BatchGetPartition", request);
      for (Json& partition : take_list(reply, "Partitions")) visit(partition);
      left = take_list(reply, "UnprocessedKeys");
      if (left.size() < asked || patience.pause()) continue;
      fail(unavailable, "Glue leaves {} partitions unprocessed, however often it is asked", left.size());
    }
  });
}

/// Sends entries again while they are throttled. An entry that fails with `harmless` counts as done.
void write_batches(Service& service, const BatchWrite& kind, Json request, const Json::array_t& entries,
                   ErrorCode harmless = unset) {
  std::size_t done = 0;
  const auto write = [&](Json::array_t left) {
    for (BackOff patience = service.back_off();;) {
      request[kind.entries] = left;
      Json reply = service.write(kind.action, request);
      std::size_t failed = 0;
      std::optional<Error> worst;
      Json::array_t throttled;
      for (Json& error : take_list(reply, "Errors")) {
        const Json values = take_required<Json>(error, kind.values_in_error);
        const Fault fault = Fault::of_entry(take_required<Json>(error, "ErrorDetail"));
        const ErrorCode code = fault.code(Effect::write);
        if (code == harmless) continue;
        ++failed;
        const auto entry = std::ranges::find(left, values, [&](const Json& one) { return one[kind.values_in_entry]; });
        if (fault.is_throttling() && entry != left.end()) throttled.push_back(*entry);
        if (worst && worst->code != unavailable && code != outcome_unknown) continue;
        worst = {code, fmt::format("Glue answered {} for the partition {} with {}: {}", kind.action, serialize(values),
                                   fault.type, fault.message)};
      }
      done += left.size() - std::min(failed, left.size());
      if (!worst) return;
      if (throttled.size() < failed || !patience.pause()) throw Failure(*worst);
      left = std::move(throttled);
    }
  };
  try {
    for_each_chunk(entries, kind.max_entries, write);
  } catch (const Failure& failure) {
    if (done == 0) throw;
    fail(failure.partly_done(Progress{static_cast<std::int64_t>(done), std::ssize(entries)}),
         "{}. {} of these {} partitions were done", failure.what(), done, entries.size());
  }
}

}  // namespace

Names DataCatalog::fetch_partition_names(const op::FetchPartitionNames& request) {
  const std::vector<Column> keys = get_table({request.database, request.table}).partition_keys;
  Names names;
  const auto list = [&](const std::string& expression) {
    Json query = about(request);
    query.update({{"ExcludeColumnSchema", true}, {"MaxResults", max_read}});
    if (!expression.empty()) query["Expression"] = expression;
    names.clear();
    service_.read_pages("GetPartitions", std::move(query), "Partitions", [&](Json& partition) {
      const auto values = take_required<Names>(partition, "Values");
      if (values.size() != keys.size()) {
        fail(server_error, "the partition {} does not fit the {} keys of {}.{}", serialize(values), keys.size(),
             request.database, request.table);
      }
      names.push_back(make_partition_name(keys, parsed_values(values)));
    });
  };
  // Glue refuses a key that is an SQL keyword, and any condition on a key that has a stored value of the wrong type.
  const std::string expression = expression_for(keys, request.values);
  if (expression.empty() || !succeeds_unless(invalid_argument, [&] { list(expression); })) list("");
  return names;
}

arrow::Owned<ArrowArray> DataCatalog::fetch_partitions(const op::FetchPartitions& request) {
  sdk::BatchBuilder batch;
  read_batches(service_, about(request), keys_of(request.names), [&](Json& object) {
    Partition partition = mapping_.partition(std::move(object));
    partition.database = request.database;
    partition.table = request.table;
    batch.add(std::move(partition));
  });
  return std::move(batch).finish(request);
}

void DataCatalog::add_partitions(op::AddPartitions& request) {
  const Table table = get_table({request.database, request.table});
  Json::array_t keys;
  Json::array_t inputs;
  for (Partition& partition : request.partitions) {
    if (partition.storage && !has_text(partition.storage->location) && has_text(table.storage.location)) {
      partition.storage->location =
          below(*table.storage.location, make_partition_name(table.partition_keys, partition.values));
    }
    keys.push_back(key_of(partition.values));
    inputs.push_back(mapping_.input(partition));
  }
  // Hive adds none if one exists, and Glue adds all the others.
  if (!request.if_not_exists && keys.size() > 1) {
    succeeds_unless(permission_denied, [&] {
      read_batches(service_, about(request), keys, [](Json& existing) {
        fail(already_exists, "the partition {} already exists", serialize(take_required<Json>(existing, "Values")));
      });
    });
  }
  write_batches(service_, creation, about(request), inputs, request.if_not_exists ? already_exists : unset);
}

void DataCatalog::alter_partitions(op::AlterPartitions& request) {
  Json::array_t keys;
  std::map<PartitionValues, Partition*> by_values;
  for (Partition& partition : request.partitions) {
    if (by_values.insert_or_assign(partition.values, &partition).second) keys.push_back(key_of(partition.values));
  }
  read_batches(service_, about(request), keys, [&](Json& object) {
    const Partition stored = mapping_.partition(std::move(object));
    const auto wanted = by_values.find(stored.values);
    if (wanted != by_values.end()) mapping_.inherit(stored, *wanted->second);
  });
  Json::array_t entries;
  for (const Partition& partition : request.partitions) {
    entries.push_back(
        {{"PartitionValueList", stored_texts(partition.values)}, {"PartitionInput", mapping_.input(partition)}});
  }
  write_batches(service_, update, about(request), entries);
}

// The host passes stored names only, and has dealt with those that are missing.
void DataCatalog::drop_partitions(const op::DropPartitions& request) {
  if (!request.keep_data) refuse_to_delete_files(request.database, request.table);
  write_batches(service_, deletion, about(request), keys_of(request.names), not_found);
}

}  // namespace polyhive::glue
