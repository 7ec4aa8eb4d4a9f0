// A journal of each format, written from the manual alone. Every later build must settle them, so they must not change.

#include <boost/crc.hpp>
#include <nlohmann/json.hpp>
#include <regex>

#include "tests/support/warehouse.hpp"

namespace polyhive::test {
namespace {

constexpr const char* origin = R"({"id": "c1", "user": "etl", "groups": [], "metastore": "local:ROOT/metastore.db",
  "databases": {"DB": "DB"}})";

constexpr const char* plan = R"({
  "tables": [{"database": "DB", "table": "parted", "replaces": false, "partitions": [{
    "after": {"name": "day=5/city=x", "values": ["5", "x"], "database": "DB", "table": "parted",
              "storage": {"location": "file:ROOT/db/parted/five", "input_format": "x"},
              "parameters": {"polyhive.commit": "c1"}},
    "has_new_data": true, "statistics": {"row_count": 7, "columns": []}}]}],
  "folders": [{"location": "file:ROOT/db/parted/five", "incoming": "file:ROOT/db/parted/.polyhive-0-c1/new-0",
               "aside": "file:ROOT/db/parted/.polyhive-0-c1/old-0", "stays": false, "permissions": 493,
               "files": [{"source": "file:ROOT/staged/five/a", "name": "a_copy_1", "size": 3, "modified": 1}]}],
  "work_folders": ["file:ROOT/db/parted/.polyhive-0-c1"], "new_folders": [],
  "claims": ["file:ROOT/db/parted/.polyhive-0-c1"]})";

// Format 2 adds to the origin, and replaces the files in a folder that stays.
constexpr const char* amendment = R"({"copies": ["file:ROOT/db/parted/.polyhive-copies-1"]})";

constexpr const char* plan_of_format_2 = R"({
  "tables": [{"database": "DB", "table": "parted", "replaces": false, "renamed_columns": {}, "partitions": [{
    "after": {"name": "day=5/city=x", "values": ["5", "x"], "database": "DB", "table": "parted",
              "storage": {"location": "file:ROOT/db/parted/five", "input_format": "x"},
              "parameters": {"polyhive.commit": "c1"}},
    "has_new_data": true, "statistics": {"row_count": 7, "columns": []}}]}],
  "folders": [{"location": "file:ROOT/db/parted/five", "incoming": "file:ROOT/db/parted/.polyhive-0-c1/new-0",
               "aside": "file:ROOT/db/parted/.polyhive-0-c1/old-0", "stays": true, "replaces": true,
               "old_names": ["a"], "purge": true,
               "files": [{"source": "file:ROOT/staged/five/a", "name": "a_copy_1", "size": 3, "modified": 1,
                          "rights": {"group": "", "acl": {"user:": 6, "group:": 0, "other:": 0}}}]}],
  "work_folders": ["file:ROOT/db/parted/.polyhive-0-c1"], "new_folders": [],
  "claims": ["file:ROOT/db/parted/.polyhive-0-c1"]})";

std::string four_bytes(std::size_t number) {
  return {char(number >> 24U), char(number >> 16U), char(number >> 8U), char(number)};
}

std::string checksum(const std::string& bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return four_bytes(crc.checksum());
}

std::string record(const std::string& bytes) {
  return four_bytes(bytes.size()) + checksum(four_bytes(bytes.size())) + checksum(bytes) + bytes;
}

TEST_CASE_METHOD(Warehouse, "A journal of each format is undone, or finished") {
  const int format = GENERATE(1, 2);
  const bool finishes = GENERATE(false, true);
  CAPTURE(format, finishes);
  std::string journal = "polyhive journal " + std::to_string(format) + "\n00000000000000000000\n";
  for (const char* text : format == 1 ? std::vector{origin, plan} : std::vector{origin, amendment, plan_of_format_2}) {
    const std::string placed =
        std::regex_replace(std::regex_replace(text, std::regex("DB"), database), std::regex("ROOT"), root.native());
    const std::vector<std::uint8_t> cbor = nlohmann::json::to_cbor(nlohmann::json::parse(placed));
    journal += record((text == amendment ? "+" : "") + std::string(cbor.begin(), cbor.end()));
  }
  for (const char* phase : {"gather", "set_aside", "move_in"}) journal += record(phase);
  write("db/parted/five/a_copy_1", "new");
  write("db/parted/.polyhive-0-c1/old-0/a", "old");
  if (format == 2) {
    std::filesystem::create_directories(path("db/parted/.polyhive-0-c1/new-0"));
    write("db/parted/.polyhive-copies-1/left", "copy");
  }
  if (finishes) {
    journal += record("write") + record("finish");
    const StorageDescriptor storage{.location = "file:" + path("db/parted/five"), .input_format = "x"};
    ok(client.add_partitions(
        {database, "parted", {{.values = {"5", "x"}, .storage = storage, .parameters = {{"polyhive.commit", "c1"}}}}}));
  }
  write("journal/c1.journal", journal);

  CHECK_THAT(recovery(), Catch::StartsWith(finishes ? "finish" : "undo"));
  CHECK(files("db/parted/five") == (finishes ? Contents{{"a_copy_1", "new"}} : Contents{{"a", "old"}}));
  CHECK(files("staged/five") == (finishes ? Contents{} : Contents{{"a", "new"}}));
  CHECK_FALSE(std::filesystem::exists(path("db/parted/.polyhive-0-c1")));
  CHECK_FALSE(std::filesystem::exists(path("db/parted/.polyhive-copies-1")));
  if (format == 2 && !finishes) {
    using std::filesystem::perms;
    CHECK(std::filesystem::status(path("staged/five/a")).permissions() == (perms::owner_read | perms::owner_write));
  }
  if (finishes) CHECK(ok(begin().get_statistics({database, "parted", {"5", "x"}})).row_count == 7);
}

}  // namespace
}  // namespace polyhive::test
