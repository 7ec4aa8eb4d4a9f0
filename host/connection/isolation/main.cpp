// The helper process: the loader, the modules and the channels of one client, for one call at a time.

#include <fcntl.h>
#include <poll.h>

#include <cstdio>
#include <filesystem>
#include <thread>

#include "abi/base/folder.hpp"
#include "host/base/attempt.hpp"
#include "host/connection/isolation/message_socket.hpp"
#include "host/connection/isolation/messages.hpp"
#include "host/connection/replicas.hpp"
#include "host/settings/packing.hpp"

namespace polyhive::isolation {
namespace {

const Deadline never(std::chrono::milliseconds::max(), {});

/// A file or a socket that the engine closes must not stay open here.
void close_inherited_descriptors() {
  std::error_code ignored;
  for (const std::filesystem::path& entry : entries_of("/proc/self/fd", ignored)) {
    const int descriptor = std::stoi(entry.filename());
    if (descriptor > helper_descriptor) close(descriptor);
  }
}

/// Ends the process when its client has gone, even while a module hangs.
[[noreturn]] void watch_client() {
  for (pollfd client{helper_descriptor, POLLRDHUP, 0}; poll(&client, 1, -1) <= 0;) continue;
  _exit(0);
}

class Server {
 public:
  Server() {
    const auto setup = socket_.receive<Setup>(never);
    options_ = settings::unpack(setup.options.data);
    if (!setup.wants_log) return;
    options_.log = [this](LogLevel level, std::string_view message) {
      tell({.log = LogLine{static_cast<std::int32_t>(level), std::string(message)}});
    };
  }

  [[noreturn]] void run() {
    for (;;) {
      const auto order = socket_.receive<HelperRequest>(never);
      Outcome outcome;
      const Result<void> result = attempt([&] { perform(order, outcome); });
      if (!result) outcome.error = result.error();
      tell({.outcome = std::move(outcome)});
    }
  }

 private:
  void tell(const HelperMessage& notice) {
    const std::scoped_lock lock(sending_);
    socket_.send(notice, never);
  }

  void perform(const HelperRequest& order, Outcome& outcome) {
    if (order.closes) return metastore_.reset();
    const Deadline deadline(std::chrono::milliseconds(order.milliseconds), {});
    if (!metastore_) metastore_.emplace(options_);
    if (!order.operation) {
      outcome.reply = {cbor::encode(metastore_->diagnose(order.context, deadline))};
      return;
    }
    const auto ask_leave = [this] {
      tell({.wants_to_write = true});
      socket_.receive<Nothing>(never);
    };
    const Declaration operation{*order.operation, Effect::write};  // Below the cache, only its name counts.
    connection::ModuleCall call{operation, order.request.data, order.context, deadline, outcome.counters, ask_leave};
    std::optional<connection::Relay> relay;
    if (order.relay_exactly) call.relay = &relay.emplace(protocol::Call(call.request), *order.relay_exactly);
    loader::Reply reply = metastore_->perform(call);
    outcome.reply = {std::move(reply.cbor)};
    for (loader::RecordBatch& batch : reply.batches)
      outcome.batches.push_back(connection::copy_batch(std::move(batch)));
  }

  MessageSocket socket_{Descriptor(helper_descriptor)};
  std::mutex sending_;
  ClientOptions options_;
  std::optional<connection::Replicas> metastore_;
};

}  // namespace
}  // namespace polyhive::isolation

int main() {
  using namespace polyhive::isolation;
  if (fcntl(helper_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("The Polyhive library starts this program, for the setting isolation = \"process\".\n", stderr);
    return 2;
  }
  close_inherited_descriptors();
  std::thread(watch_client).detach();
  static_cast<void>(polyhive::attempt([] { Server().run(); }));
  _exit(1);
}
