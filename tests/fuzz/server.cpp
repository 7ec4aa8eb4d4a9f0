// What the daemon reads from its clients. Behind it is a metastore in a file, which is read-only, and there are no
// roots.
#include "host/migration/recording/file.hpp"
#include "host/migration/upgrade/answer.hpp"
#include "host/protocol/fit.hpp"
#include "host/protocol/reply.hpp"
#include "host/server/cli_service/cli_service.hpp"
#include "host/server/hiveserver2/front_end.hpp"
#include "host/server/metastore/front_end.hpp"
#include "host/server/security/authenticator.hpp"
#include "host/sql/execute.hpp"
#include "host/sql/parser.hpp"
#include "host/sql/variables.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/support/fake/wire.hpp"

namespace polyhive::fuzz {
namespace {

using namespace fake;

class Daemon final : public server::ServerContext {
 public:
  Daemon() {
    service.init();
    service.start();
  }
  ~Daemon() override { service.stop(); }

  Client client() const override { return client_; }
  const server::Authenticator& authenticator() const override { return authenticator_; }
  void record(const server::CallRecord& call) override {
    if (call.error) require(call.error->code != ErrorCode::internal, call.error->message.c_str());
  }

  // HTTP's sessions outlast their input.
  server::CliService service{{.idle_session_timeout = std::chrono::seconds(1)}, {*this}};

 private:
  static Client open() {
    ClientOptions options{.uri = "local:" + (scratch() / "metastore.db").native()};
    const Client writer = value_of(Client::open(options));
    value_of(writer.create_table({{.database = "default",
                                   .name = "t",
                                   .storage = {.columns = {{"a", "int"}, {"b", "array<string>"}}},
                                   .partition_keys = {{"day", "date"}, {"n", "int"}}}}));
    value_of(
        writer.add_partitions({"default", "t", {{.values = {"2024-01-01", "07"}}, {.values = {std::nullopt, "x"}}}}));
    options.read_only = true;
    return value_of(Client::open(options));
  }

  Client client_ = open();
  server::Authenticator authenticator_{server::AuthenticatorOptions()};
};

Daemon& the_daemon() {
  static Daemon instance;
  return instance;
}

/// No fuzzer finds a handle. So sixteen of the letter S, s, O or o stand for the id and the secret of the last session
/// and of the last operation that a reply has named.
class Script final : public server::ClientConnection {
 public:
  explicit Script(std::string_view bytes) : script_(bytes), bytes_(bytes) {}

  server::Caller& caller() override { return caller_; }
  bool speaks_http() const override { return script_.starts_with("POST "); }
  bool await_request() override { return taken_ < bytes_.size(); }
  void give_back(std::size_t bytes) override { taken_ -= bytes; }
  std::size_t max_request_bytes() const override { return 1 << 20; }
  const CancellationToken& cancellation() const override { return cancellation_; }

  std::string_view receive() override {
    if (!await_request()) fail(ErrorCode::unavailable, "the end");
    const std::string_view piece = std::string_view(bytes_).substr(taken_, 100);
    taken_ += piece.size();
    return piece;
  }

  void send(std::string_view reply) override {
    const std::size_t id = reply.find({"\x0B\0\1\0\0\0\x10", 7});
    if (id == std::string_view::npos || reply.size() < id + 46) return;
    const bool is_session = reply.find("OpenSession") != std::string_view::npos;
    fill(is_session ? 'S' : 'O', reply.substr(id + 7, 16));
    fill(is_session ? 's' : 'o', reply.substr(id + 30, 16));
  }

 private:
  void fill(char letter, std::string_view value) {
    const std::string mark(16, letter);
    for (std::size_t at = script_.find(mark); at != std::string_view::npos; at = script_.find(mark, at + 16)) {
      bytes_.replace(at, 16, value);
    }
  }

  std::string_view script_;
  std::string bytes_;
  std::size_t taken_ = 0;
  server::Caller caller_;
  CancellationToken cancellation_;
};

std::string call(const std::string& method, const Fields& arguments) {
  return std::string("\x80\1\0\1", 4) + string(method).bytes + i32(1).bytes + structure(arguments).bytes;
}

std::string ask(const std::string& method, const Fields& request) { return call(method, {{1, structure(request)}}); }

void metastore(std::string_view input) {
  Script client(input);
  server::ReplyBudget budget(1 << 20, std::chrono::seconds(1));
  server::serve_metastore(client, the_daemon(), budget);
}

/// Reads the input by the IDL's marks, first as a request and then as that request's own reply.
void relay(std::string_view input) {
  const protocol::Call request(input);
  const protocol::Fit fit(request);
  for (const Release release : {Release{1, 2}, Release{4, 2}}) {
    const auto adapted = attempt([&] { return fit.adapt(request, false, [&] { return release; }); });
    if (adapted && *adapted) require(attempt([&] { protocol::Call{**adapted}; }).ok(), "an adapted request is whole");
  }
  protocol::exception_in(request, input);
  const std::string recorded = migration::heading_of_recording(0) + line_of(migration::describe_call(input));
  require(migration::parse_recording(recorded, "it").calls.size() == 1, "a recorded call can be read back");
  if (request.method != nullptr)
    migration::read_answer(request, input, {.counts = [](const ObjectName&) { return true; }});
  protocol::Edits edits;
  for (const protocol::Mark& mark : marks_in_reply(request, input, ~protocol::Meanings{0})) {
    if (mark.meaning == protocol::Meaning::database) edits.replace_text(mark.bytes, "another");
    if (mark.meaning == protocol::Meaning::timestamps) protocol::show_as_seconds(mark, edits);
  }
  const std::string edited = edits.applied_to(input);
  require(attempt([&] { protocol::Call{edited}; }).ok(), "an edited reply is whole");
}

Names metastore_calls() {
  const Value database = string("@hive#default");
  const Value name = string("t");
  const Value columns = list(WireType::structure, {structure({{1, string("a")}, {2, string("int")}})});
  const Value storage = structure({{1, columns}, {2, string("file:/t")}, {7, structure({{2, string("serde")}})}});
  const Value table = structure({{1, name}, {2, string("default")}, {7, storage}, {8, columns}});
  const Value partitions =
      list(WireType::structure,
           {structure({{1, strings({"2024-01-02", "1"})}, {2, string("default")}, {3, name}, {6, storage}})});
  const Value keys =
      list(WireType::structure, {structure({{1, string("default")}, {2, name}, {3, string("a")}, {4, i32(1)}})});
  const Value names = strings({"day=2024-01-01/n=07"});
  return {
      call("set_ugi", {{1, string("ann")}, {2, strings({"staff"})}}) + call("get_table", {{1, database}, {2, name}}),
      call("get_tables", {{1, database}, {2, string("a.*|t*")}}),
      call("get_partitions_by_filter",
           {{1, database}, {2, name}, {3, string("(n > 1 and day like \"2.*\") or n in (1, 7)")}}),
      call("get_partitions_ps", {{1, database}, {2, name}, {3, strings({"", "07"})}}),
      call("partition_name_to_spec", {{1, string("a%3D=x%2Fy/b=2")}}),
      call("create_table_with_constraints", {{1, table}, {2, keys}}),
      call("alter_table", {{1, database}, {2, name}, {3, table}}),
      call("add_partitions", {{1, partitions}}),
      ask("add_partitions_req", {{1, string("default")}, {2, name}, {3, partitions}, {4, boolean(true)}, {9, columns}}),
      ask("drop_partitions_req", {{1, database}, {2, name}, {3, structure({{1, names}})}}),
      ask("get_aggr_stats_for", {{1, database}, {2, name}, {3, strings({"a"})}, {4, names}}),
      ask("get_partition_values", {{1, database}, {2, name}, {3, columns}, {8, i64(1)}}),
      ask("get_all_table_constraints", {{1, database}, {2, name}}),
      ask("get_next_notification", {{1, i64(0)}, {2, i32(5)}}),
      ask("check_lock", {{1, i64(1)}})};
}

Names relayed_calls() {
  const Value seconds = structure({{1, structure({{1, i64(5)}})}, {3, i64(0)}, {4, i64(1)}});
  const Value column = structure({{1, string("at")}, {2, string("timestamp")}, {3, structure({{8, seconds}})}});
  Names calls = metastore_calls();
  calls.front() = call("get_table_statistics_req", {{0, structure({{1, list(WireType::structure, {column})}})}});
  calls.push_back(call("get_table", {{0, structure({{1, string("t")}, {2, string("default")}})}}));
  return calls;
}

void recording(std::string_view input) { migration::parse_recording(input, "the input"); }

Names recordings() {
  Names texts;
  for (const std::string& request : relayed_calls()) {
    texts.push_back(migration::heading_of_recording(1) + line_of(migration::describe_call(request)));
  }
  texts.emplace_back(R"({"format":"polyhive-recording","version":1,"missed":1e109})");
  return texts;
}

void hiveserver2(std::string_view input) {
  Script client(input);
  server::CliService& service = the_daemon().service;
  const std::size_t before = service.sessions().size();
  const Result<void> served = attempt([&] { server::serve_hiveserver2(client, the_daemon(), service); });
  require(client.speaks_http() || service.sessions().size() <= before, "sessions end with their connection");
  value_of(served);
}

Names hiveserver2_calls() {
  const auto identifier = [](char id, char secret) {
    return structure({{1, structure({{1, string(std::string(16, id))}, {2, string(std::string(16, secret))}})}});
  };
  const Fields::value_type session{1, identifier('S', 's')};
  const Fields::value_type operation{1, identifier('O', 'o')};
  const Value settings = map(WireType::string, WireType::string,
                             {{string("use:database"), string("default")}, {string("set:hiveconf:a"), string("b")}});
  const std::string open = ask("OpenSession", {{1, i32(9)}, {2, string("ann")}, {4, settings}});
  const std::string fetch = ask("GetOperationStatus", {operation}) + ask("GetResultSetMetadata", {operation}) +
                            ask("FetchResults", {operation, {2, i32(0)}, {3, i64(2)}});
  return {open +
              ask("ExecuteStatement",
                  {session, {2, string("SELECT 1, 'a', null, 0.5, true")}, {4, boolean(true)}, {5, i64(9)}}) +
              fetch,
          open + ask("GetColumns", {session, {3, string("%")}, {4, string("_")}}) + fetch +
              ask("CloseOperation", {operation}),
          open + ask("GetTables", {session, {2, string("hive")}, {5, strings({"TABLE"})}}) +
              ask("CancelOperation", {operation}),
          open + ask("GetCrossReference", {session, {4, string("t")}}) + ask("GetInfo", {session, {2, i32(17)}}) +
              ask("CloseSession", {session}),
          "POST /?doAs=b%6Fb HTTP/1.1\r\nAuthorization: Basic YTpi\r\nExpect: 100-continue\r\nContent-Length: " +
              std::to_string(open.size()) + "\r\n\r\n" + open};
}

void statements(std::string_view input) {
  const std::string text(input);
  const auto substituted = [](std::string_view statement, const Parameters& settings) {
    return sql::substitute_variables(statement, settings, sql::Environment::hidden);
  };
  const sql::Statement quoted = sql::parse(substituted("CREATE DATABASE d COMMENT " + sql::quote_string(text), {}));
  require(std::get<sql::CreateDatabase>(quoted).database.description == text, "text survives being quoted");
  sql::Context context{.client = the_daemon().client(), .log = [](LogLevel, std::string_view) {}};
  for (const sql::Piece& piece : sql::split_script(input)) {
    const std::string statement = substituted(piece.text, context.state.settings);
    const sql::ResultSet result = sql::execute(context, sql::parse(statement, piece.start));
    for (const sql::Row& row : result.rows) require(row.size() == result.columns.size(), "a row has each column");
  }
}

Names scripts() {
  return {
      "\xEF\xBB\xBF-- a\r\nUSE `default`; /* ; */ SET a=/b/*;\nSET",
      "SELECT -1.5e3 AS x, current_user(), '\\u00E9\\101''' LIMIT 1",
      "SHOW TABLES IN default LIKE 't*|u'; SHOW COLUMNS FROM t; SHOW LOCKS t PARTITION (n = 7); SHOW CREATE TABLE t",
      "SHOW PARTITIONS t PARTITION (n = 7) WHERE NOT (day BETWEEN DATE '2024-01-01' AND '2025-01-01' OR n IN (1, 2))",
      "DESCRIBE FORMATTED t PARTITION (day = '2024-1-1', n = 7) a; DESC EXTENDED t; DESCRIBE DATABASE default; RESET a",
      "CREATE TABLE u (a STRUCT<b:MAP<INT,ARRAY<DECIMAL(9,2)>>> COMMENT 'c')",
      "CREATE TABLE u (d INT NOT NULL DEFAULT f(1) CHECK (d > (0)), PRIMARY KEY (d) RELY)",
      "CREATE TABLE u (d INT) PARTITIONED BY (e DATE) CLUSTERED BY (d) SORTED BY (d) INTO 2 BUCKETS",
      "CREATE TABLE u (d INT) SKEWED BY (d) ON (1) TBLPROPERTIES (a.b = 1)",
      "CREATE TABLE u (d INT) ROW FORMAT DELIMITED MAP KEYS TERMINATED BY ','",
      "CREATE EXTERNAL TABLE IF NOT EXISTS u LIKE t STORED AS ORC LOCATION 'hdfs://nn/a/../b'",
      "ALTER TABLE t ADD IF NOT EXISTS PARTITION (day = '2024-02-29', n = -1) LOCATION 'x'",
      "ALTER TABLE t DROP IF EXISTS PARTITION (day < '2025-01-01', n = 7), PARTITION (day = null, n = 'x') PURGE",
      "ALTER TABLE t PARTITION (n = 7) CHANGE COLUMN a c BIGINT AFTER b CASCADE",
      "RESET '",
      "SET hivevar:a=t; SET b=a; DESCRIBE hive.default.${${hiveconf:b}} -- ${c}",
      "SHOW TABLE EXTENDED LIKE t; SHOW EXTENDED TABLES t; SHOW CREATE DATABASE default; SHOW CONF 'a'",
      "SHOW PARTITIONS t WHERE n != '__HIVE_DEFAULT_PARTITION__' OR n > 5L ORDER BY day DESC, n",
      "SELECT 5Y, 5S, 1.50BD, 1e3D; DESCRIBE t a.b.$elem$",
      "CREATE TABLE u (a 'struct<`$a`:int>', b INT CHECK -b IS NOT NULL OR (b > 0) DISABLE) TBLPROPERTIES ()",
      "ALTER TABLE t UPDATE STATISTICS FOR COLUMN a SET ('lowValue' = '-1.5e2', 'numDVs' = '3')",
      "ALTER TABLE t PARTITION (n = 7) UPDATE STATISTICS SET ('numRows' = '3'); ALTER TABLE t TOUCH",
      "ALTER TABLE t SKEWED BY (a) ON (1) STORED AS DIRECTORIES; ALTER TABLE t SET SKEWED LOCATION (1 = '/a')",
      "ALTER TABLE t NOT SORTED; ALTER TABLE t INTO 4 BUCKETS",
      "ALTER TABLE t PARTITION COLUMN (n DECIMAL(9,2)); ALTER TABLE t UPDATE COLUMNS CASCADE",
      "GRANT SELECT (a), ALL ON TABLE t TO USER u, GROUP g WITH GRANT OPTION",
      "SHOW GRANT USER u ON ALL; SHOW CURRENT ROLES; REVOKE ADMIN OPTION FOR ROLE r FROM USER u",
      "CREATE OR REPLACE FUNCTION f AS 'a.B' USING JAR 'x'",
      "LOAD DATA INPATH '/a' OVERWRITE INTO TABLE t PARTITION (day = '2024-01-01', n = 1)",
      "TRUNCATE TABLE t PARTITION (n = 7); MSCK REPAIR TABLE t SYNC PARTITIONS"};
}

}  // namespace

const std::map<std::string, Target> targets{{"hiveserver2", {hiveserver2, hiveserver2_calls}},
                                            {"metastore", {metastore, metastore_calls}},
                                            {"recording", {recording, recordings}},
                                            {"relay", {relay, relayed_calls}},
                                            {"sql", {statements, scripts}}};

}  // namespace polyhive::fuzz
