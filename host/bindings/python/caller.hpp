// What a Python client holds, and the locks that it takes.
#pragma once

#include <unistd.h>

#include <mutex>

#include "host/base/thread_id.hpp"
#include "host/bindings/python/waiting.hpp"
#include "polyhive/client.hpp"

namespace polyhive::python {

/// A client, with the options that its calls are given. The GIL must be held.
struct Caller {
  Client client;
  std::shared_ptr<const ClientOptions> settings;  ///< Those that `client` was opened with.
  CallOptions options{};
  std::shared_ptr<Cancellation> cancellation{};
  bool partial = false;

  /// The options of one call, listing or lock, which `stop` must outlive.
  struct Call {
    Stop stop;
    CallOptions options;
    std::shared_ptr<Names> skipped{};  ///< Why each metastore was left out of a partial answer.

    void warn_of_skipped() const {
      if (!skipped) return;
      for (const std::string& reason : *skipped) {
        if (PyErr_WarnFormat(PyExc_RuntimeWarning, 2, "%s", reason.c_str()) != 0) throw nanobind::python_error();
      }
    }
  };

  Call begin() const {
    Call call{std::make_shared<const CancellationToken>(), options};
    call.options.cancellation = *call.stop;
    call.options.thread = thread_id();  // The main thread's calls run on another, so that Ctrl-C can end them.
    if (cancellation) cancellation->add(call.stop);
    if (partial) {
      call.skipped = std::make_shared<Names>();
      call.options.on_skipped = [skipped = call.skipped](const Error& error) { skipped->push_back(error.message); };
    }
    return call;
  }

  /// Performs the method of that name in polyhive._operations, whose arguments are `keywords`.
  nanobind::object perform(std::string_view method, const nanobind::dict& keywords) const;
};

/// A LockGuard that any Python thread may use. All but the constructor need the GIL.
class HeldLock {
 public:
  HeldLock(LockGuard guard, Stop stop) : id_(guard.id()), guard_(std::move(guard)), stop_(std::move(stop)) {}

  ~HeldLock() {
    const WithoutGil released;
    guard_.reset();
  }

  std::int64_t id() const { return id_; }

  void check() {
    wait_until_done(stop_, [this] {
      const std::scoped_lock turn(mutex_);
      return guard_->check();
    });
  }

  /// Nothing but the timeout ends this: a lock that is left behind stops every other writer.
  void release() {
    value_or_raise(without_gil([this] {
      const std::scoped_lock turn(mutex_);
      return guard_->release();
    }));
  }

 private:
  std::int64_t id_;
  std::mutex mutex_;
  std::optional<LockGuard> guard_;
  Stop stop_;
};

/// Adds the functions that polyhive._migration calls.
void define_migration(nanobind::module_& module);

/// Adds what polyhive._scan and polyhive._reading use.
void define_scans(nanobind::module_& module);

/// Adds what polyhive._transaction uses.
void define_transactions(nanobind::module_& module);

}  // namespace polyhive::python
