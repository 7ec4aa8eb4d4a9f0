// The helpers around Cyrus SASL that the client and the daemon share for DIGEST-MD5.
#pragma once

#include <sasl/sasl.h>

#include "host/net/frames.hpp"
#include "host/net/owned.hpp"

namespace polyhive::net::cyrus {

/// Cyrus keeps state that all the log-ins of one side share, and has no locks unless a program sets them for the whole
/// process.
inline std::mutex mutex;

inline void dispose(sasl_conn_t* connection) { sasl_dispose(&connection); }
using SaslConnection = Owned<sasl_conn_t, dispose>;

template <class Function>
sasl_callback_t callback(unsigned long id, Function* function, void* context = nullptr) noexcept {
  return {id, reinterpret_cast<int (*)()>(reinterpret_cast<void (*)()>(function)), context};
}

/// Points a Cyrus that is bundled with a package to the plugin beside it, and leaves the system's Cyrus alone. It must
/// be called before Cyrus is initialised.
void find_bundled_plugin();

/// Returns a callback that discards Cyrus's messages, which would otherwise go to the system's log.
sasl_callback_t no_log() noexcept;

/// Returns Cyrus's explanation of a status. `connection` may be null.
std::string reason_of(int status, const SaslConnection& connection);

/// Returns DIGEST-MD5's name for the level.
std::string_view name_of(Protection level);

/// Returns what signs or encrypts the frames of a connection whose log-in has agreed on integrity or privacy.
std::unique_ptr<Seal> seal_of(SaslConnection connection);

}  // namespace polyhive::net::cyrus
