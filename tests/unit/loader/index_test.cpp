// Writing an index, and reading one that is odd or wrong.

#include <elf.h>

#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/repository.hpp"
#include "tests/support/shell.hpp"

namespace polyhive::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

struct Index : Repository {
  std::string list() const { return report(list_modules({"file://" + path})); }

  std::string path = folder.path() + "/index.json";
};

std::string checksum_of(const std::string& path) { return shell("sha256sum '" + path + "'").substr(0, 64); }

std::string for_another_machine(std::string image) {
  image[offsetof(Elf64_Ehdr, e_machine)] = EM_SPARCV9;
  return image;
}

TEST_CASE_METHOD(Index, "polyhive index describes each module without running it, and prints the checksum to pin") {
  const std::string module = folder.write("tiny.so", tiny_module());  // It could not be linked into that program.
  const Json printed = Json::parse(output_of({"index", folder.path(), "--format", "json"}));
  CHECK(printed == Json::array({{{"index", path}, {"sha256", checksum_of(path)}}}));

  const std::string text = read_file(path);
  const Json index = Json::parse(text);
  CHECK(index["format"] == 1);
  REQUIRE(index["modules"].size() == 1);
  CHECK(index["modules"][0]["file"] == "tiny.so");
  CHECK(index["modules"][0]["size"] == fs::file_size(module));
  CHECK(index["modules"][0]["sha256"] == checksum_of(module));
  CHECK(index["modules"][0]["architecture"] == shell("uname -m"));

  output_of({"index", folder.path()});
  CHECK(read_file(path) == text);
}

TEST_CASE_METHOD(Index, "An index of format 1 is read") {
  Json index = Json::parse(read_file(POLYHIVE_TESTS_FOLDER "/unit/loader/index_format_1.json"));
  index["modules"][0]["architecture"] = shell("uname -m");
  folder.write("index.json", index.dump());
  CHECK(ok(list_modules({"file://" + path})) ==
        std::vector<ModuleInfo>{{"hive-2.3", "2.3", "apache", "file://" + folder.path() + "/hive-2.3.so"}});
}

TEST_CASE_METHOD(Index, "A folder that cannot be indexed keeps the index that it had") {
  CHECK_THAT(report(write_module_index(folder.path())), Fails(ErrorCode::bad_module, "no modules"));
  CHECK_THAT(report(write_module_index(folder.path() + "/absent")), Fails(ErrorCode::bad_module, "No such file"));
  const std::string checksum = publish("tiny.so", tiny_module());
  const std::string other = folder.write("z.so", "");
  CHECK_THAT(report(write_module_index(folder.path())), Fails(ErrorCode::bad_module, other, "empty"));
  folder.write("z.so", tiny_module());
  CHECK_THAT(report(write_module_index(folder.path())), Fails(ErrorCode::bad_module, other, "tiny.so is tiny"));
  CHECK(checksum_of(path) == checksum);
}

TEST_CASE_METHOD(Index, "Modules for other machines and for later hosts are passed over") {
  publish("a.so", for_another_machine(tiny_module()));
  CHECK_THAT(list(), Fails(ErrorCode::bad_module, "no module for this machine", "another architecture"));
  publish("b.so", tiny_module({{"name", "later"}, {"abi", "999"}}));
  publish("c.so", tiny_module());
  CHECK(ok(list_modules({"file://" + path})) ==
        std::vector<ModuleInfo>{{"tiny", "7.1", "test", "file://" + folder.path() + "/c.so"}});
}

TEST_CASE_METHOD(Index, "An index reads the same with a byte order mark, CRLF and keys of a later writer") {
  publish("tiny.so", tiny_module());
  Json index = Json::parse(read_file(path));
  index["signature"] = index["modules"][0]["licence"] = "new";
  std::string text = "\xEF\xBB\xBF";
  for (const char letter : index.dump(1)) text += letter == '\n' ? " \r\n" : std::string(1, letter);
  folder.write("index.json", text);
  CHECK(report(load_module("tiny", {"file://" + path})) == "ok");
}

TEST_CASE_METHOD(Index, "A wrong value in an index is refused by its name") {
  const auto [pointer, value, reason] = GENERATE(table<std::string, Json, std::string>({
      {"/format", 2, "format 2"},
      {"/format", "1", "\"format\""},
      {"/modules", nullptr, "\"modules\""},
      {"/modules", Json::array(), "no module"},
      {"/modules/0", 7, "module 1"},
      {"/modules/0/file", "../tiny.so", "\"file\""},
      {"/modules/0/file", "/tiny.so", "\"file\""},
      {"/modules/0/size", -1, "\"size\""},
      {"/modules/0/sha256", "../../tiny", "\"sha256\""},
      {"/modules/0/libraries", Json::array({1}), "\"libraries\""},
      {"/modules/0/manifest", "name=tiny", "no release"},
  }));
  publish("tiny.so", tiny_module());
  Json index = Json::parse(read_file(path));
  index[Json::json_pointer(pointer)] = value;
  folder.write("index.json", index.dump());
  CHECK_THAT(list(), Fails(ErrorCode::bad_module, path, reason));
}

TEST_CASE_METHOD(Index, "What is no index at all is refused") {
  CHECK_THAT(list(), Fails(ErrorCode::bad_module, path, "No such file"));
  constexpr std::size_t depth = 400'000;
  for (const std::string& text :
       Names{"", "<html>", "{\"format\": 1", std::string(depth, '[') + std::string(depth, ']')}) {
    folder.write("index.json", text);
    CHECK_THAT(list(), Fails(ErrorCode::bad_module, path, "not a JSON object"));
  }
}

TEST_CASE_METHOD(Index, "An index or a module past its limit is refused") {
  publish("tiny.so", tiny_module());
  Json index = Json::parse(read_file(path));
  index["modules"][0]["size"] = (256 << 20) + 1;
  folder.write("index.json", index.dump());
  CHECK_THAT(list(), Fails(ErrorCode::limit_exceeded, "268435456"));
  folder.write("index.json", std::string((1 << 20) + 1, ' '));
  CHECK_THAT(list(), Fails(ErrorCode::limit_exceeded, "1048576"));
  CHECK_THAT(report(list_modules({url}, trusting)), Fails(ErrorCode::limit_exceeded, "1048576"));
}

TEST_CASE_METHOD(Index, "An index that any user can write to is refused unless it is pinned") {
  const std::string checksum = publish("tiny.so", tiny_module());
  fs::permissions(path, fs::perms::others_write, fs::perm_options::add);
  CHECK_THAT(list(), Fails(ErrorCode::bad_module, path, "any user can write"));
  CHECK(report(list_modules({"file://" + path + "#sha256=" + checksum})) == "ok");
}

TEST_CASE_METHOD(Index, "A module that is not what its index declares is refused") {
  publish("tiny.so", tiny_module());
  folder.write("index.json", patched(read_file(path), "name=tiny", "name=liar"));
  CHECK_THAT(report(load_module("liar", {"file://" + path})), Fails(ErrorCode::bad_module, "another manifest"));
}

}  // namespace
}  // namespace polyhive::test
