// The commands `diff` and `copy`: their arguments, and the printing of their findings.
#include <future>
#include <mutex>

#include "host/cli/commands/commands.hpp"
#include "host/cli/commands/job_arguments.hpp"

namespace polyhive::cli {
namespace {

using migration::counted;
using migration::Finding;
using migration::Verdict;

Cell unless_empty(const std::string& text) { return text.empty() ? Cell() : text; }

Cell reason_of(const Finding& finding) {
  if (!finding.error) return std::nullopt;
  return fmt::format("{}: {}", name_of(finding.error->code), finding.error->message);
}

Value record_of(const Finding& finding) {
  return Record{{"verdict", name_of(finding.verdict)},
                {"kind", name_of(finding.object.kind)},
                {"database", finding.object.database},
                {"table", unless_empty(finding.object.table)},
                {"name", unless_empty(finding.object.name)},
                {"field", unless_empty(finding.field)},
                {"a", parse_json(finding.a.json)},
                {"b", parse_json(finding.b.json)},
                {"reason", reason_of(finding)}};
}

Value row_of(const Finding& finding) {
  const bool has_values = finding.a != finding.b;
  const auto shown = [&](const migration::FieldValue& value) { return has_values ? parse_json(value.json) : ""; };
  return List{name_of(finding.verdict),
              name_of(finding.object.kind),
              migration::path_of(finding.object),
              finding.field,
              shown(finding.a),
              shown(finding.b),
              reason_of(finding).value_or("")};
}

/// A table's first rows wait so long for those that follow, which may widen its columns.
constexpr std::chrono::seconds time_to_align{5};

/// Prints a job's findings as they come, and its progress.
class FindingPrinter {
 public:
  FindingPrinter(Printer& printer, const char* activity)
      : printer_(printer), progress_(printer.show_progress([this, activity] {
          return fmt::format("{}: {} tables and {} partitions found", activity, observer.tables.load(),
                             observer.partitions.load());
        })) {
    if (!is_for_people()) {
      list_.emplace(printer.begin_list({"verdict", "kind", "database", "table", "name", "field", "a", "b", "reason"}));
    }
    observer.on_findings = [this](const std::vector<Finding>& findings) {
      const std::scoped_lock lock(mutex_);
      for (const Finding& finding : findings) add(finding);
      if (list_ && !holds_rows_) list_->flush();
    };
  }

  /// Runs a job that reports to `observer`. A short one gets a table that is aligned as a whole.
  migration::Report run(const std::function<Result<migration::Report>()>& job) {
    if (!is_for_people()) return value_of(job());
    holds_rows_ = true;
    std::future<Result<migration::Report>> running = std::async(std::launch::async, job);
    running.wait_for(time_to_align);
    release_rows();
    return value_of(running.get());
  }

  /// Ends the output, for people with the summary. Then it throws the report's error, if there is one.
  void finish(const migration::Report& report, const std::string& summary) {
    if (is_for_people()) {
      if (list_) {
        list_->add(List(columns_for_people_.size(), ""));  // A blank line.
        list_->flush();
      }
      printer_.print_section({"translated by Hive 4", "how"}, translations_);
      printer_.print_section({}, {{summary}});
    }
    if (list_) list_->finish();  // There is a list if anything failed, so all is written before the error.
    if (report.error) throw Failure(*report.error);
  }

  migration::Observer observer;

 private:
  bool is_for_people() const { return printer_.format() == Format::table; }

  void release_rows() {
    const std::scoped_lock lock(mutex_);
    holds_rows_ = false;
    if (list_) list_->flush_even_if_interrupted();
  }

  void add(const Finding& finding) {
    if (!is_for_people()) return list_->add(record_of(finding));
    if (finding.verdict == Verdict::by_copy) return;  // The summary counts them.
    if (finding.verdict != Verdict::translated) {
      if (!list_) list_.emplace(printer_.begin_list(columns_for_people_));  // No heading stands alone.
      list_->add(row_of(finding));
    } else if (finding.field == "type" || finding.field == "owner") {
      translations_.push_back({migration::path_of(finding.object),
                               finding.field == "type" ? "from managed to external with purge" : "given an owner"});
    } else if (finding.field.starts_with("statistics.") &&
               std::exchange(last_translated_, {finding.object.table, finding.field}) !=
                   std::pair(finding.object.table, finding.field)) {
      translations_.push_back({migration::path_of(finding.object), finding.field + " between integers and timestamps"});
    }
  }

  const Names columns_for_people_{"verdict", "kind", "object", "field", "a", "b", "reason"};
  Printer& printer_;
  std::mutex mutex_;  ///< Guards the output while a job runs.
  bool holds_rows_ = false;
  std::optional<ListPrinter> list_;
  std::vector<Row> translations_;  ///< People get one row for each translated object, in a section of their own.
  std::pair<std::string, std::string> last_translated_;  ///< So that a table's partitions share one such row.
  ProgressLine progress_;
};

std::string objects_in(const migration::Report& report) {
  return fmt::format("{}, {}, {} and {}", counted(report.databases, "database"), counted(report.tables, "table"),
                     counted(report.partitions, "partition"), counted(report.functions, "function"));
}

Exit run_diff(Context& context, const Arguments& given) {
  using enum Verdict;
  migration::DiffOptions options;
  options.include_server_set = given.has("--include-server-set");
  const auto [a, b] = prepare_job(context, given, options);
  FindingPrinter printer(context.printer(), "comparing");
  migration::Report report = printer.run([&] { return migration::diff_metastores(a, b, options, printer.observer); });
  const auto differences = report.verdicts[different] + report.verdicts[only_in_a] + report.verdicts[only_in_b];
  std::string summary = counted(differences, "difference") + " in " + objects_in(report);
  if (const auto own = report.verdicts[by_copy]; own > 0) summary += "; " + counted(own, "field") + " that copy set";
  if (report.error) summary += "; " + counted(report.verdicts[unreadable], "failed read");
  printer.finish(report, summary);
  return differences == 0 ? Exit::success : Exit::different;
}

Exit run_copy(Context& context, const Arguments& given) {
  migration::CopyOptions options;
  options.dry_run = given.has("--dry-run");
  options.overwrite = given.has("--overwrite");
  options.mirror = given.has("--mirror");
  options.take_ownership = given.has("--take-ownership");
  options.include_iceberg = given.has("--include-iceberg");
  options.include_delta = given.has("--include-delta");
  options.database_folder = given.find("--database-folder");
  const auto [a, b] = prepare_job(context, given, options);
  value_or_usage(migration::validate(a, b, options));
  FindingPrinter printer(context.printer(), "copying");
  const migration::Report report =
      printer.run([&] { return migration::copy_metastore(a, b, options, printer.observer); });
  std::string summary = (options.dry_run ? "would copy " : "copied ") + objects_in(report);
  for (const auto& [verdict, count] : report.verdicts) {
    if (verdict >= Verdict::removed) summary += fmt::format("; {} {}", count, name_of(verdict));
  }
  printer.finish(report, summary);
  return report.left_out == 0 ? Exit::success : Exit::different;
}

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .summary = "Compare two metastores of any releases; exit 3 if they differ",
          .arguments =
              job_arguments("The URI or name of one metastore", "The URI or name of the other",
                            {{"--include-server-set", "Also compare times, ids and computed statistics", Arity::flag}}),
          .examples = {"polyhive diff thrift://old:9083 thrift://new:9083",
                       "polyhive diff $OLD $NEW 'sales.order*' --map-location hdfs://nn/warehouse=s3a://lake"},
          .run = run_diff};
}

Command copy_command() {
  return {
      .name = "copy",
      .summary = "Copy metadata from one metastore to another, and leave the files alone; exit 3 if a table is skipped",
      .arguments = job_arguments(
          "The URI or name of the metastore to read", "The URI or name of the one to write",
          {{"--dry-run", "List what would be done, and write nothing", Arity::flag},
           {"--overwrite", "Replace what B has under the same name", Arity::flag},
           {"--mirror", "Bring earlier copies up to date, and remove those that A no longer has", Arity::flag},
           {"--take-ownership", "Keep table types and database folders, so that dropping a copy deletes files",
            Arity::flag},
           {"--include-iceberg", "Also copy Iceberg tables, though an engine can spoil A's through the copy",
            Arity::flag},
           {"--include-delta", "Also copy Delta tables, though an engine can spoil A's through the copy", Arity::flag},
           {"--database-folder", "Where new databases get their empty folders; by default, beside B's warehouse",
            Arity::optional, "URI"}}),
      .examples = {"polyhive copy thrift://old:9083 thrift://new:9083 --dry-run", "polyhive copy $OLD $NEW --mirror",
                   "polyhive copy $OLD local:trial.db 'sales.order*'",
                   "polyhive copy $OLD $NEW --take-ownership --map-location hdfs://nn/warehouse=s3a://lake"},
      .run = run_copy};
}

}  // namespace polyhive::cli
