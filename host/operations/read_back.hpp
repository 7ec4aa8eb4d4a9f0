// Whether what a server has stored is what a write asked for. This settles a write whose reply was lost, so in doubt
// the answer is false. Only what servers fill in or count for themselves may differ.
#pragma once

#include "host/operations/client_call.hpp"

namespace polyhive::operations {

bool is_stored_as(const Database& stored, const Database& wanted);
bool is_stored_as(const Table& stored, const Table& wanted);
bool is_stored_as(const Partition& stored, const Partition& wanted);
bool is_stored_as(const Function& stored, const Function& wanted);

/// Sends a write, using `is_reached` to read whether the wanted state is there: once before the write, and again if the
/// reply is lost. A `not_found` from `is_reached` counts as false.
template <class Operation>
void send_to_reach(ClientCall& call, const Operation& request, const std::function<bool()>& is_reached) {
  const auto read = [&] {
    bool reached = false;
    succeeds_unless(ErrorCode::not_found, [&] { reached = is_reached(); });
    return reached;
  };
  bool provable = false;
  try {
    provable = !read();
  } catch (const Failure& failure) {
    // A caller may be allowed the write and not the read.
    using enum ErrorCode;
    if (failure.code() == unavailable || failure.code() == timeout || failure.code() == unauthenticated) throw;
  }
  provable ? call.send_and_settle(request, read) : call.send(request);
}

}  // namespace polyhive::operations
