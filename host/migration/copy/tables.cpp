// Copies one table. The copy carries a mark until all its parts are there, by which a later run knows it.
#include "abi/base/ownership.hpp"
#include "host/conventions/projection.hpp"
#include "host/migration/copy/copy.hpp"
#include "host/migration/copy/ownership.hpp"
#include "host/migration/copy/portable.hpp"

namespace polyhive::migration {
namespace {

/// The mark says which table is being copied, and how. It names no metastore, since a metastore has many names.
std::string mark_of(const Table& source, const Table& wanted) {
  std::string mark =
      "from " + source.storage.location.value_or("a table") + " of " + std::to_string(source.create_time);
  if (wanted.storage.location != source.storage.location) mark += " to " + wanted.storage.location.value_or("");
  return loses_files(wanted) ? mark + ", as its owner" : mark;
}

bool may_be_same_table(const Table& a, const Table& b) {
  return a.create_time == b.create_time && a.storage.location == b.storage.location && a.type == b.type &&
         a.parameters.contains(unfinished_key) == b.parameters.contains(unfinished_key);
}

/// Decides what to do about a table that B has. Returns nothing if it stays as it is.
std::optional<Verdict> verdict_for_existing(const Copy& copy, const TableCopy& table, const Table& existing,
                                            const Table& wanted, const Sink& sink) {
  const auto keep = [&](Finding finding) {
    sink(std::move(finding));
    return std::nullopt;
  };
  if (copy.options.overwrite) {
    if (may_be_same_table(table.source, existing)) return keep(kept(table.object(), may_be_the_source));
    if (const auto why = why_not_copyable(existing))
      throw ObjectFailure({ErrorCode::conflict, "B: not replaced, as " + *why});
    if (would_rewind(existing, wanted)) {
      throw ObjectFailure({ErrorCode::conflict,
                           "B: not replaced, as its Iceberg table is at " +
                               existing.parameters.at("metadata_location") +
                               ", which may hold commits that A's lacks; to give those up, drop it with keep_data"});
    }
    return Verdict::replaced;
  }
  const auto found = existing.parameters.find(unfinished_key);
  if (found == existing.parameters.end()) return keep(kept(table.object()));
  if (found->second == mark_of(table.source, wanted)) return Verdict::resumed;
  throw ObjectFailure({ErrorCode::conflict, "B: it is an unfinished copy of another table, or with other options (" +
                                                found->second + "); finish that, or give --overwrite"});
}

Table create_table(const Copy& copy, const Table& wanted) {
  return write_what_fits(wanted, [&](const Table& table) { return copy.b.call(&Client::create_table, {table}); });
}

Table replace_table(const Copy& copy, const Table& existing, Table wanted, const Sink& sink) {
  wanted = in_place_of(existing, std::move(wanted));
  if (!wanted.owner) std::tie(wanted.owner, wanted.owner_type) = std::tie(existing.owner, existing.owner_type);
  const auto alter = [&](const Side& b) {
    write_what_fits(wanted, [&](const Table& table) { b.call(&Client::alter_table, {table}); });
  };
  alter_listing_lost_constraints(copy, wanted, alter, sink);
  return copy.b.call(&Client::get_table, {wanted.database, wanted.name});
}

/// Fails if the copy owns its files. A server's own rules, or a user between two runs, may have made it so.
void require_disowned(const Copy& copy, const Table& stored, bool is_new) {
  if (copy.options.take_ownership || !loses_files(stored)) return;
  if (is_new) copy.b.call(&Client::drop_table, {.database = stored.database, .table = stored.name, .keep_data = true});
  throw ObjectFailure(
      {ErrorCode::conflict, is_new ? "B: it would delete the files with the table, so the copy was withdrawn"
                                   : "B: it would delete the files with the table; make the table external"});
}

void report_dry_run(const Copy& copy, const TableCopy& table, const Table& wanted, const Sink& sink) {
  compare_fields(copy, table.object(), table.source, wanted, as_changes(sink));
  if (wanted.partition_keys.empty()) return;
  const op::ListPartitionNames request{{wanted.database, wanted.name}};
  Names names = stored_only([&] { return copy.a.call(&Client::list_partition_names, request); });
  copy.observer.partitions += std::ssize(names);
  if (!table.is_new && !copy.options.overwrite) {
    const Names had = stored_only([&] { return copy.b.call(&Client::list_partition_names, request); });
    std::erase_if(names, [&](const std::string& name) { return std::ranges::binary_search(had, name); });
  }
  copy.progress.partitions_written += std::ssize(names);
}

constexpr Part later_parts[] = {Part::statistics, Part::constraints, Part::foreign_keys, Part::grants};

/// Gives the table as it is first written, with the parts that are still to come noted as such.
Table with_state(const Copy& copy, TableCopy& table, Table wanted) {
  if (table.policies[Part::definition] != Policy::leave) {
    table.state.parts[Part::definition] = copy.digests_of(table.source, wanted);
  }
  for (const Part part : later_parts) {
    if (table.policies[part] == Policy::mirror) table.state.parts[part] = Digests::pending();
  }
  wanted.parameters[state_key] = text_of(table.state);
  return wanted;
}

/// Runs the step that copies one part, and notes the digests that it returns.
void copy_part(TableCopy& table, Part part, const Sink& sink, const std::function<Digests(const Sink&)>& step) {
  if (table.policies[part] == Policy::leave) return;
  bool has_failed = false;
  const Sink noting = noting_failures(has_failed, sink);
  Digests now;
  const bool is_done = try_step(table.object(), std::string(name_of(part)), noting, [&] { now = step(noting); });
  if (is_done && !has_failed) note_written(table.state, part, table.policies[part], std::move(now));
  table.has_failed = table.has_failed || has_failed;
}

void copy_table_grants(const Copy& copy, TableCopy& table, const Sink& sink) {
  copy_part(table, Part::grants, sink, [&](const Sink& noting) {
    const ObjectName object = table.object();
    return copy_grants(copy, object, copy.grants.on(copy.a, object),
                       table.is_new ? Privileges() : copy.grants.on(copy.b, object), table.policies[Part::grants],
                       noting);
  });
}

void copy_parts(const Copy& copy, TableCopy& table, const Sink& sink) {
  const Table& source = table.source;
  const Sink noting = noting_failures(table.has_failed, sink);
  try_step(table.object(), "partitions", noting, [&] { copy_partitions(copy, table, noting); });
  copy_table_grants(copy, table, sink);
  if (copy.options.dry_run) return;
  if (table.policies[Part::statistics] != Policy::leave) {
    try_step(table.object(), "statistics", noting, [&] {
      table.statistics_in_a = read_statistics(copy.a, source, {""})[""];
      table.statistics_in_b =
          copy_statistics(copy, table, {{"", table.statistics_in_a}}, table.policies[Part::statistics], noting)[""];
    });
  }
  copy_part(table, Part::constraints, sink, [&](const Sink& inner) {
    return copy_constraints(copy, table, Part::constraints, read_constraints(copy.a, source, Part::constraints), inner);
  });
  if (table.policies[Part::foreign_keys] == Policy::leave) return;
  const auto read_keys = [&] { table.foreign_keys = read_constraints(copy.a, source, Part::foreign_keys); };
  if (!try_step(table.object(), "foreign_keys", noting, read_keys)) table.policies[Part::foreign_keys] = Policy::leave;
}

/// Copies a table that B lacks, or without --mirror one that it has.
std::optional<TableCopy> copy_table(const Copy& copy, Table source, std::optional<Table> stored, const Sink& sink) {
  Table wanted = portable(copy.a.mapped(source));
  if (!copy.options.take_ownership) disown(wanted);
  note_copied_version(wanted);

  TableCopy table{.source = std::move(source), .is_new = !stored, .is_written = true};
  const std::optional<Verdict> verdict =
      stored ? verdict_for_existing(copy, table, *stored, wanted, sink) : Verdict::copied;
  if (!verdict) return std::nullopt;
  table.state = {copy.origin_a, !stored || is_copy(*stored)};
  if (stored) table.state = state_in(stored->parameters, copy.origin_a, state_key).value_or(table.state);
  table.policies.values.fill(table.is_new                  ? Policy::mirror
                             : verdict == Verdict::resumed ? Policy::add
                                                           : Policy::overwrite);
  if (copy.options.dry_run) {
    if (verdict == Verdict::replaced) alter_listing_lost_constraints(copy, wanted, [](const Side&) {}, sink);
    sink({*verdict, table.object()});
    copy_table_grants(copy, table, sink);
    report_dry_run(copy, table, wanted, sink);
    return std::nullopt;
  }
  if (verdict != Verdict::resumed) {
    wanted.parameters[unfinished_key] = mark_of(table.source, wanted);
    wanted = with_state(copy, table, std::move(wanted));
    stored = stored ? replace_table(copy, *stored, wanted, sink) : create_table(copy, wanted);
    table.state.parts[Part::definition] = copy.digests_of(table.source, *stored);
  }
  require_disowned(copy, *stored, table.is_new);
  sink({*verdict, table.object()});
  copy_parts(copy, table, sink);
  return table;
}

/// No server changes these in place.
bool is_another_table(const Table& a, const Table& b) {
  const auto keys_of = [](const Table& table) {
    Names keys;
    for (const Column& key : table.partition_keys) keys.push_back(key.name + ' ' + key.type);
    return keys;
  };
  return keys_of(a) != keys_of(b) || (a.type == table_type::view) != (b.type == table_type::view);
}

/// For a table that was dropped in A and made again in another shape.
std::optional<TableCopy> rebuild_table(const Copy& copy, Table source, const Table& stored, const Sink& sink) {
  if (!remove_table(copy, stored, "A's table has another shape now", sink)) return std::nullopt;
  return copy_table(copy, std::move(source), std::nullopt, sink);
}

std::optional<TableCopy> mirror_table(const Copy& copy, Table source, const Table& stored, const Sink& sink) {
  TableCopy table{.source = std::move(source)};
  if (!plan_mirror(copy, table, stored, sink)) return std::nullopt;
  Table wanted = portable(copy.a.mapped(table.source));
  // Once a table is no copy of a trial, what it says of its files may be B's own choice.
  const bool may_take = copy.options.take_ownership && (is_copy(stored) || copy.options.overwrite);
  settle_ownership(wanted, stored, may_take);
  if (copy.options.take_ownership && !is_copy(table.source) && differ_in_ownership(wanted, table.source)) {
    sink(kept(table.object(), "a drop would treat its files otherwise than in A; --overwrite would replace that",
              "ownership"));
  }
  note_copied_version(wanted);
  Policy& definition = table.policies[Part::definition];
  if (definition == Policy::overwrite && !verdict_for_existing(copy, table, stored, wanted, sink)) return std::nullopt;
  if (definition != Policy::leave && is_another_table(wanted, stored)) {
    return rebuild_table(copy, std::move(table.source), stored, sink);
  }
  if (definition == Policy::leave && differ_in_ownership(wanted, stored)) definition = Policy::mirror;

  if (table.policies != ByPart<Policy>()) {
    if (table.policies[Part::statistics] == Policy::leave) restore_figures(stored.parameters, wanted.parameters, true);
    const auto write = [&] {
      if (definition == Policy::leave) return copy.b.call(&Client::alter_table, {with_state(copy, table, stored)});
      const Table now = replace_table(copy, stored, with_state(copy, table, wanted), sink);
      table.state.parts[Part::definition] = copy.digests_of(table.source, now);
    };
    if (const auto failure = copy.options.dry_run ? std::nullopt : failure_of(write)) {
      // A server refuses a column's new type if the old files could not be read as that.
      if (failure->reason() != Reason::incompatible_types || !table.is_reshaped) throw ObjectFailure(*failure);
      return rebuild_table(copy, std::move(table.source), stored, sink);
    }
    table.is_written = true;
    sink({Verdict::replaced, table.object()});
  }
  copy_parts(copy, table, sink);
  const bool needs_finishing = table.is_written || !table.foreign_keys.empty();
  return needs_finishing && !copy.options.dry_run ? std::optional(std::move(table)) : std::nullopt;
}

}  // namespace

std::optional<TableCopy> begin_table(const Copy& copy, Table source, const Sink& sink) {
  const auto find_in_b = [&] { return copy.b.find(&Client::get_table, {source.database, source.name}); };
  if (const auto why = why_not_copyable(source)) {
    // An earlier copy is of a table that is no more, and would misread this one's files.
    const std::optional<Table> stale = copy.options.mirror ? find_in_b() : std::nullopt;
    if (stale && stale->parameters.contains(state_key))
      remove_table(copy, *stale, "A's table cannot be copied now", sink);
    throw ObjectFailure({ErrorCode::unsupported, "A: " + *why}, true);
  }
  if (const auto why = why_not_wanted(source, copy.options))
    throw ObjectFailure({ErrorCode::unsupported, "A: " + *why}, true);
  if (source.parameters.contains(unfinished_key)) {
    throw ObjectFailure({ErrorCode::conflict, "A: it is an unfinished copy itself; finish that first"});
  }
  std::optional<Table> stored = find_in_b();
  if (stored && copy.options.mirror) return mirror_table(copy, std::move(source), *stored, sink);
  return copy_table(copy, std::move(source), std::move(stored), sink);
}

void finish_table(const Copy& copy, TableCopy table, const Sink& sink) {
  const Table& source = table.source;
  // Its keys were equal when they were judged, but a parent may have been rebuilt since.
  if (Policy& keys = table.policies[Part::foreign_keys]; keys == Policy::leave && !table.foreign_keys.empty()) {
    if (read_constraints(copy.b, source, Part::foreign_keys).size() < table.foreign_keys.size()) keys = Policy::mirror;
    if (keys == Policy::leave && !table.is_written) return;
  }
  copy_part(table, Part::foreign_keys, sink, [&](const Sink& noting) {
    return copy_constraints(copy, table, Part::foreign_keys, table.foreign_keys, noting);
  });

  Table stored = copy.b.call(&Client::get_table, {source.database, source.name});
  const Parameters before = stored.parameters;
  if (const Policy policy = table.policies[Part::statistics]; policy != Policy::leave) {
    restore_figures(source.parameters, stored.parameters, policy != Policy::add && !has_moved_on(stored));
    const Digests now =
        digests_of_statistics(source.parameters, table.statistics_in_a, stored.parameters, table.statistics_in_b);
    if (!table.has_failed) note_written(table.state, Part::statistics, policy, now);
  }
  if (!table.has_failed) stored.parameters.erase(unfinished_key);
  stored.parameters[state_key] = text_of(table.state);
  if (stored.parameters != before) {
    copy.b.call(&Client::alter_table, {stored});
    stored = copy.b.call(&Client::get_table, {source.database, source.name});
  }
  if (table.policies[Part::definition] != Policy::leave)
    compare_fields(copy, table.object(), source, stored, as_changes(sink));
}

}  // namespace polyhive::migration
