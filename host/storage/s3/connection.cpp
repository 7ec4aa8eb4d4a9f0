#include "host/storage/s3/connection.hpp"

#include <algorithm>
#include <random>

#include "abi/base/text.hpp"
#include "host/base/attempt.hpp"
#include "host/base/per_process.hpp"
#include "host/net/aws/provider.hpp"
#include "host/net/aws/web.hpp"

namespace polyhive::storage {
namespace {

constexpr std::size_t max_s3_reply_bytes = std::size_t{256} << 20U;
constexpr std::size_t max_fault_bytes = 500;

constexpr std::pair<std::string_view, ErrorCode> s3_faults[] = {
    {"NoSuchKey", ErrorCode::not_found},
    {"NoSuchBucket", ErrorCode::invalid_argument},  // A table in a misspelled bucket must not pass for an empty one.
    {"PreconditionFailed", ErrorCode::already_exists},
    {"InvalidAccessKeyId", ErrorCode::unauthenticated},
    {"SignatureDoesNotMatch", ErrorCode::unauthenticated},
    {"RequestTimeTooSkewed", ErrorCode::unauthenticated},
    {"ExpiredToken", ErrorCode::unauthenticated},
    {"InvalidToken", ErrorCode::unauthenticated},
    {"InvalidTokenId", ErrorCode::unauthenticated},
    {"TokenRefreshRequired", ErrorCode::unauthenticated},
    {"SlowDown", ErrorCode::unavailable},
    {"InternalError", ErrorCode::unavailable},
    {"RequestTimeout", ErrorCode::unavailable},
    {"OperationAborted", ErrorCode::unavailable},
    {"ConditionalRequestConflict", ErrorCode::unavailable},
    {"NotImplemented", ErrorCode::unsupported},
};

struct S3Fault {
  std::string name;  ///< Empty if the response has no body of S3's, as one to HEAD never has.
  std::string message;
};

/// A copy, and the completion of an upload, can fail after the status 200 has been sent.
std::optional<S3Fault> fault_in(const net::HttpResponse& response, std::string_view method) {
  const bool is_success = response.status / 100 == 2;
  if (is_success && (method == "GET" || response.body.empty())) return std::nullopt;
  pugi::xml_document document;
  document.load_buffer(response.body.data(), response.body.size());
  const pugi::xml_node error = document.child("Error");
  if (is_success && error.empty()) return std::nullopt;
  return S3Fault{error.child_value("Code"), error.child_value("Message")};
}

std::string encoded_key(std::string_view key) {
  Names parts;
  for (const std::string_view part : split(key, '/')) parts.push_back(net::percent_encoded(part));
  return join(parts, "/");
}

/// Reading the system's authorities takes longer than many requests do, and a scan has dozens of connections. So all
/// that have one trust store share its authorities, for as long as the process runs.
class SharedTrust {
 public:
  static std::unique_ptr<net::Web> open_web(const TlsOptions& options) {
    static const auto* const all = new PerProcess<SharedTrust>([] { return std::make_unique<SharedTrust>(); });
    SharedTrust& own = **all;
    const std::scoped_lock lock(own.mutex_);
    // An endpoint of http:// is the user's own choice, and a session token is of no use without its secret key.
    const TlsOptions chosen{.enabled = false, .trust_store = options.trust_store};
    Entry& entry = own.by_trust_store_.try_emplace(options.trust_store, chosen).first->second;
    return aws::open_web(entry.tls, entry.options, max_s3_reply_bytes);
  }

 private:
  struct Entry {
    explicit Entry(TlsOptions given) : options(std::move(given)), tls(options) {}
    TlsOptions options;
    net::Tls tls;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> by_trust_store_;
};

}  // namespace

S3Document::S3Document(const net::HttpResponse& response, const char* root) {
  const auto parsed = document_.load_buffer(response.body.data(), response.body.size(),
                                            pugi::parse_default | pugi::parse_ws_pcdata_single);
  if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!parsed || std::string_view(document_.document_element().name()) != root) {
    fail(ErrorCode::protocol_error, "the reply is not S3's {}; check s3.endpoint", root);
  }
}

ErrorCode code_of_s3_fault(std::string_view name, unsigned status) {
  const auto* known = std::ranges::find(s3_faults, name, [](const auto& entry) { return entry.first; });
  if (known != std::end(s3_faults)) return known->second;
  if (status == 401) return ErrorCode::unauthenticated;
  if (status == 403 || name == "AccessDenied") return ErrorCode::permission_denied;
  if (status == 412) return ErrorCode::already_exists;
  if (status == 501) return ErrorCode::unsupported;
  if (status == 408 || status == 429 || status >= 500) return ErrorCode::unavailable;
  return name.empty() && status != 400 ? ErrorCode::protocol_error : ErrorCode::invalid_argument;
}

S3Connection::S3Connection(S3Settings settings, std::chrono::milliseconds timeout)
    : settings_(std::move(settings)),
      timeout_(timeout),
      web_(SharedTrust::open_web(settings_.login.tls)),
      url_(settings_.bucket_url()) {}

net::HttpResponse S3Connection::send(const S3Request& request) {
  if (!is_utf8(request.key)) fail(ErrorCode::invalid_argument, "the key '{}' is not UTF-8", request.key);
  const auto subject = [&] { return fmt::format("{} s3://{}/{}", request.method, settings_.bucket, request.key); };
  Counters counters;
  const net::Io io{deadline(), &counters};
  bool has_renewed = false;
  bool has_moved = false;
  for (std::size_t retry = 1;; ++retry) {
    bool has_left = false;
    Result<net::HttpResponse> response = attempt([&] { return exchange(request, io, has_left); });
    if (!response) {
      const Error& error = response.error();
      if (has_left && !request.is_repeatable) fail(ErrorCode::outcome_unknown, "{}: {}", subject(), error.message);
      if (error.code == ErrorCode::unavailable && pause_before(retry, io.deadline)) continue;
      fail(error, "{}: {}", subject(), error.message);
    }
    std::optional<S3Fault> fault = fault_in(*response, request.method);
    if (!fault) return *std::move(response);

    // MinIO hangs up without notice once it has refused a write, and the next one would be lost on that connection.
    if (request.method == "PUT" || request.method == "POST") web_ = SharedTrust::open_web(settings_.login.tls);
    const unsigned status = response->status;
    ErrorCode code =
        request.method == "HEAD" && status == 404 ? ErrorCode::not_found : code_of_s3_fault(fault->name, status);
    if (!has_moved && follows_region(*response)) {
      has_moved = true;
      continue;
    }
    const std::string& token = credentials_.session_token;
    // A refusal of HEAD does not say that it is the token which has ended.
    const bool may_have_expired =
        code == ErrorCode::unauthenticated || (request.method == "HEAD" && (status == 400 || status == 403));
    if (may_have_expired && !token.empty() && !std::exchange(has_renewed, true)) {
      aws::forget_credentials(settings_.login, credentials_);
      continue;
    }
    // A gateway's own answer does not tell what has become of the request behind it.
    const bool is_in_doubt = status >= 500 && status != 503 && fault->name.empty() && !request.is_repeatable;
    if (is_in_doubt) code = ErrorCode::outcome_unknown;
    if (code == ErrorCode::unavailable && pause_before(retry, io.deadline)) continue;
    if (!token.empty()) fault->message = fault->message.substr(0, fault->message.find(token));
    fail(code, "{} was answered with {}{}", subject(),
         fault->name.empty() ? fmt::format("HTTP status {}", status)
                             : fmt::format("{}: {}", fault->name, fault->message).substr(0, max_fault_bytes),
         code == ErrorCode::protocol_error || status == 301 ? "; check s3.endpoint and s3.region" : "");
  }
}

bool S3Connection::pause_before(std::size_t retry, const Deadline& deadline) const {
  using namespace std::chrono_literals;
  const std::chrono::milliseconds longest =
      std::min<std::chrono::milliseconds>(100ms * (1 << std::min<std::size_t>(retry - 1, 8)), 20s);
  std::random_device random;
  const auto pause = longest * std::uniform_int_distribution(50, 100)(random) / 100;
  if (retry > settings_.retries || pause >= deadline.remaining()) return false;
  deadline.sleep(pause, "waiting to ask S3 again");
  return true;
}

net::HttpResponse S3Connection::exchange(const S3Request& request, const net::Io& io, bool& has_left) {
  std::string path = url_.endpoint.path;
  if (!request.key.empty() || path.empty()) path += '/' + encoded_key(request.key);
  aws::Request signing{request.method, path, request.headers, request.body, request.query};
  signing.headers["host"] = url_.host();
  if (!settings_.is_anonymous) {
    credentials_ = aws::credentials_for(settings_.login, io);
    aws::sign(signing, credentials_, settings_.region, "s3", std::time(nullptr));
  }
  const std::string lines = aws::header_lines(signing.headers);
  const std::string url = fmt::format("{}{}{}{}", url_.origin(), path, request.query.empty() ? "" : "?",
                                      aws::canonical_query(request.query));
  const net::WebRequest sent{request.method, url, lines, request.body};
  return request.is_repeatable ? web_->read(sent, io) : web_->write(sent, io, [&] { has_left = true; });
}

/// A bucket answers for another region with the name of its own.
bool S3Connection::follows_region(const net::HttpResponse& response) {
  const std::string_view region = response.header("x-amz-bucket-region");
  const bool is_name =
      !region.empty() && region.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
  if (!is_name || region == settings_.region ||
      (response.status != 301 && response.status != 307 && response.status != 400)) {
    return false;
  }
  settings_.region = region;
  url_ = settings_.bucket_url();
  return true;
}

std::string copy_source_of(std::string_view bucket, std::string_view key) {
  return fmt::format("/{}/{}", bucket, encoded_key(key));
}

}  // namespace polyhive::storage
