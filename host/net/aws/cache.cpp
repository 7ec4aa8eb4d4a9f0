// Keeps temporary credentials for the whole process, and has one thread at a time renew them.
#include <map>

#include "host/base/per_process.hpp"
#include "host/net/aws/source.hpp"

namespace polyhive::aws {
namespace {

constexpr std::chrono::seconds longest_lead = std::chrono::minutes(10);
constexpr std::chrono::seconds longest_pause_after_failure{30};

class Cache {
 public:
  Credentials obtain(const Source& source, const net::Io& io) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Entry> entry = entry_of(source);
    while (entry->is_fetching && !entry->is_valid()) {
      const std::uint64_t seen = entry->fetches;
      io.deadline.wait(changed_, lock, [&] { return entry->fetches != seen; }, "waiting for AWS credentials");
      if (entry->failure && !entry->is_valid()) throw Failure(*entry->failure);
    }
    if (!entry->is_valid() || (!entry->is_fetching && this_second() >= entry->renewal)) renew(*entry, source, io, lock);
    return entry->grant->credentials;
  }

  void forget(const Source& source, const Credentials& refused) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(source.identity);
    if (found == entries_.end()) return;
    std::optional<Grant>& grant = found->second->grant;
    if (grant && grant->credentials == refused) grant.reset();
  }

 private:
  struct Entry {
    std::optional<Grant> grant;
    Moment renewal;
    bool is_fetching = false;
    std::uint64_t fetches = 0;     ///< How many have ended.
    std::optional<Error> failure;  ///< That of the last fetch, for the threads that waited for it.

    bool is_valid() const { return grant && (!grant->end || this_second() < *grant->end); }
  };

  std::shared_ptr<Entry> entry_of(const Source& source) {
    if (const auto found = entries_.find(source.identity); found != entries_.end()) return found->second;
    std::erase_if(entries_, [](const auto& one) { return one.second.use_count() == 1 && !one.second->is_valid(); });
    return entries_.emplace(source.identity, std::make_shared<Entry>()).first->second;
  }

  static Grant fetch(const Source& source, const net::Io& io) {
    try {
      Grant grant = source.fetch(io);
      if (grant.end && *grant.end <= this_second()) {
        fail(ErrorCode::unauthenticated, "they ended {} s ago; check this machine's clock",
             (this_second() - *grant.end).count());
      }
      return grant;
    } catch (const Failure& failure) {
      fail(failure.error(), "cannot get AWS credentials from {}: {}", source.description, failure.what());
    }
  }

  /// Leaves a grant in the entry, or fails. While the old one is valid, a provider that fails or stalls is no error.
  void renew(Entry& entry, const Source& source, const net::Io& io, std::unique_lock<std::mutex>& lock) {
    const net::Io own{entry.is_valid() ? io.deadline.share(2) : io.deadline, io.counters};
    entry.is_fetching = true;
    lock.unlock();
    std::optional<Grant> fresh;
    std::optional<Error> failure;
    std::exception_ptr thrown;
    try {
      fresh = fetch(source, own);
    } catch (...) {
      thrown = std::current_exception();
      // The deadline is this caller's alone, so the threads that wait try for themselves.
      if (!own.deadline.is_over()) failure = current_error();
    }
    lock.lock();
    entry.is_fetching = false;
    entry.failure = std::move(failure);
    ++entry.fetches;
    changed_.notify_all();

    if (fresh) {
      entry.grant = std::move(fresh);
    } else if (!entry.is_valid()) {
      std::rethrow_exception(thrown);
    }
    const Moment now = this_second();
    const Moment end = entry.grant->end.value_or(Moment::max());
    const std::chrono::seconds half = (end - now) / 2;
    entry.renewal = thrown ? now + std::min(half, longest_pause_after_failure) : end - std::min(half, longest_lead);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Names, std::shared_ptr<Entry>> entries_;
};

/// It is never destroyed, since other threads may still call while the process exits.
Cache& cache() {
  static const auto* const caches = new PerProcess<Cache>([] { return std::make_unique<Cache>(); });
  return **caches;
}

}  // namespace

Credentials obtain(const Source& source, const net::Io& io) {
  return source.fetch ? cache().obtain(source, io) : source.fixed;
}

void forget(const Source& source, const Credentials& refused) { cache().forget(source, refused); }

}  // namespace polyhive::aws
