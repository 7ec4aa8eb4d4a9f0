// Locks and the notification log: how clients of one metastore keep in step.
#pragma once

#include "polyhive/model.hpp"

namespace polyhive {

POLYHIVE_ENUM(LockType, shared_read, shared_write, exclusive, exclusive_write)
POLYHIVE_ENUM(LockState, acquired, waiting, aborted, not_acquired)

/// A database, a table or a partition to lock, with the type of lock. Hive's locks know no catalogs.
struct LockTarget {
  std::string database{};
  std::optional<std::string> table{};      ///< Absent to lock the whole database.
  std::optional<std::string> partition{};  ///< A partition's name. Absent to lock the whole table.
  LockType type = LockType::exclusive;
  POLYHIVE_FIELDS(LockTarget, database, table, partition, type);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// A lock's id, and whether the lock is held yet.
struct LockStatus {
  std::int64_t id{};
  LockState state{};
  std::optional<std::string> message{};
  POLYHIVE_FIELDS(LockStatus, id, state, message);
  POLYHIVE_ROLES(as::lock(id));
};

/// One target of a lock that is held or awaited.
struct LockInfo {
  std::int64_t id{};
  LockTarget target{};
  LockState state{};
  std::string user{};
  std::string host{};
  std::int64_t last_heartbeat{};       ///< Milliseconds since 1970.
  std::optional<std::string> agent{};  ///< The note that was given when the lock was requested.
  POLYHIVE_FIELDS(LockInfo, id, target, state, user, host, last_heartbeat, agent);
  POLYHIVE_ROLES(as::lock(id));
};

/// One event in the metastore's notification log.
struct Notification {
  std::int64_t id{};
  std::int32_t time{};  ///< Seconds since 1970.
  std::string type{};   ///< Such as "CREATE_TABLE".
  std::optional<std::string> database{};
  std::optional<std::string> table{};
  std::string message{};  ///< The event's details, encoded as `message_format` says.
  std::optional<std::string> message_format{};
  std::optional<std::string> catalog{};
  POLYHIVE_FIELDS(Notification, id, time, type, database, table, message, message_format, catalog);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

namespace op {

/// Requests a lock and returns its status at once, which may be `waiting`. To wait for a lock and keep it alive, use
/// `acquire_lock`.
struct Lock {
  using Response = LockStatus;
  std::vector<LockTarget> targets{};
  std::optional<std::string> agent{};  ///< A note that `list_locks` shows. At most 80 bytes.
  POLYHIVE_FIELDS(Lock, targets, agent);
  POLYHIVE_ROLES(as::value(agent));
};

/// Returns a lock's status, and counts as a heartbeat. Fails with `not_found` if the lock is gone.
struct CheckLock {
  using Response = LockStatus;
  std::int64_t id{};
  POLYHIVE_FIELDS(CheckLock, id);
  POLYHIVE_ROLES(as::lock(id));
};

/// Sends a heartbeat, which keeps a lock from expiring. Fails with `not_found` if the lock is gone.
struct HeartbeatLock {
  using Response = void;
  std::int64_t id{};
  POLYHIVE_FIELDS(HeartbeatLock, id);
  POLYHIVE_ROLES(as::lock(id));
};

/// Releases a lock. A lock that is already gone is no error.
struct Unlock {
  using Response = void;
  std::int64_t id{};
  POLYHIVE_FIELDS(Unlock, id);
  POLYHIVE_ROLES(as::lock(id));
};

/// Returns the locks that are held or awaited, with one entry for each target.
struct ListLocks {
  using Response = std::vector<LockInfo>;
  POLYHIVE_FIELDS(ListLocks);
};

/// Returns the id of the newest event in the notification log. It is zero when the log is empty, as it is on a server
/// that keeps none.
struct GetLatestNotificationId {
  using Response = std::int64_t;
  POLYHIVE_FIELDS(GetLatestNotificationId);
};

/// Returns the oldest events that follow an id in the notification log. Servers expire events, so check that the first
/// id directly follows `after`.
struct GetNotifications {
  using Response = std::vector<Notification>;
  std::int64_t after{};       ///< The id of the last event that was already seen.
  std::int32_t limit = 1000;  ///< The most events to return. It must be more than zero.
  POLYHIVE_FIELDS(GetNotifications, after, limit);
  POLYHIVE_ROLES(as::value(after));
};

/// Tells the server's listeners that files were added to a table or a partition. Fails with `not_found` if that table
/// or partition does not exist.
struct FireInsertEvent {
  using Response = void;
  std::string database{};
  std::string table{};
  PartitionValues partition_values{};  ///< Empty for an unpartitioned table.
  Names files{};                       ///< The paths of the files that were added.
  bool replace{};                      ///< Says that the files replaced the old ones. It needs Hive 3.0 or later.
  POLYHIVE_FIELDS(FireInsertEvent, database, table, partition_values, files, replace);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

}  // namespace op
}  // namespace polyhive
