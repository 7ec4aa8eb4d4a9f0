#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "tests/support/fake/wire.hpp"
#include "tests/unit/decoder/both_ways.hpp"
#include "tests/unit/decoder/replies.hpp"

namespace polyhive::test {
namespace {

using namespace fake;

TEST_CASE("The decoder gives the partitions and the refusals that generated code does") {
  const bool damaged = GENERATE(false, true);
  std::map<std::string, int> outcomes;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::string reply = random_partitions(seed);
    if (std::minstd_rand random(seed); damaged) {
      const std::size_t at = random() % reply.size();
      reply[at] = static_cast<char>(random() % 16);
    }
    const Verdict verdict = read_partitions_both_ways(reply);
    if (!verdict.difference.empty()) FAIL("seed " << seed << ": " << verdict.outcome << "; " << verdict.difference);
    ++outcomes[verdict.outcome.substr(0, verdict.outcome.find(':'))];
  }
  // Agreement would mean little if all were refused, or none.
  CHECK(outcomes["ok"] > (damaged ? 500 : 2000));
  CHECK(outcomes["protocol_error"] > 30);
  CHECK(outcomes["server_error"] > 5);
}

TEST_CASE("The decoder agrees with generated code on a list that outgrows its buffer, wherever that is damaged") {
  std::vector<Value> partitions;
  for (int index = 0; index < 400; ++index) {
    const std::string text(static_cast<std::size_t>(index % 7 * 40), 'x');
    const Value column = structure({{1, string(index % 90 < 80 ? "id" : text)}, {2, string("int")}});
    const Value storage = structure({{1, list(WireType::structure, {column, column})}, {2, string("file:/" + text)}});
    const Value parameters = map(WireType::string, WireType::string,
                                 {{string("z"), string(text)}, {string(index % 50 < 45 ? "a" : "b"), string("1")}});
    partitions.push_back(
        structure({{1, strings({std::to_string(index)})}, {4, i32(index)}, {6, storage}, {7, parameters}}));
  }
  const std::string whole = structure({{0, list(WireType::structure, partitions)}}).bytes;
  REQUIRE(whole.size() > 100'000);
  CHECK(read_partitions_both_ways(whole).outcome == "ok");
  std::minstd_rand random(GENERATE(1U, 2U));
  for (int round = 0; round < 50; ++round) {
    std::string reply = whole;
    const std::size_t at = random() % reply.size();
    if (round > 0) round % 5 == 0 ? reply.resize(at) : void(reply[at] = static_cast<char>(random() % 16));
    const Verdict verdict = read_partitions_both_ways(reply);
    if (!verdict.difference.empty()) FAIL("at " << at << ": " << verdict.outcome << "; " << verdict.difference);
  }
}

TEST_CASE("The decoder gives the names and the refusals that generated code does") {
  const auto [fields, outcome] = GENERATE(table<Fields, std::string>({
      {{{0, strings({"a=1", "", "\xFF", std::string(70'000, 'x')})}}, "ok"},
      {{{0, strings({"first"})}, {0, strings({"second"})}}, "ok"},
      {{{0, list(WireType::i32, {})}}, "ok"},
      {{{0, list(WireType::i32, {i32(1)})}}, "protocol_error"},
      {{{0, string("no list")}}, "protocol_error"},
      {{{9, structure({{1, string("undeclared")}})}}, "server_error"},
      {Fields(), "server_error"},
  }));
  const Verdict verdict = read_names_both_ways(structure(fields).bytes);
  CHECK_THAT(verdict.outcome, Catch::StartsWith(outcome));
  CHECK(verdict.difference.empty());
}

}  // namespace
}  // namespace polyhive::test
