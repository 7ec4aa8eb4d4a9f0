// Relayed calls on real servers.
#include <list>

#include "tests/support/daemon.hpp"
#include "tests/support/fake/forwarder.hpp"
#include "tests/support/peer.hpp"
#include "tests/support/real_servers.hpp"

namespace polyhive::test {
namespace {

/// A daemon in front of one server, whose scratch database has the table t with the partitions k=a, k=b and a null.
struct RelayedServer {
  explicit RelayedServer(const Server& backend) : scratch(backend), daemon(serving(backend.uri)), direct(backend.uri) {
    ok(scratch.client.create_table({scratch.table("t", {{"k", "string"}})}));
    ok(scratch.client.add_partitions({scratch.name, "t", partitions_with({{"a"}, {"b"}, {std::nullopt}})}));
  }

  fake::Fields about_t(fake::Fields more = {}, const std::string& catalog_prefix = "") const {
    more.insert(more.begin(), {{1, fake::string(catalog_prefix + scratch.name)}, {2, fake::string("t")}});
    return more;
  }

  Scratch scratch;
  Daemon daemon;
  Peer direct;
  Peer through{daemon.uri()};
};

TEST_CASE("a relayed reply has the bytes of the server's own") {
  EACH_SERVER(backend);
  RelayedServer served(backend);
  const std::pair<std::string, fake::Fields> calls[] = {
      {"get_fields", served.about_t()},
      {"get_partitions", served.about_t({{3, fake::i16(-1)}})},
      {"get_partition_names", served.about_t({{3, fake::i16(2)}})},
      {"get_partition_by_name", served.about_t({{3, fake::string("k=missing")}})},
      {"getVersion", {}}};
  for (const auto& [method, arguments] : calls) {
    CAPTURE(method);
    const Answer answer = served.direct.call(method, arguments);
    CHECK_FALSE(answer.is_fault);
    CHECK(served.through.call(method, arguments).fields == answer.fields);
  }
}

TEST_CASE("a filter in text keeps Polyhive's meaning, where the server has another") {
  RelayedServer served(server(GENERATE("2.3", "4.2")));
  const fake::Fields request = served.about_t({{3, fake::string("k != \"a\"")}, {4, fake::i16(-1)}});
  CHECK(served.direct.call("get_partitions_by_filter", request).result().elements().size() == 2);
  CHECK(served.through.call("get_partitions_by_filter", request).result().elements().size() == 1);
}

TEST_CASE("the usual catalog is taken off for a server without catalogs, and another is refused") {
  RelayedServer served(server("2.3"));
  const fake::Value values =
      fake::map(fake::WireType::string, fake::WireType::string, {{fake::string("k"), fake::string("a")}});
  const auto is_marked = [&](Peer& peer, const std::string& prefix) {
    return peer.call("isPartitionMarkedForEvent", served.about_t({{3, values}, {4, fake::i32(1)}}, prefix));
  };
  CHECK(is_marked(served.direct, "@hive#").refusal() != "ok");
  CHECK(is_marked(served.through, "@hive#").result() == fake::boolean(false));
  CHECK_THAT(is_marked(served.through, "@other#").refusal(), Catch::Contains("the catalog other"));
}

TEST_CASE("a request without a catalog is about that of the settings, whatever the object in it says") {
  const Server& backend = server("3.1");
  const Scratch usual(backend);
  const Folder folder;
  const std::string catalog = usual.name;
  ok(usual.client.create_catalog({{catalog, "", "file:" + folder.path("catalog")}}));
  ok(usual.client.create_database({{.name = usual.name}}, {.catalog = catalog}));
  const Daemon daemon(serving(backend.uri) + "catalog = '" + catalog + "'\n");
  Peer peer(daemon.uri());
  const fake::Value name = fake::string(usual.name);
  const fake::Value changed = with(peer.call("get_database", {{1, name}}).result(), 2, fake::string("changed"));
  CHECK(peer.call("alter_database", {{1, name}, {2, changed}}).refusal() == "ok");
  CHECK(ok(usual.client.get_database({usual.name}, {.catalog = catalog})).description == "changed");
  CHECK(ok(usual.client.get_database({usual.name})).description != "changed");
  ok(usual.client.drop_database({usual.name}, {.catalog = catalog}));
  ok(usual.client.drop_catalog({catalog}));
}

TEST_CASE("a transaction is opened through the daemon, and aborted on the server") {
  const Server& backend = server(GENERATE("1.2", "2.3", "3.1", "4.2"));
  const Daemon daemon(serving(backend.uri));
  const fake::Fields request = {{1, fake::i32(1)}, {2, fake::string("ann")}, {3, fake::string("host")}};
  Peer through(daemon.uri());
  const fake::Value id = through.ask("open_txns", request).result().fields().at(1).elements().at(0);
  CHECK(through.ask("heartbeat", {{2, id}}).refusal() == "ok");
  CHECK(Peer(backend.uri).ask("abort_txn", {{1, id}}).refusal() == "ok");
  CHECK_THAT(through.ask("commit_txn", {{1, id}}).refusal(), Catch::Contains("aborted", Catch::CaseSensitive::No));
}

const std::string harmless_setting = "hive.metastore.client.socket.timeout";

std::string setting_of(Peer& peer) {
  return text_of(peer.call("getMetaConf", {{1, fake::string(harmless_setting)}}).result());
}

/// Holds more connections than a server keeps threads, and counts those that find the value set.
int connections_that_find(const std::string& value, const Server& backend) {
  std::list<Peer> peers;
  int count = 0;
  while (peers.size() < 250) {
    if (setting_of(peers.emplace_back(backend.uri)) == value) ++count;
  }
  return count;
}

TEST_CASE("a client that closes leaves no connection setting on the server") {
  const Server& backend = server(GENERATE("1.2", "2.3"));
  ClientOptions options{.uri = backend.uri, .connection_settings = {{harmless_setting, "778s"}}};
  options.isolation = GENERATE(Isolation::library, Isolation::process);
  // Without an idle time, the second call closes the first one's connection.
  if (GENERATE(false, true)) options.pool.max_idle_time = {};
  {
    const Client client = ok(Client::open(options));
    for (int call = 0; call < 2; ++call) REQUIRE(ok(client.get_connection_setting({harmless_setting})) == "778s");
  }
  CHECK(connections_that_find("778s", backend) == 0);
}

TEST_CASE("a client that closes gives up on a silent server after one connection") {
  fake::Forwarder forwarder(server("2.3").uri);
  // This is the server's own value, so it does no harm where it stays.
  std::optional<Client> client =
      ok(Client::open({.uri = forwarder.uri(), .connection_settings = {{harmless_setting, "600s"}}}));
  for (const char* user : {"first", "second", "third"}) ok(client->list_databases({}, {.identity = Identity{user}}));
  const std::size_t before = forwarder.count("setMetaConf");
  const bool is_silent = GENERATE(false, true);
  if (is_silent) forwarder.arm({.request_holds = "setMetaConf", .damage = fake::Damage::stall});
  client.reset();
  CHECK(forwarder.count("setMetaConf") - before == (is_silent ? 1 : 3));
}

TEST_CASE("setMetaConf works, and no other caller sees it") {
  const Server& backend = server(GENERATE("1.2", "2.3", "4.2"));
  // Where each call has a new connection, the two callers soon meet on one of the server's threads.
  const bool keeps_connections = GENERATE(true, false);
  Daemon daemon(serving(backend.uri) + (keeps_connections ? "" : "pool.max_idle_time = '0s'\n"));
  const fake::Value key = fake::string(harmless_setting);
  Peer setter(daemon.uri());
  Peer other(daemon.uri());
  CHECK(setting_of(other) != "777s");
  CHECK(setter.call("setMetaConf", {{1, key}, {2, fake::string("777s")}}).refusal() == "ok");
  CHECK_THAT(setter.call("setMetaConf", {{1, fake::string("no.such.key")}, {2, fake::string("1")}}).refusal(),
             Catch::Contains("no.such.key"));
  for (int time = 0; time < (backend.release == "1.2" ? 120 : 3); ++time) {
    REQUIRE(setting_of(setter) == "777s");
    REQUIRE(setting_of(other) != "777s");
  }
  CHECK(daemon.stop().status == 0);
  CHECK(connections_that_find("777s", backend) == 0);
}

}  // namespace
}  // namespace polyhive::test
