#include "host/connection/pool.hpp"

#include <algorithm>

#include "host/base/attempt.hpp"

namespace polyhive::connection {
namespace {

/// The most idle connections over all identities, unless `max_connections` is higher. Each holds a thread of the
/// server.
constexpr std::size_t max_idle_connections = 64;

/// A firewall or a reboot ends a connection silently. A write would find that out too late to be sent again, and a read
/// only at its deadline, so a connection that has been idle for this long must first answer within this long.
constexpr std::chrono::seconds longest_unchecked_pause{2};

bool answers(Connection& connection, const ModuleCall& call) {
  const Deadline soon = call.deadline.share(2).within(longest_unchecked_pause);
  const ModuleCall check{call.operation, {}, call.context, soon, call.counters};
  return attempt([&] { connection.perform(op::GetReportedVersion{}, {check}); }).ok();
}

}  // namespace

/// Holds one of this identity's connections until it is destroyed. A new connection is opened only when none is idle,
/// so limiting the leases also limits the connections.
class Pool::Lease {
 public:
  Lease(Pool& pool, const Attempt& attempt)
      : pool_(pool), is_shared_(attempt.call.relay == nullptr || attempt.call.relay->call.method != nullptr) {
    const CallContext& context = attempt.call.context;
    Idle& mine = mine_.emplace_back(Idle{{context.user, context.groups, context.credentials}});
    mine.settings = context.connection_settings;
    const PoolOptions& options = pool.settings_.options.pool;
    std::unique_lock lock(pool.mutex_);
    pool.queue_.push_back(this);
    try {
      attempt.call.deadline.share(std::min<std::size_t>(attempt.endpoints_left, 2))
          .wait(called_, lock, [&] { return has_turn(); }, "waiting for a free connection; see pool.max_connections");
    } catch (...) {
      end_turn();
      throw PoolExhausted(current_error());
    }
    const Clock::time_point now = Clock::now();
    const auto first_expired = std::ranges::find_if(pool.idle_, [&](const Idle& idle) {
      return std::chrono::floor<std::chrono::milliseconds>(now - idle.since) >= options.max_idle_time;
    });
    std::list<Idle> expired;
    expired.splice(expired.end(), pool.idle_, first_expired, pool.idle_.end());
    for (auto idle = pool.idle_.begin(); is_shared_ && !connection && idle != pool.idle_.end();) {
      if (idle->identity != mine.identity || idle->settings != mine.settings) {
        ++idle;
        continue;
      }
      if (idle->connection->is_reusable()) connection = std::move(idle->connection);
      pause = now - idle->since;
      idle = pool.idle_.erase(idle);
    }
    lock.unlock();
    close(expired);
  }

  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  ~Lease() {
    if (connection && !(is_shared_ && connection->is_reusable())) connection.reset();
    const std::scoped_lock lock(pool_.mutex_);
    end_turn();
    if (!connection) return;
    mine_.front().connection = std::move(connection);
    mine_.front().since = Clock::now();
    pool_.idle_.splice(pool_.idle_.begin(), mine_);
    if (pool_.idle_.size() > std::max(max_idle_connections, pool_.settings_.options.pool.max_connections)) {
      mine_.splice(mine_.end(), pool_.idle_, std::prev(pool_.idle_.end()));  // It closes once the lock is free.
    }
  }

  /// Keeps the connection, but no longer counts against the limit.
  void step_aside() {
    const std::scoped_lock lock(pool_.mutex_);
    end_turn();
  }

  std::unique_ptr<Connection> connection;
  Clock::duration pause{};  ///< How long `connection` had been idle.

 private:
  bool has_same_identity(const Lease* other) const { return other->mine_.front().identity == mine_.front().identity; }

  /// Of the leases of one identity, the `max_connections` that came first have a turn.
  bool has_turn() const {
    std::size_t ahead = 0;
    for (const Lease* other : pool_.queue_) {
      if (other == this) break;
      if (has_same_identity(other) && ++ahead == pool_.settings_.options.pool.max_connections) return false;
    }
    return true;
  }

  /// Wakes only the lease whose turn has come. Waking all would cost more than a call.
  void end_turn() {
    if (std::erase(pool_.queue_, this) == 0) return;
    std::size_t place = 0;
    for (Lease* other : pool_.queue_) {
      if (has_same_identity(other) && ++place == pool_.settings_.options.pool.max_connections)
        return other->called_.notify_one();
    }
  }

  Pool& pool_;
  bool is_shared_;        ///< A method that Polyhive does not know may leave anything behind on its connection.
  std::list<Idle> mine_;  ///< The one entry is made beforehand, since the destructor must not allocate.
  std::condition_variable called_;
};

loader::Reply Pool::perform(const Attempt& attempt) {
  Lease lease(*this, attempt);
  const Reservation::Turn turn(attempt.call.memory, [&lease] { lease.step_aside(); });
  if (lease.connection && lease.pause > longest_unchecked_pause && !answers(*lease.connection, attempt.call)) {
    lease.connection.reset();
    attempt.call.deadline.check("checking an idle connection");
    close_idle();
  }
  for (bool second_try = false;; second_try = true) {
    const bool reused = lease.connection != nullptr;
    if (!reused) lease.connection = open(attempt);
    try {
      return lease.connection->perform(attempt);
    } catch (const CutShort&) {
      throw;
    } catch (const Failure& failure) {
      const bool stale = lease.connection->is_outdated() || (reused && failure.code() == ErrorCode::unavailable);
      if (!stale || second_try) throw;
      settings_.log(endpoint_, LogLevel::info, fmt::format("replacing a connection: {}", failure.what()));
      ++attempt.call.counters.retries;
      lease.connection.reset();
    }
  }
}

std::unique_ptr<Connection> Pool::open(const Attempt& attempt) {
  const net::Caller caller = settings_.connector.caller(attempt.call.context.user, attempt.call.context.credentials);
  try {
    if (settings_.connector.needs_token(caller)) return open_by_proxy(attempt);
    return std::make_unique<Connection>(settings_, endpoint_, caller, attempt);
  } catch (const net::Mismatch& mismatch) {
    throw Unopened(mismatch.error(), mismatch.step());
  } catch (const Failure& failure) {
    using enum ErrorCode;
    constexpr ErrorCode of_an_endpoint[] = {unavailable, timeout, unauthenticated, protocol_error, version_mismatch};
    if (std::ranges::count(of_an_endpoint, failure.code()) == 0) throw;
    throw Unopened(failure.error());
  }
}

// A server checks a token only at the log-in, so each token serves one connection and is cancelled at once.
std::unique_ptr<Connection> Pool::open_by_proxy(const Attempt& attempt) {
  const std::string& user = attempt.call.context.user;
  const std::string proxy_user = settings_.connector.own_user();
  const Attempt aside{attempt.call, attempt.endpoints_left};
  Connection proxy(settings_, endpoint_, {proxy_user}, aside);
  std::string token;
  try {
    token = proxy.perform(op::GetDelegationToken{user, proxy_user}, aside);
  } catch (const Failure& failure) {
    if (failure.code() != ErrorCode::server_error && failure.code() != ErrorCode::permission_denied) throw;
    fail(ErrorCode::permission_denied, "{} cannot call as {} unless the server lists it as a proxy user: {}",
         proxy_user, user, failure.what());
  }
  auto connection = polyhive::attempt(
      [&] { return std::make_unique<Connection>(settings_, endpoint_, net::Caller{user, token}, attempt); });
  const auto cancelled = polyhive::attempt([&] { proxy.perform(op::CancelDelegationToken{token}, aside); });
  if (!cancelled) {
    settings_.log(endpoint_, LogLevel::info, "a used token is left to expire: " + cancelled.error().message);
  }
  return value_of(std::move(connection));
}

void Pool::close(std::list<Idle>& connections) noexcept {
  bool is_silent = false;
  for (const Idle& idle : connections) {
    if (is_silent) idle.connection->abandon();
    if (!idle.connection->take_back_settings()) is_silent = true;
  }
  connections.clear();
}

void Pool::close_idle() {
  const std::scoped_lock lock(mutex_);
  for (const Idle& idle : idle_) idle.connection->abandon();
  idle_.clear();
}

}  // namespace polyhive::connection
