// A module that crashes or hangs, in a helper process.

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <semaphore>

#include "tests/support/connections.hpp"

namespace polyhive::test {
namespace {

class Unstable {
 public:
  /// The module answers with the id of its process.
  Result<std::string> ask(const std::string& words, const CallOptions& options = {}) const {
    return client->get_connection_setting({words}, options);
  }

  pid_t helper() const { return std::stoi(ok(ask("nothing"))); }

  /// A call that hangs once its request has arrived, until `token` is cancelled.
  std::future<std::string> start_hanging(const std::string& words, const CancellationToken& token) {
    auto call = std::async(std::launch::async, [=, this] { return report(ask(words, {.cancellation = token})); });
    arrivals.acquire();
    return call;
  }

  std::counting_semaphore<> arrivals{0};
  fake::Listener server{[this](const fake::Socket& socket) {
    for (;;) arrivals.release(static_cast<std::ptrdiff_t>(socket.receive().size()));
  }};
  std::optional<Client> client = ok(Client::open({.uri = server.uri(),
                                                  .hive_version = "unstable",
                                                  .modules = {POLYHIVE_UNSTABLE_MODULE},
                                                  .isolation = Isolation::process,
                                                  .pool = {.max_connections = 2},
                                                  .timeout = patience}));
};

bool exists(pid_t process) { return std::filesystem::exists("/proc/" + std::to_string(process)); }

TEST_CASE_METHOD(Unstable, "A helper is another process, serves call after call, and ends with its client") {
  const pid_t first = helper();
  CHECK(first != getpid());
  CHECK(helper() == first);
  client.reset();
  CHECK_FALSE(exists(first));
}

TEST_CASE_METHOD(Unstable, "A helper that does not answer when its client closes is killed") {
  const pid_t stopped = helper();
  kill(stopped, SIGSTOP);
  client.reset();
  CHECK_FALSE(exists(stopped));
}

TEST_CASE_METHOD(Unstable, "A crash fails one call with its cause, and the next call works") {
  const pid_t first = helper();
  SECTION("a signal") {
    CHECK_THAT(report(ask("read crash")), Fails(ErrorCode::bad_module, "signal 11", "get_connection_setting"));
  }
  SECTION("an exit") { CHECK_THAT(report(ask("exit")), Fails(ErrorCode::bad_module, "status 7")); }
  CHECK_FALSE(exists(first));
  CHECK(helper() != first);
}

TEST_CASE_METHOD(Unstable, "A crash has an unknown outcome only if a write may have left, which is sent once") {
  CHECK_THAT(report(client->cancel_delegation_token({"crash"})), Fails(ErrorCode::bad_module));
  CHECK_THAT(report(client->cancel_delegation_token({"write crash"})), Fails(ErrorCode::outcome_unknown, "signal 11"));
  arrivals.acquire();
  CHECK(server.accepted() == 2);
  CHECK_FALSE(arrivals.try_acquire());
}

TEST_CASE_METHOD(Unstable, "A hang ends at the deadline, and so does the helper") {
  const pid_t first = helper();
  CHECK_THAT(report(ask("hang", {.timeout = 300ms})), Fails(ErrorCode::timeout));
  CHECK_FALSE(exists(first));
  CHECK(helper() != first);
}

TEST_CASE_METHOD(Unstable, "Cancelling ends a hang, with an unknown outcome after a write") {
  const bool writes = GENERATE(false, true);
  const CancellationToken token;
  auto call = start_hanging(writes ? "write hang" : "read hang", token);
  token.cancel();
  CHECK_THAT(call.get(), Fails(writes ? ErrorCode::outcome_unknown : ErrorCode::cancelled));
  CHECK(outcome(ask("nothing")) == "ok");
}

TEST_CASE_METHOD(Unstable, "A crash leaves the calls beside it alone, and helpers are bounded as connections are") {
  const CancellationToken token;
  auto first = start_hanging("read hang", token);
  CHECK_THAT(report(ask("crash")), Fails(ErrorCode::bad_module));
  auto second = start_hanging("read hang", token);
  CHECK_THAT(report(ask("nothing", {.timeout = 100ms})), Fails(ErrorCode::timeout, "pool.max_connections"));
  token.cancel();
  CHECK_THAT(first.get(), Fails(ErrorCode::cancelled));
  CHECK_THAT(second.get(), Fails(ErrorCode::cancelled));
}

TEST_CASE_METHOD(Unstable, "A helper that has died while idle is replaced without an error") {
  const pid_t first = helper();
  kill(first, SIGKILL);
  siginfo_t ending;
  const int engine_collects_it = GENERATE(WNOWAIT, 0);
  REQUIRE(waitid(P_PID, static_cast<id_t>(first), &ending, WEXITED | engine_collects_it) == 0);
  CHECK(helper() != first);
}

TEST_CASE_METHOD(Unstable, "A helper holds none of the engine's files open") {
  int ends[2];
  REQUIRE(pipe2(ends, O_NONBLOCK) == 0);
  helper();
  close(ends[1]);
  char byte = 0;
  CHECK(read(ends[0], &byte, 1) == 0);
  close(ends[0]);
}

TEST_CASE("A silent server is named as it is without a helper") {
  const fake::Server server({{"get_all_databases", stall}});
  ClientOptions options = options_for(server.uri());
  options.isolation = Isolation::process;
  CHECK_THAT(report(ok(Client::open(options)).list_databases({}, {.timeout = 3s})),
             Fails(ErrorCode::timeout, server.uri()));
}

}  // namespace
}  // namespace polyhive::test
