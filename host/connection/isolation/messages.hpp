// What a client and its helper process say to each other. Both come from one build, so the format has no version.
//
//   client: Setup, then a HelperRequest for each call, and Nothing to allow each write
//   helper: HelperMessages, of which the last of a call has its outcome
#pragma once

#include "abi/codec/module_operations.hpp"
#include "host/connection/copied_batch.hpp"
#include "polyhive/error.hpp"
#include "polyhive/options.hpp"

namespace polyhive::isolation {

/// The helper's end of the socket.
inline constexpr int helper_descriptor = 3;

struct Setup {
  Bytes options{};  ///< From settings::pack.
  bool wants_log{};
  POLYHIVE_FIELDS(Setup, options, wants_log);
};

struct HelperRequest {
  std::optional<std::string> operation{};  ///< Absent for a diagnosis.
  Bytes request{};
  CallContext context{};
  std::int64_t milliseconds{};
  std::optional<bool> relay_exactly{};  ///< Present if `request` is a Thrift message to relay.
  bool closes{};                        ///< Asks for nothing but that the helper close its connections.
  POLYHIVE_FIELDS(HelperRequest, operation, request, context, milliseconds, relay_exactly, closes);
};

struct Outcome {
  std::optional<Error> error{};
  Bytes reply{};
  std::vector<connection::CopiedArray> batches{};
  Counters counters{};
  POLYHIVE_FIELDS(Outcome, error, reply, batches, counters);
};

struct LogLine {
  std::int32_t level{};
  std::string message{};
  POLYHIVE_FIELDS(LogLine, level, message);
};

struct HelperMessage {
  std::optional<LogLine> log{};
  /// The helper waits for permission, so a client that has given none knows that no write was sent.
  bool wants_to_write{};
  std::optional<Outcome> outcome{};
  POLYHIVE_FIELDS(HelperMessage, log, wants_to_write, outcome);
};

}  // namespace polyhive::isolation
