// Compares two metastores. The order of the findings depends only on what the metastores hold.
#include <future>

#include "host/migration/job.hpp"
#include "host/migration/reading.hpp"
#include "polyhive/json.hpp"

namespace polyhive::migration {
namespace {

Verdict only_in(bool a) { return a ? Verdict::only_in_a : Verdict::only_in_b; }

/// Runs a step. What it cannot read becomes a finding about `part` of the object.
void try_reading(const ObjectName& object, const char* part, const Sink& sink, const std::function<void()>& step) {
  if (const auto failure = failure_of(step)) sink({Verdict::unreadable, object, part, failure->error()});
}

void compare_partition_statistics(const Job& job, const Table& table, const Names& names, const Sink& sink) {
  if (names.empty()) return;
  try_reading({ObjectKind::table, table.database, table.name}, "partitions.statistics", sink, [&] {
    auto a = job.a.call(&Client::get_partition_statistics, {table.database, table.name, names});
    auto b = job.b.call(&Client::get_partition_statistics, {table.database, table.name, names});
    for (const std::string& name : names) {
      compare_statistics(job, partition_of(table, name), std::move(a.at(name)), std::move(b.at(name)), sink);
    }
  });
}

/// Merges two listings that are sorted by name.
void compare_partitions(const Job& job, const Table& a, const Table& b, const Sink& sink) {
  PartitionCursor cursor_a(job.a, a);
  PartitionCursor cursor_b(job.b, b);
  const std::size_t batch_size = std::min(statistics_batch_size(a), statistics_batch_size(b));
  Names common;
  while (!cursor_a.at_end() || !cursor_b.at_end()) {
    ++job.observer.partitions;
    const bool in_a = cursor_a.is_next(cursor_b);
    const bool in_b = cursor_b.is_next(cursor_a);
    const ObjectName object = partition_of(a, (in_a ? cursor_a : cursor_b).current().name());
    if (in_a && in_b) {
      compare_fields(job, object, cursor_a.current().to_partition(), cursor_b.current().to_partition(), sink);
      common.push_back(object.name);
    } else {
      sink({only_in(in_a), object});
    }
    if (common.size() == batch_size) compare_partition_statistics(job, a, std::exchange(common, {}), sink);
    if (in_a) cursor_a.advance();
    if (in_b) cursor_b.advance();
  }
  compare_partition_statistics(job, a, common, sink);
}

/// Sorts them by label, and those that share a label by content, so that equal ones meet.
std::vector<Constraint> comparable_constraints(const Side& side, std::vector<Constraint> all, ConstraintKind kind) {
  std::erase_if(all, [&](const Constraint& one) { return one.kind != kind; });
  for (Constraint& constraint : all) constraint = side.comparable(std::move(constraint));
  std::ranges::sort(all, {}, [](const Constraint& one) { return std::pair(label_of(one), to_json(one)); });
  return all;
}

void compare_constraints(const Job& job, const ObjectName& table, const Sink& sink) {
  const auto read = [&](const Side& side, ConstraintKind kind) {
    return side.read_objects(&Client::get_constraints, {table.database, table.table, kind});
  };
  const Objects all_of_a = read(job.a, ConstraintKind::unset);
  const Objects all_of_b = read(job.b, ConstraintKind::unset);
  for (const ConstraintKind kind : constraint_kinds) {
    const std::vector<Constraint> a = comparable_constraints(job.a, all_of_a.items, kind);
    const std::vector<Constraint> b = comparable_constraints(job.b, all_of_b.items, kind);
    // A side that has none of a kind says, when asked for that kind, whether it could hold one.
    const std::optional<Error> unsupported =
        a.empty() == b.empty() ? std::nullopt : read(a.empty() ? job.a : job.b, kind).unsupported;
    const auto visit = [&](const Constraint* in_a, const Constraint* in_b) {
      const ObjectName object{ObjectKind::constraint, table.database, table.table,
                              label_of(in_a != nullptr ? *in_a : *in_b)};
      if (in_a != nullptr && in_b != nullptr) return compare_fields(job, object, *in_a, *in_b, sink);
      sink({only_in(in_a != nullptr), object, "", unsupported});
    };
    merge_sorted(a, b, visit, label_of);
  }
  // A module that is older than its server leaves out the newer kinds. Asking for the newest makes that a failure.
  for (const Side* side : {&job.a, &job.b}) {
    if (!side->module_fits()) read(*side, ConstraintKind::check);
  }
}

/// A grant that both sides have can differ only in whether it may be passed on.
template <class Grant>
void compare_each(const ObjectName& object, const std::string& part, const Labelled<Grant>& a, const Labelled<Grant>& b,
                  const Sink& sink) {
  for (const auto& [label, in_a] : a.grants) {
    const auto in_b = b.grants.find(label);
    if (in_b == b.grants.end()) {
      sink({Verdict::only_in_a, object, fmt::format("{}.{}", part, label), b.unsupported});
    } else if (may_pass_on(in_a) != may_pass_on(in_b->second)) {
      sink({Verdict::different,
            object,
            fmt::format("{}.{}.grant_option", part, label),
            {},
            field_value(may_pass_on(in_a)),
            field_value(may_pass_on(in_b->second))});
    }
  }
  for (const auto& [label, in_b] : b.grants) {
    if (!a.grants.contains(label)) sink({Verdict::only_in_b, object, fmt::format("{}.{}", part, label), a.unsupported});
  }
}

void compare_grants(const Job& job, const ObjectName& object, const Sink& sink) {
  try_reading(object, "grants", sink, [&] {
    const Privileges a = job.grants.on(job.a, object);
    const Privileges b = job.grants.on(job.b, object);
    // Every server grants itself something, which a metastore without grants does not miss.
    if (object != whole_metastore || (!a.unsupported && !b.unsupported)) compare_each(object, "grants", a, b, sink);
  });
}

void compare_tables(const Job& job, const Table& a, const Table& b, const Sink& sink) {
  const ObjectName object{ObjectKind::table, a.database, a.name};
  if (job.observer.on_table) job.observer.on_table(a);
  compare_fields(job, object, a, b, sink);
  try_reading(object, "statistics", sink, [&] {
    Statistics in_a = job.a.call(&Client::get_table_statistics, {a.database, a.name});
    Statistics in_b = job.b.call(&Client::get_table_statistics, {b.database, b.name});
    compare_statistics(job, object, std::move(in_a), std::move(in_b), sink);
  });
  try_reading(object, "constraints", sink, [&] { compare_constraints(job, object, sink); });
  compare_grants(job, object, sink);
  try_reading(object, "partitions", sink, [&] { compare_partitions(job, a, b, sink); });
}

/// A name, and which sides have it.
struct Entry {
  std::string name{};
  bool in_a = false;
  bool in_b = false;

  bool in_both() const { return in_a && in_b; }
};

std::vector<Entry> entries_of(const Names& a, const Names& b) {
  std::vector<Entry> entries;
  merge_sorted(a, b, [&](const std::string* in_a, const std::string* in_b) {
    entries.push_back({in_a != nullptr ? *in_a : *in_b, in_a != nullptr, in_b != nullptr});
  });
  return entries;
}

void compare_functions(const Job& job, const std::string& database, const Sink& sink) {
  const Objects a = job.a.read_objects(&Client::list_functions, {database});
  const Objects b = job.b.read_objects(&Client::list_functions, {database});
  for (const Entry& function : entries_of(a.items, b.items)) {
    ++job.observer.functions;
    const ObjectName object{.kind = ObjectKind::function, .database = database, .name = function.name};
    if (!function.in_both()) {
      sink({only_in(function.in_a), object, "", (function.in_a ? b : a).unsupported});
      continue;
    }
    try_reading(object, "", sink, [&] {
      const Function in_a = job.a.call(&Client::get_function, {database, function.name});
      const Function in_b = job.b.call(&Client::get_function, {database, function.name});
      compare_fields(job, object, in_a, in_b, sink);
    });
  }
}

void compare_databases(const Job& job, const ObjectName& object, const Sink& sink) {
  try_reading(object, "", sink, [&] {
    const Database a = job.a.call(&Client::get_database, {object.database});
    const Database b = job.b.call(&Client::get_database, {object.database});
    compare_fields(job, object, a, b, sink);
  });
  compare_grants(job, object, sink);
  try_reading(object, "functions", sink, [&] { compare_functions(job, object.database, sink); });
}

Pipeline::Task table_task(const Job& job, ObjectName object, std::optional<Table> a, std::optional<Table> b) {
  return [job, object = std::move(object), a = std::move(a), b = std::move(b)](const Sink& sink) mutable {
    try_reading(object, "", sink, [&] {
      if (!a) a = job.a.call(&Client::get_table, {object.database, object.table});
      if (!b) b = job.b.call(&Client::get_table, {object.database, object.table});
      compare_tables({job.a.knowing(*a), job.b.knowing(*b), job.observer, job.grants}, *a, *b, sink);
    });
  };
}

/// Reads, on both sides at once, those of some tables that both have.
struct TableReading {
  TableReading(const Job& job, const std::string& database, std::span<const Entry> tables) {
    for (const Entry& table : tables) {
      if (table.in_both()) common.push_back(table.name);
    }
    // If no thread can be started, this policy leaves the work to the one that asks for the result.
    constexpr std::launch policy = std::launch::async | std::launch::deferred;
    a = std::async(policy, [&] { return prefetch(job.a, database, common); });
    b = std::async(policy, [&] { return prefetch(job.b, database, common); });
  }

  Names common;
  std::future<Prefetched> a;
  std::future<Prefetched> b;
};

void submit_tables(const Job& job, const std::string& database, std::span<const Entry> tables, Prefetched a,
                   Prefetched b, Pipeline& pipeline) {
  for (const Entry& table : tables) {
    const ObjectName object{ObjectKind::table, database, table.name};
    if (table.in_both()) {
      pipeline.submit(table_task(job, object, std::move(a[table.name]), std::move(b[table.name])));
    } else {
      pipeline.sink()({only_in(table.in_a), object});
    }
  }
}

void walk_tables(const Job& job, const Entry& database, const std::string& pattern, Pipeline& pipeline) {
  const Names a = database.in_a ? job.a.call(&Client::list_tables, {database.name, pattern}) : Names();
  const Names b = database.in_b ? job.b.call(&Client::list_tables, {database.name, pattern}) : Names();
  const std::vector<Entry> tables = entries_of(a, b);
  job.observer.tables += std::ssize(tables);
  // Each batch is read while the one before it is compared.
  const std::vector<std::span<const Entry>> batches = in_batches(tables);
  std::optional<TableReading> reading;
  for (std::size_t index = 0; index < batches.size(); ++index) {
    if (!reading) reading.emplace(job, database.name, batches[index]);
    Prefetched in_a = reading->a.get();
    Prefetched in_b = reading->b.get();
    if (index + 1 < batches.size()) reading.emplace(job, database.name, batches[index + 1]);
    submit_tables(job, database.name, batches[index], std::move(in_a), std::move(in_b), pipeline);
  }
}

/// Compares all roles, or for a job with a scope those to which its grants are made.
void compare_roles(const Job& job, bool is_whole, const Sink& sink) {
  const std::set<std::string> met = job.grants.roles_met();
  if (!is_whole && met.empty()) return;
  const Objects a = job.a.read_objects(&Client::list_roles, {});
  const Objects b = job.b.read_objects(&Client::list_roles, {});
  for (const Entry& role : entries_of(a.items, b.items)) {
    const ObjectName object = role_named(role.name);
    if (!is_whole && !met.contains(role.name)) continue;
    if (role.in_both()) {
      try_reading(object, "members", sink, [&] {
        compare_each(object, "members", members_of(job.a, role.name), members_of(job.b, role.name), sink);
      });
    } else if (!is_built_in(role.name)) {
      sink({only_in(role.in_a), object, "", (role.in_a ? b : a).unsupported});
    }
  }
}

void walk_databases(const Job& job, const JobOptions& options, Pipeline& pipeline) {
  const Names a = job.a.call(&Client::list_databases, {options.database.value_or("*")});
  const Names b = job.b.call(&Client::list_databases, {options.database.value_or("*")});
  const Sink in_order = pipeline.sink();
  for (const Entry& database : entries_of(a, b)) {
    ++job.observer.databases;
    const ObjectName object{ObjectKind::database, database.name};
    if (!options.table && !database.in_both()) {
      in_order({only_in(database.in_a), object});
      continue;
    }
    if (!options.table) pipeline.submit([=](const Sink& sink) { compare_databases(job, object, sink); });
    try_reading(object, "tables", in_order, [&] { walk_tables(job, database, options.table.value_or("*"), pipeline); });
  }
  pipeline.finish();
  const bool is_whole = !options.database && !options.table;
  if (is_whole) compare_grants(job, whole_metastore, in_order);
  try_reading(whole_metastore, "roles", in_order, [&] { compare_roles(job, is_whole, in_order); });
}

}  // namespace

Result<Report> diff_metastores(const Metastore& a, const Metastore& b, const DiffOptions& options, Observer& observer) {
  return attempt([&] {
    check_options(options);
    const Side side_a(Side::Label::a, a, options, options.include_server_set);
    const Side side_b(Side::Label::b, b, options, options.include_server_set);
    GrantReader grants;
    const Job job{side_a, side_b, observer, grants};
    Report report = run_job("comparison", "failed read", options.jobs, observer,
                            [&](Pipeline& pipeline) { walk_databases(job, options, pipeline); });
    if (!report.error) require_match(options, observer, "either metastore");
    report.databases = observer.databases;
    report.tables = observer.tables;
    report.partitions = observer.partitions;
    report.functions = observer.functions;
    return report;
  });
}

}  // namespace polyhive::migration
