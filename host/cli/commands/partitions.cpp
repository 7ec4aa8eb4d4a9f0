#include "host/cli/commands/commands.hpp"

namespace polyhive::cli {
namespace {

/// The heading of the rows of a table's partitions. No name comes twice in it.
Names columns_of(const Table& table) {
  Names columns{"name"};
  for (const Column& key : table.partition_keys) {
    columns.push_back(key.name == "name" || key.name == "location" ? "values." + key.name : key.name);
  }
  columns.emplace_back("location");
  return columns;
}

void list_partitions(Context& context, const PartitionQuery& query) {
  const Client client = context.open();
  Names columns;
  if (!context.printer().is_json()) {
    columns = columns_of(
        value_of(client.get_table({.database = query.database, .table = query.table}, context.call_options())));
  }
  std::atomic<std::size_t> listed = 0;
  std::atomic<std::size_t> expected = 0;
  const ProgressLine progress = context.printer().show_progress([&] {
    return expected == 0 ? "finding partitions"
                         : std::to_string(listed) + " of " + std::to_string(expected) + " partitions";
  });
  PartitionStream stream = value_of(client.list_partitions(query, context.call_options()));
  expected = stream.expected_size();
  ListPrinter printer = context.printer().begin_list(std::move(columns));
  while (const std::optional<PartitionBatch> batch = value_of(stream.next())) {
    printer.add(*batch);
    listed += batch->size();
    printer.flush();
  }
  printer.finish();
}

void explain(Context& context, const PartitionQuery& query) {
  const auto plan = value_of(context.open().explain_partition_query({query}, context.call_options()));
  context.printer().print(Record{{"pushed", to_map(Record(plan.pushed.begin(), plan.pushed.end()))},
                                 {"evaluated", plan.evaluated},
                                 {"starts", to_map(Record(plan.starts.begin(), plan.starts.end()))}});
}

Exit run_partitions(Context& context, const Arguments& given) {
  const auto [database, table] = parse_table_name(given.text("TABLE"));
  PartitionQuery query{.database = database, .table = table, .filter = given.find("--where").value_or("")};
  if (const auto limit = given.find("--limit"))
    query.limit = parse_number<std::int64_t>(*limit, 0, INT64_MAX, "--limit takes a whole number from 0 up");
  given.has("--explain") ? explain(context, query) : list_partitions(context, query);
  return Exit::success;
}

}  // namespace

Command partitions_command() {
  return {.name = "partitions",
          .summary = "List the partitions of a table, as they arrive",
          .arguments = {{"TABLE", "As DATABASE.TABLE", Arity::one},
                        {"--where", "A SQL condition on the partition keys", Arity::optional, "CONDITION"},
                        {"--limit", "At most so many, the first by name", Arity::optional, "N"},
                        {"--explain", "Show how the condition is answered, and list nothing", Arity::flag}},
          .examples = {"polyhive partitions sales.orders --limit 10",
                       "polyhive partitions sales.orders --where \"day >= '2024-01-01'\" --format jsonl"},
          .run = run_partitions};
}

}  // namespace polyhive::cli
