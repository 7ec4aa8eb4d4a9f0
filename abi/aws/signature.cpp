#include "abi/aws/signature.hpp"

// SHA256_Init and its kin link a few kilobytes. The functions that replace them link most of OpenSSL.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <fmt/core.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "abi/base/text.hpp"

namespace polyhive::aws {
namespace {

std::string sha256(std::string_view bytes) {
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, bytes.data(), bytes.size());
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256_Final(reinterpret_cast<unsigned char*>(digest.data()), &context);
  return digest;
}

/// RFC 2104.
std::string hmac(std::string key, std::string_view message) {
  if (key.size() > SHA256_CBLOCK) key = sha256(key);
  key.resize(SHA256_CBLOCK);
  const auto masked = [&](char mask) {
    std::string block = key;
    for (char& byte : block) byte = static_cast<char>(byte ^ mask);
    return block;
  };
  return sha256(masked(0x5C) + sha256(masked(0x36).append(message)));
}

std::string encoded(std::string_view text) { return boost::urls::encode(text, boost::urls::unreserved_chars); }

/// Returns a header's value with one space for each run of them, and none at its ends.
std::string canonical_value(std::string_view value) {
  std::string single;
  for (const char letter : trim(value)) {
    const bool is_space = letter == ' ' || letter == '\t';
    if (!is_space || !single.ends_with(' ')) single += is_space ? ' ' : letter;
  }
  return single;
}

/// Returns the path without empty and dot segments, and percent-encoded a second time.
std::string canonical_path(std::string_view path) {
  Names segments;
  for (const std::string_view segment : split(path, '/')) {
    if (segment == ".." && !segments.empty()) segments.pop_back();
    if (segment.empty() || segment == "." || segment == "..") continue;
    segments.push_back(encoded(segment));
  }
  return fmt::format("/{}{}", join(segments, "/"), path.ends_with('/') && !segments.empty() ? "/" : "");
}

std::string timestamp(std::time_t time) {
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%dT%H%M%SZ", &parts)};
}

}  // namespace

std::string canonical_query(const Parameters& query) {
  // The order is that of the encoded names.
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const auto& [name, value] : query) pairs.emplace_back(encoded(name), encoded(value));
  std::ranges::sort(pairs);
  std::string text;
  for (const auto& [name, value] : pairs) text += fmt::format("{}{}={}", text.empty() ? "" : "&", name, value);
  return text;
}

std::string sha256_hex(std::string_view bytes) { return to_hex(sha256(bytes)); }

void sign(Request& request, const Credentials& credentials, std::string_view region, std::string_view service,
          std::time_t now) {
  request.headers.erase("authorization");
  request.headers.erase("x-amz-security-token");
  const std::string time = request.headers["x-amz-date"] = timestamp(now);
  if (!credentials.session_token.empty()) request.headers["x-amz-security-token"] = credentials.session_token;
  const bool is_s3 = service == "s3";
  const auto given_hash = request.headers.find("x-amz-content-sha256");
  const std::string body_hash = given_hash == request.headers.end() ? sha256_hex(request.body) : given_hash->second;
  if (is_s3) request.headers["x-amz-content-sha256"] = body_hash;

  Names names;
  std::string lines;
  for (const auto& [name, value] : request.headers) {
    names.push_back(name);
    lines += fmt::format("{}:{}\n", name, canonical_value(value));
  }
  const std::string signed_headers = join(names, ";");
  const std::string path = is_s3 && !request.path.empty() ? std::string(request.path) : canonical_path(request.path);
  const std::string canonical = fmt::format("{}\n{}\n{}\n{}\n{}\n{}", request.method, path,
                                            canonical_query(request.query), lines, signed_headers, body_hash);

  const std::string scope = fmt::format("{}/{}/{}/aws4_request", time.substr(0, time.find('T')), region, service);
  std::string key = "AWS4" + credentials.secret_access_key;
  for (const std::string_view part : split(scope, '/')) key = hmac(key, part);
  const std::string signature =
      to_hex(hmac(key, fmt::format("AWS4-HMAC-SHA256\n{}\n{}\n{}", time, scope, sha256_hex(canonical))));
  request.headers["authorization"] = fmt::format("AWS4-HMAC-SHA256 Credential={}/{}, SignedHeaders={}, Signature={}",
                                                 credentials.access_key_id, scope, signed_headers, signature);
}

}  // namespace polyhive::aws
