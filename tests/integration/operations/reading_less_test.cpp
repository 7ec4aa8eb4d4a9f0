// The ways to ask a server for less: some fields of partitions, all constraints at once, and a table that is known.
#include "tests/support/local_store.hpp"
#include "tests/support/real_servers.hpp"

namespace polyhive::test {
namespace {

using Fields = std::vector<PartitionField>;

/// Of the table t, which has partitions of each kind that Hive 4 groups apart.
std::vector<Partition> add_varied_partitions(const Scratch& scratch) {
  const Table table = ok(scratch.client.create_table({scratch.table("t", {{"k", "string"}})}));
  std::vector<Partition> partitions = partitions_with({{"a"}, {"a/b"}, {"é"}, {{}}, {"beside"}, {"outside"}});
  partitions[0].parameters = {{"empty", ""}, {"note", "é"}};
  partitions[4].storage = partitions[5].storage = table.storage;
  *partitions[4].storage->location += "_beside";
  partitions[5].storage->location = table.storage.location->substr(0, table.storage.location->rfind('/')) + "/outside";
  ok(scratch.client.add_partitions({scratch.name, "t", partitions}));
  return ok(read_partitions(scratch.client, {scratch.name, "t"}));
}

Partition reduced(const Partition& whole, const Fields& fields) {
  Partition part = whole;
  if (std::ranges::count(fields, PartitionField::storage) == 0) {
    part = {.database = whole.database, .table = whole.table};
    part.name = whole.name;
    part.values = whole.values;
    part.create_time = whole.create_time;
    part.last_access_time = whole.last_access_time;
    part.storage.emplace().location = whole.storage->location;
  }
  part.parameters = std::ranges::count(fields, PartitionField::parameters) > 0 ? whole.parameters : Parameters();
  part.preserved.reset();
  return part;
}

void check_fields(const Scratch& scratch) {
  const std::vector<Partition> whole = add_varied_partitions(scratch);
  REQUIRE(whole.size() == 6);
  for (const Fields& fields : {Fields(), Fields{PartitionField::parameters}, Fields{PartitionField::storage}}) {
    std::vector<Partition> expected;
    std::vector<Partition> listed =
        ok(read_partitions(scratch.client, {.database = scratch.name, .table = "t", .fields = fields}));
    for (Partition& one : listed) one.preserved.reset();
    expected.reserve(whole.size());
    for (const Partition& one : whole) expected.push_back(reduced(one, fields));
    CHECK(listed == expected);
  }
}

TEST_CASE("A listing has the fields that were asked for, as a whole one has them, and no others") {
  EACH_SERVER(server);
  check_fields(Scratch(server));
}

TEST_CASE("The local metastore gives the same fields") {
  const Store store;
  check_fields(Scratch(store.client));
}

TEST_CASE("Hive 4 is asked for the fields alone") {
  const Scratch scratch(server(GENERATE("4.0", "4.2")));
  add_varied_partitions(scratch);
  const auto bytes_for = [&](const std::optional<Fields>& fields) {
    const Meter meter;
    const PartitionQuery query{.database = scratch.name, .table = "t", .fields = fields};
    PartitionStream stream = ok(scratch.client.list_partitions(query, {.meter = meter}));
    const std::int64_t before = meter.read().bytes_received;
    CHECK(ok(stream.next())->size() == 6);
    return meter.read().bytes_received - before;
  };
  CHECK(2 * bytes_for(Fields()) < bytes_for(std::nullopt));
}

TEST_CASE("A partition that was read in part cannot be written, however it was read") {
  const Store store;
  const Scratch scratch(store.client);
  const std::vector<Partition> before = add_varied_partitions(scratch);
  const CallOptions options{.verbatim = GENERATE(false, true)};
  const PartitionQuery query{.database = scratch.name, .table = "t", .fields = Fields()};
  PartitionStream stream = ok(scratch.client.list_partitions(query, options));
  Partition part = (*ok(stream.next()))[0].to_partition();
  part.as_read.reset();
  CHECK(outcome(scratch.client.alter_partitions({scratch.name, "t", {part}}, options)) == "invalid_argument");
  part.values = {"new"};
  CHECK(outcome(scratch.client.add_partitions({scratch.name, "t", {part}}, options)) == "invalid_argument");
  CHECK(ok(read_partitions(scratch.client, {scratch.name, "t"})) == before);
}

TEST_CASE("Constraints of every kind are those of each kind, in one request from Hive 4 on") {
  using enum ConstraintKind;
  const Server& of = server(GENERATE("2.3", "3.1", "4.0", "4.2"));
  INFO("server " << of.release);
  const Scratch scratch(of);
  const Client& client = scratch.client;
  ok(client.create_table({scratch.table("parent")}));
  ok(client.create_table({scratch.table("t")}));
  ok(client.add_constraint({scratch.name, "parent", {primary_key, "p_" + scratch.name, {"note"}}}));
  std::vector<Constraint> added{{primary_key, "k_" + scratch.name, {"note", "id"}},
                                {foreign_key, "f_" + scratch.name, {"note"}, {}, scratch.name, "parent", {"note"}}};
  if (of.at_least("3.0")) {
    added.push_back({unique, "u_" + scratch.name, {"id"}});
    added.push_back({not_null, "n_" + scratch.name, {"id"}});
    added.push_back({default_value, "d_" + scratch.name, {"note"}, "'none'"});
    added.push_back({check, "c_" + scratch.name, {"id"}, "id > 0"});
  }
  std::vector<Constraint> by_kind;
  for (const Constraint& one : added) {
    ok(client.add_constraint({scratch.name, "t", one}));
    by_kind.push_back(ok(client.get_constraints({scratch.name, "t", one.kind})).at(0));
  }
  CHECK(ok(client.get_constraints({scratch.name, "t"})) == by_kind);
  const Meter meter;
  ok(client.get_constraints({scratch.name, "t"}, {.meter = meter}));
  CHECK(meter.read().calls == (of.at_least("4.0") ? 1 : std::ssize(added)));
  CHECK(outcome(client.get_constraints({scratch.name, "missing"})) == "not_found");
}

TEST_CASE("A table that is known is not read again, unless the call is about another or writes") {
  const Scratch scratch(server("4.2"));
  const Client& client = scratch.client;
  ok(client.create_table({scratch.table("other")}));
  Table table = ok(client.create_table({scratch.table("t")}));
  ok(client.list_privileges({{ObjectType::table, scratch.name, "t"}}));  // The first such call probes the server.
  const Meter meter;
  CallOptions options{.meter = meter, .known_table = std::make_shared<const Table>(table)};
  ok(client.get_table_statistics({scratch.name, "t"}, options));
  ok(client.get_constraints({scratch.name, "t"}, options));
  ok(client.list_privileges({{ObjectType::table, scratch.name, "t"}}, options));
  CHECK(meter.read().calls == 3);
  CHECK(outcome(client.get_constraints({scratch.name, "missing"}, options)) == "not_found");

  table.partition_keys = {{"k", "string"}};
  options.known_table = std::make_shared<const Table>(table);
  CHECK(outcome(client.drop_partitions({scratch.name, "t", {"k=a"}}, options)) == "invalid_argument");
}

}  // namespace
}  // namespace polyhive::test
