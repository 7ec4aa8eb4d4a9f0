// This folder is the daemon, and this header is all that the command line sees of it. docs/reference/daemon.md is its
// manual.
//
// daemon.cpp puts the services (service.hpp) together. listener.hpp accepts clients, security/ logs them in, and
// peer.hpp enforces their limits. The front ends in metastore/ and hiveserver2/ answer them, with the codec in thrift/,
// through the client that backends.hpp opens. audit_log.hpp, metrics.hpp, admin.hpp and recorder.hpp report what
// happens.
#pragma once

#include "polyhive/client.hpp"
#include "polyhive/settings.hpp"

namespace polyhive::server {

/// Called on many threads at once. It must not throw.
using Log = std::function<void(LogLevel, std::string_view)>;

struct Launch {
  /// Called at the start, and again for each reload. The [server] table is that of the settings' file.
  std::function<Result<Settings>()> load_settings{};

  /// These override the keys of the same names in [server].
  std::optional<std::string> metastore_listen{};
  std::optional<std::string> hiveserver2_listen{};
  std::optional<std::string> admin_listen{};

  std::optional<std::string> record{};  ///< The file in which to keep what metastore clients send.

  /// Runs once connections are accepted, with the name and the URI of each listener. An error stops the daemon.
  std::function<Result<void>(const std::vector<std::pair<std::string, std::string>>& uris)> on_ready{};

  Log log{};
};

/// Runs until SIGTERM or SIGINT. It takes over the process's signals and raises its limit of descriptors, so call it
/// once. A mistake in the settings is `invalid_argument`.
Result<void> serve(const Launch& launch);

/// Gives the reply that a daemon in front of `client` would give to one request. It uses the identity and the
/// cancellation of `call`.
Result<void> answer_as_daemon(const Client& client, std::string_view message, const ReplySink& sink,
                              const CallOptions& call);

/// Whether the daemon can answer this method for a metastore that lacks it.
bool daemon_translates(std::string_view method);

}  // namespace polyhive::server
