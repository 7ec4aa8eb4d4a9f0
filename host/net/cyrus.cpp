#include "host/net/cyrus.hpp"

#include <dlfcn.h>
#include <openssl/provider.h>

#include <algorithm>
#include <filesystem>

namespace polyhive::net::cyrus {
namespace {

int ignore_log(void*, int, const char*) { return SASL_OK; }

class DigestSeal final : public Seal {
 public:
  explicit DigestSeal(SaslConnection connection) : connection_(std::move(connection)) {}

  std::size_t capacity() const override {
    const void* size = nullptr;
    sasl_getprop(connection_.get(), SASL_MAXOUTBUF, &size);
    return std::max(*static_cast<const unsigned*>(size), 1U);
  }

  // Cyrus gives and takes a frame with its size in front.
  std::string wrap(std::string_view plain) override { return std::string(apply(sasl_encode, plain).substr(4)); }
  std::string unwrap(std::string_view sealed) override {
    return std::string(apply(sasl_decode, encode_size(sealed.size()).append(sealed)));
  }

 private:
  std::string_view apply(decltype(sasl_encode) function, std::string_view input) {
    const char* output = nullptr;
    unsigned size = 0;
    if (function(connection_.get(), input.data(), static_cast<unsigned>(input.size()), &output, &size) != SASL_OK) {
      fail(ErrorCode::protocol_error, "a SASL frame fails its check: {}", sasl_errdetail(connection_.get()));
    }
    return {output, size};
  }

  SaslConnection connection_;
};

}  // namespace

void find_bundled_plugin() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&sasl_set_path), &library) == 0) return;
  std::string folder = std::filesystem::path(library.dli_fname).replace_filename("polyhive-sasl");
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored)) return;
  sasl_set_path(SASL_PATH_TYPE_PLUGIN, folder.data());
  // That plugin crashes at the level `privacy` unless OpenSSL has RC4. The bundled OpenSSL is Polyhive's alone.
  static const OSSL_PROVIDER* const legacy = OSSL_PROVIDER_try_load(nullptr, "legacy", 1);
  if (legacy == nullptr) fail(ErrorCode::internal, "the bundled OpenSSL has no RC4, which delegation tokens need");
}

sasl_callback_t no_log() noexcept { return callback(SASL_CB_LOG, ignore_log); }

std::string reason_of(int status, const SaslConnection& connection) {
  return fmt::format(
      "{}{}", connection ? sasl_errdetail(connection.get()) : sasl_errstring(status, nullptr, nullptr),
      status == SASL_NOMECH ? "; install Cyrus SASL's DIGEST-MD5 plugin (libsasl2-modules on Debian)" : "");
}

std::string_view name_of(Protection level) {
  return level == Protection::privacy ? "auth-conf" : level == Protection::integrity ? "auth-int" : "auth";
}

std::unique_ptr<Seal> seal_of(SaslConnection connection) { return std::make_unique<DigestSeal>(std::move(connection)); }

}  // namespace polyhive::net::cyrus
