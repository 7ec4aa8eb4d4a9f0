// A migration by way of a local metastore.
#include "tests/integration/migration/copy_support.hpp"
#include "tests/support/files.hpp"

namespace polyhive::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("the values in a short report stand under their headings") {
  const Folder folder;
  const std::string a = "local:" + folder.path("a.db");
  output_of({"-m", a, "sql", "-e", "CREATE DATABASE d; CREATE TABLE d.a_long_name (id INT)"});
  const std::string report = output_of({"copy", a, "local:" + folder.path("b.db"), "d"});
  const auto column_of = [&](const char* text) {
    const std::size_t at = report.find(text);
    REQUIRE(at != std::string::npos);
    return at - (report.rfind('\n', at) + 1);
  };
  CHECK(column_of(" MANAGED_TABLE") == column_of(" a "));
  CHECK(column_of(" EXTERNAL_TABLE") == column_of(" b "));
}

TEST_CASE("1.2 is copied to a local metastore and on to 4.x, and dropping the copies leaves every file") {
  const Server& old = server("1.2");
  const Scratch source(old);
  fill(source);
  add_files(source);
  const fs::path folder = folder_of(ok(source.client.get_database({source.name})).location);
  const Names files = contents_of(folder);

  const Scratch room(old);  // For its folder, which goes with it.
  const Target local("local:" + (folder_of(ok(room.client.get_database({room.name})).location) / "copy.db").string(),
                     source.name);
  const Target modern(server("4.2").uri, source.name);
  const Names everything{"copied database", "copied function f", "copied table orders", "copied table plain",
                         "copied table recent"};
  CHECK(copy_and_compare(old.uri, local.uri, source.name).events() == everything);
  CHECK(copy_and_compare(local.uri, modern.uri, source.name).events() == everything);
  CHECK(findings_of({"diff", old.uri, modern.uri, source.name + ".*"}).events() ==
        Names{"by_copy table orders parameters.EXTERNAL", "by_copy table orders type",
              "by_copy table plain parameters.EXTERNAL", "by_copy table plain type"});

  for (const Target* copy : {&local, &modern}) {
    ok(copy->client.drop_table({source.name, "plain"}));
    copy->drop();
    CHECK(contents_of(folder) == files);
  }
}

}  // namespace
}  // namespace polyhive::test
