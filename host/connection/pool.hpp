// The connections to one endpoint.
#pragma once

#include <list>

#include "host/connection/connection.hpp"

namespace polyhive::connection {

/// The time to wait for a connection has passed. The endpoint may be busy, and not at fault.
class PoolExhausted : public Failure {
 public:
  using Failure::Failure;
};

/// No connection could be opened, for a reason that may lie with this endpoint alone. Nothing of the call was sent.
class Unopened : public Failure {
 public:
  explicit Unopened(Error error, std::optional<Step> step = {}) : Failure(std::move(error)), step_(step) {}

  /// Returns the step that is to blame, if it differs from the step that failed.
  std::optional<Step> step() const { return step_; }

 private:
  std::optional<Step> step_;
};

/// Thread-safe. A connection serves one identity, and each identity has a bounded number.
class Pool {
 public:
  Pool(ConnectionSettings& settings, net::Endpoint endpoint) : settings_(settings), endpoint_(std::move(endpoint)) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { close(idle_); }

  const net::Endpoint& endpoint() const { return endpoint_; }

  /// An idle connection that turns out to be dead or outdated is replaced, once.
  loader::Reply perform(const Attempt& attempt);

  /// A new connection for the call's identity, which the pool does not count.
  std::unique_ptr<Connection> open(const Attempt& attempt);

  void close_idle();

 private:
  using Clock = Deadline::Clock;

  struct Idle {
    Identity identity;
    std::optional<Parameters> settings{};  ///< The caller's own connection settings.
    std::unique_ptr<Connection> connection{};
    Clock::time_point since{};
  };

  class Lease;

  /// Waits at most once for a server that has stopped answering. No lock should be held.
  static void close(std::list<Idle>& connections) noexcept;

  std::unique_ptr<Connection> open_by_proxy(const Attempt& attempt);

  ConnectionSettings& settings_;
  net::Endpoint endpoint_;

  std::mutex mutex_;
  std::vector<Lease*> queue_;  ///< The calls in flight and those that wait, in the order of their arrival.
  std::list<Idle> idle_;       ///< The most recently used first.
};

}  // namespace polyhive::connection
