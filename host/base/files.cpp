#include "host/base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "abi/base/failure.hpp"
#include "host/base/descriptor.hpp"

namespace polyhive {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{4} << 20U;

[[noreturn]] void fail_to_read(const Path& path, std::string_view reason) {
  fail(ErrorCode::invalid_argument, "cannot read {}: {}", path.string(), reason);
}

}  // namespace

std::optional<std::string> find_variable(const char* name) {
  const char* value = secure_getenv(name);
  if (value == nullptr) return std::nullopt;
  return value;
}

std::string variable(const char* name) { return find_variable(name).value_or(""); }

std::optional<Path> state_folder() {
  Path state = variable("XDG_STATE_HOME");
  if (!state.is_absolute()) state = Path(variable("HOME")) / ".local/state";
  return state.is_absolute() ? std::optional(state / "polyhive") : std::nullopt;
}

Path resolve(std::string_view path, const Path& folder) {
  if (path != "~" && !path.starts_with("~/")) return folder / path;
  const std::string home = variable("HOME");
  if (home.empty()) fail(ErrorCode::invalid_argument, "cannot find {}, since HOME is not set", path);
  return home + std::string(path.substr(1));
}

bool may_exist(const Path& path) {
  std::error_code ignored;
  return std::filesystem::status(path, ignored).type() != std::filesystem::file_type::not_found;
}

std::string read_settings_file(const Path& path) {
  // Opening a pipe would otherwise wait for a writer, with no deadline.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) fail_to_read(path, last_system_error());
  if (S_ISFIFO(status.st_mode)) fail_to_read(path, "it is a pipe, and settings may be read more than once");

  std::string bytes;
  std::array<char, 16384> buffer{};
  while (bytes.size() <= max_file_bytes) {
    const ssize_t count = ::read(file.get(), buffer.data(), buffer.size());
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) fail_to_read(path, last_system_error());
    if (count > 0) bytes.append(buffer.data(), static_cast<std::size_t>(count));
  }
  fail(ErrorCode::limit_exceeded, "{} is larger than {} MiB", path.string(), max_file_bytes >> 20U);
}

}  // namespace polyhive
