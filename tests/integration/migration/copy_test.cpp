// `polyhive copy` between real servers of different releases.
#include <csignal>

#include "tests/integration/migration/copy_support.hpp"

namespace polyhive::test {
namespace {

using Catch::Contains;
using Catch::EndsWith;
using Catch::StartsWith;
using Catch::VectorContains;

constexpr const char* mark = "polyhive.copy.unfinished";

/// Gives `child` a foreign key to a new table, whose name comes after it.
void add_parent(const Scratch& source, const std::string& child) {
  ok(source.client.create_table({source.table("zones")}));
  ok(source.client.add_constraint({source.name, "zones", {ConstraintKind::primary_key, "pk_" + source.name, {"id"}}}));
  ok(source.client.add_constraint({source.name,
                                   child,
                                   {.kind = ConstraintKind::foreign_key,
                                    .name = "fk_" + source.name,
                                    .columns = {"id"},
                                    .referenced_database = source.name,
                                    .referenced_table = "zones",
                                    .referenced_columns = {"id"}}}));
}

TEST_CASE("a copy differs from its source only in who owns the files") {
  const Scratch source(server("2.3"));
  fill(source);
  add_parent(source, "orders");
  const Target target(server("4.2").uri, source.name);
  const Findings copied = copy_and_compare(server("2.3").uri, target.uri, source.name, {"--jobs", GENERATE("1", "8")});
  CHECK(copied.events() == Names{"copied database", "copied function f", "copied table orders", "copied table plain",
                                 "copied table recent", "copied table zones"});
  CHECK(copied.with("changed") == Names{"database location", "database managed_location", "database owner",
                                        "table plain parameters.EXTERNAL", "table plain type",
                                        "table zones parameters.EXTERNAL", "table zones type",
                                        "table orders parameters.EXTERNAL", "table orders type"});
}

TEST_CASE("row counts outlive a server's recount, and stale statistics do not become accurate") {
  const Scratch source(server("2.3"));
  fill(source);
  add_files(source);
  const Names recounted{"numFiles", "totalSize", "COLUMN_STATS_ACCURATE"};
  ok(source.client.set_table_parameters({.database = source.name, .table = "plain", .remove = recounted}));
  Partition partition = ok(source.client.get_partition({source.name, "orders", {"m"}}));
  for (const std::string& key : recounted) partition.parameters.erase(key);
  ok(source.client.alter_partitions({source.name, "orders", {partition}}));

  const Target target(server(GENERATE("1.2", "4.2")).uri, source.name);
  copy_and_compare(server("2.3").uri, target.uri, source.name);
  for (Parameters parameters :
       {target.table("plain").parameters, ok(target.client.get_partition({source.name, "orders", {"m"}})).parameters}) {
    CHECK(parameters["numRows"] == "9");
    CHECK_THAT(parameters["COLUMN_STATS_ACCURATE"], !Contains("true"));
  }
}

TEST_CASE("what B cannot hold is listed, as are ACID tables") {
  const Scratch source(ok(Client::open({.uri = server("4.2").uri, .acid_aware = true})));
  Table acid = source.table("acid");
  acid.parameters = {{"transactional", "true"}, {"transactional_properties", "insert_only"}};
  ok(source.client.create_table({acid}));
  Table table = source.table("t");
  table.storage.columns.push_back({"at", "timestamp"});
  table.owner = "admins";
  table.owner_type = PrincipalType::role;
  ok(source.client.create_table({table}));
  Statistics statistics = ids_up_to(9);
  statistics.columns.push_back({.column = "at", .data = {.timestamp = {{.distinct_count = 2}}}});
  ok(source.client.set_table_statistics({source.name, "t", statistics}));
  ok(source.client.add_constraint({source.name, "t", {ConstraintKind::not_null, "has_id", {"id"}}}));

  const Target target(server("1.2").uri, source.name);
  const Findings copied = copy_and_compare(server("4.2").uri, target.uri, source.name);
  CHECK(copied.with("skipped") == Names{"table acid", "table t statistics.columns.at", "constraint t has_id"});
  CHECK_THAT(copied.reason("skipped"), Contains("ACID"));
  CHECK_THAT(copied.with("changed"), VectorContains<std::string>("table t owner_type"));
}

TEST_CASE("a copy that is killed again and again is completed by the next run") {
  const Scratch source(server("2.3"));
  fill(source);
  std::vector<PartitionValues> cities;
  for (int city = 1000; city < 1260; ++city) cities.push_back({"c" + std::to_string(city)});
  ok(source.client.add_partitions({source.name, "orders", partitions_with(cities)}));
  add_parent(source, "orders");
  const std::string& a = server("2.3").uri;
  const Target target(server("4.2").uri, source.name);

  signal_at("c1259", SIGKILL, a, target);
  CHECK(ok(target.client.count_partitions({{source.name, "orders"}})) == 250);
  Partition changed = ok(target.client.get_partition({source.name, "orders", {"c1000"}}));
  changed.parameters["numRows"] = "77";
  ok(target.client.alter_partitions({source.name, "orders", {changed}}));

  // With other options, a run would finish something else than was begun.
  const Findings other = findings_of({"copy", a, target.uri, source.name + ".orders", "--take-ownership"});
  CHECK_THAT(other.reason("failed"), StartsWith("conflict: ") && Contains("unfinished copy"));

  signal_at("update_partition_column_statistics", SIGKILL, a, target);
  signal_at("pk_" + source.name, SIGKILL, a, target);
  signal_at("fk_" + source.name, SIGKILL, a, target);
  CHECK(target.table("orders").parameters.contains(mark));

  const Findings last = findings_of({"copy", a, target.uri, source.name});
  CHECK(last.with("resumed") == Names{"table orders"});
  CHECK(last.status == 0);
  CHECK(findings_of({"diff", a, target.uri, source.name + ".*"}).events() ==
        Names{"by_copy table orders parameters.EXTERNAL", "by_copy table orders type",
              "different partition orders city=c1000 parameters.numRows", "by_copy table plain parameters.EXTERNAL",
              "by_copy table plain type", "by_copy table zones parameters.EXTERNAL", "by_copy table zones type"});
}

TEST_CASE("an unfinished copy of another table of the same name is not continued") {
  const Scratch source(server("2.3"));
  const Scratch namesake(server("1.2"), source.name);
  for (const Scratch* side : {&source, &namesake}) fill(*side);
  const Target target(server("4.2").uri, source.name);
  signal_at("city=m", SIGKILL, server("1.2").uri, target);

  const Findings copied = findings_of({"copy", server("2.3").uri, target.uri, source.name + ".orders"});
  CHECK(copied.events() == Names{"kept database", "failed table orders"});
  CHECK(ok(target.client.count_partitions({{source.name, "orders"}})) == 0);
  CHECK_THAT(findings_of({"copy", target.uri, server("2.3").uri, source.name + ".orders"}).reason("failed"),
             Contains("unfinished copy itself"));
}

TEST_CASE("a copy goes on past a broken table or partition, and a later run brings what is mended") {
  const Scratch source(server("1.2"));
  fill(source);
  add_files(source);
  // No server can make a folder below a file.
  const std::string blocked = *ok(source.client.get_table({source.name, "plain"})).storage.location + "/data/below";
  Table broken = ok(source.client.create_table({source.table("broken")}));
  broken.storage.location = blocked;
  ok(source.client.alter_table({broken}));
  const Partition sound = ok(source.client.get_partition({source.name, "orders", {"Z"}}));
  Partition partition = sound;
  partition.storage->location = blocked;
  ok(source.client.alter_partitions({source.name, "orders", {partition}}));

  const Target target(server("2.3").uri, source.name);
  const Words words{"copy", server("1.2").uri, target.uri, source.name};
  const Findings copied = findings_of(words);
  CHECK(copied.with("failed") == Names{"table broken", "partition orders city=Z"});
  CHECK(copied.with("copied") == Names{"database", "function f", "table orders", "table plain", "table recent"});
  CHECK_THAT(copied.err, Contains("the copy is incomplete, with 2 failures") && Contains(".broken on B: "));
  CHECK(copied.status == 1);
  CHECK(ok(target.client.count_partitions({{source.name, "orders"}})) == 3);

  ok(source.client.drop_table({.database = source.name, .table = "broken", .keep_data = true}));
  ok(source.client.alter_partitions({source.name, "orders", {sound}}));
  CHECK_THAT(output_of(words), EndsWith("\ncopied 0 databases, 1 table, 1 partition and 0 functions; 4 kept\n"));
  CHECK_FALSE(target.table("orders").parameters.contains(mark));
}

TEST_CASE("patterns choose the tables, and a foreign key waits for its parent") {
  const Scratch source(server("2.3"));
  fill(source);
  add_parent(source, "plain");
  const Target target(server("4.2").uri, source.name);
  const auto copy = [&](const std::string& tables) {
    return Words{"copy", server("2.3").uri, target.uri, source.name + tables};
  };
  CHECK_THAT(run(copy(".typo")).err, StartsWith("error: not_found: "));
  CHECK_FALSE(ok(target.client.database_exists({source.name})));

  const Findings copied = findings_of(copy(".PL*"));
  CHECK(copied.events() == Names{"copied database", "copied table plain", "failed constraint plain fk_" + source.name});
  CHECK_THAT(copied.err, Contains(".zones is missing"));
  CHECK(findings_of(copy(".plain|zones")).events() ==
        Names{"kept database", "resumed table plain", "copied table zones"});
  CHECK(ok(target.client.get_constraints({source.name, "plain", ConstraintKind::foreign_key})).size() == 1);
}

TEST_CASE("locations are mapped, and a mapped database still does not own them") {
  const Scratch source(server("1.2"));
  fill(source);
  const Scratch lake(server("1.2"));
  const std::string from = *ok(source.client.get_database({source.name})).location;
  const std::string to = *ok(lake.client.get_database({lake.name})).location;
  const Target target(server("2.3").uri, source.name);
  output_of({"copy", server("1.2").uri, target.uri, source.name, "--map-location", from + '=' + to, "--rate", "500"});
  CHECK(target.table("plain").storage.location == to + "/plain");
  CHECK(ok(target.client.get_partition({source.name, "orders", {"m"}})).storage->location == to + "/orders/city=m");
  target.drop();
  CHECK(std::filesystem::exists(folder_of(to) / "orders/city=m"));
}

TEST_CASE("a user's text stays text in the report of a copy") {
  const Scratch source(server("1.2"));
  Table table = source.table("t");
  table.parameters["auto.purge"] = "=1\x1b[2J";
  ok(source.client.create_table({table}));
  const auto report = [&](const char* format) {
    const Target target(server("2.3").uri, source.name);
    return output_of({"copy", server("1.2").uri, target.uri, source.name, "--format", format});
  };
  CHECK_THAT(report("table"), Contains("  =1\\x1b[2J  ") && !Contains("\x1b"));
  CHECK_THAT(report("csv"), Contains("changed,table," + source.name + ",t,,parameters.auto.purge,'=1\x1b[2J,,\r\n"));
  CHECK_THAT(report("jsonl"), Contains(R"("field":"parameters.auto.purge","a":"=1\u001b[2J","b":null)"));
}

TEST_CASE("copy refuses wrong usage") {
  Words words = GENERATE(Words{"--rate", "0"}, Words{"--rate", "nan"}, Words{"--rate", "5/s"},
                         Words{"--database-folder", "file:/a", "--take-ownership"});
  const std::string flag = words.front();
  words.insert(words.begin(), {"copy", server("1.2").uri, server("2.3").uri, "no_such_database"});
  const Outcome outcome = run(words);
  CHECK_THAT(outcome.err, StartsWith("error: invalid_argument: ") && Contains(flag));
  CHECK(outcome.status == 2);
}

}  // namespace
}  // namespace polyhive::test
