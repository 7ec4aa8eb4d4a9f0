// How a listing asks for its names: narrowed where the server shows that it can be, and beside the request for the
// table.
#include "tests/support/connections.hpp"

namespace polyhive::test {
namespace {

using namespace fake;

Value table_with_keys(const Names& names) {
  std::vector<Value> keys;
  for (const std::string& name : names) keys.push_back(structure({{1, string(name)}, {2, string("string")}}));
  return structure({{1, structure({{1, string("t")}, {2, string("d")}, {8, list(WireType::structure, keys)}})}});
}

Handler slowly(const Handler& handler) {
  return [=](const Request& request) { return std::this_thread::sleep_for(5ms), handler(request); };
}

TEST_CASE("A prefix counts only if the server has shown that it takes one") {
  const Names all{"a=ab/b=1", "a=ab /b=1", "a=abc/b=1", "a=b/b=1"};
  // Only the third name shows it, since a database may overlook the space of the second.
  const Names sent(all.begin(), all.begin() + GENERATE(0, 1, 2, 3));
  const bool falls_back = sent.size() < 3;
  const Server server({{"get_table_req", returning(table_with_keys({"a", "b"}))},
                       {"get_partition_names", returning(strings(all))},
                       {"get_partition_names_ps", returning(strings(sent))}});
  const Client client = ok(Client::open(options_for(server.uri())));
  CHECK(ok(client.list_partition_names({{"d", "t", "a LIKE 'ab%'"}})) == Names{all[1], all[0], all[2]});
  CHECK(server.requests("get_partition_names_ps").at(0).arguments.fields().at(3) == strings({"ab"}));
  CHECK(server.requests("get_partition_names").size() == (falls_back ? 1 : 0));
}

TEST_CASE("A table that was slow to read is next read beside its names") {
  Latch both;
  std::atomic<bool> is_first = true;
  const auto later_held = [&](const Handler& handler) -> Handler {
    return [&, handler, held = both.before(handler)](const Request& request) {
      return (is_first ? handler : held)(request);
    };
  };
  const Server server({{"get_table_req", later_held(slowly(returning(table_with_keys({"a"}))))},
                       {"get_partition_names", later_held(returning(strings({"a=1"})))}});
  const Client client = ok(Client::open(options_for(server.uri())));
  CHECK(ok(client.count_partitions({{"d", "t"}})) == 1);
  is_first = false;
  auto counted = std::async(std::launch::async, [&] { return client.count_partitions({{"d", "t"}}); });
  both.await(2);
  both.open();
  CHECK(ok(counted.get()) == 1);
}

TEST_CASE("Names that were asked for by keys that the table no longer has are asked for again") {
  std::atomic<int> version = 0;
  const Handler table = [&](const Request& request) {
    if (version == 2) return request.answer({{2, structure({{1, string("d.t table not found")}})}});
    return request.answer({{0, table_with_keys(version == 0 ? Names{"a", "b"} : Names{"b", "a"})}});
  };
  const Handler names = [&](const Request& request) {
    const bool by_first_key = request.arguments.fields().at(3) == strings({"x"});
    const Names found = version == 0 ? Names{"a=x/b=y"} : by_first_key ? Names() : Names{"b=y/a=x"};
    return request.answer({{0, strings(found)}});
  };
  const Server server({{"get_table_req", slowly(table)},
                       {"get_database", returning(structure({{1, string("d")}}))},
                       {"get_partition_names_ps", names}});
  const Client client = ok(Client::open(options_for(server.uri())));
  const op::ListPartitionNames query{{"d", "t", "a = 'x'"}};
  CHECK(ok(client.list_partition_names(query)) == Names{"a=x/b=y"});
  version = 1;
  CHECK(ok(client.list_partition_names(query)) == Names{"b=y/a=x"});
  version = 2;
  CHECK(outcome(client.list_partition_names(query)) == "not_found");
}

}  // namespace
}  // namespace polyhive::test
