#include "host/loader/files.hpp"

#include <fcntl.h>
#include <openssl/sha.h>
#include <sys/stat.h>

#include <array>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"

namespace polyhive::loader {
namespace {

[[noreturn]] void fail_as_the_system_says() { fail(ErrorCode::bad_module, "{}", last_system_error()); }

struct stat status_of(const Descriptor& file) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) fail_as_the_system_says();
  return status;
}

}  // namespace

Descriptor open_file(const std::filesystem::path& path) {
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!file) fail_as_the_system_says();
  return file;
}

Descriptor open_trusted_file(const std::filesystem::path& path) {
  Descriptor file = open_file(path);
  if (const mode_t mode = status_of(file).st_mode; S_ISREG(mode) && (mode & S_IWOTH) != 0) {
    fail(ErrorCode::bad_module, "any user can write to it, and so run code in this process; use chmod o-w");
  }
  return file;
}

std::string read_all(const Descriptor& file, std::size_t max_bytes) {
  const struct stat status = status_of(file);
  if (!S_ISREG(status.st_mode)) fail(ErrorCode::bad_module, "it is not a regular file");
  if (std::cmp_greater(status.st_size, max_bytes)) {
    fail(ErrorCode::limit_exceeded, "it is larger than {} bytes", max_bytes);
  }
  std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(file.get(), &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (count < 0 && errno != EINTR) fail_as_the_system_says();
    if (count == 0) bytes.resize(done);
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return bytes;
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data()) == nullptr) {
    fail(ErrorCode::internal, "OpenSSL cannot compute SHA-256");
  }
  return to_hex(std::string(digest.begin(), digest.end()));
}

bool is_sha256(std::string_view text) {
  return text.size() == std::size_t{2} * SHA256_DIGEST_LENGTH &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace polyhive::loader
