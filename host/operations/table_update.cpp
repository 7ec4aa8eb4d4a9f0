#include "host/operations/table_update.hpp"

#include <algorithm>

#include "abi/base/column_renames.hpp"
#include "abi/base/text.hpp"
#include "abi/codec/as_read.hpp"
#include "host/base/attempt.hpp"
#include "host/conventions/renamed_columns.hpp"
#include "host/operations/accuracy.hpp"
#include "host/operations/deleting/server_files.hpp"
#include "host/operations/kept_constraints.hpp"
#include "host/operations/partitions/partition_updates.hpp"
#include "host/operations/partitions/selection.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/read_back.hpp"
#include "host/operations/stored_text.hpp"
#include "host/schema/settings.hpp"
#include "host/schema/spark_schema.hpp"

namespace polyhive::operations {
namespace {

constexpr const char* column_check_setting = "hive.metastore.disallow.incompatible.col.type.changes";

/// Iceberg's commits replace this parameter, and from Hive 4.0 some take no lock and have the server compare it
/// instead.
constexpr const char* commit_pointer = "metadata_location";

/// Has the metastore refuse the write if the table is no longer `before`, as far as it can tell.
void guard(const ClientCall& call, const Table& before, op::StoreTable& request) {
  request.as_read = encode_as_read(before);
  const auto pointer = before.parameters.find(commit_pointer);
  // A server compares one parameter, and only one that the new definition has too.
  if (call.options().verbatim || pointer == before.parameters.end() ||
      !request.definition.parameters.contains(commit_pointer)) {
    return;
  }
  request.expected_key = pointer->first;
  request.expected_value = pointer->second;
}

/// A lost reply is settled only while the lock is held.
void send_settled(ClientCall& call, const ChangeLock& lock, const Table& before, const op::StoreTable& request) {
  lock.check(call);
  call.send_and_settle(request, [&] {
    const Table& wanted = request.definition;
    if (is_stored_as(before, wanted) || !perform(call, op::TableExists{wanted.database, wanted.name})) return false;
    // A rename that moves the folder gives another location, and so stays unsettled: old servers move it last.
    const bool landed = is_stored_as(call.send(op::GetTable{wanted.database, wanted.name}), wanted);
    lock.check(call);
    return landed;
  });
}

/// Returns whether the partitions are still to be given the columns, because the server cannot cascade.
bool store(ClientCall& call, const ChangeLock& lock, const Table& before, op::StoreTable request) {
  try {
    keeping_constraints(call, before, request, [&] { send_settled(call, lock, before, request); });
    return false;
  } catch (const Failure& failure) {
    if (failure.reason() == Reason::incompatible_types && !call.options().verbatim) {
      const bool per_connection = attempt([&] { call.send(op::GetConnectionSetting{column_check_setting}); }).ok();
      fail(failure.error(), "{}. To change the columns all the same, set {}=false {}", failure.what(),
           column_check_setting, per_connection ? "as a connection setting" : "in the server's own configuration");
    }
    if (!request.cascade || failure.code() != ErrorCode::unsupported) throw;
  }
  request.cascade = false;
  store(call, lock, before, std::move(request));
  return true;
}

/// Whether writing `before` again takes back all that the request did, and no more. A rename has moved files, a cascade
/// has overwritten the partitions' columns, a column that went has lost its statistics, and others may have built on an
/// Iceberg commit.
bool is_reversible(const Table& before, const op::StoreTable& request) {
  const Table& wanted = request.definition;
  const auto types = types_by_name(wanted.storage.columns);
  const auto stays = [&](const Column& old) {
    const auto kept = types.find(old.name);
    return kept != types.end() && kept->second == old.type;
  };
  return wanted.database == before.database && wanted.name == before.name && !request.cascade &&
         std::ranges::all_of(before.storage.columns, stays) &&
         schema::setting(wanted.parameters, commit_pointer) == schema::setting(before.parameters, commit_pointer);
}

void check_table_text(ClientCall& call, const ChangeLock& lock, const Table& before, const op::StoreTable& request) {
  if (!checks_text(call) || !brings_fragile_text(request.definition, before)) return;
  Table wanted = request.definition;
  const Table stored = call.send(op::GetTable{wanted.database, wanted.name});
  const Names damage = find_damage(wanted, stored);
  const std::function<void()> undo = [&] {
    op::StoreTable back{before.database, before.name, before};
    back.new_figures = changed_row_figures(stored, before);
    guard(call, stored, back);
    send_settled(call, lock, stored, back);
  };
  const bool is_safe = is_reversible(before, request) && is_stored_as(stored, wanted);
  refuse_damage(fmt::format("the table {}.{}", wanted.database, wanted.name), damage, is_safe ? undo : nullptr);
}

void give_columns_to_partitions(ClientCall& call, const Table& table) {
  update_partitions(call, table, select_names(call, table, {}).copy(), [&](Partition& partition) {
    if (partition.storage) partition.storage->columns = table.storage.columns;
    return true;
  });
}

}  // namespace

Parameters pending_renames(const Parameters& renamed, const Table& before, const Table& after) {
  const auto has = [](const Table& table, const std::string& name) {
    return std::ranges::any_of(table.storage.columns,
                               [&](const Column& column) { return equal_ignoring_case(column.name, name); });
  };
  Parameters pending;
  for (const auto& [from, to] : renamed) {
    if (!has(after, to) || !(has(before, from) || has(before, to))) {
      fail(ErrorCode::invalid_argument,
           "renamed_columns takes {} to {}, but the {} definition of {}.{} has no column {}", from, to,
           has(after, to) ? "stored" : "new", before.database, before.name, has(after, to) ? from : to);
    }
    if (has(before, from)) pending[lower_case(from)] = lower_case(to);
  }
  return pending;
}

void update_table(ClientCall& call, const op::GetTable& name, const TableEdit& edit) {
  const auto lock = ChangeLock::on_table(call, name.database, name.table);
  for (Table before = call.send(name);;) {
    op::StoreTable request{name.database, name.table, before};
    if (!edit(before, request)) return;
    prepare_table(call, request.definition);
    if (!call.options().verbatim) schema::follow_columns(before, request.renamed_columns, request.definition);
    doubt_changed_figures(call, before, request.definition, request.environment);
    require_movable(call, before, request.definition);
    request.cascade = request.cascade && !request.definition.partition_keys.empty();
    guard(call, before, request);
    if (!request.renamed_columns.empty()) {
      if (!request.environment)
        // This is what an absent environment stands for.
        request.environment = Parameters{{"DO_NOT_UPDATE_STATS", "true"}};
      put_renames(request.renamed_columns, *request.environment);
    }

    const Result<bool> stored = attempt([&] { return store(call, lock, before, request); });
    if (stored.ok()) {
      check_table_text(call, lock, before, request);
      return *stored ? give_columns_to_partitions(call, request.definition) : void();
    }
    if (stored.error().code != ErrorCode::conflict) throw Failure(stored.error());
    // If the table has not changed, no other writer caused the conflict, and another try would fail too.
    Table now = call.send(name);
    if (now == before) throw Failure(stored.error());
    before = std::move(now);
  }
}

}  // namespace polyhive::operations
