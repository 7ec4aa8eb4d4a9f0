#include "host/cli/process.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>

#include "host/base/characters.hpp"
#include "host/base/out_of_memory.hpp"
#include "host/cli/exit.hpp"

namespace polyhive::cli {
namespace {

// This is never destroyed, because the signal may come while the process exits.
const CancellationToken& interruption = *new CancellationToken;

/// A socket would take the number of a closed standard descriptor, and our output would go to the metastore. The
/// stand-ins are opened the wrong way round, so that using one still fails.
void reserve_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

std::atomic<const CancellationToken*> current_step = nullptr;
std::atomic<int> fatal_signal = 0;
std::atomic<std::chrono::steady_clock::time_point> first_signal_time;

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void interrupt(int signal) {
  if (const CancellationToken* step = current_step) {
    step->cancel();
    if (signal == SIGINT) return;
  }
  const auto now = std::chrono::steady_clock::now();
  if (int none = 0; fatal_signal.compare_exchange_strong(none, signal)) {
    first_signal_time = now;
    return interruption.cancel();
  }
  // `timeout` and a terminal that closes send their signal twice at once. That must not kill the program.
  if (signal == SIGINT || (interruption.cancelled() && now - first_signal_time.load() > std::chrono::seconds(1))) {
    die_of(signal);
  }
}

/// A shell starts a background job with SIGINT ignored, and `nohup` ignores SIGHUP. Both must stay so.
void catch_unless_ignored(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_handler = interrupt;
  action.sa_flags = 0;  // Without SA_RESTART, so that a blocked read or write returns.
  sigaction(signal, &action, nullptr);
}

void print_out_of_memory() { std::fputs("error: limit_exceeded: out of memory\n", stderr); }

std::terminate_handler usual_terminate = nullptr;

/// Static objects, CLI11 and toml++ allocate where no exception can be caught. The exception itself is not always at
/// hand here, but the failed allocation has just set errno.
[[noreturn]] void terminate_cleanly() {
  if (errno == ENOMEM) {
    print_out_of_memory();
    _exit(static_cast<int>(Exit::failure));
  }
  usual_terminate();
  std::abort();
}

/// The priority makes it run before the program's static objects are made.
[[gnu::constructor(101)]] void install_terminate_handler() { usual_terminate = std::set_terminate(terminate_cleanly); }

}  // namespace

CancellationToken prepare_process() {
  reserve_standard_descriptors();
  std::signal(SIGPIPE, SIG_DFL);  // A closed pipe ends us quietly, even under a parent that ignores the signal.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) catch_unless_ignored(signal);
  // The curses library that is bundled with a package does not know where this system describes its terminals.
  setenv("TERMINFO_DIRS", "/etc/terminfo:/lib/terminfo:/usr/share/terminfo", 0);
  return interruption;
}

void die_if_interrupted() {
  if (fatal_signal != 0) die_of(fatal_signal);
}

InterruptibleStep::InterruptibleStep() {
  current_step = &token;
  if (interruption.cancelled()) token.cancel();
}

InterruptibleStep::~InterruptibleStep() { current_step = nullptr; }

void print_diagnostic(std::string_view label, std::string_view message) {
  const std::string line = std::string(label) + ": " + visible(message) + '\n';
  std::fputs(line.c_str(), stderr);
}

void print_error(const Error& error) {
  if (!best_effort([&] { print_diagnostic("error", std::string(name_of(error.code)) + ": " + error.message); })) {
    print_out_of_memory();
  }
}

void print_log(LogLevel level, std::string_view message) {
  best_effort([&] {
    print_diagnostic(level == LogLevel::warning ? "warning" : level == LogLevel::info ? "info" : "debug", message);
  });
}

}  // namespace polyhive::cli
