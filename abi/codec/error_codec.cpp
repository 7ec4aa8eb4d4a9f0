#include "abi/codec/error_codec.hpp"

#include <charconv>

#include "abi/base/text.hpp"
#include "abi/codec/codec.hpp"

namespace polyhive {

std::string encode_error(const Error& error) { return cbor::encode(error); }

Error decode_error(std::string_view cbor) {
  Error error = cbor::decode<Error>(cbor, cbor::Source::any_release);
  if (error.code == ErrorCode::unset || name_of(error.code).empty()) error.code = ErrorCode::server_error;
  return error;
}

std::string encode_error_as_text(const Error& error) { return to_hex(encode_error(error)); }

Error decode_error_from_text(std::string_view text) {
  std::string cbor;
  for (; text.size() >= 2; text.remove_prefix(2)) {
    unsigned char byte = 0;
    if (std::from_chars(text.begin(), text.begin() + 2, byte, 16).ptr != text.begin() + 2) break;
    cbor += static_cast<char>(byte);
  }
  if (!text.empty()) fail(ErrorCode::protocol_error, "an exception's error is not in hexadecimal digits");
  return decode_error(cbor);
}

}  // namespace polyhive
