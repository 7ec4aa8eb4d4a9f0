#include "host/net/aws/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>

#include "abi/base/folder.hpp"
#include "abi/base/text.hpp"
#include "host/base/descriptor.hpp"
#include "host/base/number.hpp"
#include "host/net/aws/provider.hpp"

namespace polyhive::aws {
namespace {

constexpr int process_poll_milliseconds = 10;

/// A pipe from a child process, and what has come through it.
struct Output {
  Output() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(ErrorCode::unavailable, "cannot make a pipe: {}", last_system_error());
    ours = Descriptor(ends[0]);
    const Descriptor first(ends[1]);
    // If the engine has closed its standard streams, the pipe would otherwise have the number of one of them.
    theirs = Descriptor(fcntl(first.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    if (!theirs || fcntl(ours.get(), F_SETFL, O_NONBLOCK) != 0) {
      fail(ErrorCode::unavailable, "cannot make a pipe: {}", last_system_error());
    }
  }

  /// Reads what is there, without waiting.
  void drain() {
    std::array<char, 16384> buffer{};
    while (ours) {
      const ssize_t size = read(ours.get(), buffer.data(), buffer.size());
      if (size < 0) return;
      if (size == 0) ours = Descriptor();
      text.append(buffer.data(), static_cast<std::size_t>(size));
      if (text.size() > max_answer_bytes)
        fail(ErrorCode::limit_exceeded, "it printed more than {} MiB", max_answer_bytes >> 20U);
    }
  }

  Descriptor ours;
  Descriptor theirs;
  std::string text;
};

/// The descriptors that a child would inherit, besides the standard three.
std::vector<int> inheritable_descriptors() {
  std::vector<int> found;
  std::error_code no_proc;
  for (const std::filesystem::path& entry : entries_of("/proc/self/fd", no_proc)) {
    const int descriptor = number_in<int>(entry.filename().native()).value_or(0);
    if (descriptor > STDERR_FILENO && fcntl(descriptor, F_GETFD) == 0) found.push_back(descriptor);
  }
  return found;
}

/// A running program, which is killed if it has not ended when this is destroyed. It stays in the caller's process
/// group, so that it can ask for a password on the terminal.
class Child {
 public:
  Child(Names words, const Output& out, const Output& err) {
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const std::vector<int> inherited = inheritable_descriptors();

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, out.theirs.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, err.theirs.get(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (const int descriptor : inherited) posix_spawn_file_actions_addclose(&files, descriptor);

    // The child does not take over the signals that the engine blocks or ignores.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const int error = posix_spawnp(&process_, arguments.front(), &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error == 0) return;
    fail(error == EAGAIN || error == ENOMEM ? ErrorCode::unavailable : ErrorCode::unauthenticated,
         "cannot start {}: {}", words.front(), std::generic_category().message(error));
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (!is_running()) return;
    kill(process_, SIGKILL);
    while (waitpid(process_, &status_, 0) < 0 && errno == EINTR) continue;
  }

  /// If the engine reaps children itself, the status is lost, and only the output can show a failure.
  bool is_running() {
    if (process_ != 0 && waitpid(process_, &status_, WNOHANG) != 0) process_ = 0;
    return process_ != 0;
  }

  int status() const { return status_; }

 private:
  pid_t process_ = 0;
  int status_ = 0;
};

std::string output_of(std::string_view command, const Deadline& deadline) {
  Output out;
  Output err;
  Child child(split_command(command), out, err);
  out.theirs = Descriptor();
  err.theirs = Descriptor();
  // The end of the process counts, and not that of the pipes, which an agent that it has started may keep open.
  for (bool is_running = true; is_running;) {
    deadline.check("waiting for it to end");
    std::array<pollfd, 2> watched = {{{out.ours.get(), POLLIN, 0}, {err.ours.get(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), process_poll_milliseconds);
    is_running = child.is_running();
    out.drain();
    err.drain();
  }
  const int status = child.status();
  if (status == 0) return std::move(out.text);
  const std::string_view complaints = trim(err.text);
  fail(ErrorCode::unauthenticated, "it {} {}{}{}", WIFSIGNALED(status) ? "died of signal" : "ended with status",
       WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status), complaints.empty() ? "" : ": ",
       excerpt(split(complaints, '\n').back()));
}

}  // namespace

Names split_command(std::string_view command) {
  Names words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char letter = command[at];
    if (quote == 0 && contains(" \t\r\n", {&letter, 1})) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    const std::string_view next = command.substr(at + 1, 1);
    if (letter == '\\' && !next.empty() && (quote == 0 || (quote == '"' && (next == "\"" || next == "\\")))) {
      words.back() += command[++at];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) fail(ErrorCode::invalid_argument, "the command has a quote that is not closed");
  if (words.empty() || command.find('\0') != std::string_view::npos) {
    fail(ErrorCode::invalid_argument, "the command is empty, or has a zero byte");
  }
  return words;
}

Source credential_process(const Profile& profile) {
  const std::string command = profile["credential_process"];
  return {"the credential_process of the profile " + profile.name,
          {"process", profile.name, command},
          [command](const net::Io& io) {
            Parameters answer = members_of_answer(output_of(command, io.deadline));
            if (answer["Version"] != "1") fail(ErrorCode::unauthenticated, "the Version in the answer is not 1");
            return grant_in(answer, {"AccessKeyId", "SecretAccessKey", "SessionToken"});
          }};
}

}  // namespace polyhive::aws
