#include "host/operations/locks/held_lock.hpp"

#include <algorithm>
#include <random>

#include "host/base/out_of_memory.hpp"
#include "host/base/thread_id.hpp"
#include "host/operations/locks/lock_book.hpp"
#include "host/operations/locks/lock_owner.hpp"
#include "host/operations/locks/lock_tables.hpp"
#include "host/operations/perform.hpp"
#include "polyhive/lock.hpp"

namespace polyhive {
namespace detail {
namespace {

using namespace std::chrono_literals;

using Clock = Deadline::Clock;

/// How often a waiter looks for locks whose processes have died. It releases one at the second look, so that a write
/// which the process had just sent has time to land.
constexpr auto reclaim_interval = 500ms;

/// The time allowed for each step of withdrawing a lock after the call's deadline. A lock that was left behind would
/// stop every other writer.
constexpr auto grace = 1s;

/// Sends a lock operation that is safe to repeat. Under contention these deadlock in the server's database, which old
/// servers report as their own fault; giving up then would leave the lock in everyone's way.
template <class Operation>
typename Operation::Response send_persistently(operations::ClientCall call, const Operation& request) {
  constexpr int tries = 5;
  for (int tried = 1;; ++tried) {
    try {
      return call.send(request);
    } catch (const Failure& failure) {
      if (failure.code() != ErrorCode::server_error || tried == tries) throw;
    }
    call.deadline().sleep(50ms * tried, "waiting for the server's lock manager");
  }
}

/// Runs a step of withdrawing a lock, and repeats it for a while if there is no memory for it.
template <class Step>
auto attempt_through_shortage(const Step& step) noexcept {
  for (const Clock::time_point end = Clock::now() + grace;; std::this_thread::sleep_for(10ms)) {
    auto result = attempt(step);
    if (result || result.error().code != ErrorCode::limit_exceeded || Clock::now() >= end) return result;
  }
}

/// A released lock passes on only when the next waiter polls, and everyone in the queue loses that time. So the pause
/// is a small part of the wait so far, but at least twice as long as the last poll took, to spare a slow server.
Clock::duration next_pause(Clock::duration waited, Clock::duration last_question) {
  return std::clamp<Clock::duration>(std::max(waited / 40, 2 * last_question), 2ms, 500ms);
}

[[noreturn]] void refuse_lost(std::int64_t id) {
  fail(ErrorCode::conflict, "lock {} is no longer held: it was released, or it expired", id);
}

std::string describe(const LockTarget& target) {
  return target.database + (target.table ? "." + *target.table : "") +
         (target.partition ? "/" + *target.partition : "");
}

}  // namespace

std::optional<LockState> state_of_lock(const operations::ClientCall& call, std::int64_t id) {
  std::optional<LockState> state;
  succeeds_unless(ErrorCode::not_found, [&] { state = send_persistently(call, op::CheckLock{id}).state; });
  return state;
}

void require_held(const operations::ClientCall& call, std::int64_t id) {
  if (!succeeds_unless(ErrorCode::not_found, [&] { send_persistently(call, op::HeartbeatLock{id}); })) {
    refuse_lost(id);
  }
}

HeldLock::HeldLock(const operations::ClientCall& call, op::Lock request, Scope scope) : opener_(call) {
  operations::prepare_lock(request);
  const LockStatus status = ask_for(request);
  id_ = status.id;
  try {
    await(status, request);
    outlives_call_ = scope == Scope::beyond;
    heartbeats_ = std::thread([this, released = stopping_.get_future()] { keep_alive(released); });
    if (outlives_call_) call.backend().locks->add({id_, request.targets, call.context().user, {call.thread()}});
  } catch (...) {
    release_or_log();
    throw;
  }
}

HeldLock::~HeldLock() { release_or_log(); }

operations::ClientCall HeldLock::cleaning_up() const {
  const Deadline& deadline = opener_.deadline();
  const auto left = std::chrono::floor<std::chrono::milliseconds>(deadline.remaining());
  return opener_.detached(deadline.is_over() ? grace : std::clamp<std::chrono::milliseconds>(left, grace, 30s));
}

// If the reply is lost, so is the lock's id. A random mark in the agent lets the lock be found again.
LockStatus HeldLock::ask_for(op::Lock request) {
  std::random_device random;
  request.agent = fmt::format("{} {:08x}{:08x} {}", request.agent.value_or("polyhive"), random(), random(),
                              operations::owner_mark());
  try {
    return operations::request_lock(opener_, request);
  } catch (...) {
    const ErrorCode code = current_error().code;
    if (code != ErrorCode::outcome_unknown && code != ErrorCode::limit_exceeded) throw;
    const auto locks = attempt_through_shortage([&] { return cleaning_up().send(op::ListLocks{}); });
    if (!locks) throw;
    const auto found = std::ranges::find(*locks, request.agent, &LockInfo::agent);
    if (found == locks->end()) throw;
    return {found->id, LockState::waiting};
  }
}

void HeldLock::await(LockStatus status, const op::Lock& request) {
  std::minstd_rand random(std::random_device{}());
  std::uniform_int_distribution percent(50, 150);  // Keeps waiters from asking in step.
  const Clock::time_point start = Clock::now();
  Clock::time_point last_look = start;
  Clock::duration last_question{};
  std::set<std::int64_t> abandoned;
  try {
    while (status.state == LockState::waiting) {
      opener_.deadline().sleep(next_pause(Clock::now() - start, last_question) * percent(random) / 100, "waiting");
      if (Clock::now() - last_look >= std::max<Clock::duration>(reclaim_interval, (last_look - start) / 10)) {
        reclaim_abandoned(request, abandoned);
        last_look = Clock::now();
      }
      const Clock::time_point asked = Clock::now();
      status = send_persistently(opener_, op::CheckLock{id_});  // This counts as a heartbeat too.
      last_question = Clock::now() - asked;
    }
  } catch (const Failure& failure) {
    if (failure.code() != ErrorCode::timeout) throw;
    fail(ErrorCode::timeout, "timed out waiting for a lock on {}{}", describe(request.targets.front()),
         describe_holder(request));
  }
  if (status.state == LockState::acquired) return;
  fail(ErrorCode::server_error, "the server did not grant the lock on {}: {}", describe(request.targets.front()),
       status.message.value_or(std::string(name_of(status.state))));
}

void HeldLock::reclaim_abandoned(const op::Lock& request, std::set<std::int64_t>& seen_before) const {
  operations::ClientCall call = opener_;
  const auto locks = attempt([&] { return call.send(op::ListLocks{}); });
  if (!locks) return;  // Abandoned locks are then left to expire.
  std::set<std::int64_t> seen;
  for (const LockInfo& lock : *locks) {
    const bool is_near = std::ranges::count(request.targets, lock.target.database, &LockTarget::database) > 0;
    if (is_near && lock.agent && operations::has_dead_owner(*lock.agent)) seen.insert(lock.id);
  }
  for (const std::int64_t id : seen) {
    if (!seen_before.contains(id) || !attempt([&] { call.send(op::Unlock{id}); })) continue;
    call.log(LogLevel::info, fmt::format("released lock {}, whose process has died", id));
  }
  seen_before = std::move(seen);
}

std::string HeldLock::describe_holder(const op::Lock& request) const {
  const auto locks = attempt([&] { return cleaning_up().send(op::ListLocks{}); });
  if (!locks) return "";
  for (const LockInfo& lock : *locks) {
    const auto blocks = [&](const LockTarget& target) { return operations::overlap(target, lock.target); };
    if (lock.id == id_ || lock.state != LockState::acquired || std::ranges::none_of(request.targets, blocks)) continue;
    return fmt::format(", which {} on {} holds as lock {}; if that client is gone, unlock it by this id", lock.user,
                       lock.host, opener_.backend().tag_lock(lock.id));
  }
  return "";
}

void HeldLock::keep_alive(const std::future<void>& released) const {
  const ClientOptions& options = opener_.client_options();
  while (released.wait_for(options.heartbeat_interval) == std::future_status::timeout) {
    const auto beat = attempt([&] { opener_.detached(options.timeout, stop_).send(op::HeartbeatLock{id_}); });
    if (stop_.cancelled()) return;
    if (beat) continue;
    best_effort([&] {
      opener_.log(LogLevel::warning, fmt::format("a heartbeat of lock {} failed: {}", id_, beat.error().message));
    });
    if (beat.error().code == ErrorCode::not_found) return;
  }
}

void HeldLock::refuse_if_inherited() const {
  if (is_inherited()) fail(ErrorCode::conflict, "lock {} is held by the process that this one was forked from", id_);
}

void HeldLock::check(const operations::ClientCall& call) const {
  refuse_if_inherited();
  if (released_) refuse_lost(id_);
  require_held(call, id_);
}

void HeldLock::release() {
  refuse_if_inherited();
  stop_.cancel();
  if (heartbeats_.joinable()) {
    stopping_.set_value();
    heartbeats_.join();
  }
  if (released_) return;
  opener_.backend().locks->remove(id_);
  send_persistently(outlives_call_ ? opener_.detached(opener_.client_options().timeout) : cleaning_up(),
                    op::Unlock{id_});
  released_ = true;
}

void HeldLock::release_or_log() noexcept {
  const auto released = attempt_through_shortage([&] { release(); });
  if (released) return;
  best_effort([&] {
    opener_.log(LogLevel::warning, fmt::format("lock {} was not released: {}", id_, released.error().message));
  });
}

}  // namespace detail

LockGuard::LockGuard(std::unique_ptr<detail::HeldLock> lock) : lock_(std::move(lock)) {}
LockGuard::LockGuard(LockGuard&&) noexcept = default;

LockGuard& LockGuard::operator=(LockGuard&& other) noexcept {
  const LockGuard replaced(std::exchange(lock_, std::move(other.lock_)));
  return *this;
}

LockGuard::~LockGuard() {
  if (lock_ && lock_->is_inherited()) std::ignore = lock_.release();
}

std::int64_t LockGuard::id() const { return lock_->opener().backend().tag_lock(lock_->id()); }

Result<void> LockGuard::check() const {
  return attempt([&] {
    lock_->check(lock_->opener().renewed());
    lock_->opener().backend().locks->share_with(lock_->id(), thread_id());
  });
}

Result<void> LockGuard::release() {
  return attempt([&] { lock_->release(); });
}

}  // namespace polyhive
