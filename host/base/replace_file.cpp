#include "host/base/replace_file.hpp"

#include <fcntl.h>

#include "abi/base/failure.hpp"
#include "host/base/thread_id.hpp"

namespace polyhive {

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void replace_file(const std::filesystem::path& path, std::string_view bytes, mode_t mode) {
  // To rename over a device, such as /dev/null, would remove it.
  std::error_code ignored;
  if (is_other(status(path, ignored))) fail(ErrorCode::invalid_argument, "{} is not a regular file", path.native());
  const std::filesystem::path part = path.parent_path() / fmt::format(".{}.{}", path.filename().native(), thread_id());
  unlink(part.c_str());  // A process that was killed may have left it.
  const Descriptor file(::open(part.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (file && write_all(file, bytes) && fsync(file.get()) == 0 && rename(part.c_str(), path.c_str()) == 0) return;
  const std::string reason = last_system_error();
  unlink(part.c_str());
  fail(ErrorCode::invalid_argument, "cannot write {}: {}", path.native(), reason);
}

}  // namespace polyhive
