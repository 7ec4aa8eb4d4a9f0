// Ranges and lists that the server narrows the names by, against the same filters where it is told nothing.
#include <random>

#include "tests/support/real_servers.hpp"

namespace polyhive::test {
namespace {

/// Collations order and equate these in other ways than their bytes do.
const Names stored_texts{"2024-02-1", "2024-02-15", "2024-02-15x", "2024-02-16", "2024-03-01", "2024_02_15", "ab", "aB",
                         "Ab",        "ab c",       "ab%",         "ab-",        "ab.c",       "abc",        "ac"};
const Names stored_dates{"2023-12-31", "2024-02-05", "2024-2-05", "2024-02-5",  "2024-2-5",  "2024-02-15", "2024-2-15",
                         "2024-02-16", "2024-2-29",  "2024-3-1",  "2024-11-05", "2024-11-5", "2024-11-20", "no day"};
const Names named_dates{"2023-12-31", "2024-02-04", "2024-02-05", "2024-02-06", "2024-02-15",
                        "2024-02-16", "2024-03-01", "2024-11-05", "2024-11-20"};

/// The table t has the keys s, d and last, and the table u has d alone.
struct Narrowed : Scratch {
  explicit Narrowed(const Server& server) : Scratch(server) {
    ok(client.create_table({table("t", {{"s", "string"}, {"d", "date"}, {"last", "string"}})}));
    ok(client.create_table({table("u", {{"d", "date"}})}));
    std::vector<PartitionValues> rows;
    rows.reserve(2 * stored_texts.size());
    for (std::size_t row = 0; row < 2 * stored_texts.size(); ++row) {
      rows.push_back({stored_texts[row / 2], stored_dates[row % stored_dates.size()],
                      stored_texts[row * 7 % stored_texts.size()]});
    }
    ok(client.add_partitions({name, "t", partitions_with(rows)}));
    rows.clear();
    for (const std::string& date : stored_dates) rows.push_back({date});
    ok(client.add_partitions({name, "u", partitions_with(rows)}));
  }

  bool is_narrowed(const std::string& of, const std::string& filter) const {
    return !ok(client.explain_partition_query({{name, of, filter}})).starts.empty();
  }
};

std::string random_filter(std::minstd_rand& random, const std::string& key) {
  const auto pick = [&](const Names& choices) { return choices[random() % choices.size()]; };
  const Names& values = key == "d" ? named_dates : stored_texts;
  const std::size_t at = random() % values.size();
  const std::string one = "'" + values[at] + "'";
  const std::string near = "'" + values[std::min(at + random() % 3, values.size() - 1)] + "'";
  const std::string start = values[at].substr(0, 1 + random() % values[at].size());
  return key + pick({" BETWEEN " + one + " AND " + near, pick({" > ", " >= "}) + one + " AND " + key + " < " + near,
                     " IN (" + one + ", " + near + ")", key == "d" ? " = " + one : " LIKE '" + start + "%'"});
}

TEST_CASE("A filter that narrows the names selects what it does without that", "[filter]") {
  EACH_SERVER(server);
  const Narrowed scratch(server);
  std::minstd_rand random(20240215);
  int narrowed = 0;
  std::size_t selected = 0;
  for (int round = 0; round < 80; ++round) {
    const std::string key = Names{"s", "d", "s", "last"}[round % 4];
    const std::string filter = random_filter(random, key) + (round % 7 == 0 ? " AND last = 'ab'" : "");
    INFO(filter);
    const std::string unnarrowed = "(" + filter + ") OR (s LIKE '%none' AND last LIKE '%none')";
    REQUIRE_FALSE(scratch.is_narrowed("t", unnarrowed));
    const Names expected = ok(scratch.client.list_partition_names({{scratch.name, "t", unnarrowed}}));
    CHECK(ok(scratch.client.list_partition_names({{scratch.name, "t", filter}})) == expected);
    narrowed += scratch.is_narrowed("t", filter) ? 1 : 0;
    selected += expected.size();
  }
  CHECK(narrowed > 30);
  CHECK(selected > 100);
  CHECK(ok(scratch.client.list_partition_names({{scratch.name, "u", "d = DATE '2024-02-05'"}})) ==
        Names{"d=2024-02-05", "d=2024-02-5", "d=2024-2-05", "d=2024-2-5"});
}

TEST_CASE("A server sends fewer names for a range", "[filter]") {
  EACH_SERVER(server);
  const Narrowed scratch(server);
  const auto bytes_for = [&](const std::string& filter) {
    const Meter meter;
    CHECK(ok(scratch.client.count_partitions({{scratch.name, "t", filter}}, {.meter = meter})) == 4);
    return meter.read().bytes_received;
  };
  const std::string range = "s >= '2024-02-15' AND s < '2024-02-16'";
  bytes_for(range);  // From the second call on, two connections may be in use.
  bytes_for(range);
  CHECK(bytes_for(range) + 500 < bytes_for("(" + range + ") OR last LIKE '%none'"));
}

}  // namespace
}  // namespace polyhive::test
