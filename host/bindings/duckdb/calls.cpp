#include "host/bindings/duckdb/calls.hpp"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <future>

namespace polyhive::duck {
namespace {

constexpr std::chrono::milliseconds signal_interval{20};

/// A few functions of Python's stable ABI, which are null in any other program.
class Python {
 public:
  bool runs_this_thread() const {
    return is_initialized_ != nullptr && syscall(SYS_gettid) == getpid() && is_initialized_() != 0;
  }

  /// Runs the handlers of signals that have come, and tells whether one raised, as that of Ctrl-C does.
  bool is_interrupted() const {
    const int state = take_lock_();
    const bool has_raised = check_signals_() != 0;
    if (has_raised) clear_error_();
    release_lock_(state);
    return has_raised;
  }

 private:
  template <class Function>
  static Function* find(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
  }

  int (*is_initialized_)() = find<int()>("Py_IsInitialized");
  int (*take_lock_)() = find<int()>("PyGILState_Ensure");
  void (*release_lock_)(int) = find<void(int)>("PyGILState_Release");
  int (*check_signals_)() = find<int()>("PyErr_CheckSignals");
  void (*clear_error_)() = find<void()>("PyErr_Clear");
};

}  // namespace

CallOptions options_of(ClientContext& context) {
  const std::shared_ptr<std::atomic<bool>> flag(std::shared_ptr<void>(), &context.interrupted);
  // A catalog may show an ACID table, since the plan of its scan is refused.
  return {.cancellation = CancellationToken(flag), .acid_aware = true};
}

void run_interruptibly(ClientContext& context, const std::function<void()>& work) {
  static const Python python;
  if (!python.runs_this_thread()) return work();
  std::future<void> running = std::async(std::launch::async, std::cref(work));
  while (running.wait_for(signal_interval) != std::future_status::ready) {
    if (python.is_interrupted()) context.Interrupt();
  }
  running.get();
}

}  // namespace polyhive::duck
