// Plans of tables in a local metastore. tests/integration/scans compares their rows with real engines'.
#include <random>
#include <span>

#include "abi/base/text.hpp"
#include "polyhive/arrow.h"
#include "polyhive/storage.hpp"
#include "polyhive/transaction.hpp"
#include "tests/support/local_store.hpp"

namespace polyhive::test {
namespace {

using Catch::Contains;

Table in_text(Table table) {
  table.storage.input_format = "org.apache.hadoop.mapred.TextInputFormat";
  table.storage.serde.library = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
  return table;
}

class Plans : public Store {
 public:
  /// Creates t as a table of Spark's CSV source, with the column id, these keys of the type string, and these options.
  void create_source(const Parameters& options, const Names& keys = {}, const Parameters& more = {}) const {
    Table table = external("t", {}, "file:" + data.native());
    std::string fields = R"({"name":"id","type":"integer"})";
    for (const std::string& key : keys) {
      fields += R"(,{"name":")" + key + R"(","type":"string"})";
      table.partition_keys.push_back({key, "string"});
    }
    table.parameters = more;
    table.parameters["spark.sql.sources.provider"] = "csv";
    table.parameters["spark.sql.sources.schema"] = R"({"type":"struct","fields":[)" + fields + "]}";
    table.storage.serde.parameters = options;
    ok(client.create_table({table}));
  }

  /// Creates t with a file in each partition.
  void create_partitioned(std::vector<Column> keys, const std::vector<PartitionValues>& values) const {
    create(in_text(managed("t", std::move(keys))));
    ok(client.add_partitions({"default", "t", partitions_with(values)}));
    for (const Partition& one : ok(read_partitions(client, {"default", "t"}))) {
      write_file(one.storage->location->substr(5) + "/000000_0", "1");
    }
  }

  void write(const Names& files) const {
    for (const std::string& file : files) write_file(data / file, "1");
  }

  Result<std::vector<ScanFile>> files(const std::string& filter = {}) const {
    const Result<ScanPlan> plan = client.plan_scan({"default", "t", filter});
    if (!plan) return plan.error();
    Result<FileStream> stream = plan->files();
    if (!stream) return stream.error();
    std::vector<ScanFile> found;
    for (const auto& file : *stream) {
      if (!file) return file.error();
      found.push_back(*file);
    }
    return found;
  }

  /// The files below `data`, or the reason of the refusal.
  std::string paths(const std::string& filter = {}) const {
    const auto found = files(filter);
    if (!found) return std::string(name_of(found.error().reason));
    Names names;
    for (const ScanFile& file : *found) names.push_back(file.path.substr(data.native().size() + 6));
    return join(names, " ");
  }

  /// The first value of each file's partition, and what is left of the filter.
  std::string left(const std::string& filter) const {
    Names values;
    for (const ScanFile& file : ok(files(filter))) values.push_back(file.values.at(0).value_or("null"));
    return join(values, " ") + " | " + ok(client.plan_scan({"default", "t", filter})).residual().text;
  }

  const fs::path data = folder / "data";
};

TEST_CASE_METHOD(Plans, "A filter prunes by what it says of the keys, and leaves the rest") {
  create_partitioned({{"n", "int"}}, {{"01"}, {"2"}, {"3"}, {std::nullopt}});
  const auto [filter, expected] = GENERATE(table<std::string, std::string>({
      {"", "1 2 3 null | "},
      {"n >= 2 AND id > 3", "2 3 | id > 3"},
      {"(n BETWEEN 1 AND 2 AND (id = 1 OR note = 'a AND b')) -- a comment", "1 2 | (id = 1 OR note = 'a AND b')"},
      {"n = 1 OR id = 1", "1 2 3 null | n = 1 OR id = 1"},
      {"n = 1 AND id = 1 OR n = 2", "1 2 | n = 1 AND id = 1 OR n = 2"},
      {"NOT (n = 1 OR f(id, n))", "2 3 | NOT (n = 1 OR f(id, n))"},
      {"NOT (n = 1 AND f(id))", "1 2 3 null | NOT (n = 1 AND f(id))"},
      {"n <=> NULL", "null | "},
      {"NOT n <=> 2", "1 3 null | "},
      {"abs(n) = 1 AND n + 1 = 2", "1 2 3 null | abs(n) = 1 AND n + 1 = 2"},
      {"n > 1.5", "1 2 3 null | n > 1.5"},
      {"n = id", "1 2 3 null | n = id"},
      {"CASE WHEN id = 1 AND n = 1 AND id = 2 THEN TRUE ELSE TRUE END AND n = 3",
       "3 | CASE WHEN id = 1 AND n = 1 AND id = 2 THEN TRUE ELSE TRUE END"},
      {"(SELECT TRUE FROM u WHERE x AND n = 1) AND n < 3", "1 2 | (SELECT TRUE FROM u WHERE x AND n = 1)"},
      {"1 = 0", " | "},
  }));
  CHECK(left(filter) == expected);
}

TEST_CASE_METHOD(Plans, "No filter loses a partition in which a row matches") {
  create_partitioned({{"n", "int"}}, {{"0"}, {"1"}, {"2"}, {std::nullopt}});
  // The same filter on a table whose keys are n and id is decided exactly, and so is the reference.
  create(managed("u", {{"n", "int"}, {"i", "int"}}));
  const PartitionValues each{"0", "1", "2", std::nullopt};
  std::vector<PartitionValues> rows;
  for (const auto& n : each) {
    for (const auto& id : each) rows.push_back({n, id});
  }
  ok(client.add_partitions({"default", "u", partitions_with(rows)}));
  std::mt19937 random(7);
  const std::function<std::string(int)> condition = [&](int depth) -> std::string {
    const auto pick = [&](const Names& choices) { return choices[random() % choices.size()]; };
    if (depth == 0) return pick({"n ", "@ "}) + pick({"= 1", "< 2", "<=> 0", "IS NULL", "NOT IN (1, NULL)", "<> 2"});
    std::string text = pick({"(", "NOT ("}) + condition(depth - 1);
    text += pick({" AND ", " OR "});
    return text + condition(depth - 1) + ")";
  };
  const auto naming = [](std::string text, const std::string& column) {
    for (std::size_t at = 0; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, column);
    return text;
  };
  for (int round = 0; round < 200; ++round) {
    const std::string filter = condition(round % 4);
    INFO(filter);
    Names kept{"FALSE"};
    for (const ScanFile& file : ok(files(naming(filter, "id"))))
      kept.push_back("n <=> " + file.values[0].value_or("NULL"));
    std::string residual = ok(client.plan_scan({"default", "t", naming(filter, "id")})).residual().text;
    for (std::size_t at = 0; (at = residual.find("id ")) != std::string::npos;) residual.replace(at, 2, "i");
    const std::string planned = "(" + join(kept, " OR ") + ") AND (" + (residual.empty() ? "TRUE" : residual) + ")";
    CHECK(ok(client.list_partition_names({{"default", "u", planned}})) ==
          ok(client.list_partition_names({{"default", "u", naming(filter, "i")}})));
  }
}

TEST_CASE_METHOD(Plans, "Where engines disagree, the partition stays and so does the condition") {
  SECTION("LIKE on a char") {
    create_partitioned({{"k", "char(3)"}}, {{"a  "}, {"b"}});
    CHECK(left("k LIKE 'a'") == "a b | k LIKE 'a'");
    CHECK(left("k = 'a'") == "a | ");
  }
  SECTION("a backslash in a pattern") {
    create_partitioned({{"k", "string"}}, {{"a_"}, {"b"}});
    CHECK(left("k LIKE 'a\\_'") == "a_ b | k LIKE 'a\\_'");
    CHECK(left("k = 7") == "a_ b | k = 7");
    CHECK(left("k = '__HIVE_DEFAULT_PARTITION__'") == "a_ b | k = '__HIVE_DEFAULT_PARTITION__'");
    CHECK(left("k = \"b\" AND current_schema = 'x'") == "b | current_schema = 'x'");
  }
  SECTION("text for a number that a double does not hold") {
    create_partitioned({{"k", "bigint"}}, {{"9007199254740993"}, {"1"}});
    CHECK(left("k = '9007199254740992'") == "1 9007199254740993 | k = '9007199254740992'");
    CHECK(left("k = '1'") == "1 | ");
  }
  SECTION("NaN") {
    create_partitioned({{"k", "double"}}, {{"NaN"}});
    CHECK(left("NOT (k > 5)") == "NaN | NOT (k > 5)");
  }
  SECTION("a float") {
    create_partitioned({{"k", "float"}}, {{"0.1"}});
    CHECK(left("k <> 0.1") == "0.1 | k <> 0.1");
  }
}

TEST_CASE_METHOD(Plans, "What is left is a tree too, with the columns' true names") {
  create_partitioned({{"n", "int"}}, {});
  using enum OperandKind;
  CHECK(ok(client.plan_scan({"default", "t", "ID not in (1, 2) and f(id)"})).residual() ==
        FilterTree{FilterKind::all,
                   "ID not in (1, 2) AND f(id)",
                   {},
                   {{FilterKind::negation,
                     "ID not in (1, 2)",
                     {},
                     {{FilterKind::one_of, "id IN (1, 2)", {{column, "id"}, {number, "1"}, {number, "2"}}}}},
                    {FilterKind::opaque, "f(id)"}}});
}

TEST_CASE_METHOD(Plans, "A filter that is no SQL, or names no column, is refused with its position") {
  create_partitioned({{"n", "int"}}, {});
  const auto [filter, place] = GENERATE(table<std::string, std::string>({{"id = 1 AND nn = 2", "position 12"},
                                                                         {"id = 1 AND", "expected a condition"},
                                                                         {"n >=", "expected a value"},
                                                                         {"1 = \"N\"", "back quotes"},
                                                                         {"\"nn\" = 'a'", "back quotes"},
                                                                         {"(n = 1", "closed"},
                                                                         {"n = 1)", "position 6"},
                                                                         {"note = 'a", "quote"},
                                                                         {"n = 1; DROP TABLE t", "position 6"}}));
  CHECK_THAT(report(files(filter)), Fails(ErrorCode::invalid_argument, place));
  CHECK(outcome(files(std::string(200, '(') + "n = 1" + std::string(200, ')'))) == "limit_exceeded");
}

TEST_CASE_METHOD(Plans, "Values have one spelling, and one that engines read differently is refused") {
  create_partitioned({{"t", "timestamp"}, {"d", "decimal(4,2)"}, {"b", "boolean"}, {"n", "int"}},
                     {{"2023-01-02 12:00:00.0", "1.5", "TRUE", "unknown"}, {"2024-01-01", "0", "false", "7.0"}});
  CHECK(ok(files("b")).at(0).values == PartitionValues{"2023-01-02 12:00:00", "1.50", "true", std::nullopt});
  CHECK(paths() == "file_layout");
  CHECK(paths("n = 7") == "file_layout");
}

TEST_CASE_METHOD(Plans, "Files are picked as Spark picks them") {
  write({"a.csv", "b.txt", "_SUCCESS", ".a.crc", "c.csv._COPYING_", "sub/d.csv", "_temporary/e.csv"});
  write_file(data / "empty.csv", "");
  const auto [options, expected] = GENERATE_COPY(table<Parameters, std::string>({
      {Parameters(), "a.csv b.txt"},
      {{{"recursiveFileLookup", "true"}}, "a.csv b.txt sub/d.csv"},
      {{{"pathGlobFilter", "*.{csv,tsv}"}}, "a.csv"},
      {{{"path", "DATA/*/*.csv"}}, "_temporary/e.csv sub/d.csv"},
      {{{"path", "DATA/{s[a-z]b,a.csv}"}}, "a.csv sub/d.csv"},
      {{{"path", "DATA/b.txt"}}, "b.txt"},
      {{{"modifiedAfter", "2020-01-01T00:00:00"}}, "read_option"},
      {{{"enforceSchema", "false"}}, "read_option"},
  }));
  Parameters given = options;
  if (given.contains("path")) given["path"].replace(0, 4, "file:" + data.native());
  create_source(given);
  CHECK(paths() == expected);
}

TEST_CASE_METHOD(Plans, "A pattern matches by characters, and a location that matches nothing is no empty table") {
  write({"a.csv", "é.csv", "ab.csv"});
  const auto [pattern, expected] =
      GENERATE(table<std::string, std::string>({{"/?.csv", "a.csv é.csv"}, {"/*/x", "not_found"}}));
  create_source({{"path", "file:" + data.native() + pattern}});
  const auto found = files();
  CHECK((found ? paths() : outcome(found)) == expected);
}

TEST_CASE_METHOD(Plans, "Nothing is loaded into a table that has only some of its folder's files") {
  write({"a.csv", "other.json", "../staged/b.txt"});
  create_source({{"pathGlobFilter", "*.csv"}});
  Transaction transaction = ok(Transaction::begin(client));
  CHECK_THAT(report(transaction.load_table({"default", "t", data.parent_path() / "staged", true})),
             Fails(ErrorCode::unsupported, "*.csv"));
}

TEST_CASE_METHOD(Plans, "A stream's table has the files that its log lists") {
  write({"k=a/old", "k=a%2Fb/new", "k=a/stray"});
  const auto entry = [&](const std::string& path) {
    return R"({"path":"file://)" + data.native() + path +
           R"(","size":1,"isDir":false,"modificationTime":5,"action":"add"})";
  };
  write_file(data / "_spark_metadata/0", "not read");
  write_file(data / "_spark_metadata/9.compact", "v1\n" + entry("/k=a/old"));
  write_file(data / "_spark_metadata/10", "v1\n" + entry("/k=a%252Fb/new"));
  create_source({}, {"k"}, {{"spark.sql.partitionProvider", "catalog"}});
  CHECK(paths() == "k=a%2Fb/new k=a/old");
  CHECK(paths("k = 'a/b'") == "k=a%2Fb/new");
  write_file(data / "_spark_metadata/12", "v1");
  CHECK(paths() == "file_layout");
}

TEST_CASE_METHOD(Plans, "A stream's log is refused if a size in it is not a whole number of 64 bits") {
  const std::string size = GENERATE("1.5", "1e109", "9223372036854775808", R"("1")");
  write({"f"});
  write_file(data / "_spark_metadata/0", "v1\n" + (R"({"path":"file://)" + data.native()) + R"(/f","size":)" + size +
                                             R"(,"isDir":false,"modificationTime":5,"action":"add"})");
  create_source({});
  CHECK_THAT(report(files()), Contains("not a whole number"));
}

TEST_CASE_METHOD(Plans, "Partitions that Spark finds in folders are found there") {
  write({"k=a/f", "K=b/f"});
  create_source({}, {"k"});
  CHECK(left("k > 'a'") == "b | ");
  write({"stray"});
  CHECK(paths() == "file_layout");
}

TEST_CASE_METHOD(Plans, "A link to a folder is a subfolder, and a link to nothing is refused") {
  write({"real/f"});
  create(in_text(external("t", {}, "file:" + data.native())));
  fs::create_directory_symlink(data / "real", data / "link");
  CHECK(paths() == "link/f real/f");
  fs::create_symlink(data / "absent", data / "dangling");
  CHECK(paths() == "file_layout");
}

TEST_CASE_METHOD(Plans, "A table whose folder is not on this machine is not taken for empty") {
  create(in_text(external("t", {}, "file:" + data.native())));
  fs::create_directories(data);
  CHECK(paths().empty());
  fs::remove(data);
  CHECK_THAT(report(files()), Fails(ErrorCode::not_found, "not on this machine"));
}

TEST_CASE_METHOD(Plans, "A table that is not its files is refused by kind, and Iceberg's gives its pointer") {
  Table table = external("t", {}, "file:" + data.native());
  SECTION("ACID") { table.parameters["transactional"] = "true"; }
  SECTION("a view") { table.type = table_type::view, table.parameters.clear(), table.storage.location.reset(); }
  SECTION("Iceberg") { table.parameters = {{"table_type", "ICEBERG"}, {"metadata_location", "/m.json"}}; }
  ok(client.create_table({table}, {.acid_aware = true}));
  CHECK(paths() == "table_kind");
  if (table.parameters.contains("table_type")) {
    CHECK(ok(client.plan_scan({"default", "t"})).info().metadata_location == "/m.json");
    CHECK_THAT(report(files()), Contains("default.t") && Contains("/m.json"));
  }
}

TEST_CASE_METHOD(Plans, "Many folders come in order, and the stream can be left early") {
  std::vector<PartitionValues> values;
  for (int number = 1000; number < 2200; ++number) values.push_back({std::to_string(number)});
  create_partitioned({{"n", "int"}}, values);
  std::vector<PartitionValues> found;
  for (const ScanFile& file : ok(files())) found.push_back(file.values);
  CHECK(found == values);
  FileStream stream = ok(ok(client.plan_scan({"default", "t"})).files());
  CHECK(ok(stream.next())->front().values == values.front());
}

TEST_CASE_METHOD(Plans, "The schema and the files are Arrow, and the statistics are those of what is left") {
  create_partitioned({{"day", "date"}}, {{"1970-01-03"}, {"1970-01-04"}});
  ok(client.set_partition_statistics(
      {"default", "t", {{"day=1970-01-03", {.row_count = 5}}, {"day=1970-01-04", {.row_count = 7}}}}));
  const ScanPlan plan = ok(client.plan_scan({"default", "t", "day > '1970-01-03'"}));
  CHECK(ok(plan.statistics()).row_count == 7);

  ArrowSchema schema{};
  ok(plan.export_schema(&schema));
  Names fields;
  for (const ArrowSchema* field : std::span(schema.children, static_cast<std::size_t>(schema.n_children))) {
    fields.push_back(std::string(field->name) + " " + field->format);
  }
  schema.release(&schema);
  CHECK(fields == Names{"id l", "note u", "day tdD"});

  ArrowArrayStream stream{};
  ArrowArray batch{};
  ok(ok(plan.files()).export_arrow(&stream));
  REQUIRE(stream.get_next(&stream, &batch) == 0);
  CHECK(batch.length == 1);
  CHECK(*static_cast<const std::int32_t*>(batch.children[5]->children[0]->buffers[1]) == 3);
  batch.release(&batch);
  stream.release(&stream);

  const std::string path = ok(files()).at(0).path;
  CHECK(ok(ok(client.open_storage(path))->read(path.substr(5), 0, 10)) == "1");
}

}  // namespace
}  // namespace polyhive::test
