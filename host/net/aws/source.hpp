// The places that credentials come from. Making a Source does no I/O, so it is made afresh for each request.
#pragma once

#include "host/net/aws/credentials.hpp"
#include "host/net/aws/profiles.hpp"

namespace polyhive::aws {

using WallClock = std::chrono::system_clock;

/// A time of day in seconds, whose range holds any year that a provider may write.
using Moment = std::chrono::sys_seconds;

inline Moment this_second() { return std::chrono::floor<std::chrono::seconds>(WallClock::now()); }

struct Grant {
  Credentials credentials{};
  std::optional<Moment> end{};  ///< Absent if they last.
};

struct Source {
  std::string description{};  ///< For messages, such as "the role arn:...".

  /// Everything that decides whose credentials these are. Sources that agree in it share them. It may hold secrets.
  Names identity{};

  /// Asks the provider. It may refer to the Login that the source was made for. If it is empty, `fixed` is the answer.
  std::function<Grant(const net::Io&)> fetch{};
  Credentials fixed{};
};

/// Returns the credentials of a source, from the cache of this process if they are not near their end.
Credentials obtain(const Source& source, const net::Io& io);

/// Drops the cached credentials of a source, unless they are no longer the `refused` ones.
void forget(const Source& source, const Credentials& refused);

/// The role of a profile, assumed with the credentials of `base`.
Source assumed_role(const Login& login, const Profile& profile, Source base);

struct WebIdentity {
  std::string token_file;
  std::string role_arn;
  std::string session_name;
};

Source web_identity_role(const Login& login, WebIdentity identity);
Source sso_role(const Login& login, const Profile& profile, const ProfileFiles& files);
Source credential_process(const Profile& profile);

/// Returns nothing unless the environment has the variables of a container.
std::optional<Source> container_role(const Login& login);

/// Returns nothing unless the instance's metadata service is switched on.
std::optional<Source> instance_role(const Login& login);

}  // namespace polyhive::aws
