#pragma once

#include <sys/syscall.h>
#include <unistd.h>

namespace polyhive {

/// Returns the kernel's id of the calling thread. glibc has its own `gettid` only since 2.30.
inline pid_t thread_id() { return static_cast<pid_t>(syscall(SYS_gettid)); }

}  // namespace polyhive
