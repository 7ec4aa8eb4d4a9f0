#include "host/connection/isolation/isolated.hpp"

#include <algorithm>
#include <list>

#include "host/base/attempt.hpp"
#include "host/connection/isolation/helper.hpp"
#include "host/connection/replicas.hpp"

namespace polyhive::isolation {
namespace {

using Clock = Deadline::Clock;

struct Idle {
  std::unique_ptr<Helper> helper;
  Clock::time_point since;
};

/// Ends helpers, after letting them close their connections. One that was only killed would leave its connection
/// settings on an old server. No lock should be held.
void dismiss(std::list<Idle> helpers) noexcept {
  const Deadline deadline(std::chrono::seconds(2), {});
  for (const Idle& idle : helpers) {
    if (idle.helper->is_running())
      std::ignore = attempt([&] { idle.helper->perform({.closes = true}, deadline, nullptr); });
  }
  helpers.clear();
}

class Isolated final : public connection::Metastore {
 public:
  explicit Isolated(const ClientOptions& options) : options_(options), unconnected_(options) {}
  Isolated(const Isolated&) = delete;
  Isolated& operator=(const Isolated&) = delete;
  ~Isolated() override { dismiss(std::move(idle_)); }

  loader::Reply perform(const connection::ModuleCall& call) override {
    const auto turn = lock_manager_.take_turn(call);
    HelperRequest order{std::string(call.operation.name), {call.request}, call.context};
    if (call.relay != nullptr) {
      order.request.data = call.relay->call.message;
      order.relay_exactly = call.relay->exact;
    }
    Outcome outcome = run(std::move(order), call.deadline, call.memory);
    call.counters = outcome.counters;  // Nothing of this call is sent from this process.
    if (outcome.error) throw Failure(*outcome.error);
    loader::Reply reply{std::move(outcome.reply.data), {}};
    for (connection::CopiedArray& batch : outcome.batches) {
      reply.batches.push_back(
          connection::restore_batch(std::make_shared<const connection::CopiedArray>(std::move(batch))));
    }
    return reply;
  }

  std::string own_user() override { return unconnected_.own_user(); }

  std::vector<StepReport> diagnose(CallContext context, const Deadline& deadline) override {
    const Outcome outcome = run({.context = std::move(context)}, deadline, nullptr);
    if (outcome.error) throw Failure(*outcome.error);
    return cbor::decode<std::vector<StepReport>>(outcome.reply.data);
  }

 private:
  Outcome run(HelperRequest order, const Deadline& deadline, Reservation* memory) {
    deadline.check("waiting to start");
    dismiss(take_expired());
    std::unique_ptr<Helper> helper = take_turn(deadline);
    bool has_turn = true;
    Result<Outcome> outcome = attempt([&] {
      const Reservation::Turn turn(memory, [&] { end_turn(has_turn); });
      if (!helper) helper = std::make_unique<Helper>(options_);
      return helper->perform(std::move(order), deadline, memory);
    });
    // A helper that cannot be kept ends with this call, which has its outcome all the same.
    static_cast<void>(attempt([&] { dismiss(keep(std::move(helper))); }));
    end_turn(has_turn);
    return value_of(std::move(outcome));
  }

  std::list<Idle> take_expired() {
    const std::scoped_lock lock(mutex_);
    const auto first_fresh = std::ranges::find_if(idle_, [&](const Idle& idle) {
      return std::chrono::floor<std::chrono::milliseconds>(Clock::now() - idle.since) < options_.pool.max_idle_time;
    });
    std::list<Idle> expired;
    expired.splice(expired.end(), idle_, idle_.begin(), first_fresh);
    return expired;
  }

  /// Waits until the caller may use a helper. Returns an idle one, or null if the caller must start one.
  std::unique_ptr<Helper> take_turn(const Deadline& deadline) {
    std::unique_lock lock(mutex_);
    const auto has_room = [&] { return busy_ < options_.pool.max_connections; };
    deadline.wait(released_, lock, has_room, "waiting for a free helper process; see pool.max_connections");
    ++busy_;
    std::erase_if(idle_, [](const Idle& idle) { return !idle.helper->is_running(); });
    if (idle_.empty()) return nullptr;
    std::unique_ptr<Helper> helper = std::move(idle_.back().helper);
    idle_.pop_back();
    return helper;
  }

  /// Returns the helper if there is no room for it.
  std::list<Idle> keep(std::unique_ptr<Helper> helper) {
    std::list<Idle> surplus;
    const std::scoped_lock lock(mutex_);
    std::list<Idle>& place = idle_.size() < options_.pool.max_connections ? idle_ : surplus;
    if (helper) place.push_back({std::move(helper), Clock::now()});
    return surplus;
  }

  void end_turn(bool& has_turn) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(has_turn, false)) --busy_;
    released_.notify_all();
  }

  const ClientOptions& options_;
  connection::Replicas unconnected_;  ///< Checks the options and the modules' notes, and knows the credentials.
  connection::LockManager lock_manager_;

  std::mutex mutex_;
  std::condition_variable released_;
  std::size_t busy_ = 0;
  std::list<Idle> idle_;  ///< The most recently used last.
};

}  // namespace

std::unique_ptr<connection::Metastore> in_helpers(const ClientOptions& options) {
  return std::make_unique<Isolated>(options);
}

}  // namespace polyhive::isolation
