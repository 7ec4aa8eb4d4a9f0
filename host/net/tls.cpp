#include "host/net/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include <array>

#include "host/base/attempt.hpp"
#include "host/base/files.hpp"
#include "host/net/key_store.hpp"

namespace polyhive::net {
namespace {

constexpr std::size_t chunk_size = std::size_t{64} << 10U;

/// Where Red Hat's, Debian's, SUSE's and other systems keep their authorities.
constexpr std::array system_bundles{"/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/certs/ca-certificates.crt",
                                    "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"};

void trust_system(SSL_CTX* context) {
  SSL_CTX_set_default_verify_paths(context);
  // The OpenSSL that is bundled with a package was built for no system, and its own folder does not exist.
  const bool knows_system = access(X509_get_default_cert_dir(), F_OK) == 0;
  if (knows_system || find_variable(X509_get_default_cert_file_env())) return;
  for (const char* bundle : system_bundles) {
    if (SSL_CTX_load_verify_file(context, bundle) == 1) break;
  }
  ERR_clear_error();
}

void trust(SSL_CTX* context, const TlsOptions& options) {
  if (options.trust_store.empty()) return trust_system(context);
  const KeyStore store =
      read_key_store(options.trust_store, "tls.trust_store", options.trust_store_password, "tls.trust_store_password");
  if (store.certificates.empty()) {
    fail(ErrorCode::invalid_argument, "{}, the file of tls.trust_store, holds no certificate", options.trust_store);
  }
  X509_STORE* trusted = SSL_CTX_get_cert_store(context);
  for (const auto& certificate : store.certificates) X509_STORE_add_cert(trusted, certificate.get());
  // As in Java, every certificate of the store is trusted, the server's own or an intermediate one included.
  X509_STORE_set_flags(trusted, X509_V_FLAG_PARTIAL_CHAIN);
}

void identify(SSL_CTX* context, const TlsOptions& options) {
  KeyStore own = read_key_store(options.certificate, "tls.certificate", options.key_password, "tls.key_password");
  if (!options.key.empty())
    own.key = read_key_store(options.key, "tls.key", options.key_password, "tls.key_password").key;
  if (own.certificates.empty() || !own.key) {
    fail(ErrorCode::invalid_argument, "tls.certificate and tls.key hold no {}",
         own.key ? "certificate" : "private key");
  }
  if (SSL_CTX_use_cert_and_key(context, own.certificates.front().get(), own.key.get(), nullptr, 1) != 1) {
    fail(ErrorCode::invalid_argument, "tls.certificate cannot be used with its key: {}", take_openssl_error());
  }
  for (const auto& issuer : std::span(own.certificates).subspan(1)) SSL_CTX_add1_chain_cert(context, issuer.get());
}

/// Configures a server. It resumes no sessions, so each connection is checked against the current trust store.
void serve(SSL_CTX* context, const TlsOptions& options) {
  SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  if (options.trust_store.empty()) return;
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  trust(context, options);
}

std::string name_in_words(const X509_NAME* name) {
  std::array<char, 256> text{};
  return X509_NAME_oneline(name, text.data(), text.size()) != nullptr ? text.data() : "";
}

/// OpenSSL reads and writes memory buffers only, so all waiting happens in the socket, which obeys the deadline.
class TlsStream final : public Stream {
 public:
  TlsStream(SSL_CTX* context, std::unique_ptr<Stream> plain) : plain_(std::move(plain)), ssl_(SSL_new(context)) {
    if (!ssl_) fail(ErrorCode::internal, "cannot start TLS: {}", take_openssl_error());
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  }

  void accept(const Io& io) {
    SSL_set_accept_state(ssl_.get());
    run(io, [&] { return SSL_accept(ssl_.get()); });
    established_ = true;
  }

  void connect(std::string host, const Io& io) {
    host_ = std::move(host);
    SSL_set_connect_state(ssl_.get());
    SSL_set_hostflags(ssl_.get(), X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    const bool is_address = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), host_.c_str()) == 1;
    if (host_.ends_with('.')) host_.pop_back();
    if (!is_address &&
        (SSL_set1_host(ssl_.get(), host_.c_str()) != 1 || SSL_set_tlsext_host_name(ssl_.get(), host_.c_str()) != 1)) {
      fail(ErrorCode::invalid_argument, "TLS cannot check the host name {}: {}", host_, take_openssl_error());
    }
    run(io, [&] { return SSL_connect(ssl_.get()); });
    established_ = true;
    const X509* certificate = SSL_get0_peer_certificate(ssl_.get());
    if (certificate == nullptr) fail(ErrorCode::unauthenticated, "the server showed no TLS certificate");
    io.passed(Step::tls, fmt::format("{}; the certificate {} is issued by {}", SSL_get_version(ssl_.get()),
                                     name_in_words(X509_get_subject_name(certificate)),
                                     name_in_words(X509_get_issuer_name(certificate))));
  }

  void send(std::string_view message, const Io& io) override {
    for (std::size_t sent = 0; !message.empty(); message.remove_prefix(sent)) {
      run(io, [&] { return SSL_write_ex(ssl_.get(), message.data(), std::min(message.size(), chunk_size), &sent); });
    }
  }

  std::size_t receive(std::span<char> buffer, const Io& io) override {
    std::size_t received = 0;
    run(io, [&] { return SSL_read_ex(ssl_.get(), buffer.data(), buffer.size(), &received); });
    return received;
  }

  bool is_quiet() const override {
    return SSL_has_pending(ssl_.get()) == 0 && BIO_ctrl_pending(SSL_get_rbio(ssl_.get())) == 0 && plain_->is_quiet();
  }

 private:
  /// Repeats a call of OpenSSL, and moves its bytes, until it succeeds.
  template <class Call>
  void run(const Io& io, Call&& call) {
    for (;;) {
      ERR_clear_error();
      const int status = SSL_get_error(ssl_.get(), call());
      if (status != SSL_ERROR_NONE && status != SSL_ERROR_WANT_READ) {
        SSL_is_server(ssl_.get()) == 1 ? refuse_client(status, io) : refuse_server(status);
      }
      flush(io);
      if (status == SSL_ERROR_NONE) return;
      const std::size_t received = plain_->receive(incoming_, io);
      BIO_write(SSL_get_rbio(ssl_.get()), incoming_.data(), static_cast<int>(received));
    }
  }

  /// Bytes that cannot be sent are dropped, so that what the other side said before it hung up can still be read.
  void flush(const Io& io) {
    std::string outgoing(BIO_ctrl_pending(SSL_get_wbio(ssl_.get())), '\0');
    if (outgoing.empty()) return;
    BIO_read(SSL_get_wbio(ssl_.get()), outgoing.data(), static_cast<int>(outgoing.size()));
    plain_->send(outgoing, io);
  }

  [[noreturn]] void refuse_client(int status, const Io& io) {
    if (status == SSL_ERROR_ZERO_RETURN) fail(ErrorCode::unavailable, "the client closed the connection");
    const int code = ERR_GET_REASON(ERR_peek_last_error());
    const std::string reason = take_openssl_error();
    succeeds_unless(ErrorCode::unavailable, [&] { flush(io); });  // The alert, from which the client learns why.
    if (const long verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
      fail(ErrorCode::unauthenticated, "the client's TLS certificate is not trusted: {}; check server.tls.trust_store",
           X509_verify_cert_error_string(verdict));
    }
    if (code == SSL_R_PEER_DID_NOT_RETURN_A_CERTIFICATE) {
      fail(ErrorCode::unauthenticated, "the client showed no TLS certificate, and server.tls.trust_store asks for one");
    }
    fail(established_ ? ErrorCode::unavailable : ErrorCode::protocol_error, "TLS failed: {}", reason);
  }

  [[noreturn]] void refuse_server(int status) const {
    if (status == SSL_ERROR_ZERO_RETURN) {
      fail(ErrorCode::unavailable, "the server closed the connection before its reply was complete");
    }
    const int code = ERR_GET_REASON(ERR_peek_last_error());
    const std::string reason = take_openssl_error();
    const long verdict = SSL_get_verify_result(ssl_.get());
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH) {
      fail(ErrorCode::unauthenticated,
           "the server's TLS certificate is not for the host {}; write the host in the URI as the certificate names it",
           host_);
    }
    if (verdict != X509_V_OK) {
      const bool out_of_date = verdict == X509_V_ERR_CERT_HAS_EXPIRED || verdict == X509_V_ERR_CERT_NOT_YET_VALID;
      fail(ErrorCode::unauthenticated, "the server's TLS certificate is not trusted: {}; {}",
           X509_verify_cert_error_string(verdict),
           out_of_date ? "check this machine's clock" : "set tls.trust_store to the authority that issued it");
    }
    switch (code) {
      case SSL_R_TLSV13_ALERT_CERTIFICATE_REQUIRED:
      case SSL_R_SSLV3_ALERT_BAD_CERTIFICATE:
      case SSL_R_SSLV3_ALERT_CERTIFICATE_EXPIRED:
      case SSL_R_SSLV3_ALERT_CERTIFICATE_UNKNOWN:
      case SSL_R_TLSV1_ALERT_UNKNOWN_CA:
        fail(ErrorCode::unauthenticated,
             "the server wants a client certificate that it trusts ({}); check tls.certificate and tls.key", reason);
      default:
        // Java sends an alert as it stops, so a failure after the handshake is a broken connection.
        fail(established_ ? ErrorCode::unavailable : ErrorCode::protocol_error, "TLS failed: {}", reason);
    }
  }

  std::unique_ptr<Stream> plain_;
  std::string host_;
  Owned<SSL, SSL_free> ssl_;
  bool established_ = false;
  std::vector<char> incoming_ = std::vector<char>(chunk_size);
};

}  // namespace

Tls::Tls(const TlsOptions& options, Side side) : options_(options), side_(side) { context(); }

std::shared_ptr<SSL_CTX> Tls::context() {
  std::vector<std::filesystem::file_time_type> times;
  for (const std::string* path : {&options_.trust_store, &options_.certificate, &options_.key}) {
    std::error_code missing;
    times.push_back(std::filesystem::last_write_time(*path, missing));
  }
  const std::scoped_lock lock(mutex_);
  if (times == file_times_) return context_;

  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  if (!context) fail(ErrorCode::internal, "cannot start TLS: {}", take_openssl_error());
  if (SSL_CTX_get_min_proto_version(context.get()) < TLS1_2_VERSION) {
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  }
  if (side_ == Side::server) {
    serve(context.get(), options_);
  } else {
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    trust(context.get(), options_);
  }
  if (!options_.certificate.empty()) identify(context.get(), options_);
  file_times_ = std::move(times);
  return context_ = std::move(context);
}

std::unique_ptr<Stream> Tls::secure(std::unique_ptr<Stream> plain, const std::string& host, const Io& io) {
  auto stream = std::make_unique<TlsStream>(context().get(), std::move(plain));
  stream->connect(host, io);
  return stream;
}

std::unique_ptr<Stream> Tls::accept(std::unique_ptr<Stream> plain, const Io& io) {
  // A certificate and its key are not replaced in one step. Until the files fit again, the old ones serve.
  const Result<std::shared_ptr<SSL_CTX>> fresh = attempt([&] { return context(); });
  const auto last_good = [&] {
    const std::scoped_lock lock(mutex_);
    return context_;
  };
  auto stream = std::make_unique<TlsStream>((fresh ? *fresh : last_good()).get(), std::move(plain));
  stream->accept(io);
  return stream;
}

}  // namespace polyhive::net
