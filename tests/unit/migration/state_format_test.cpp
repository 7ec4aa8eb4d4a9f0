// Format 1 of `polyhive.copy.state`. If a later build wrote other digests for the same objects, a mirror would take
// every earlier copy for one that someone has changed. So the values here must not change.
#include <fmt/format.h>

#include "tests/support/local_store.hpp"
#include "tests/support/program.hpp"

namespace polyhive::test {
namespace {

/// The digest that identifies a local metastore. It depends on the file's path, so it cannot be written out.
std::string origin_of(const Store& store) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : fs::canonical(store.file).native() + " hive") {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }
  return fmt::format("{:016x}", hash);
}

/// Every state in the metastore, by its object and its key. "ORIGIN" stands for `origin`.
Parameters states_in(const Client& client, const std::string& origin) {
  Parameters states;
  const auto take = [&](const std::string& object, const Parameters& parameters) {
    for (auto [key, state] : parameters) {
      if (!key.starts_with("polyhive.copy.state")) continue;
      if (const std::size_t at = state.find(origin); at != std::string::npos)
        state.replace(at, origin.size(), "ORIGIN");
      states[fmt::format("{} {}", object, key)] = state;
    }
  };
  for (const char* database : {"default", "sales"}) take(database, ok(client.get_database({database})).parameters);
  for (const char* table : {"customers", "orders"}) take(table, ok(client.get_table({"sales", table})).parameters);
  for (const Partition& partition : ok(read_partitions(client, {"sales", "orders"}))) {
    take(partition.name, partition.parameters);
  }
  return states;
}

TEST_CASE("A copy notes the same states as the release that introduced format 1") {
  const Store source;
  const Store target;
  Sql(source.file).run(read_file(POLYHIVE_TESTS_FOLDER "/unit/local/format_1.sql"));
  REQUIRE(Program({"copy", source.uri, target.uri, "sales"}).wait().status == 3);  // A materialized view is skipped.

  CHECK(states_in(target.client, origin_of(source)) ==
        Parameters{
            {"default polyhive.copy.state.role.c15e024a02b893d1", "1 ORIGIN made 478ef3c8ff255882"},
            {"sales polyhive.copy.state", "1 ORIGIN made 232f5815a74dfc3e - - - dd533c53b099a2bc"},
            {"sales polyhive.copy.state.function.af63db4c8601ead9", "1 ORIGIN made c789ae91da0fba7d"},
            {"customers polyhive.copy.state",
             "1 ORIGIN made e96b98297580df5e 3525d1180f33e486 6f9d532ee2d98cde cbf29ce484222325 cbf29ce484222325"},
            {"orders polyhive.copy.state",
             "1 ORIGIN made 967ccb8d550b15ba 07c5a807b48ed46d 2eabf5d95d8bb778 6359c7684853982d 9b4e3c944f1c36e5"},
            {"day=__HIVE_DEFAULT_PARTITION__ polyhive.copy.state", "1 ORIGIN made b3e5db076d48be5c 07c5a807b48ed46d"},
            {"day=a%2Fb polyhive.copy.state", "1 ORIGIN made 40e538a21ffbcd54 07c5a807b48ed46d"},
            {"day=c polyhive.copy.state", "1 ORIGIN made f9f9b0cc5768ebea ea5119083a5e02af"},
        });
}

}  // namespace
}  // namespace polyhive::test
