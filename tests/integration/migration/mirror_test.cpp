// `polyhive copy --mirror`, and the roles and grants that every copy takes.
#include <csignal>

#include "tests/integration/migration/copy_support.hpp"
#include "tests/support/fake/forwarder.hpp"

namespace polyhive::test {
namespace {

using Catch::Contains;

/// A filled database on 2.3, and its copy on 4.2.
struct Move {
  Move() {
    fill(source);
    add_files(source);
  }

  Findings copy(Words flags = {}) const { return between("copy", a, target.uri, std::move(flags)); }
  Findings mirror(Words flags = {}) const {
    flags.emplace_back("--mirror");
    return copy(std::move(flags));
  }
  Findings diff() const { return between("diff", a, target.uri); }

  Findings between(const char* command, const std::string& from, const std::string& to, Words flags = {}) const {
    flags.insert(flags.begin(), {command, from, to, name});
    Findings findings = findings_of(flags);
    INFO(findings.list.dump(1) << findings.err);
    REQUIRE(findings.status != 1);
    return findings;
  }

  /// All that B has of the tables and partitions, with their times.
  std::string stored() const {
    std::string text;
    const auto add = [&](auto object) {
      object.as_read.reset();
      text += to_json(object) + '\n';
    };
    add(ok(b.get_database({name})));
    for (const std::string& table : ok(b.list_tables({name}))) add(target.table(table));
    for (const Partition& partition : ok(read_partitions(b, {name, "orders"}))) add(partition);
    return text;
  }

  const std::string a = server("2.3").uri;
  const Scratch source{server("2.3")};
  const std::string& name = source.name;
  const Target target{server("4.2").uri, source.name};
  const Client& b = target.client;
};

void set_remark(const Client& client, const std::string& database, const std::string& table, const std::string& text) {
  ok(client.set_table_parameters({database, table, {{"remark", text}}}));
}

void set_remark(const Client& client, const std::string& database, const PartitionValues& city) {
  Partition partition = ok(client.get_partition({database, "orders", city}));
  partition.parameters["remark"] = "seen";
  ok(client.alter_partitions({database, "orders", {partition}}));
}

void drop_city(const Client& client, const std::string& database, const std::string& city) {
  ok(client.drop_partitions({.database = database, .table = "orders", .values = {{city}}, .keep_data = true}));
}

Privilege select_on(SecuredObject object, const Principal& principal) {
  return {std::move(object), principal.name, principal.type, {"SELECT"}};
}

TEST_CASE("a mirror follows each kind of change in A, deletes no file, and then has nothing to write") {
  const Move move;
  const Client& a = move.source.client;
  const std::string& name = move.name;
  ok(a.create_table({move.source.table("gone")}));
  ok(a.create_table({move.source.table("reshaped", {{"day", "string"}})}));
  ok(a.create_table({move.source.table("retyped")}));
  ok(a.create_function({{name, "g", "org.example.G"}}));
  ok(a.add_constraint({name, "plain", {ConstraintKind::primary_key, "old_" + name, {"id"}}}));
  move.copy();

  ok(a.drop_table({.database = name, .table = "gone", .keep_data = true}));
  for (Table table : {move.source.table("reshaped", {{"hour", "int"}}), move.source.table("retyped")}) {
    ok(a.drop_table({.database = name, .table = table.name, .keep_data = true}));
    table.storage.columns[1].type = "array<int>";
    ok(a.create_table({table}));
  }
  ok(a.create_table({move.source.table("new")}));
  set_remark(a, name, "recent", "x");
  drop_city(a, name, "Z");
  set_remark(a, name, {"a/b"});
  ok(a.add_partitions({name, "orders", partitions_with({{"new"}})}));
  ok(a.set_partition_statistics({name, "orders", {{"city=m", ids_up_to(20)}}}));
  ok(a.delete_table_statistics({{name, "plain"}}));
  ok(a.drop_constraint({name, "plain", "old_" + name}));
  ok(a.add_constraint({name, "plain", {ConstraintKind::primary_key, "new_" + name, {"note"}}}));
  ok(a.drop_function({name, "g"}));
  ok(a.alter_function({name, "f", {.class_name = "org.example.H"}}));
  Database database = ok(a.get_database({name}));
  database.parameters["team"] = "sales";
  ok(a.alter_database({database}));
  const Names files = contents_of(folder_of(database.location));

  const std::string before = move.stored();
  const Findings planned = move.mirror({"--dry-run"});
  CHECK(planned.with("removed").size() == 4);
  CHECK(planned.with("copied") == Names{"table new", "partition orders city=new", "table reshaped"});
  CHECK(move.stored() == before);

  const Findings mirrored = move.mirror();
  CHECK(mirrored.with("removed") == Names{"table gone", "function g", "partition orders city=Z",
                                          "constraint plain old_" + name, "table reshaped", "table retyped"});
  CHECK(mirrored.with("replaced") == Names{"database", "function f", "partition orders city=a%2Fb",
                                           "partition orders city=m", "table plain", "table recent"});
  CHECK_THAT(mirrored.with("copied"), Catch::VectorContains(std::string("partition orders city=new")));
  CHECK(mirrored.with("kept").empty());
  CHECK(move.diff().status == 0);
  CHECK(contents_of(folder_of(database.location)) == files);

  fake::Forwarder forwarder(move.target.uri);
  forwarder.arm({"alter_", fake::Direction::request, 0, fake::Damage::stall, [] { FAIL_CHECK("it wrote"); }});
  const std::string after = move.stored();
  CHECK(move.between("copy", move.a, forwarder.uri(), {"--mirror"}).list.empty());
  CHECK(move.stored() == after);
}

TEST_CASE("a mirror leaves and lists what was changed or made in B") {
  const Move move;
  const Client& a = move.source.client;
  const std::string& name = move.name;
  for (const char* table : {"edited", "extended"}) ok(a.create_table({move.source.table(table, {{"day", "string"}})}));
  move.copy();

  set_remark(move.b, name, "edited", "B's");
  set_remark(move.b, name, "recent", "B's");
  ok(move.b.add_partitions({name, "extended", partitions_with({{"1"}})}));
  ok(move.b.create_table({move.source.table("own")}));
  set_remark(move.b, name, {"Z"});
  ok(move.b.set_table_statistics({name, "plain", ids_up_to(77)}));
  ok(move.b.alter_function({name, "f", {.class_name = "org.example.B"}}));
  for (const char* table : {"edited", "extended"}) ok(a.drop_table({name, table}));
  set_remark(a, name, "recent", "A's");
  drop_city(a, name, "Z");
  ok(move.b.set_partition_statistics({name, "orders", {{"city=m", ids_up_to(77)}}}));

  const std::string before = move.stored();
  const Findings mirrored = move.mirror();
  CHECK(mirrored.events() == Names{"kept table edited", "kept table extended", "kept table own", "kept function f",
                                   "kept partition orders city=m statistics", "kept partition orders city=Z",
                                   "kept table plain statistics", "kept table recent"});
  CHECK_THAT(mirrored.reason("kept"), Contains("since it was copied"));
  CHECK(move.stored() == before);

  ok(a.add_column({name, "orders", {"more", "int"}}));
  CHECK_THAT(move.mirror().with("kept"), Contains(Names{"partition orders city=m statistics"}));

  // Overwriting takes what A has too, and still removes nothing that was changed.
  CHECK(move.mirror({"--overwrite"}).with("kept") ==
        Names{"table edited", "table extended", "table own", "partition orders city=Z"});
  CHECK(move.target.table("recent").parameters.at("remark") == "A's");
}

TEST_CASE("a mirror removes a database that A has dropped, and nothing that came from another metastore") {
  const Move move;
  move.copy();
  const Scratch other(server("1.2"), move.name);
  const Findings foreign = move.between("copy", server("1.2").uri, move.target.uri, {"--mirror"});
  CHECK(foreign.with("removed").empty());
  CHECK_THAT(foreign.reason("kept"), Contains("no copy from this URI"));

  ok(move.source.client.drop_database({.database = move.name, .cascade = true, .keep_data = true}));
  CHECK(move.mirror().with("removed") ==
        Names{"table orders", "table plain", "table recent", "function f", "database"});
  CHECK_FALSE(ok(move.b.database_exists({move.name})));
  ok(move.source.client.create_database({{move.name}}));
}

TEST_CASE("a mirror that is killed at any write is completed by the next") {
  const Move move;
  const Client& a = move.source.client;
  move.copy();
  std::int64_t round = 0;
  for (const char* text : {"alter_table", "update_table_column_statistics", "alter_partitions", "add_partitions",
                           "update_partition_column_statistics", "drop_partition"}) {
    INFO(text);
    ++round;
    ok(a.set_table_statistics({move.name, "plain", ids_up_to(10 + round)}));
    ok(a.set_partition_statistics({move.name, "orders", {{"city=m", ids_up_to(10 + round)}}}));
    ok(a.add_partitions({move.name, "orders", partitions_with({{std::to_string(round)}})}));
    if (round == 6) drop_city(a, move.name, "Z");
    signal_at(text, SIGKILL, move.a, move.target, {"--mirror"});
  }
  CHECK(move.mirror().with("kept").empty());
  CHECK(move.diff().status == 0);
}

TEST_CASE("a copy that is interrupted still lists what it has done") {
  const Move move;
  const Outcome outcome = signal_at("create_table", SIGINT, move.a, move.target);
  CHECK(outcome.status == 128 + SIGINT);
  CHECK_THAT(outcome.out, Contains("copied   database  " + move.name));
}

TEST_CASE("taking ownership gives real locations, and a mirror the other way brings B's changes back") {
  const Move move;
  const std::string& name = move.name;
  move.copy();
  move.mirror({"--take-ownership"});
  CHECK(ok(move.b.get_database({name})).location == ok(move.source.client.get_database({name})).location);
  CHECK(move.target.table("plain").type == table_type::managed);
  CHECK_FALSE(move.target.table("plain").parameters.contains("polyhive.copy.shares_files"));
  CHECK(move.diff().with("by_copy").empty());
  CHECK(move.between("copy", move.target.uri, move.a, {"--mirror", "--take-ownership"}).list.empty());

  ok(move.b.set_table_parameters({name, "orders", {{"auto.purge", "false"}}}));
  CHECK(move.mirror({"--take-ownership"}).events() == Names{"kept table orders ownership"});
  ok(move.b.set_table_parameters({.database = name, .table = "orders", .remove = {"auto.purge"}}));

  set_remark(move.b, name, "plain", "after the switch");
  set_remark(move.b, name, {"m"});
  ok(move.b.add_partitions({name, "orders", partitions_with({{"late"}})}));
  ok(move.b.create_table({move.source.table("late")}));
  const Findings back = move.between("copy", move.target.uri, move.a, {"--mirror", "--take-ownership"});
  CHECK(back.events() == Names{"copied table late", "copied partition orders city=late",
                               "replaced partition orders city=m", "replaced table plain"});
  CHECK(ok(move.source.client.get_table({name, "plain"})).type == table_type::managed);
  CHECK(move.diff().status == 0);

  set_remark(move.source.client, name, "plain", "and forth again");
  CHECK(move.mirror().events() == Names{"replaced table plain"});
}

TEST_CASE("a mirror back from a trial leaves A's tables the owners of their files") {
  const Move move;
  move.copy();
  set_remark(move.b, move.name, "plain", "B's");
  CHECK(move.between("copy", move.target.uri, move.a, {"--mirror"}).events() == Names{"replaced table plain"});
  const Table original = ok(move.source.client.get_table({move.name, "plain"}));
  CHECK(original.type == table_type::managed);
  CHECK_FALSE(original.parameters.contains("polyhive.copy.shares_files"));
  CHECK(original.parameters.at("remark") == "B's");

  // B is again as the first copy left it, but that is a change of its own.
  ok(move.b.set_table_parameters({.database = move.name, .table = "plain", .remove = {"remark"}}));
  CHECK(move.mirror().events() == Names{"kept table plain"});
}

TEST_CASE("grants and their roles are compared, copied and mirrored") {
  const Move move;
  const Client& a = move.source.client;
  const std::string& name = move.name;
  const Principal role{"readers_" + name, PrincipalType::role};
  const Privilege on_table = select_on({ObjectType::table, name, "plain"}, role);
  ok(a.create_role({role.name}));
  ok(a.grant_role({role.name, {"ana"}}));
  ok(a.grant_privileges({{on_table, select_on({ObjectType::database, name}, {"ben"})}}));
  ok(a.grant_privileges({{select_on({ObjectType::column, name, "orders", {}, "note"}, {"cy"})}}));
  ok(a.grant_privileges({{select_on({ObjectType::partition, name, "orders", Names{"m"}}, {"di"})}}));

  CHECK_THAT(move.copy().with("copied"),
             Contains(Names{"database grants", "table orders grants", "table plain grants", "role " + role.name}));
  CHECK(move.diff().status == 0);
  CHECK(ok(move.b.list_privileges({{ObjectType::column, name, "orders", {}, "note"}})).size() == 1);
  CHECK(ok(move.b.list_role_members({role.name})).at(0).principal == "ana");

  ok(a.revoke_role({role.name, {"ana"}}));
  ok(a.grant_role({role.name, {"eve"}, true}));
  ok(a.revoke_privileges({{select_on({ObjectType::column, name, "orders", {}, "note"}, {"cy"})}}));
  CHECK(move.diff().with("only_in_b") ==
        Names{"table orders grants.user.cy.SELECT(note)", "role " + role.name + " members.user.ana"});
  CHECK(move.diff().with("only_in_a") == Names{"role " + role.name + " members.user.eve"});
  CHECK(move.mirror().with("removed").size() == 2);
  CHECK(move.diff().status == 0);
  for (const Client* client : {&a, &move.b}) ok(client->drop_role({role.name}));
}

TEST_CASE("a mirror of a whole metastore takes its roles and global grants, and removes a role") {
  const Scratch room(server("2.3"));  // For its folder, which goes with it.
  const std::filesystem::path folder = folder_of(ok(room.client.get_database({room.name})).location);
  const std::string a = "local:" + (folder / "a.db").string();
  const std::string b = "local:" + (folder / "b.db").string();
  output_of({"-m", a, "sql", "-e", "CREATE ROLE r; CREATE ROLE s; GRANT ROLE r TO ROLE s; GRANT ALL TO USER ana"});
  CHECK(findings_of({"copy", a, b}).with("copied") == Names{"catalog grants", "role r", "role r members", "role s"});
  CHECK(findings_of({"diff", a, b}).events() == Names{"by_copy database location"});

  output_of({"-m", a, "sql", "-e", "DROP ROLE r; REVOKE ALL FROM USER ana"});
  output_of({"-m", b, "sql", "-e", "CREATE ROLE own"});
  output_of({"-m", a, "sql", "-e", "DROP ROLE s"});
  output_of({"-m", b, "sql", "-e", "CREATE TABLE own (id INT); GRANT SELECT ON TABLE own TO ROLE s"});
  CHECK(findings_of({"copy", a, b, "--mirror"}).events() == Names{"kept table own",
                                                                  "removed catalog grants.user.ana.ALL",
                                                                  "kept role own", "removed role r", "kept role s"});
}

}  // namespace
}  // namespace polyhive::test
