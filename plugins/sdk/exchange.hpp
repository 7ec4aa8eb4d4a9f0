// One request and its reply.
#pragma once

#include <exception>
#include <functional>
#include <span>
#include <vector>

#include "abi/codec/refusal.hpp"
#include "plugins/sdk/channel.hpp"

namespace polyhive::sdk {

using namespace thrift_encoding;

/// Java's Thrift hangs up on a larger message, without a word.
inline constexpr std::size_t max_request_bytes = std::size_t{100} << 20U;

class Exchange {
 public:
  /// `request()` and `reply()` are in the binary protocol even when the server's is the `compact` one.
  Exchange(Channel channel, std::size_t max_reply_bytes, bool compact)
      : channel_(channel), compact_(compact), reply_(Input::replies, max_reply_bytes, [channel](std::span<char> room) {
          return channel.receive(room.data(), room.size());
        }) {}

  /// They must be static.
  void set_declared_exceptions(std::span<const DeclaredException> exceptions) { declared_exceptions_ = exceptions; }

  /// Says what the requests from now on may do.
  void set_effect(Effect effect) { effect_ = effect; }

  /// Starts a request. Write its arguments, as one struct, to `request()`.
  void begin(std::string_view method);

  /// Leaves the arguments with these ids out of the next request, so that the server sees them as null. Generated code
  /// sends every argument.
  void omit_arguments(std::vector<std::int16_t> ids) { omitted_ = std::move(ids); }

  /// Takes the list that a method returns, in place of the generated code, which then sees an empty one. It runs with
  /// `reply()` at the type of the elements, and again if the result is there twice. The list may still be arriving, so
  /// the reader must check it as `Input::skip` would.
  using ListReader = std::function<void(Input&)>;
  void set_list_reader(ListReader reader) { list_reader_ = std::move(reader); }
  bool has_list_reader() const { return static_cast<bool>(list_reader_); }
  void read_list();

  /// For a ListReader. If `step` fails, the call fails so once the whole reply has been received and found well-formed.
  /// No further step is run.
  void defer_failure_of(const auto& step) {
    try {
      if (!deferred_) step();
    } catch (...) {
      deferred_ = std::current_exception();
    }
  }

  /// Sends the request and receives the reply. Afterwards `reply()` is at a result struct that answers this request. It
  /// is whole, well-formed and within the limits, or else it starts with a list that is left to `read_list`. A method
  /// that the server lacks is `version_mismatch`.
  void complete();

  /// Like `complete`, but returns Thrift's own exception if the server has answered with that in place of a result.
  std::optional<Refusal> try_complete();

  /// Fails for a field of the result that is not the method's value, and at which `reply()` stands. It is an exception,
  /// declared or not. Generated code would skip it, and so take a refused write for a success.
  [[noreturn]] void refuse_result(Tag tag, std::int16_t id);

  /// Generated code checks the type of a field, but not of the elements in it.
  [[noreturn]] void refuse_elements() const;

  const Channel& channel() const { return channel_; }
  const std::string& method() const { return method_; }
  Output& request() { return request_; }
  Input& reply() { return reply_; }

 private:
  void erase_omitted_arguments();
  bool starts_with_list();
  void check_rest();
  [[noreturn]] void refuse_header(std::uint32_t header) const;

  Channel channel_;
  bool compact_;
  std::span<const DeclaredException> declared_exceptions_;
  Effect effect_ = Effect::write;
  std::string method_;
  std::uint32_t sequence_ = 0;
  std::vector<std::int16_t> omitted_;
  ListReader list_reader_;
  std::exception_ptr deferred_;
  std::size_t arguments_start_ = 0;
  Output request_;
  Input reply_;
};

}  // namespace polyhive::sdk
