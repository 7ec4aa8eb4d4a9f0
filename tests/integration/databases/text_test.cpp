// Writes to metastores whose database changes text: Hive's own schema on a MariaDB that is not strict.
#include "tests/support/files.hpp"
#include "tests/support/own_servers.hpp"
#include "tests/support/program.hpp"

namespace polyhive::test {
namespace {

using Catch::Contains;

/// The message of a write that was refused or undone because of its text.
template <class T>
std::string refusal(const Result<T>& result) {
  REQUIRE(outcome(result) == "invalid_argument");
  CHECK(result.error().reason == Reason::text_changed);
  return result.error().message;
}

Table without_time(Table table) {
  table.parameters.erase("transient_lastDdlTime");
  return table;
}

/// A table t with the key k and the partition k=a.
struct Partitioned : Scratch {
  explicit Partitioned(const std::string& server) : Scratch(own_server(server)) {
    ok(client.create_table({table("t", {{"k", "string"}})}));
    ok(add({{"a"}}));
  }

  Result<void> add(const std::vector<PartitionValues>& values, bool if_not_exists = false) const {
    return client.add_partitions({name, "t", partitions_with(values), if_not_exists});
  }

  Names names() const { return ok(client.list_partition_names({{name, "t"}})); }

  /// Adds a partition as another client would, with no checks.
  void add_unchecked(const std::string& value) const {
    const Partition partition{.values = {value}, .storage = StorageDescriptor{.location = "file:" + elsewhere.path()}};
    ok(client.add_partitions({name, "t", {partition}}, {.verbatim = true}));
  }

  Folder elsewhere;
};

}  // namespace

TEST_CASE("A table whose text the database changes is not created") {
  const Scratch scratch(own_server("2.3/mariadb"));
  Table table = scratch.table("t");
  std::string expected;
  SECTION("Chinese") { table.parameters["comment"] = "订单表", expected = "parameters.comment was stored stripped"; }
  SECTION("an emoji") { table.storage.serde.parameters["mark"] = "a😀b", expected = "storage.serde.parameters.mark"; }
  SECTION("a long comment") {
    table.storage.columns[1].comment = std::string(300, 'c');
    expected = "storage.columns[1].comment was stored cut to 256 characters";
  }
  SECTION("a column's name") { table.storage.columns[0].name = "编号", expected = "name"; }
  const Result<Table> created = scratch.client.create_table({table});
  CHECK_THAT(report(created), Fails(ErrorCode::invalid_argument, expected));
  CHECK_FALSE(ok(scratch.client.table_exists({scratch.name, "t"})));
}

TEST_CASE("Text that the database can hold is written") {
  const Scratch scratch(own_server("2.3/mariadb"));
  Table table = scratch.table("t");
  table.parameters = {{"comment", "données"}, {"long", std::string(4000, 'x')}, {"padded ", "value "}};
  const Table stored = ok(scratch.client.create_table({table}));
  for (const auto& [key, value] : table.parameters) CHECK(stored.parameters.at(key) == value);
}

TEST_CASE("A change to a table whose text the database changes is undone") {
  const Scratch scratch(own_server("2.3/mariadb"));
  const Client& client = scratch.client;
  Table table = scratch.table("t");
  table.parameters = {{"key", "old"}, {"comment", "orders"}};
  const Table before = without_time(ok(client.create_table({table})));

  CHECK_THAT(refusal(client.set_table_comment({scratch.name, "t", "订单表"})), Contains("as '??\?'"));
  CHECK_THAT(refusal(client.set_table_parameters({scratch.name, "t", {{"key ", "new"}}})),
             Contains("the key 'key ' of parameters was stored over 'key'"));
  CHECK_THAT(refusal(client.add_column({scratch.name, "t", {"more", "int", std::string(300, 'c')}})),
             Contains("cut to 256"));
  CHECK_THAT(refusal(client.set_table_owner({scratch.name, "t", {"李"}})), Contains("owner"));
  CHECK_THAT(refusal(client.set_table_parameters({scratch.name, "t", {{"password", "密码x"}}})), !Contains("??x"));
  CHECK(without_time(ok(client.get_table({scratch.name, "t"}))) == before);
}

TEST_CASE("A damaged write that cannot be undone says what is stored") {
  const Partitioned scratch("2.3/mariadb");
  const Result<void> added = scratch.client.add_column({scratch.name, "t", {"more", "int", "数量"}, true});
  CHECK_THAT(report(added), Fails(ErrorCode::outcome_unknown, "storage.columns[2].comment", "'?\?'", "stored now"));
  CHECK(added.error().reason == Reason::partly_done);
}

TEST_CASE("Databases, functions and roles keep their text or are not written") {
  const Scratch scratch(own_server("2.3/latin1"));
  const Client& client = scratch.client;
  const std::string other = scratch.name + "_other";
  CHECK_THAT(refusal(client.create_database({{.name = other, .description = "销售"}})), Contains("description"));
  CHECK_FALSE(ok(client.database_exists({other})));
  CHECK_THAT(refusal(client.create_database({{.name = std::string(129, 'd')}})), Contains("129 characters"));

  Database database = ok(client.get_database({scratch.name}));
  database.parameters["long"] = std::string(5000, 'x');
  CHECK_THAT(refusal(client.alter_database({database})), Contains("cut to 4000"));
  CHECK(ok(client.get_database({scratch.name})).parameters.empty());

  CHECK_THAT(refusal(client.create_function({{scratch.name, "f", "例子.F"}})), Contains("class_name"));
  ok(client.create_function({{scratch.name, "f", "example.F"}}));
  CHECK_THAT(refusal(client.alter_function({scratch.name, "f", {.class_name = "例子.F"}})), Contains("class_name"));
  CHECK(ok(client.get_function({scratch.name, "f"})).class_name == "example.F");

  const Names roles = ok(client.list_roles());
  CHECK_THAT(refusal(client.create_role({"角色"})), Contains("'?\?'"));
  CHECK(ok(client.list_roles()) == roles);
  CHECK_THAT(refusal(client.grant_role({"admin", {"李"}})), Contains("'?'"));
  CHECK(ok(client.list_role_members({"admin"})).empty());
}

TEST_CASE("A partition is stored under its own values or not at all") {
  const Partitioned scratch("2.3/latin1");
  CHECK_THAT(refusal(scratch.add({{"b"}, {"北京"}})), Contains("in k=北京, values[0] was stored stripped"));
  CHECK_THAT(refusal(scratch.add({{std::string(300, 'x')}})), Contains("300 characters"));
  CHECK_THAT(refusal(scratch.add({{"a "}}, true)), Contains("cannot tell the values 'a ' from 'a'"));
  CHECK_THAT(refusal(scratch.add({{"a"}, {"a "}}, true)), Contains("cannot tell the values 'a ' from 'a'"));
  CHECK_THAT(refusal(scratch.client.rename_partition({scratch.name, "t", {"a"}, {"北京"}})), Contains("'?\?'"));
  CHECK(scratch.names() == Names{"k=a"});

  Partition partition = ok(scratch.client.get_partition({scratch.name, "t", {"a"}}));
  partition.parameters["note"] = "备注";
  CHECK_THAT(refusal(scratch.client.alter_partitions({scratch.name, "t", {partition}})), Contains("parameters.note"));
  CHECK_FALSE(ok(scratch.client.get_partition({scratch.name, "t", {"a"}})).parameters.contains("note"));

  ok(scratch.client.rename_partition({scratch.name, "t", {"a"}, {"Zürich"}}));
  CHECK(scratch.names() == Names{"k=Zürich"});
}

TEST_CASE("Undoing a damaged partition spares an older one with the same values") {
  const Partitioned scratch("2.3/latin1");
  ok(scratch.add({{"??"}}));
  CHECK_THAT(refusal(scratch.add({{"北京"}})), Contains("was undone"));
  CHECK(scratch.names() == Names{"k=%3F%3F", "k=a"});
}

TEST_CASE("A partition that another client has damaged hides no other, and can be dropped") {
  const Partitioned scratch("2.3/latin1");
  const std::string whole(300, 'x');
  scratch.add_unchecked(whole);
  scratch.add_unchecked("北京");
  std::vector<PartitionValues> values;
  for (const Partition& one : ok(read_partitions(scratch.client, {scratch.name, "t"}))) values.push_back(one.values);
  CHECK(values == std::vector<PartitionValues>{{"??"}, {"a"}, {whole}});
  CHECK_THAT(refusal(scratch.add({{"上海"}}, true)), Contains("cannot tell the values '上海' from '?\?'"));
  CHECK(outcome(scratch.client.drop_partitions({scratch.name, "t", {"k=上海"}})) == "not_found");

  const Folder target;
  const Outcome copied = run({"copy", own_server("2.3/latin1").uri, "local:" + target.path("copy.db"), scratch.name});
  INFO(copied.out << copied.err);
  CHECK(copied.status == 0);
  CHECK(ok(ok(Client::open({.uri = "local:" + target.path("copy.db")})).count_partitions({{scratch.name, "t"}})) == 3);

  SECTION("alone") {
    ok(scratch.client.drop_partitions({scratch.name, "t", {"k=??", "k=" + whole}}));
    CHECK(scratch.names() == Names{"k=a"});
  }
  SECTION("with its table") { ok(scratch.client.drop_table({scratch.name, "t"})); }
}

TEST_CASE("A listing asks for fewer partitions where the server has a limit") {
  const Scratch scratch(own_server("4.2/postgresql"));
  ok(scratch.client.create_table({scratch.table("t", {{"n", "int"}})}));
  std::vector<PartitionValues> values(95);
  for (std::size_t number = 0; number < values.size(); ++number) values[number] = {std::to_string(number)};
  ok(scratch.client.add_partitions({scratch.name, "t", partitions_with(values)}));
  REQUIRE(ok(scratch.client.get_server_setting({"hive.metastore.limit.partition.request"})) == "90");
  CHECK(ok(read_partitions(scratch.client, {scratch.name, "t"})).size() == 95);
  const PartitionQuery locations{.database = scratch.name, .table = "t", .fields = std::vector<PartitionField>()};
  CHECK(ok(read_partitions(scratch.client, locations)).size() == 95);
  CHECK(ok(scratch.client.get_partitions({scratch.name, "t", {}, values})).partitions.size() == 95);
  ok(scratch.client.drop_partitions({scratch.name, "t", {}, values}));
  CHECK(ok(scratch.client.count_partitions({{scratch.name, "t"}})) == 0);
}

TEST_CASE("A bound that is no finite number is refused before it is sent") {
  const Scratch scratch(own_server("2.3/mariadb"));
  Table table = scratch.table("t");
  table.storage.columns = {{"x", "double"}};
  ok(scratch.client.create_table({table}));
  const double bound = GENERATE(std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity());
  const Statistics statistics{.row_count = 1, .columns = {{"x", "double", {.floating = {{0.0, bound}}}}}};
  CHECK_THAT(report(scratch.client.set_table_statistics({scratch.name, "t", statistics})),
             Fails(ErrorCode::invalid_argument, "column x", "NaN or infinity"));
  CHECK_FALSE(ok(scratch.client.get_table_statistics({scratch.name, "t"})).row_count);
}

}  // namespace polyhive::test
