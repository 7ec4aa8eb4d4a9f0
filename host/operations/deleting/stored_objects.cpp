#include "host/operations/deleting/stored_objects.hpp"

#include <filesystem>

#include "abi/base/chunks.hpp"
#include "abi/base/default_catalog.hpp"
#include "host/conventions/names.hpp"
#include "host/net/endpoint.hpp"
#include "host/operations/partitions/listing.hpp"
#include "host/operations/partitions/selection.hpp"

namespace polyhive::operations {
namespace {

using enum ErrorCode;

/// Runs `read`, and ignores an object that is gone, is forbidden, or is of a kind that the module's release lacks.
void unless_hidden(const std::function<void()>& read) {
  try {
    read();
  } catch (const Failure& failure) {
    if (failure.code() != not_found && failure.code() != permission_denied && failure.code() != unsupported) throw;
  }
}

std::vector<Table> read_tables(ClientCall& call, const std::string& database, const Names& names) {
  try {
    return call.send(op::GetTables{database, names}).tables;
  } catch (const Failure& failure) {
    const ErrorCode code = failure.code();
    if (code == timeout || code == cancelled || code == unavailable) throw;
  }
  // One table may be at fault, and a server also fails in this way when one is dropped as it reads.
  std::vector<Table> tables;
  for (const std::string& name : names) {
    unless_hidden([&] { tables.push_back(call.send(op::GetTable{database, name})); });
  }
  return tables;
}

}  // namespace

std::vector<Database> read_databases(const ClientCall& call) {
  ClientCall reader = call.acid_aware();
  std::vector<Database> databases;
  for (const std::string& name : reader.send(op::ListDatabases{})) {
    unless_hidden([&] { databases.push_back(reader.send(op::GetDatabase{name})); });
  }
  return databases;
}

void for_each_table(const ClientCall& call, const std::string& database, const std::function<void(Table)>& visit,
                    const std::optional<std::string>& type) {
  ClientCall reader = call.acid_aware();
  Names names;
  unless_hidden([&] { names = reader.send(op::ListTables{.database = database, .type = type}); });
  for_each_chunk(names, tables_per_call, [&](const Names& some) {
    for (Table& table : read_tables(reader, database, some)) visit(std::move(table));
  });
}

void for_each_partition(const ClientCall& call, const std::string& database, const Table& table,
                        const std::function<void(PartitionView)>& visit) {
  if (table.partition_keys.empty()) return;
  ClientCall reader = call.acid_aware();
  const Table named{
      .database = database, .name = table.name, .storage = table.storage, .partition_keys = table.partition_keys};
  unless_hidden([&] {
    detail::Listing listing(named, select_names(reader, named, {}));
    while (const std::optional<PartitionBatch> batch = listing.next(reader)) {
      for (const PartitionView partition : *batch) visit(partition);
    }
  });
}

Names read_catalog_names(const ClientCall& call) {
  Names catalogs;
  succeeds_unless(version_mismatch,
                  [&] { unless_hidden([&] { catalogs = call.acid_aware().send(op::ListCatalogs{}); }); });
  return catalogs;
}

// The default catalog's location is the warehouse beside the path at which the file was first created.
std::optional<std::string> original_file(const ClientCall& call) {
  const net::Endpoint endpoint = net::parse_endpoints(call.client_options().uri).front();
  if (endpoint.scheme != net::Scheme::local) return std::nullopt;
  const std::string location = call.acid_aware().send(op::GetCatalog{default_catalog}).location;
  if (!location.starts_with("file:/") || !location.ends_with(".warehouse")) return std::nullopt;
  const auto file = std::filesystem::path(location.substr(location.find('/'))).replace_extension();
  std::error_code error;
  if (!is_regular_file(file, error) || equivalent(file, endpoint.path, error)) return std::nullopt;
  return file.native();
}

ClientCall with_options(const ClientCall& call, CallOptions options) {
  options.timeout = std::chrono::ceil<std::chrono::milliseconds>(call.deadline().remaining());
  return {std::shared_ptr<const Backend>(std::shared_ptr<void>(), &call.backend()), options};
}

std::string describe_object(std::string_view database, std::string_view table, std::string_view partition) {
  return partition.empty() ? fmt::format("the table {}.{}", database, table)
                           : fmt::format("the partition {} of {}.{}", partition, database, table);
}

}  // namespace polyhive::operations
