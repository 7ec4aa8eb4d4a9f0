#include "host/net/secret.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "abi/base/failure.hpp"
#include "abi/base/user_text.hpp"
#include "host/base/descriptor.hpp"
#include "host/base/files.hpp"

namespace polyhive::net {
namespace {

constexpr off_t max_file_bytes = off_t{4} << 20U;

}  // namespace

std::string read_credential_file(const std::string& path, std::string_view setting) {
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorCode::invalid_argument, "cannot read {}, the file of {}: {}", path, setting, reason);
  };
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) refuse(last_system_error());
  if (!S_ISREG(status.st_mode)) refuse("it is not a regular file");
  if (status.st_size > max_file_bytes) refuse("it is larger than 4 MiB");
  std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
  const ssize_t size = read(file.get(), bytes.data(), bytes.size());
  if (size < 0) refuse(last_system_error());
  bytes.resize(static_cast<std::size_t>(size));
  return bytes;
}

std::string reveal(const Secret& secret, std::string_view setting) {
  if (!secret.value.empty() + !secret.file.empty() + !secret.environment.empty() > 1) {
    fail(ErrorCode::invalid_argument, "give {} as only one of a value, a file and a variable", setting);
  }
  if (!secret.file.empty()) {
    std::string text = decode_text(read_credential_file(secret.file, setting),
                                   fmt::format("{}, the file of {}", secret.file, setting));
    text.erase(text.find_last_not_of("\r\n") + 1);
    if (text.empty()) fail(ErrorCode::invalid_argument, "{}, the file of {}, is empty", secret.file, setting);
    return text;
  }
  if (secret.environment.empty()) return secret.value;
  std::string value = variable(secret.environment.c_str());
  if (value.empty()) {
    fail(ErrorCode::invalid_argument, "the variable {}, which should hold {}, is not set", secret.environment, setting);
  }
  return value;
}

}  // namespace polyhive::net
