// The settings of a storage whose keys start with "s3.". docs/reference/s3.md lists them.
#pragma once

#include "host/net/aws/credentials.hpp"
#include "host/net/url.hpp"
#include "polyhive/storage.hpp"

namespace polyhive::storage {

struct S3Settings {
  std::string bucket{};
  std::optional<net::HttpUrl> endpoint{};  ///< Absent for AWS itself.
  std::string region{};
  std::optional<bool> path_style{};
  aws::Login login{};
  bool is_anonymous = false;

  Parameters encryption_headers{};  ///< For each request that creates an object.
  Parameters customer_key{};        ///< The ends of the names of SSE-C's headers, which every use of an object needs.

  std::size_t part_size = std::size_t{64} << 20U;  ///< A larger object is uploaded or copied in parts.
  std::size_t retries = 7;

  /// Takes the settings for the request's bucket. Fails with `invalid_argument` for a bad value, and for an unknown key
  /// that starts with "s3.".
  static S3Settings read(const StorageRequest& request);

  /// The URL of the bucket, whose path has no final slash.
  net::HttpUrl bucket_url() const;
};

/// The MD5 of some bytes in base64, which is how S3 takes it.
std::string md5_in_base64(std::string_view bytes);

}  // namespace polyhive::storage
