#include "host/transaction/changes.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "abi/base/ownership.hpp"
#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/base/attempt.hpp"
#include "host/conventions/names.hpp"
#include "host/net/local_file.hpp"
#include "host/operations/deleting/deletion.hpp"
#include "host/operations/partitions/selection.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/read_back.hpp"
#include "host/operations/table_update.hpp"
#include "host/operations/write_back.hpp"
#include "host/transaction/layout.hpp"

namespace polyhive {

using namespace transaction;

bool PendingTable::has_writes() const {
  return is_written || std::ranges::any_of(partitions, [](const auto& entry) { return entry.second.is_written; });
}

namespace detail {
namespace {

constexpr std::size_t max_partitions = 250'000;

/// Applies a transaction's pending changes to `statistics`. New data makes the stored statistics void.
void overlay(Statistics& statistics, const auto& pending) {
  if (pending.has_new_data) statistics = {};
  if (!pending.statistics) return;
  for (const auto figure :
       {&Statistics::row_count, &Statistics::file_count, &Statistics::raw_data_size, &Statistics::total_size}) {
    if ((*pending.statistics).*figure) statistics.*figure = (*pending.statistics).*figure;
  }
  for (const ColumnStatistics& column : pending.statistics->columns) {
    std::erase_if(statistics.columns, [&](const ColumnStatistics& other) { return other.column == column.column; });
    statistics.columns.push_back(column);
  }
}

void set(auto& pending, const Statistics& more) {
  Statistics merged = pending.statistics.value_or(Statistics{});
  overlay(merged, Change<Table>{.statistics = more});
  pending.statistics = std::move(merged);
  pending.is_written = true;
}

template <class Object>
void drop(Pending<Object>& pending, const PendingTable& table) {
  // Marking a table external and then dropping it is how its files are kept.
  const bool stays_owner = pending.before && loses_files(*table.before) && loses_files(*table.after);
  pending = {{std::move(pending.before)}, true, stays_owner || pending.loses_old_files};
}

template <class Object>
void alter(Pending<Object>& pending, Object altered) {
  if (!pending.sources.empty() && data_location(altered) != data_location(*pending.after)) {
    fail(ErrorCode::unsupported, "files have been loaded into {}, so change its location before that", altered.name);
  }
  pending.after = std::move(altered);
  pending.is_written = true;
}

/// Keeps what others have changed in an object that was read outside the transaction, which the commit's own check
/// would not see.
template <class Object>
Object reconciled(const CommitContext& context, Object given, std::optional<Object> stored) {
  if (!given.as_read || !stored) return given;
  const std::string database = stored->database;
  given.database = stored->database = value_of(context.client.locate(database, context.options)).database;
  Object merged = operations::WriteBack({context.backend, context.options}, std::move(given), *stored).merged();
  merged.database = database;
  return merged;
}

/// The renames from the stored table to `table`, where `more` are those since the transaction's last alteration.
Parameters all_renames(const PendingTable& pending, const Table& table, const Parameters& more) {
  const Parameters latest = operations::pending_renames(more, *pending.after, table);
  Parameters all;
  if (!pending.before) return all;
  for (const Column& column : pending.before->storage.columns) {
    std::string name = column.name;
    if (pending.renamed_columns.contains(name)) name = pending.renamed_columns.at(name);
    if (latest.contains(name)) name = latest.at(name);
    if (name != column.name && std::ranges::count(table.storage.columns, name, &Column::name) > 0)
      all[column.name] = name;
  }
  return all;
}

}  // namespace

Origin Changes::origin() const {
  std::random_device random;
  const Identity caller = Router::of(client_).identify(options_);
  // Later ids sort later.
  Origin origin{fmt::format("{:09x}{:08x}{:08x}", std::time(nullptr), random(), random()), caller.user, caller.groups,
                options_.catalog ? options_.catalog : context->settings().catalog, context->address()};
  for (const auto& [name, table] : tables)
    origin.databases[name.first] = value_of(client_.locate(name.first, options_)).database;
  return origin;
}

PendingTable& Changes::read(std::string database, std::string table) {
  normalize_name("database", database);
  normalize_name("table", table);
  if (const auto found = tables.find({database, table}); found != tables.end()) return found->second;
  if (!context) context.emplace(client_, options_, database);
  if (const CommitContext other(client_, options_, database); other.backend != context->backend) {
    fail(ErrorCode::unsupported, "{} is in the metastore {}, and this transaction is in {}", database,
         other.settings().name, context->settings().name);
  }
  const std::optional<Table> found = context->find_table(database, table);
  return tables[{database, table}] = {{{found, found}}};
}

PendingTable& Changes::existing(const std::string& database, const std::string& table) {
  PendingTable& pending = read(database, table);
  if (!pending.after)
    fail(absence_of({ObjectKind::table, database, table}), "there is no table {}.{}", database, table);
  return pending;
}

void Changes::require_writable(const std::string& database) const {
  const Destination destination = value_of(client_.locate(database, options_));
  if (destination.read_only)
    fail({.code = ErrorCode::permission_denied, .reason = Reason::read_only}, "the metastore {} is read_only",
         destination.metastore);
}

PendingTable& Changes::writable(const std::string& database, const std::string& table) {
  require_writable(database);
  PendingTable& pending = existing(database, table);
  require_plain(*pending.after);
  return pending;
}

void Changes::read(PendingTable& table, const std::vector<PartitionValues>& values) {
  const Table& definition = *table.after;
  if (definition.partition_keys.empty()) {
    fail(ErrorCode::invalid_argument, "the table {}.{} has no partitions", definition.database, definition.name);
  }
  std::vector<PartitionValues> unread;
  for (const PartitionValues& one : values) {
    operations::validate_values(definition, one);
    if (!table.partitions.contains(one)) unread.push_back(one);
  }
  if (table.partitions.size() + unread.size() > max_partitions) {
    fail(ErrorCode::limit_exceeded, "a transaction takes at most {} partitions of a table", max_partitions);
  }
  std::map<PartitionValues, Partition> found;
  if (table.before) found = context->find_partitions(definition.database, definition.name, unread);
  for (const PartitionValues& one : unread) {
    PendingPartition& pending = table.partitions[one];
    if (const auto stored = found.find(one); stored != found.end()) pending.before = pending.after = stored->second;
  }
}

Changes::PendingPartition& Changes::read(PendingTable& table, const PartitionValues& values) {
  const PartitionValues canonical = canonical_values(values);
  read(table, std::vector<PartitionValues>{canonical});
  return table.partitions.at(canonical);
}

Changes::PendingPartition& Changes::existing(PendingTable& table, const PartitionValues& values) {
  PendingPartition& pending = read(table, values);
  if (pending.after) return pending;
  const ObjectName missing{ObjectKind::partition, table.after->database, table.after->name,
                           make_partition_name(table.after->partition_keys, values)};
  fail(absence_of(missing), "the table {}.{} has no partition {}", missing.database, missing.table, missing.name);
}

Partition Changes::get_partition(const op::GetPartition& request) {
  return *existing(existing(request.database, request.table), request.values).after;
}

Names Changes::list_partition_names(const op::GetTable& request) {
  PendingTable& table = existing(request.database, request.table);
  if (table.before && !table.listed) {
    table.listed = value_of(client_.list_partition_names({{request.database, request.table}}, context->options));
  }
  const Names stored = table.listed.value_or(Names{});
  std::set<std::string> names(stored.begin(), stored.end());
  for (const auto& [values, partition] : table.partitions) {
    if (partition.before) names.erase(partition.before->name);
    if (partition.after) names.insert(partition.after->name);
  }
  return {names.begin(), names.end()};
}

Statistics Changes::get_statistics(const op::GetPartition& subject) {
  PendingTable& table = existing(subject.database, subject.table);
  Statistics statistics;
  if (subject.values.empty()) {
    if (table.before)
      statistics = value_of(client_.get_table_statistics({subject.database, subject.table}, context->options));
    overlay(statistics, table);
    return statistics;
  }
  const PendingPartition& partition = existing(table, subject.values);
  if (partition.before) {
    const std::string& name = partition.before->name;
    statistics =
        value_of(client_.get_partition_statistics({subject.database, subject.table, {name}}, context->options))[name];
  }
  overlay(statistics, partition);
  return statistics;
}

void Changes::set_statistics(const op::GetPartition& subject, const Statistics& statistics) {
  PendingTable& table = writable(subject.database, subject.table);
  Statistics checked = statistics;
  operations::prepare_statistics(*table.after, checked);
  subject.values.empty() ? set(table, checked) : set(existing(table, subject.values), checked);
}

void Changes::create_table(Table table) {
  require_writable(table.database);
  require_plain(table);
  // This may be the first write to a local: metastore, and it begins with reads.
  const Router& router = Router::of(client_);
  net::make_local_file(router.find(router.identify(options_), lower_case(table.database)).backend->options.uri);
  PendingTable& pending = read(table.database, table.name);
  operations::prepare_table({context->backend, context->options}, table);
  if (pending.after)
    fail(presence_of({ObjectKind::table, table.database, table.name}), "the table {}.{} already exists", table.database,
         table.name);
  if (pending.before) {
    fail(ErrorCode::unsupported, "{}.{} was dropped in this transaction; use replace_table", table.database,
         table.name);
  }
  if (!table.owner) table.owner = context->identity.user;
  pending.after = std::move(table);
  pending.is_written = true;
}

void Changes::alter_table(Table table, bool replaces, const Parameters& renamed_columns) {
  PendingTable& pending = writable(table.database, table.name);
  if (!replaces) table = reconciled(*context, std::move(table), pending.before);
  require_plain(table);
  operations::prepare_table({context->backend, context->options}, table);
  const Table& current = *pending.after;
  if (!std::ranges::equal(table.partition_keys, current.partition_keys, {}, &Column::name, &Column::name)) {
    fail(ErrorCode::unsupported, "the partition keys of {}.{} cannot be changed", table.database, table.name);
  }
  operations::keep_location(current, table);
  if (!table.owner) std::tie(table.owner, table.owner_type) = std::tie(current.owner, current.owner_type);
  Parameters renames = all_renames(pending, table, renamed_columns);
  alter<Table>(pending, std::move(table));
  pending.renamed_columns = std::move(renames);
  pending.replaces = pending.replaces || replaces;
}

void Changes::drop_table(const op::GetTable& request) {
  PendingTable& table = writable(request.database, request.table);
  if (table.before) {
    const std::string database = value_of(client_.locate(table.before->database, options_)).database;
    operations::require_droppable({context->backend, context->options}, database, *table.before);
  }
  drop<Table>(table, table);
  for (auto& [values, partition] : table.partitions) partition = {{partition.before, partition.before}};
}

void Changes::add_partition(const Partition& partition) {
  PendingTable& table = writable(partition.database, partition.table);
  PendingPartition& pending = read(table, partition.values);
  if (pending.after)
    fail(presence_of({ObjectKind::partition, pending.after->database, pending.after->table, pending.after->name}),
         "the partition {} already exists", pending.after->name);
  Partition added = partition;
  const bool needs_folder = table.after->type != table_type::view && !(added.storage && added.storage->location);
  complete_partition(added, *table.after, needs_folder ? std::optional(locate(*table.after)) : std::nullopt);
  if (pending.before) added.name = pending.before->name;
  pending.after = std::move(added);
  pending.is_written = true;
  pending.has_new_data = pending.before.has_value();
}

void Changes::alter_partition(const Partition& partition) {
  PendingPartition& pending = existing(writable(partition.database, partition.table), partition.values);
  Partition altered = reconciled(*context, partition, pending.before);
  std::tie(altered.database, altered.table, altered.name, altered.values) =
      std::tie(pending.after->database, pending.after->table, pending.after->name, pending.after->values);
  if (pending.after->storage && !(altered.storage && altered.storage->location)) {
    fail(ErrorCode::invalid_argument,
         "the partition has no location, and would lose its files; write back one that was read");
  }
  alter(pending, std::move(altered));
}

void Changes::drop_partition(const op::GetPartition& request) {
  PendingTable& table = writable(request.database, request.table);
  PendingPartition& partition = existing(table, request.values);
  if (partition.before) operations::require_droppable(*table.before, *partition.before);
  drop(partition, table);
}

}  // namespace detail
}  // namespace polyhive
