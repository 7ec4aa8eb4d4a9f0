#include "host/bindings/python/waiting.hpp"

#include <unistd.h>

#include <future>

#include "host/base/thread_id.hpp"
#include "host/bindings/python/convert.hpp"

namespace polyhive::python {
namespace {

constexpr std::chrono::milliseconds signal_interval{20};

/// Python runs the handlers of signals on this thread alone.
bool is_main_thread() { return thread_id() == getpid(); }

}  // namespace

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // Before 3.14, an interpreter that is exiting ends a daemon thread here by unwinding it, which would abort.
    for (;;) pause();
  }
}

void Cancellation::cancel() {
  cancelled_ = true;
  for (const auto& added : std::exchange(stops_, {})) {
    if (const Stop stop = added.lock()) stop->cancel();
  }
}

void Cancellation::add(const Stop& stop) {
  if (cancelled_) return stop->cancel();
  std::erase_if(stops_, [](const auto& added) { return added.expired(); });
  stops_.push_back(stop);
}

void wait_until_done(const Stop& stop, const std::function<Result<void>()>& work) {
  if (!is_main_thread()) return value_or_raise(without_gil(work));

  std::future<Result<void>> running = std::async(std::launch::async, std::cref(work));
  while (without_gil([&] { return running.wait_for(signal_interval); }) != std::future_status::ready) {
    if (PyErr_CheckSignals() == 0) continue;
    nb::python_error interruption;
    stop->cancel();
    const Result<void> ended = without_gil([&] { return running.get(); });
    if (!ended && ended.error().code == ErrorCode::outcome_unknown)
      interruption.value().attr("add_note")(text_to_python("outcome_unknown: " + ended.error().message));
    interruption.restore();
    throw nb::python_error();
  }
  value_or_raise(running.get());
}

}  // namespace polyhive::python
