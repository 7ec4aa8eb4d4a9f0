#include "host/transaction/commit_context.hpp"

#include "host/base/attempt.hpp"
#include "host/base/files.hpp"
#include "host/net/endpoint.hpp"

namespace polyhive::transaction {
namespace {

std::shared_ptr<const operations::Backend> backend_of(const Client& client, const CallOptions& call,
                                                      std::string_view database) {
  const detail::Router& router = detail::Router::of(client);
  return router.find(router.identify(call), database).backend;
}

Identity identity_at(const operations::Backend& backend, const CallOptions& call) {
  Identity identity = call.identity.value_or(backend.options.identity);
  if (identity.user.empty()) identity.user = backend.metastore->own_user();
  return identity;
}

}  // namespace

CommitContext::CommitContext(Client given, const CallOptions& call, const std::string& database)
    : client(std::move(given)),
      options(call),
      backend(backend_of(client, call, database)),
      identity(identity_at(*backend, call)),
      files(backend->options, {identity, call.timeout, call.cancellation}),
      database_(database) {
  options.fresh = true;
}

CommitContext CommitContext::uncancellable() const {
  CallOptions call = options;
  call.cancellation.reset();
  return {client, call, database_};
}

std::optional<Table> CommitContext::find_table(const std::string& database, const std::string& table) const {
  std::optional<Table> found;
  succeeds_unless(ErrorCode::not_found, [&] { found = value_of(client.get_table({database, table}, options)); });
  if (found) found->as_read = {};
  return found;
}

std::map<PartitionValues, Partition> CommitContext::find_partitions(const std::string& database,
                                                                    const std::string& table,
                                                                    std::vector<PartitionValues> values) const {
  std::map<PartitionValues, Partition> found;
  if (values.empty()) return found;
  succeeds_unless(ErrorCode::not_found, [&] {
    auto response = value_of(client.get_partitions({database, table, {}, std::move(values)}, options));
    for (Partition& partition : response.partitions) {
      partition.as_read = {};
      found.emplace(PartitionValues(partition.values), std::move(partition));
    }
  });
  return found;
}

std::map<std::string, Location> CommitContext::partition_locations(const std::string& database,
                                                                   const std::string& table) const {
  std::map<std::string, Location> locations;
  Result<PartitionStream> listed = client.list_partitions({database, table}, options);
  if (!listed && listed.error().reason == Reason::projected_partitions) return locations;
  PartitionStream stream = value_of(std::move(listed));
  while (const std::optional<PartitionBatch> batch = value_of(stream.next())) {
    for (const PartitionView partition : *batch) {
      if (partition.location()) locations.emplace(partition.name(), Location::parse(*partition.location()));
    }
  }
  return locations;
}

std::string CommitContext::address() const { return net::origin_of(net::parse_endpoints(settings().uri)); }

std::filesystem::path journal_folder(const ClientOptions& options) {
  if (!options.storage.journal.empty()) return std::filesystem::absolute(options.storage.journal);
  const std::optional<Path> state = state_folder();
  if (!state) fail(ErrorCode::invalid_argument, "there is no home folder for journals; set storage.journal");
  return *state / "journal";
}

}  // namespace polyhive::transaction
