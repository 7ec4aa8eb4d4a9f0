// Operations on the server itself.
#pragma once

#include "polyhive/fields.hpp"

namespace polyhive {

/// `emulated` gives the same answer as `native`, built from other calls.
POLYHIVE_ENUM(Support, native, emulated, unsupported)

/// Whether one operation is native, emulated or unsupported.
struct Capability {
  std::string operation{};
  Support support{};
  std::optional<std::string> reason{};  ///< Why it is unsupported.
  POLYHIVE_FIELDS(Capability, operation, support, reason);
};

/// What a probe found out about a server, and about the module that talks to it.
struct ServerInfo {
  std::string module{};                   ///< The module in use.
  std::optional<std::string> detected{};  ///< The module that `auto` picks, if any claims the server.
  Names look_alikes{};                    ///< Other modules whose servers no read-only probe can tell from this one.
  std::optional<std::string> reported_version{};  ///< What the server says. Every release before 4.0 says "3.0".
  std::vector<Capability> capabilities{};         ///< Of the module in use.
  POLYHIVE_FIELDS(ServerInfo, module, detected, look_alikes, reported_version, capabilities);
};

namespace op {

/// Returns what is known of the server's release, and whether each operation is native, emulated or unsupported.
struct Probe {
  using Response = ServerInfo;
  POLYHIVE_FIELDS(Probe);
};

/// Returns a value from the server's configuration, or null if it is not set. Servers give out only some settings.
struct GetServerSetting {
  using Response = std::optional<std::string>;
  std::string name{};
  POLYHIVE_FIELDS(GetServerSetting, name);
  POLYHIVE_ROLES(as::value(name));
};

/// Returns the value of one of the few settings that a connection may override with the client's option
/// `connection_settings`.
struct GetConnectionSetting {
  using Response = std::string;
  std::string name{};
  POLYHIVE_FIELDS(GetConnectionSetting, name);
  POLYHIVE_ROLES(as::value(name));
};

/// Returns a delegation token in Hadoop's text form, for the security option `token`; keep it secret. Only a client
/// that has logged in with Kerberos gets one.
struct GetDelegationToken {
  using Response = std::string;

  /// The caller by default. To name another user, the caller must be one of the server's proxy users.
  std::optional<std::string> owner{};
  std::optional<std::string> renewer{};  ///< The user who may renew it; the caller by default.
  POLYHIVE_FIELDS(GetDelegationToken, owner, renewer);
  POLYHIVE_ROLES(as::value(owner), as::value(renewer));
};

/// Renews a delegation token, and returns when it will now expire, in milliseconds since 1970.
struct RenewDelegationToken {
  using Response = std::int64_t;
  std::string token{};
  POLYHIVE_FIELDS(RenewDelegationToken, token);
  POLYHIVE_ROLES(as::value(token));
};

/// Cancels a delegation token, so that no one can log in with it again.
struct CancelDelegationToken {
  using Response = void;
  std::string token{};
  POLYHIVE_FIELDS(CancelDelegationToken, token);
  POLYHIVE_ROLES(as::value(token));
};

}  // namespace op
}  // namespace polyhive
