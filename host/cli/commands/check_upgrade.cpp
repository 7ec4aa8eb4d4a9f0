#include "host/base/replace_file.hpp"
#include "host/cli/commands/commands.hpp"
#include "host/cli/commands/job_arguments.hpp"
#include "host/migration/upgrade/report.hpp"
#include "host/server/serve.hpp"

namespace polyhive::cli {
namespace {

using migration::Fate;
using migration::UpgradeReport;

/// Of the methods of a client, and of the findings of a kind, the terminal shows this many.
constexpr std::size_t most_examples = 3;

migration::Recording read_recordings(const Names& files) {
  migration::Recording all;
  for (const std::string& file : files) {
    migration::Recording one = value_or_usage(attempt([&] { return migration::read_recording(file); }));
    if (one.calls.empty()) throw UsageFailure(file + " has no calls; send clients through the daemon that records it");
    std::ranges::move(one.calls, std::back_inserter(all.calls));
    all.missed += one.missed;
  }
  return all;
}

Names chosen_profiles(const Arguments& given) {
  Names known = migration::profile_names();
  if (!given.has("--client")) return given.has("--calls") ? Names() : known;
  for (const std::string& name : given.all("--client")) {
    if (std::ranges::count(known, name) == 0) refuse_argument("--client takes one of " + join(known, ", "), name);
  }
  std::erase_if(known, [&](const std::string& name) { return std::ranges::count(given.all("--client"), name) == 0; });
  return known;
}

/// The check may take long, so a mistake in the report's path is refused before it.
void check_report_path(const std::string& path, const Names& recordings) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path folder = fs::absolute(path, ignored).parent_path();
  if (path.empty() || fs::is_directory(path, ignored)) refuse_argument("--report takes the name of a file", path);
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    throw UsageFailure(fmt::format("cannot write {}: {}", path, last_system_error()));
  }
  for (const std::string& recording : recordings) {
    if (fs::equivalent(path, recording, ignored)) refuse_argument("--report would write over a recording", path);
  }
}

std::vector<Row> rows_of_clients(const UpgradeReport& report) {
  std::vector<Row> rows;
  for (const migration::ClientFate& client : report.clients) {
    const std::string name = client.name.empty() ? "(no user)" : client.name;
    const std::string verdict(name_of(client.verdict));
    std::size_t shown = 0;
    for (const migration::MethodFate& method : client.methods) {
      if (method.verdict == Fate::works || method.verdict != client.verdict || shown++ >= most_examples) continue;
      rows.push_back({shown == 1 ? name : "", shown == 1 ? verdict : "", method.example,
                      method.reason + (method.tried == 0 ? " (not tried)" : "")});
    }
    if (shown == 0) rows.push_back({name, verdict, "", client.reason});
    if (shown > most_examples) rows.push_back({"", "", fmt::format("and {} more", shown - most_examples), ""});
  }
  return rows;
}

void print_kinds(Printer& printer, const UpgradeReport& report) {
  std::vector<Row> counts;
  std::vector<Row> advice;
  for (const auto& [kind, count] : report.counts) {
    const migration::KindText text = text_of(kind);
    Names examples;
    for (auto next = std::ranges::lower_bound(report.concerns, kind, {}, &migration::Concern::kind);
         next != report.concerns.end() && next->kind == kind && examples.size() < most_examples; ++next) {
      const std::string path = migration::path_of(next->finding.object);
      const std::string& example = path.empty() ? next->finding.field : path;
      if (std::ranges::count(examples, example) == 0) examples.push_back(example);
    }
    const std::string title(text.title);
    counts.push_back({std::string(name_of(text.severity)), std::to_string(count), title, join(examples, ", ")});
    if (text.severity != migration::Severity::expected) advice.push_back({title, std::string(text.advice)});
  }
  printer.print_section({"severity", "count", "finding", "such as"}, counts);
  printer.print_section({"finding", "what to do"}, advice);
}

void print_outcome(Printer& printer, const UpgradeReport& report) {
  if (printer.format() == Format::table) {
    printer.print_section({"client", "verdict", "example", "reason"}, rows_of_clients(report));
    print_kinds(printer, report);
    printer.print_section(
        {}, {{fmt::format("{}: {}", name_of(report.verdict), summary_of(report))},
             {"Only reads were tried. Other calls are judged by the methods and fields of B's release."}});
    return;
  }
  const Value whole = parse_json(report_as_json(report));
  if (printer.is_json()) return printer.print(whole);
  printer.print_list({"severity", "kind", "object", "database", "table", "name", "field", "a", "b", "reason"},
                     *whole["findings"].as<List>());
}

Exit run_check_upgrade(Context& context, const Arguments& given) {
  migration::UpgradeOptions options;
  options.profiles = chosen_profiles(given);
  options.recorded = read_recordings(given.all("--calls"));
  options.write = given.has("--write");
  options.daemon = {server::answer_as_daemon, server::daemon_translates};
  const std::optional<std::string> page = given.find("--report");
  if (page) check_report_path(*page, given.all("--calls"));
  const auto [a, b] = prepare_job(context, given, options);

  migration::Observer observer;
  std::atomic<std::int64_t> calls = 0;
  const UpgradeReport report = [&, &a = a, &b = b] {
    const ProgressLine progress = context.printer().show_progress([&] {
      return fmt::format("checking: {} tables, {} partitions and {} calls", observer.tables.load(),
                         observer.partitions.load(), calls.load());
    });
    return value_of(migration::check_upgrade(a, b, options, observer, calls));
  }();
  // Neither output is lost if the other fails.
  const Result<void> written = attempt([&] {
    if (page) replace_file(*page, report_as_page(report), for_all_to_read);
  });
  print_outcome(context.printer(), report);
  value_of(written);
  if (report.compared.error) throw Failure(*report.compared.error);
  return report.verdict == Fate::works ? Exit::success : Exit::different;
}

}  // namespace

Command check_upgrade_command() {
  return {.name = "check-upgrade",
          .summary = "Rehearse a move from A to B, for each client; exit 3 unless all is ready",
          .arguments = job_arguments(
              "The URI or name of the metastore in use", "The URI or name of the new one",
              {{"--calls", "Replay what `serve --record` has written", Arity::many, "FILE"},
               {"--client", "Try this built-in profile; without --calls, all by default", Arity::many, "NAME"},
               {"--report", "Also write all findings as one HTML page", Arity::optional, "FILE"},
               {"--write", "Check B's writes too, in a scratch database that is then removed", Arity::flag}}),
          .examples = {"polyhive check-upgrade thrift://old:9083 thrift://new:9083",
                       "polyhive check-upgrade $OLD $NEW --calls calls.jsonl --report upgrade.html",
                       "polyhive check-upgrade $OLD $NEW sales --client spark-3.5 --client trino-476"},
          .run = run_check_upgrade};
}

}  // namespace polyhive::cli
