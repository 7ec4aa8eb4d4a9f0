// Polyhive as an engine uses it: the public API, a loaded module, and default options.

#include "polyhive/client.hpp"
#include "tests/benchmarks/clients/checksum.hpp"
#include "tests/benchmarks/clients/must.hpp"
#include "tests/benchmarks/clients/worker.hpp"

namespace polyhive::bench {
namespace {

std::uint64_t hash_partition(PartitionView partition) {
  std::uint64_t parameters = 0;
  for (std::size_t index = 0, count = partition.parameter_count(); index < count; ++index) {
    const auto [key, value] = partition.parameter(index);
    parameters += hash_entry(key, value);
  }
  std::uint64_t chain = hash(0, partition.location().value_or(""));
  for (std::size_t index = 0, count = partition.value_count(); index < count; ++index) {
    chain = hash(chain, partition.value(index).value_or(""));
  }
  return hash(chain + parameters, "");
}

std::uint64_t list(const Client& client, const PartitionQuery& query, std::vector<PartitionBatch>* kept = nullptr) {
  std::uint64_t sum = 0;
  PartitionStream stream = must(client.list_partitions(query));
  while (const std::optional<PartitionBatch> batch = must(stream.next())) {
    for (const PartitionView partition : *batch) sum += hash_partition(partition);
    if (kept != nullptr) kept->push_back(*batch);
  }
  return sum;
}

Works connect(const Subject& subject) {
  const Client client = must(Client::open({.uri = subject.uri}));
  const auto read_listing = [=](const std::string& filter) {
    return list(client, {.database = subject.database, .table = subject.table, .filter = filter});
  };
  const auto read_three_fields = [=](const std::string&) {
    return list(client,
                {.database = subject.database, .table = subject.table, .fields = {{PartitionField::parameters}}});
  };
  // No listing is ever let go, so a later one cannot hide in buffers that the library has recycled.
  const auto keep = [=, kept = std::vector<PartitionBatch>()](const std::string&) mutable {
    const double before = bytes_in_use();
    const std::uint64_t sum = list(client, {.database = subject.database, .table = subject.table}, &kept);
    return Sample{sum, bytes_in_use() - before};
  };
  const auto read_table = [=](const Client& through) {
    return timed([=](const std::string&) {
      const Table table = must(through.get_table({.database = subject.database, .table = subject.table}));
      return hash_table(table.storage.location.value_or(""), table.storage.columns, table.parameters);
    });
  };
  const Client caching = must(Client::open({.uri = subject.uri, .cache = {.time_limit = std::chrono::hours(1)}}));
  return {{"list", timed(read_listing)},
          {"project", timed(read_three_fields)},
          {"keep", keep},
          {"table", read_table(client)},
          {"cached", read_table(caching)}};
}

}  // namespace
}  // namespace polyhive::bench

int main(int count, char** arguments) { return polyhive::bench::work(count, arguments, polyhive::bench::connect); }
