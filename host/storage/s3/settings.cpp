#include "host/storage/s3/settings.hpp"

#include <openssl/evp.h>

#include <algorithm>

#include "abi/base/text.hpp"
#include "host/base/base64.hpp"
#include "host/base/number.hpp"
#include "host/base/out_of_memory.hpp"
#include "host/config/quantity.hpp"
#include "host/net/aws/defaults.hpp"

namespace polyhive::storage {
namespace {

constexpr std::string_view s3_keys[] = {
    "access_key_id",     "anonymous",         "deletable_roots", "encryption", "encryption_key", "endpoint",
    "instance_metadata", "part_size",         "path_style",      "profile",    "region",         "retries",
    "role_arn",          "secret_access_key", "session_token",   "trust_store"};

/// Who calls is given whole, for one bucket or for all, and never a part here and a part there.
constexpr std::string_view s3_login_keys[] = {"access_key_id", "anonymous",         "profile",
                                              "role_arn",      "secret_access_key", "session_token"};

// S3 takes no part below the first size, and no single copy above the second.
constexpr std::size_t smallest_part = std::size_t{5} << 20U;
constexpr std::size_t largest_part = std::size_t{5} << 30U;

bool is_made_of(std::string_view text, std::string_view signs) {
  return !text.empty() && text.find_first_not_of(signs) == std::string_view::npos;
}

constexpr std::string_view host_signs = "abcdefghijklmnopqrstuvwxyz0123456789-";

/// Returns the values by the last part of their keys. "s3.bucket.NAME.KEY" replaces "s3.KEY" for that bucket.
Parameters values_for(const StorageRequest& request) {
  Parameters general;
  Parameters own;
  for (const auto& [key, value] : request.settings) {
    if (!key.starts_with("s3.")) continue;
    const std::string name = key.substr(key.rfind('.') + 1);
    const bool is_general = key == "s3." + name;
    if (std::ranges::count(s3_keys, name) == 0 || (!is_general && !key.starts_with("s3.bucket."))) {
      fail(ErrorCode::invalid_argument, "there is no storage setting {}; after s3. or s3.bucket.NAME. there are {}",
           key, join({std::begin(s3_keys), std::end(s3_keys)}, ", "));
    }
    if (!is_general && name == "deletable_roots") {
      fail(ErrorCode::invalid_argument, "{} cannot be set for one bucket; list its folders in s3.deletable_roots", key);
    }
    if (trim(value).empty()) continue;
    if (is_general) general[name] = trim(value);
    if (key == fmt::format("s3.bucket.{}.{}", request.authority, name)) own[name] = trim(value);
  }
  if (std::ranges::any_of(s3_login_keys, [&](std::string_view key) { return own.contains(std::string(key)); })) {
    for (const std::string_view key : s3_login_keys) general.erase(std::string(key));
  }
  if (own.contains("encryption")) general.erase("encryption_key");
  own.merge(general);
  return own;
}

std::optional<bool> flag_in(const Parameters& values, const char* name) {
  if (!values.contains(name)) return std::nullopt;
  const std::string word = lower_case(values.at(name));
  if (word == "true" || word == "false") return word == "true";
  fail(ErrorCode::invalid_argument, "s3.{} is '{}'; choose true or false", name, values.at(name));
}

void read_encryption(const std::string& kind, const std::string& key, S3Settings& settings) {
  constexpr const char* header = "x-amz-server-side-encryption";
  const std::string name = lower_case(kind);
  if (name == "sse-kms" || name == "dsse-kms") {
    settings.encryption_headers[header] = name == "sse-kms" ? "aws:kms" : "aws:kms:dsse";
    if (!key.empty()) settings.encryption_headers[fmt::format("{}-aws-kms-key-id", header)] = key;
  } else if (name == "sse-c") {
    const std::optional<std::string> bytes = from_base64(key);
    if (!bytes || bytes->size() != 32)
      fail(ErrorCode::invalid_argument, "s3.encryption_key must be 32 bytes in base64");
    settings.customer_key = {{"algorithm", "AES256"}, {"key", to_base64(*bytes)}, {"key-md5", md5_in_base64(*bytes)}};
  } else if (name != "sse-s3" && name != "aes256" && name != "none" && !name.empty()) {
    fail(name.starts_with("cse") ? ErrorCode::unsupported : ErrorCode::invalid_argument,
         "s3.encryption is '{}'; choose SSE-S3, SSE-KMS, DSSE-KMS, SSE-C or none", kind);
  } else if (!key.empty() && name != "none") {
    fail(ErrorCode::invalid_argument, "s3.encryption_key needs s3.encryption to be SSE-KMS, DSSE-KMS or SSE-C");
  } else if (name == "sse-s3" || name == "aes256") {
    settings.encryption_headers[header] = "AES256";
  }
}

net::HttpUrl s3_endpoint(const std::string& text) {
  Result<net::HttpUrl> url =
      attempt_unless_out_of_memory([&] { return net::HttpUrl::parse(net::is_url(text) ? text : "https://" + text); });
  if (!url) fail(ErrorCode::invalid_argument, "s3.endpoint: {}", url.error().message);
  if (!url->query.empty()) fail(ErrorCode::invalid_argument, "s3.endpoint cannot have a query");
  if (url->endpoint.path.ends_with('/')) url->endpoint.path.pop_back();
  return *std::move(url);
}

}  // namespace

S3Settings S3Settings::read(const StorageRequest& request) {
  // Hadoop once took keys in the authority, so it is not shown.
  if (!is_made_of(lower_case(request.authority), fmt::format("{}._", host_signs))) {
    fail(ErrorCode::invalid_argument, "a location on S3 starts with a bucket's name alone, as in s3://BUCKET/PATH");
  }
  Parameters values = values_for(request);
  S3Settings settings{.bucket = request.authority,
                      .path_style = flag_in(values, "path_style"),
                      .is_anonymous = flag_in(values, "anonymous") == true};
  if (values.contains("role_arn")) {
    fail(ErrorCode::unsupported, "the role {} is assumed only through a profile; write it in one, and set s3.profile",
         values["role_arn"]);
  }
  aws::Login& login = settings.login;
  login.of_identity = request.identity.credentials;
  login.keys = {values["access_key_id"], values["secret_access_key"], values["session_token"]};
  login.profile = values["profile"];
  login.instance_metadata = flag_in(values, "instance_metadata") == true;
  login.setting_prefix = "s3.";
  login.tls.trust_store = values["trust_store"];

  settings.region = values.contains("region") ? values["region"] : aws::default_region(login.profile);
  if (settings.region.empty()) settings.region = "us-east-1";
  if (!is_made_of(settings.region, host_signs)) fail(ErrorCode::invalid_argument, "'{}' is no region", settings.region);
  login.region = settings.region;
  const std::string endpoint =
      values.contains("endpoint") ? values["endpoint"] : aws::default_endpoint("s3", login.profile);
  if (!endpoint.empty()) settings.endpoint = s3_endpoint(endpoint);

  read_encryption(values["encryption"], values["encryption_key"], settings);
  if (!settings.customer_key.empty() && settings.bucket_url().endpoint.scheme != net::Scheme::https) {
    fail(ErrorCode::invalid_argument, "SSE-C sends its key with each request, so s3.endpoint must start with https://");
  }
  if (values.contains("part_size")) {
    settings.part_size = config::parse_size(values["part_size"]).value_or(0);
    if (settings.part_size < smallest_part || settings.part_size > largest_part) {
      fail(ErrorCode::invalid_argument, "s3.part_size is '{}'; give a size from 5MiB to 5GiB", values["part_size"]);
    }
  }
  if (values.contains("retries")) {
    const auto retries = number_in<std::uint8_t>(values["retries"]);
    if (!retries) fail(ErrorCode::invalid_argument, "s3.retries is '{}'; give a number up to 255", values["retries"]);
    settings.retries = *retries;
  }
  return settings;
}

net::HttpUrl S3Settings::bucket_url() const {
  net::HttpUrl url = endpoint.value_or(
      s3_endpoint(fmt::format("s3.{}.amazonaws.com{}", region, region.starts_with("cn-") ? ".cn" : "")));
  const std::string& host = url.endpoint.host;
  const bool is_address = is_made_of(host, "0123456789.") || contains(host, ":");
  // A certificate for *.HOST covers no name with a further dot.
  const bool fits_host = is_made_of(bucket, host_signs) || (endpoint && path_style == false);
  if (path_style.value_or(endpoint.has_value()) || is_address || !fits_host) {
    url.endpoint.path += '/' + bucket;
  } else {
    url.endpoint.host = fmt::format("{}.{}", bucket, host);
  }
  return url;
}

std::string md5_in_base64(std::string_view bytes) {
  std::string digest(EVP_MAX_MD_SIZE, '\0');
  std::size_t size = 0;
  // It guards against damage, not against an attacker, so it is allowed where FIPS is the default.
  if (EVP_Q_digest(nullptr, "MD5", "-fips", bytes.data(), bytes.size(), reinterpret_cast<unsigned char*>(digest.data()),
                   &size) != 1) {
    fail(ErrorCode::unsupported, "this OpenSSL has no MD5, which S3 asks for");
  }
  return to_base64(digest.substr(0, size));
}

}  // namespace polyhive::storage
