#include "host/sql/parser.hpp"

#include <random>

#include "abi/base/text.hpp"
#include "host/base/attempt.hpp"
#include "tests/support/checks.hpp"

namespace polyhive::test {
namespace {

using enum ErrorCode;
using namespace sql;

std::string verdict(std::string_view text) {
  return report(attempt([&] { parse(text); }));
}

TEST_CASE("A syntax error has its line, its column and what was expected") {
  CHECK_THAT(verdict("SHOW TABLES IN"), Fails(invalid_argument, "line 1, column 15, at the end", "a name"));
  CHECK_THAT(verdict("CREATE TABLE t (\r\n  `é` int,\r\n  b\r\n)"),
             Fails(invalid_argument, "line 4, column 1, near ')'", "or a type"));
  CHECK_THAT(verdict("create table `é` (a int) stored orc"), Fails(invalid_argument, "column 33", "AS or BY"));
  CHECK_THAT(verdict("CREATE TABLE t (a decimal(99))"), Fails(invalid_argument, "column 19"));
  CHECK_THAT(verdict("DROP TABLE 'secret"),
             Fails(invalid_argument, "quote to be closed") && !Catch::Contains("secret"));
  CHECK_THAT(verdict("USE a /* b"), Fails(invalid_argument, "'*/'"));
  CHECK_THAT(verdict("CREATE TABLE t (a int) COMMENT 'a' COMMENT 'b'"), Fails(invalid_argument, "each clause once"));
  CHECK_THAT(verdict("USE a; USE b"), Fails(invalid_argument, "the end"));
  CHECK_THAT(verdict(""), Fails(invalid_argument, "SHOW"));
  CHECK_THAT(verdict("SHOW\u00A0TABLES"), Fails(invalid_argument, "column 5, at a no-break space"));
}

TEST_CASE("What needs a query engine says so") {
  const char* text =
      GENERATE("SELECT * FROM t", "SELECT a FROM t", "SELECT 1 FROM t", "select 1 + 1", "INSERT INTO t VALUES (1)",
               "CREATE TABLE t AS SELECT 1", "CREATE VIEW v AS SELECT 1", "ANALYZE TABLE t COMPUTE STATISTICS",
               "WITH a AS (SELECT 1) SELECT 1", "ALTER TABLE t CONCATENATE");
  CHECK_THAT(verdict(text), Fails(unsupported, "query engine"));
}

TEST_CASE("What needs no query engine is refused for its own reason") {
  const std::pair<const char*, const char*> refusals[] = {
      {"ALTER TABLE t PARTITION (n = 1) COMPACT 'major'", "compactions"},
      {"SHOW TRANSACTIONS", "transactions"},
      {"SET AUTOCOMMIT true", "transactions"},
      {"ALTER TABLE t EXECUTE ROLLBACK (1)", "Iceberg"},
      {"CREATE TABLE t (a INT) STORED BY ICEBERG", "Iceberg"},
      {"CREATE INDEX i ON TABLE t (a)", "indexes"},
      {"EXPORT TABLE t TO '/x'", "polyhive copy"},
      {"LOCK TABLE t SHARED", "lock"},
      {"dfs -ls /", "shell"},
      {"SET ROLE admin", "enforces no privileges"},
      {"GRANT ALL ON URI '/x' TO USER a", "URI"},
      {"DROP RESOURCE PLAN p", "resource plans"},
      {"ALTER TABLE t ENABLE NO_DROP", "PROTECT_MODE"},
      {"MSCK TABLE t SYNC PARTITIONS (n > 1)", "whole table"},
      {"CREATE CATALOG c LOCATION '/x'", "catalogs"}};
  for (const auto& [text, reason] : refusals)
    CHECK_THAT(verdict(text), Fails(unsupported, reason) && !Catch::Contains("query engine"));
  for (const char* text : {"SET role = a b", "SET role.name", "GRANT SELECT ON server TO USER a", "SHOW GRANT ON uri"})
    CHECK(verdict(text) == "ok");
}

TEST_CASE("A CHECK without parentheses ends at the next clause") {
  const std::string expression =
      GENERATE("a > 0", "(a > 0) AND (a < 5L)", "first IS NOT NULL OR comment NOT IN (1, 2)", "-f(a, ',') <= b[0].c");
  const std::string after = GENERATE("", " DISABLE", " COMMENT 'c'", " NOT NULL", ", b INT");
  CHECK(std::get<CreateTable>(parse("CREATE TABLE t (a INT CHECK " + expression + after + ')'))
            .constraints.front()
            .expression == expression);
}

TEST_CASE("A number must fit the type that its letter gives") {
  CHECK(verdict("SELECT -128Y, 32767S, 1.5e1BD") == "ok");
  CHECK_THAT(verdict("SELECT 128Y"), Fails(invalid_argument, "tinyint"));
}

TEST_CASE("A script reads the same however it was saved") {
  const std::string script =
      "\xEF\xBB\xBF-- it's; a comment\r\n  uSe `A;``b` ;;\r\n/* ; */ DROP TABLE /* ' */ t;\r\n"
      "CREATE DATABASE d COMMENT 'x;\\';--y' -- done\r\n";
  const std::vector<Piece> pieces = split_script(script);
  REQUIRE(pieces.size() == 3);
  CHECK(std::get<Use>(parse(pieces[0].text)).database == "a;`b");
  CHECK(std::get<DropTable>(parse(pieces[1].text)).table == Name{"", "t"});
  CHECK(std::get<CreateDatabase>(parse(pieces[2].text)).database.description == "x;';--y");
  CHECK((pieces[1].start.line == 3 && pieces[1].start.column == 9));
  CHECK((pieces[1].is_closed && !pieces[2].is_closed));
}

TEST_CASE("A setting's value does not swallow the statements after it") {
  const std::string value = GENERATE("/data/*", "it's", "--x", "'a;b'");
  const std::string script = "SET key=" + value + ";\nUSE a;\nUSE b";
  const std::vector<Piece> pieces = split_script(script);
  REQUIRE(pieces.size() == 3);
  CHECK(std::get<Set>(parse(pieces[0].text)).value == value);
}

TEST_CASE("A setting's key is as typed, even with a quote in it") {
  CHECK(std::get<Reset>(parse("RESET 'a\\' '")).keys == Names{"'a\\'", "'"});
}

TEST_CASE("No word is reserved") {
  const auto create =
      std::get<CreateTable>(parse("CREATE TABLE table (date date, primary int, comment string COMMENT 'c')"));
  CHECK(create.columns == std::vector<Column>{{"date", "date"}, {"primary", "int"}, {"comment", "string", "c"}});
  CHECK(std::get<DescribeTable>(parse("DESCRIBE formatted")).table.name == "formatted");
  CHECK(std::get<DescribeTable>(parse("DESCRIBE FORMATTED t c")).column == "c");
}

TEST_CASE("Any bytes survive being quoted") {
  std::mt19937 random(7);
  const Names pieces{"'",     "\"", "\\", "`",        ";",    "--",   "/*",   "\n",   "\r",           "%",         "_",
                     "u0041", "1",  "é",  "\xC2\x9B", "\xFF", {'\0'}, "\x80", "\x1B", "\xE2\x80\xA8", "\U000E0041"};
  for (int round = 0; round < 2000; ++round) {
    std::string text = "a";
    for (auto left = random() % 8; left > 0; --left) text += pieces[random() % pieces.size()];
    const std::string statement = "CREATE DATABASE " + quote_name(text) + " COMMENT " + quote_string(text);
    CAPTURE(statement);
    REQUIRE(std::ranges::all_of(statement,
                                [](char sign) { return (sign >= ' ' && sign <= '~') || contains("é", {&sign, 1}); }));
    REQUIRE(is_utf8(statement));
    REQUIRE(split_script(join({statement, statement}, ";")).size() == 2);
    const Database database = std::get<CreateDatabase>(parse(statement)).database;
    REQUIRE((database.name == text && database.description == text));
  }
}

TEST_CASE("Only what cannot be printed is escaped") {
  CHECK(quote_name("a\\b`é😀") == "`a\\b``é😀`");
  CHECK(quote_name("a\\b`\x1B") == R"(E`a\\b``\033`)");
  CHECK(split_script(R"(USE E`a\`; USE b)").size() == 2);
  CHECK(quote_string("é\x80\xC2\x9B\xE2\x80\xA8") == R"('é\200\u009b\u2028')");
  CHECK(quote_string(std::string(1'000'000, '\x80')).size() == 4'000'002);
}

TEST_CASE("A name after its database may hold a dot") {
  CHECK(std::get<DropTable>(parse("DROP TABLE `a.b`")).table == Name{"a", "b"});
  CHECK(std::get<DropTable>(parse("DROP TABLE `a.b`.`c.d`")).table == Name{"a.b", "c.d"});
}

TEST_CASE("An expression has no backslash outside its strings") {
  CHECK(verdict(R"(CREATE TABLE t (a STRING CHECK (a <> '\t')))") == "ok");
  CHECK_THAT(verdict(R"(CREATE TABLE t (a STRING CHECK (a\t<> '')))"), Fails(invalid_argument, "column 34"));
}

TEST_CASE("A statement past a limit is refused") {
  const auto repeated = [](std::string_view part, int count) {
    std::string text;
    while (count-- > 0) text += part;
    return text;
  };
  CHECK(verdict("CREATE TABLE t (a " + repeated("array<", 50) + "int" + repeated(">", 50) + ')') == "ok");
  CHECK_THAT(verdict("CREATE TABLE t (a " + repeated("array<", 100'000)), Fails(limit_exceeded, "deep"));
  CHECK_THAT(verdict("SHOW PARTITIONS t WHERE " + repeated("(", 100'000)), Fails(limit_exceeded, "deep"));
  CHECK_THAT(verdict("CREATE TABLE t (a int CHECK " + repeated("(", 100'000)), Fails(limit_exceeded, "deep"));
  CHECK_THAT(verdict("SELECT 1" + repeated(",1", 20'000)), Fails(limit_exceeded, "too long"));
  CHECK_THAT(verdict("USE a" + std::string(max_statement_bytes, ' ')), Fails(limit_exceeded, "bytes"));
}

}  // namespace
}  // namespace polyhive::test
