#include "plugins/sdk/exchange.hpp"

#include <algorithm>
#include <utility>

#include "abi/codec/thrift_compact.hpp"

namespace polyhive::sdk {

void Exchange::begin(std::string_view method) {
  method_ = method;
  request_.bytes.clear();
  request_.write(call_header);
  request_.write_string(method);
  request_.write(++sequence_);
  arguments_start_ = request_.bytes.size();
}

void Exchange::erase_omitted_arguments() {
  const std::vector<std::int16_t> omitted = std::exchange(omitted_, {});
  const std::string all = request_.bytes.substr(arguments_start_);
  Input arguments(all);
  request_.bytes.resize(arguments_start_);
  for (std::size_t start = 0;; start = arguments.position()) {
    const Tag tag = arguments.read_tag();
    if (tag == Tag::stop) return request_.write(tag);
    const auto id = arguments.read<std::int16_t>();
    arguments.skip(tag);
    if (std::ranges::count(omitted, id) == 0) request_.bytes += arguments.since(start);
  }
}

void Exchange::complete() {
  const std::optional<Refusal> fault = try_complete();
  if (!fault) return;
  if (fault->fault == Fault::unknown_method) fail(ErrorCode::version_mismatch, "the server has no method {}", method_);
  throw Failure(fault->to_error(ErrorCode::server_error, method_));
}

std::optional<Refusal> Exchange::try_complete() {
  if (!omitted_.empty()) erase_omitted_arguments();
  if (request_.bytes.size() > max_request_bytes) {
    fail(ErrorCode::limit_exceeded, "the request for {} is {} bytes, and servers take at most {}", method_,
         request_.bytes.size(), max_request_bytes);
  }
  channel_.debug(method_);
  if (compact_) request_.bytes = to_compact(request_.bytes);
  channel_.send(std::exchange(request_.bytes, {}), effect_);

  reply_.reset();
  if (compact_) reply_.assign(from_compact(reply_));
  const auto header = reply_.read<std::uint32_t>();
  if (header != reply_header && header != exception_header) refuse_header(header);
  const bool same_method = reply_.read_string() == method_;
  if (reply_.read<std::uint32_t>() != sequence_ || !same_method) {
    fail(ErrorCode::protocol_error, "the reply to {} answers another request", method_);
  }
  if (header == exception_header || !list_reader_ || !starts_with_list()) check_rest();
  return header == exception_header ? std::optional(Refusal::read(reply_)) : std::nullopt;
}

bool Exchange::starts_with_list() {
  const std::size_t start = reply_.position();
  const bool is_list = reply_.read_tag() == Tag::list && reply_.read<std::int16_t>() == 0;
  reply_.return_to(start);
  return is_list;
}

void Exchange::check_rest() {
  if (reply_.check_body() > 0) fail(ErrorCode::protocol_error, "more data follows the reply to {}", method_);
}

void Exchange::read_list() {
  deferred_ = nullptr;
  list_reader_(reply_);
  check_rest();
  if (deferred_) std::rethrow_exception(std::exchange(deferred_, nullptr));
}

void Exchange::refuse_header(std::uint32_t header) const {
  fail(ErrorCode::protocol_error,
       "the reply to {} is not a Thrift message (it starts with 0x{:08X}); check that this is a metastore's port",
       method_, header);
}

void Exchange::refuse_elements() const {
  fail(ErrorCode::protocol_error, "the reply to {} has elements of the wrong type", method_);
}

void Exchange::refuse_result(Tag tag, std::int16_t id) {
  if (id != 0 && tag == Tag::structure) {
    const auto is_it = [&](const DeclaredException& one) { return one.id == id && one.method == method_; };
    const auto declared = std::ranges::find_if(declared_exceptions_, is_it);
    const ErrorCode code = declared == declared_exceptions_.end() ? ErrorCode::server_error : declared->code;
    throw Failure(Refusal::read(reply_).to_error(code, method_));
  }
  fail(ErrorCode::protocol_error, "the result of {} is not of the type that this release declares", method_);
}

}  // namespace polyhive::sdk
