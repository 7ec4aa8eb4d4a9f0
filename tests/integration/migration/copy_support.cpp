#include "tests/integration/migration/copy_support.hpp"

#include <csignal>
#include <fstream>
#include <future>

#include "tests/support/fake/forwarder.hpp"

namespace polyhive::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

std::string subject_of(const json& finding) {
  std::string line = finding["kind"];
  for (const char* key : {"table", "name", "field"}) {
    if (!finding.at(key).is_null()) line += ' ' + finding[key].get<std::string>();
  }
  return line;
}

Names differences_in(const Findings& findings) {
  Names lines;
  for (const json& finding : findings.list) {
    const std::string verdict = finding["verdict"];
    if (verdict == "copied" || verdict == "replaced" || verdict == "resumed") continue;
    // What was skipped is listed without its value.
    lines.push_back(subject_of(finding) + ' ' + finding["b"].dump());
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace

Target::Target(std::string given_uri, std::string given_database)
    : uri(std::move(given_uri)), database(std::move(given_database)), client(ok(Client::open({.uri = uri}))) {}

Target::~Target() { CHECK(outcome(client.drop_database({database, true, true})) == "ok"); }

void Target::drop() const { ok(client.drop_database({.database = database, .cascade = true})); }

Names Findings::events() const {
  Names lines;
  for (const json& finding : list) {
    if (finding["verdict"] != "changed")
      lines.push_back(finding["verdict"].get<std::string>() + ' ' + subject_of(finding));
  }
  return lines;
}

Names Findings::with(const std::string& verdict) const {
  Names lines;
  for (const json& finding : list) {
    if (finding["verdict"] == verdict) lines.push_back(subject_of(finding));
  }
  return lines;
}

std::string Findings::reason(const std::string& verdict) const {
  const auto found = std::ranges::find_if(list, [&](const json& finding) { return finding["verdict"] == verdict; });
  REQUIRE(found != list.end());
  return found->at("reason");
}

Findings findings_of(Words words) {
  words.insert(words.end(), {"--format", "json"});
  const Outcome outcome = run(std::move(words));
  INFO(outcome.out << outcome.err);
  REQUIRE(json::accept(outcome.out));
  return {json::parse(outcome.out), outcome.status, outcome.err};
}

Findings copy_and_compare(const std::string& a, const std::string& b, const std::string& scope, const Words& flags) {
  Words words{"copy", a, b, scope};
  words.insert(words.end(), flags.begin(), flags.end());
  Findings copied = findings_of(words);
  INFO(copied.list.dump(1) << copied.err);
  const auto is_left_out = [](const json& finding) {
    return finding["verdict"] == "skipped" && finding["kind"] == "table" && finding["field"].is_null();
  };
  REQUIRE(copied.status == (std::ranges::any_of(copied.list, is_left_out) ? 3 : 0));
  CHECK(differences_in(findings_of({"diff", a, b, scope})) == differences_in(copied));
  return copied;
}

Outcome signal_at(const std::string& text, int signal, const std::string& a, const Target& target, const Words& flags) {
  std::promise<void> reached;
  fake::Forwarder forwarder(target.uri);
  forwarder.arm({text, fake::Direction::request, 0, fake::Damage::stall, [&] { reached.set_value(); }});
  Words words{"copy", a, forwarder.uri(), target.database, "--jobs", "1"};
  words.insert(words.end(), flags.begin(), flags.end());
  Program program(words);
  REQUIRE(reached.get_future().wait_for(std::chrono::minutes(5)) == std::future_status::ready);
  kill(program.id(), signal);
  return program.wait();
}

Statistics ids_up_to(std::int64_t high) {
  return {.row_count = high,
          .columns = {{.column = "id", .data = {.integer = {{.low = 1, .high = high, .distinct_count = 3}}}}}};
}

void fill(const Scratch& source) {
  const Client& client = source.client;
  Table orders = source.table("orders", {{"city", "string"}});
  orders.storage.bucket_count = 4;
  orders.storage.bucket_columns = {"id"};
  ok(client.create_table({orders}));
  ok(client.create_table({source.table("plain")}));
  ok(client.create_table({{.database = source.name,
                           .name = "recent",
                           .type = table_type::view,
                           .storage = {.columns = {{"id", "bigint"}}},
                           .view_original_text = "select id from orders",
                           .view_expanded_text = "select `id` from `orders`"}}));
  ok(client.add_partitions({source.name, "orders", partitions_with({{"a/b"}, {"m"}, {"Z"}, {std::nullopt}})}));
  ok(client.set_partition_statistics({source.name, "orders", {{"city=m", ids_up_to(9)}}}));
  ok(client.set_table_statistics({source.name, "plain", ids_up_to(9)}));
  ok(client.create_function({{source.name, "f", "org.example.F"}}));
}

fs::path folder_of(const std::optional<std::string>& location) {
  REQUIRE(location.value_or("").starts_with("file:"));
  return location->substr(location->find(':') + 1);
}

void add_files(const Scratch& source) {
  const auto add = [](const StorageDescriptor& storage) {
    if (storage.location) REQUIRE((std::ofstream(folder_of(storage.location) / "data") << "1\1one\n").good());
  };
  for (const std::string& name : ok(source.client.list_tables({source.name}))) {
    const Table table = ok(source.client.get_table({source.name, name}));
    add(table.storage);
    if (table.partition_keys.empty()) continue;
    for (const Partition& partition : ok(read_partitions(source.client, {source.name, name}))) add(*partition.storage);
  }
}

Names contents_of(const fs::path& folder) {
  Names lines;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    lines.push_back(entry.path().string() + ' ' + std::to_string(entry.last_write_time().time_since_epoch().count()));
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace polyhive::test
