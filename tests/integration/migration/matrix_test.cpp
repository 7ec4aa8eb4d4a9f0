// Runs `polyhive matrix` once, and holds its findings against the manual and against Hive's own jars.
#include <filesystem>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <sstream>

#include "tests/support/files.hpp"
#include "tests/support/own_servers.hpp"
#include "tests/support/program.hpp"

namespace polyhive::test {
namespace {

/// The common servers, and under `--full` those of the other releases too.
std::vector<Server> grid_servers() {
  std::vector<Server> all = servers();
  if (std::getenv("POLYHIVE_TEST_OWN_METASTORES") != nullptr) std::ranges::copy(own_servers(), std::back_inserter(all));
  return all;
}

nlohmann::json run_matrix(Words words) {
  words.insert(words.begin(), {"matrix", "--format", "json"});
  for (const Server& server : grid_servers()) words.push_back(server.release + "=" + server.uri);
  const Outcome outcome = run(words);
  INFO(outcome.err);
  return nlohmann::json::parse(outcome.out);
}

const nlohmann::json& matrix() {
  static const nlohmann::json rows = run_matrix({"--write", "--details"});
  return rows;
}

bool jar_has_method(const std::string& release, const std::string& method) {
  const char* folder = std::getenv("POLYHIVE_TEST_JAR_FACTS");
  REQUIRE(folder != nullptr);
  static std::map<std::string, std::string> facts;
  if (!facts.contains(release)) {
    std::set<std::filesystem::path> patches;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().filename().string().starts_with(release + ".")) patches.insert(entry.path());
    }
    REQUIRE_FALSE(patches.empty());
    facts[release] = read_file(*patches.rbegin());
  }
  return facts[release].find("\narguments " + method + "\n") != std::string::npos;
}

/// The manual's Markdown table, from the start of its heading to the end of its last row.
std::string_view grid_in(std::string_view manual) {
  const std::size_t start = manual.find("| Module |");
  REQUIRE(start != std::string_view::npos);
  return manual.substr(start, manual.find("\n\n", start) + 1 - start);
}

/// The cells of a Markdown table, by the first cell of their row and of their column.
std::map<std::pair<std::string, std::string>, std::string> cells_of(std::string_view table) {
  static const std::regex cell(R"(\| ([^|]+) (?=\|))");
  std::map<std::pair<std::string, std::string>, std::string> cells;
  std::istringstream lines{std::string(table)};
  Names heading;
  for (std::string line; std::getline(lines, line);) {
    const Names row(std::sregex_token_iterator(line.begin(), line.end(), cell, 1), std::sregex_token_iterator());
    if (heading.empty()) heading = row;
    for (std::size_t column = 1; column < row.size(); ++column) cells[{row[0], heading.at(column)}] = row[column];
  }
  return cells;
}

/// The grid with a column for each module's release. A release whose server did not run keeps its cells of `old`.
std::string grid(const nlohmann::json& rows, std::string_view old) {
  auto cells = cells_of(old);
  Names releases;
  for (const auto& row : rows) {
    const std::string module = row["module"];
    releases.push_back(module.substr(module.find('-') + 1));
    for (const auto& cell : row["servers"]) cells[{module, cell["server"]}] = cell["summary"];
  }
  std::string text = "| Module |";
  for (const std::string& release : releases) text += " " + release + " |";
  text += "\n|---|";
  for (std::size_t column = 0; column < releases.size(); ++column) text += "---|";
  for (const auto& row : rows) {
    const std::string module = row["module"];
    text += "\n| " + module + " |";
    for (const std::string& release : releases) text += " " + cells[{module, release}] + " |";
  }
  return text + "\n";
}

template <class Visit>
void for_each_finding(const nlohmann::json& rows, Visit&& visit) {
  for (const auto& row : rows) {
    for (const auto& cell : row["servers"]) {
      for (const auto& finding : cell["checks"]) {
        INFO(row["module"] << " on " << cell["server"] << ": " << finding.dump());
        visit(row["module"].get<std::string>(), cell["server"].get<std::string>(),
              finding["verdict"].get<std::string>(), finding["reason"].get<std::string>());
      }
    }
  }
}

}  // namespace

TEST_CASE("no answer is wrong, and each refusal names what is really missing", "[grid]") {
  for_each_finding(matrix(), [](const auto& module, const auto& server, const auto& verdict, const auto& reason) {
    CHECK(verdict != "wrong");
    std::smatch found;
    if (verdict == "mismatch") {
      static const std::regex form("has no method (\\w+)");
      REQUIRE(std::regex_search(reason, found, form));
      CHECK_FALSE(jar_has_method(server, found[1]));
      CHECK(module != "hive-" + server);
    } else if (verdict == "unsupported") {
      static const std::regex form(R"(needs Hive (\d+\.\d+) (or later|to (\d+\.\d+))|DbNotificationListener)");
      REQUIRE(std::regex_search(reason, found, form));
      const auto lacks = [&](const std::string& release) {
        return !Server{release, ""}.at_least(found[1]) || (found[3].matched && !Server{found[3], ""}.at_least(release));
      };
      if (found[1].matched) CHECK((lacks(module.substr(module.find('-') + 1)) || lacks(server)));
    }
  });
}

TEST_CASE("the manual's grid is the one that matrix prints", "[grid]") {
  const std::string path = POLYHIVE_TESTS_FOLDER "/../docs/reference/compatibility.md";
  std::string manual = read_file(path);
  const std::string old(grid_in(manual));
  const std::string current = grid(matrix(), old);
  if (std::getenv("POLYHIVE_TEST_WRITE_GRID") != nullptr) {
    write_file(path, manual.replace(manual.find(old), old.size(), current));
  }
  INFO("POLYHIVE_TEST_WRITE_GRID=1 writes it into the manual. The grid is now:\n" << current);
  CHECK((grid_in(manual) == current));
}

TEST_CASE("each release has a server, for which auto picks its module or one that looks the same", "[.][grid]") {
  const std::map<std::string, std::string> older_look_alike = {{"1.0", "0.14"}, {"2.2", "2.1"}, {"3.1", "3.0"}};
  CHECK(grid_servers().size() == matrix().size());
  for (const Server& server : grid_servers()) {
    const auto older = older_look_alike.find(server.release);
    CHECK(ok(server.client().probe()).module ==
          "hive-" + (older == older_look_alike.end() ? server.release : older->second));
  }
}

TEST_CASE("matrix leaves no database behind, and without --write it writes nothing") {
  matrix();
  for (const Server& server : servers()) CHECK(ok(server.client().list_databases({"polyhive_scratch_*"})).empty());

  const Scratch scratch(server("3.1"));
  ok(scratch.client.create_table({scratch.table("t")}));
  const std::int64_t before = ok(scratch.client.get_latest_notification_id());
  REQUIRE(before > 0);
  for_each_finding(run_matrix({"--details", "--hive-version", "3.1"}),
                   [](const auto&, const auto&, const auto& verdict, const auto&) { CHECK(verdict != "wrong"); });
  CHECK(ok(scratch.client.get_latest_notification_id()) == before);
}

}  // namespace polyhive::test
