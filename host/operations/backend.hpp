// One of a client's metastores, with the layers that lead to it.
#pragma once

#include "host/base/per_process.hpp"
#include "host/connection/metastore.hpp"

namespace polyhive::operations {

/// Different metastores hand out the same lock ids, so the id that a caller sees has the metastore's tag in its high
/// bits. Tagged ids stay below 2^53, since many readers of JSON round larger numbers.
inline constexpr unsigned lock_tag_shift = 38;
inline constexpr std::uint16_t max_lock_tag = 0x7FFF;

class KeyBook;
class LockBook;

struct Backend {
  Backend(ClientOptions given, std::uint16_t tag);
  ~Backend();

  /// The context's user is empty if neither the call nor the client's options name one.
  CallContext context_of(const CallOptions& call) const;
  Deadline deadline_of(const CallOptions& call) const;

  /// Turns the metastore's id of a lock into the id that the caller sees.
  std::int64_t tag_lock(std::int64_t id) const { return id | std::int64_t{lock_tag} << lock_tag_shift; }

  ClientOptions options;
  std::uint16_t lock_tag;  ///< Zero for the default metastore.
  std::string host_name;
  PerProcess<connection::Metastore> metastore;
  PerProcess<LockBook> locks;
  PerProcess<KeyBook> keys;
};

/// Refuses a call's identity that has no user. Falling back on the client's user would give the caller that user's
/// rights.
void require_user(const Identity& identity);

}  // namespace polyhive::operations
