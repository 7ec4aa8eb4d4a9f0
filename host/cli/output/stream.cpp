#include "host/cli/output/stream.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "abi/base/failure.hpp"
#include "host/cli/output/progress.hpp"

namespace polyhive::cli {
namespace {

constexpr std::size_t buffer_size = std::size_t{64} << 10U;

}  // namespace

Stream::Stream(int descriptor, CancellationToken interruption)
    : descriptor_(descriptor), is_terminal_(isatty(descriptor) != 0), interruption_(std::move(interruption)) {}

void Stream::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= buffer_size) flush();
}

void Stream::overlook_interruption() {
  if (interruption_.cancelled()) interruption_ = {};
}

bool Stream::is_file() const {
  struct stat status{};
  return fstat(descriptor_, &status) == 0 && !S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode) && !is_terminal_;
}

void Stream::flush() {
  if (progress == nullptr || buffer_.empty()) return write_buffer();
  progress->stand_aside(buffer_.ends_with('\n'), [this] { write_buffer(); });
}

void Stream::write_buffer() {
  for (std::string_view rest = buffer_; !rest.empty();) {
    if (interruption_.cancelled()) fail(ErrorCode::cancelled, "interrupted");
    const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {  // Some parents hand over a pipe that does not block.
      pollfd writable{.fd = descriptor_, .events = POLLOUT, .revents = 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      const int reason = errno;
      const bool full = reason == ENOSPC || reason == EDQUOT || reason == EFBIG;
      fail(full ? ErrorCode::limit_exceeded : ErrorCode::internal, "cannot write the output: {}",
           std::generic_category().message(reason));
    }
  }
  buffer_.clear();
}

}  // namespace polyhive::cli
