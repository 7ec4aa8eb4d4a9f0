// Locks and the notification log.
#include <limits>

#include "abi/base/partition_name.hpp"
#include "abi/base/text.hpp"
#include "host/conventions/commit_lock.hpp"
#include "host/server/metastore/handlers.hpp"

namespace polyhive::server::metastore {
namespace {

/// The most events in one reply, whatever the client asks for. Clients ask again from the last event.
constexpr std::int32_t max_events = 1000;

std::int64_t lock_of(MetastoreCall& call, auto& request) {
  call.note(fmt::format("lock {}", given(request.lockid)));
  return given(request.lockid);
}

/// Runs an operation on a lock. The lock of a commit on Glue is held for as long as its client likes, so there the
/// answer is `granted`.
template <class Operation, class... Answer>
auto on_lock(MetastoreCall& call, Operation operation, std::int64_t id, Answer... granted) {
  try {
    return call.run(operation, {id});
  } catch (const Failure& failure) {
    if (failure.code() != ErrorCode::unsupported || !is_commit_lock(id)) throw;
    return (granted, ...);
  }
}

bool fits(const std::string& wanted, const std::optional<std::string>& name) {
  return wanted.empty() || equal_ignoring_case(wanted, name.value_or(""));
}

bool is_wanted(const Notification& event, wire::GetNextNotification& request) {
  const auto is_among = [](const Names& names, const std::optional<std::string>& name) {
    return std::ranges::any_of(names, [&](const std::string& wanted) { return fits(wanted, name); });
  };
  const Names& tables = or_empty(request.table_names);
  const Names& types = or_empty(request.event_type_list);
  return fits(request.catalog, event.catalog.value_or(default_catalog)) && fits(request.database, event.database) &&
         (tables.empty() || is_among(tables, event.table)) && (types.empty() || is_among(types, event.type)) &&
         !is_among(or_empty(request.event_type_skip_list), event.type);
}

/// A metastore that cannot keep a log answers as a server without a listener does. HiveServer2 and Impala's catalog do
/// not start otherwise.
std::vector<Notification> events_after(MetastoreCall& call, std::int64_t id, std::int32_t limit) {
  return empty_if(ErrorCode::unsupported, [&] { return call.run(&Client::get_notifications, {id, limit}); });
}

/// An event without a database, such as a transaction's, counts for all.
bool is_counted(const Notification& event, wire::GetNotificationEventsCount& request) {
  const Names& tables = or_empty(request.table_names);
  const auto is_its_table = [&](const std::string& name) { return fits(name, event.table); };
  return fits(unless_empty(request.catalog).value_or(default_catalog), event.catalog.value_or(default_catalog)) &&
         (request.database == "*" || !event.database || fits(request.database, event.database)) &&
         (tables.empty() || std::ranges::any_of(tables, is_its_table));
}

}  // namespace

LockStatus lock(MetastoreCall& call, wire::Lock& request) {
  refuse_transaction(request.txnid);
  op::Lock wanted{.agent = unless_empty(request.agent_info)};
  for (wire::LockComponent& part : given(request.component)) {
    call.about(part);
    wanted.targets.push_back(
        {part.database, unless_empty(part.table), unless_empty(part.partitionname), given(part.type)});
  }
  return call.run(&Client::lock, wanted);
}

LockStatus check_lock(MetastoreCall& call, wire::CheckLock& request) {
  const std::int64_t id = lock_of(call, request);
  return on_lock(call, &Client::check_lock, id, LockStatus{id, LockState::acquired});
}

void heartbeat(MetastoreCall& call, wire::Heartbeat& request) {
  refuse_transaction(request.txnid);
  if (request.lockid > 0) on_lock(call, &Client::heartbeat_lock, lock_of(call, request));
}

void unlock(MetastoreCall& call, wire::Unlock& request) { on_lock(call, &Client::unlock, lock_of(call, request)); }

std::vector<wire::ShowLocksResponseElement> show_locks(MetastoreCall& call, wire::ShowLocks& request) {
  refuse_transaction(request.txnid);
  call.about(request);
  std::vector<wire::ShowLocksResponseElement> rows;
  for (const LockInfo& one : call.run(&Client::list_locks)) {
    const LockTarget& target = one.target;
    if (!fits(request.database, target.database) || !fits(request.table, target.table)) continue;
    if (!request.partname.empty() && request.partname != target.partition) continue;
    rows.push_back({.lockid = one.id,
                    .database = target.database,
                    .table = target.table.value_or(""),
                    .partname = target.partition.value_or(""),
                    .state = one.state,
                    .type = target.type,
                    .lastheartbeat = one.last_heartbeat,
                    .user = one.user,
                    .hostname = one.host,
                    .agent_info = one.agent.value_or("")});
  }
  return rows;
}

std::int64_t get_current_notification_id(MetastoreCall& call, wire::GetCurrentNotificationId&) {
  return empty_if(ErrorCode::unsupported, [&] { return call.run(&Client::get_latest_notification_id); });
}

std::vector<Notification> get_next_notification(MetastoreCall& call, wire::GetNextNotification& request) {
  const std::int32_t limit = request.max_events > 0 ? std::min(*request.max_events, max_events) : max_events;
  for (std::int64_t after = given(request.last_event);;) {
    std::vector<Notification> events = events_after(call, after, limit);
    if (events.empty()) return events;
    after = events.back().id;
    std::erase_if(events, [&](const Notification& event) { return !is_wanted(event, request); });
    if (!events.empty()) return events;
  }
}

std::int64_t get_notification_events_count(MetastoreCall& call, wire::GetNotificationEventsCount& request) {
  call.note(request.database);
  const std::int64_t last = request.to_event_id.value_or(std::numeric_limits<std::int64_t>::max());
  const std::int64_t limit = request.limit.value_or(std::numeric_limits<std::int64_t>::max());
  std::int64_t count = 0;
  for (std::int64_t after = given(request.from_event_id); after < last && count < limit;) {
    const std::vector<Notification> events = events_after(call, after, max_events);
    if (events.empty()) break;
    after = events.back().id;
    count += std::ranges::count_if(
        events, [&](const Notification& event) { return event.id <= last && is_counted(event, request); });
  }
  return std::min(count, limit);
}

// No event's id is known, so none is returned.
std::optional<std::vector<std::int64_t>> fire_listener_event(MetastoreCall& call, wire::FireListenerEvent& request) {
  const auto [database, table] = call.about(request);
  wire::FireEventRequestData& data = given(request.data);
  if (request.successful == false || (!data.insert_data && !data.insert_datas)) {
    fail(ErrorCode::unsupported, "Polyhive fires only the event of an insert that succeeded");
  }
  const auto inserts = data.insert_data ? std::vector{*data.insert_data} : *data.insert_datas;
  write_each(inserts, [&](wire::InsertEventRequestData insert) {
    // Before 3.0, the field id that now holds the files held their checksums.
    const Names& files = or_empty(insert.old_files_added ? insert.old_files_added : insert.files_added);
    const Names& values = or_empty(insert.partition_val ? insert.partition_val : request.partition_vals);
    call.run(&Client::fire_insert_event, {database, table, parsed_values(values), files, insert.replace == true});
  });
  return std::nullopt;
}

}  // namespace polyhive::server::metastore
