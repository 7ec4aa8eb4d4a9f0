// The settings of a storage whose keys start with "webhdfs.". docs/reference/storage.md lists them.
#pragma once

#include "host/net/url.hpp"
#include "polyhive/storage.hpp"

namespace polyhive::storage {

struct WebHdfsSettings {
  std::vector<net::HttpUrl> name_nodes{};  ///< At least one. Their paths end with "/webhdfs/v1".
  SecurityOptions security{.service_principal = "HTTP/_HOST"};
  TlsOptions tls{};

  /// The location's authority, if no setting ties the name nodes to it, so that they may be another cluster's.
  std::string unproven{};
  bool is_default_url = false;

  std::optional<bool> trash{};  ///< Absent if the name node decides.

  /// Fails with `invalid_argument` for a bad value, and for an unknown key that starts with "webhdfs.".
  static WebHdfsSettings read(std::string_view scheme, const StorageRequest& request);
};

}  // namespace polyhive::storage
