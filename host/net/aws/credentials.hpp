// This folder has what S3 and Glue share: AWS's credentials, its settings for regions and endpoints, and the proxy.
//
// This file finds the credentials of a call, in the order that AWS's own clients use.
#pragma once

#include "abi/aws/signature.hpp"
#include "host/net/stream.hpp"

namespace polyhive::aws {

/// What a client and a call say about the credentials to use. The environment and AWS's files supply the rest.
struct Login {
  Parameters of_identity{};  ///< The credentials of the call's identity.
  Credentials keys{};        ///< From the settings. They may be empty.
  std::string profile{};
  bool instance_metadata = false;
  std::string setting_prefix{};  ///< "glue." or "s3.", for messages.
  std::string region{};          ///< Where STS is asked.
  TlsOptions tls{};
};

/// Returns the credentials of the first source that is present. One that is incomplete or refuses fails with
/// `unauthenticated`, since a later one would call as someone else. Thread-safe. Call it before each request: temporary
/// credentials are shared by the whole process, and are renewed before they end.
Credentials credentials_for(const Login& login, const net::Io& io);

/// Makes the next call of `credentials_for` ask the source again, after a service has said that the credentials have
/// expired. Pass the ones that it refused, so that threads which all heard the same cause only one renewal.
void forget_credentials(const Login& login, const Credentials& refused);

}  // namespace polyhive::aws
