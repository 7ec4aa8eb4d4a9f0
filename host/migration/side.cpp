#include "host/migration/side.hpp"

#include <thread>

namespace polyhive::migration {

std::optional<ObjectFailure> failure_of(const std::function<void()>& step) {
  try {
    step();
    return std::nullopt;
  } catch (const ObjectFailure& failure) {
    return failure;
  }
}

Side::Side(Label label, const Metastore& metastore, const JobOptions& options, bool include_server_set)
    : label_(label),
      client_(metastore.client),
      call_(metastore.call),
      locations_(label == Label::a ? options.map_location : Parameters()),
      include_server_set_(include_server_set) {
  call_.fresh = true;
  call_.acid_aware = true;         // No job reads data files, so none can misread those of an ACID table.
  call_.spark_statistics = false;  // They are parameters, and are compared and copied as such.
  if (options.rate) {
    throttle_ = std::make_shared<Throttle>(*options.rate);
    call_.meter.emplace();
  }
  const Result<ServerInfo> server = client_.probe({}, call_);
  if (!server) throw Failure(labelled(server.error()));
  module_ = server->detected.value_or(server->module);
  module_fits_ = server->detected == server->module;
}

Side Side::knowing(const Table& table) const {
  Side side = *this;
  side.call_.known_table = std::make_shared<const Table>(table);
  return side;
}

Side Side::uninterruptible() const {
  Side side = *this;
  side.call_.cancellation.reset();
  return side;
}

std::optional<PartitionBatch> Side::next(PartitionStream& stream) const {
  wait_for_turn();
  return take(stream.next());
}

void Side::wait_for_turn() const {
  if (!throttle_) return;
  using Clock = Throttle::Clock;
  const Clock::time_point turn = throttle_->reserve(Clock::now(), call_.meter->read().calls);
  while (Clock::now() < turn) {
    if (call_.cancellation && call_.cancellation->cancelled()) fail(ErrorCode::cancelled, "interrupted");
    std::this_thread::sleep_until(std::min(turn, Clock::now() + std::chrono::milliseconds(20)));
  }
}

Error Side::labelled(Error error) const {
  error.message = fmt::format("{}: {}", static_cast<char>(label_), error.message);
  return error;
}

void Side::raise(const Error& error) const {
  if (error.code == ErrorCode::cancelled) fail(error, "interrupted");
  // One table can make a server stall or hang up. Only a server that fails the simplest call too is gone.
  const bool silent = error.code == ErrorCode::unavailable || error.code == ErrorCode::timeout;
  if (silent && !client_.database_exists({"default"}, call_).ok()) throw Failure(labelled(error));
  throw ObjectFailure(labelled(error), error.code == ErrorCode::unsupported && module_fits_);
}

}  // namespace polyhive::migration
