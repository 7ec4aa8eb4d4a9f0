#include "host/migration/conformance/check.hpp"

#include <algorithm>
#include <random>

#include "host/migration/conformance/conformance.hpp"
#include "host/net/local_file.hpp"
#include "polyhive/json.hpp"

namespace polyhive::migration::conformance {
namespace {

[[noreturn]] void report_wrong(std::string message) { throw Failure{{ErrorCode::internal, std::move(message)}}; }

template <class Model>
void expect_same_object(Model& actual, Model& expected, std::string_view expectation) {
  for (Model* object : {&actual, &expected}) object->parameters.erase("transient_lastDdlTime");
  if (actual == expected) return;
  const std::string found = to_json(actual);
  const std::string wanted = to_json(expected);
  constexpr std::ptrdiff_t context = 60;
  const std::ptrdiff_t common = std::ranges::mismatch(found, wanted).in1 - found.begin();
  const auto start = static_cast<std::size_t>(std::max(common, context) - context);
  report_wrong("expected " + std::string(expectation) + ", but found ..." + found.substr(start, 3 * context) +
               "... in place of ..." + wanted.substr(start, 3 * context) + "...");
}

CheckResult run_check(std::string_view name, const std::function<void()>& action) {
  try {
    action();
    return {std::string(name), CheckVerdict::works};
  } catch (const Failure& failure) {
    const ErrorCode code = failure.code();
    const std::string& message = failure.error().message;
    if (code == ErrorCode::unsupported) return {std::string(name), CheckVerdict::unsupported, message};
    if (code == ErrorCode::version_mismatch) return {std::string(name), CheckVerdict::mismatch, message};
    return {std::string(name), CheckVerdict::wrong,
            code == ErrorCode::internal ? message : std::string(name_of(code)) + ": " + message};
  }
}

/// Looks for any table in the server's first few databases.
std::optional<op::GetTable> find_sample(const Client& reference) {
  Names databases = value_of(reference.list_databases());
  databases.resize(std::min<std::size_t>(databases.size(), 20));
  for (const std::string& database : databases) {
    const Result<Names> tables = reference.list_tables({database});
    if (tables && !tables->empty()) return op::GetTable{database, tables->front()};
  }
  return std::nullopt;
}

op::GetTable make_sample(Trial trial) {
  trial.client = trial.reference;
  trial.table = "sample";
  trial.create({{"k", "string"}});
  trial.add({{"a"}, {"b/c"}, {std::nullopt}});
  return {trial.database, trial.table};
}

void run_checks(Trial trial, const CancellationToken& interruption, std::vector<CheckResult>& results) {
  for (const auto& group : {reading_checks(), table_checks(), partition_checks(), metadata_checks()}) {
    for (const Check& check : group) {
      if (interruption.cancelled()) fail(cancelled, "interrupted");
      if ((check.needs == Needs::scratch && trial.database.empty()) || (check.needs == Needs::sample && !trial.sample))
        continue;
      trial.table = "check_" + std::to_string(results.size());
      results.push_back(run_check(check.name, [&] { check.run(trial); }));
    }
  }
}

void remove_scratch(const Trial& trial) {
  // The checks made everything in its folder, so the server may delete all of it.
  const auto dropped = trial.reference.drop_database({.database = trial.database, .cascade = true, .if_exists = true},
                                                     {.verbatim = true});
  if (dropped) return;
  fail(dropped.error(), "the scratch database {} is left behind: {}", trial.database, dropped.error().message);
}

std::vector<CheckResult> run_suite(const Client& client, const Client& reference, bool write,
                                   const CancellationToken& interruption) {
  Trial trial{client, reference};
  std::vector<CheckResult> results;
  if (!write) {
    trial.sample = find_sample(reference);
    run_checks(trial, interruption, results);
    return results;
  }

  std::random_device random;
  trial.database = "polyhive_scratch_" + std::to_string(random()) + std::to_string(random());
  value_of(
      reference.create_database({{.name = trial.database, .description = "Made by polyhive matrix; safe to drop"}}));
  try {
    trial.sample = make_sample(trial);
    run_checks(trial, interruption, results);
    results.push_back(run_check("drop a database", [&] {
      expect_error(client.drop_database({trial.database}), ErrorCode::invalid_argument, "dropping a full database");
      value_of(client.drop_database({.database = trial.database, .cascade = true}, {.verbatim = true}));
      expect(!value_of(reference.database_exists({trial.database})), "the database to be gone");
    }));
  } catch (...) {
    remove_scratch(trial);
    throw;
  }
  remove_scratch(trial);
  return results;
}

}  // namespace

Table Trial::definition(std::vector<Column> keys) const {
  return {.database = database,
          .name = table,
          .storage = {.columns = {{"id", "bigint"}, {"note", "string", "free text"}},
                      .input_format = "org.apache.hadoop.mapred.TextInputFormat",
                      .output_format = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
                      .serde = {.library = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"}},
          .partition_keys = std::move(keys)};
}

void Trial::add(const std::vector<PartitionValues>& values) const {
  op::AddPartitions request{database, table};
  for (const PartitionValues& one : values) request.partitions.push_back({.values = one});
  value_of(client.add_partitions(request));
}

void expect(bool condition, std::string_view expectation) {
  if (!condition) report_wrong("expected " + std::string(expectation));
}

void expect_error(const Error* error, ErrorCode code, std::string_view action) {
  if (error != nullptr && error->code == code) return;
  if (error != nullptr && (error->code == ErrorCode::unsupported || error->code == ErrorCode::version_mismatch)) {
    throw Failure(*error);
  }
  report_wrong(std::string(action) + " should be " + std::string(name_of(code)) + ", but " +
               (error != nullptr ? "was " + std::string(name_of(error->code)) + ": " + error->message : "succeeded"));
}

void expect_same(Table actual, Table expected, std::string_view expectation) {
  expect_same_object(actual, expected, expectation);
}

void expect_same(Partition actual, Partition expected, std::string_view expectation) {
  expect_same_object(actual, expected, expectation);
}

}  // namespace polyhive::migration::conformance

namespace polyhive::migration {

Result<std::vector<CheckResult>> check_conformance(ClientOptions metastore, const CallOptions& call,
                                                   const ConformanceOptions& options) {
  return attempt([&] {
    metastore.identity = call.identity.value_or(metastore.identity);
    metastore.timeout = call.timeout.value_or(metastore.timeout);
    if (call.catalog) metastore.catalog = call.catalog;
    metastore.acid_aware = true;
    ClientOptions detecting = metastore;
    detecting.hive_version = "auto";
    detecting.modules.emplace_back("builtin");  // The module on trial may be the only one given, and claim no server.
    const Client reference = value_of(Client::open(detecting));
    if (options.write && !metastore.read_only) net::make_local_file(metastore.uri);
    value_of(reference.probe({}, {.cancellation = call.cancellation}));
    metastore.hive_version = options.module;
    return conformance::run_suite(value_of(Client::open(metastore)), reference, options.write,
                                  call.cancellation.value_or(CancellationToken()));
  });
}

}  // namespace polyhive::migration
