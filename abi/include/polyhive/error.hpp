// Why a call failed. Codes and reasons are the same in every API, and behind the daemon.
#pragma once

#include <cstdint>
#include <string>

#include "polyhive/fields.hpp"

namespace polyhive {

// clang-format off
POLYHIVE_ENUM(ErrorCode,
  not_found,          // the object, or the one that should hold it, does not exist
  already_exists,
  invalid_argument,   // the request is wrong, or the server refuses it as such
  unsupported,        // this release cannot do it exactly; the message names the first that can
  version_mismatch,   // the server lacks a method that the module sent
  unauthenticated,
  permission_denied,
  unavailable,        // the server cannot be reached; nothing was changed
  timeout,            // nothing was changed
  cancelled,          // nothing was changed
  conflict,           // someone else changed the object first
  outcome_unknown,    // a write may or may not have happened: read before you try again
  limit_exceeded,
  protocol_error,     // the server's bytes make no sense
  bad_module,
  server_error,
  internal)

// Tells apart the failures of one code that a caller may treat differently. It is `unset` for all others.
POLYHIVE_ENUM(Reason,
  partly_done,         // the call made some of its changes before it failed; `progress` may count them
  syntax,              // a filter, a type or a statement cannot be read; the message says where
  read_only,           // the client's settings forbid writes to this metastore
  incompatible_types,  // the server does not let a column change to this type
  replication_source,  // the server keeps a database that is being replicated
  acid_table,          // the server hides an ACID table from a client that has not set acid_aware
  cannot_compare,      // the server's database cannot compare a parameter while it writes a table
  no_result,           // the server answered with neither a result nor a reason
  kdc,                 // it is the Kerberos KDC that does not answer, and not the metastore
  behind_daemon,       // Polyhive's daemon reports this failure; the connection to the daemon is sound
  not_relayed,         // a request cannot be relayed as it is, though operations may do the same; nothing was changed
  text_changed,        // the server's database cannot hold a text as it was given; nothing was changed
  partition_limit,     // the server hands out fewer partitions at a time than were asked for
  table_kind,          // a scan cannot be planned, since the rows are not simply those of files: a view, ACID, Iceberg
  file_format,         // the same, for a format or a serde that is not known
  read_option,         // the same, for an option that is not understood and could change the rows
  table_schema,        // the same, for columns, a type or a default that cannot be worked out
  file_layout,         // the same, for folders or partition values that engines read differently
  projected_partitions,  // the partitions follow from rules in the table's parameters, and none is stored
  file_content)        // a reader of a scan's files cannot give the rows that the table's engine gives

POLYHIVE_ENUM(ObjectKind, catalog, database, table, partition, column, function, constraint, role)
// clang-format on

/// The name of an object in a metastore, in which a part that does not apply to its kind is empty.
struct ObjectName {
  ObjectKind kind{};
  std::string database{};
  std::string table{};
  std::string name{};  ///< Its own name, unless it is a database or a table.
  POLYHIVE_FIELDS(ObjectName, kind, database, table, name);
  POLYHIVE_ROLES(as::database(database));
};

/// How many of the partitions or tables of a call were done when it failed.
struct Progress {
  std::int64_t done{};
  std::int64_t total{};
  POLYHIVE_FIELDS(Progress, done, total);
};

/// Why a call failed. Test `code` and `reason`, and only show `message`, whose words may change in any release.
struct Error {
  ErrorCode code = ErrorCode::internal;
  std::string message{};  ///< What happened, and what to do.
  Reason reason{};        ///< Which of the code's causes it is, where callers need to know. Otherwise it is `unset`.

  /// What the call was about. For `not_found` it is what is missing, which may be the database of the table asked for.
  std::optional<ObjectName> object{};
  std::optional<Progress> progress{};  ///< Present if the call stopped partway and counted what it had done.
  POLYHIVE_FIELDS(Error, code, message, reason, object, progress);
};

}  // namespace polyhive
