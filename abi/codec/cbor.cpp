#include "abi/codec/cbor.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"

namespace polyhive::cbor {
namespace {

enum Major : unsigned {
  unsigned_major,
  negative_major,
  bytes_major,
  text_major,
  array_major,
  map_major,
  simple_major = 7
};
enum Simple : unsigned char { false_byte = 0xF4, true_byte, null_byte, float_byte = 0xFA, double_byte };

/// An argument below this stands in the first byte itself.
constexpr unsigned small = 24;

void store_big_endian(char* out, std::uint64_t value, unsigned size) {
  while (size-- > 0) *out++ = static_cast<char>(value >> (8 * size));
}

/// Copies a text of up to three words in as many pieces, which may overlap. Returns their bits, joined by OR.
template <class Word>
Word copy_in_words(std::string_view text, char* out) {
  Word bits = 0;
  const std::size_t last = text.size() - sizeof(Word);
  for (const std::size_t at : {std::size_t{0}, last / 2, last}) {
    Word word;
    std::memcpy(&word, text.data() + at, sizeof word);
    std::memcpy(out + at, &word, sizeof word);
    bits |= word;
  }
  return bits;
}

/// Requires a text that is shorter than `small`.
bool copy_if_ascii(std::string_view text, char* out) {
  const std::uint64_t bits = text.size() >= 8   ? copy_in_words<std::uint64_t>(text, out)
                             : text.size() >= 4 ? copy_in_words<std::uint32_t>(text, out)
                             : text.empty()     ? 0
                                                : copy_in_words<std::uint8_t>(text, out);
  return (bits & 0x8080'8080'8080'8080) == 0;
}

}  // namespace

[[gnu::noinline]] void Writer::grow(std::size_t more) {
  out_.resize(std::max({size_ + more, 2 * size_, std::size_t{256}}));
}

void Writer::head(unsigned major, std::uint64_t argument) {
  char* out = room(1 + sizeof argument);
  ++size_;
  if (argument < small) {
    *out = static_cast<char>(major << 5U | argument);
    return;
  }
  const unsigned width = argument <= 0xFF ? 0 : argument <= 0xFFFF ? 1 : argument <= 0xFFFFFFFF ? 2 : 3;
  *out = static_cast<char>(major << 5U | (small + width));
  store_big_endian(out + 1, argument, 1U << width);
  size_ += 1U << width;
}

void Writer::string(unsigned major, std::string_view value) {
  head(major, value.size());
  size_ += value.copy(room(value.size()), value.size());
}

void Writer::integer(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  head(value < 0 ? negative_major : unsigned_major, value < 0 ? ~bits : bits);
}

void Writer::floating(double value) {
  char* out = room(1 + sizeof value);
  *out = static_cast<char>(double_byte);
  store_big_endian(out + 1, std::bit_cast<std::uint64_t>(value), sizeof value);
  size_ += 1 + sizeof value;
}

void Writer::boolean(bool value) { head(simple_major, (value ? true_byte : false_byte) & 0x1FU); }
void Writer::null() { head(simple_major, null_byte & 0x1FU); }
void Writer::array(std::size_t size) { head(array_major, size); }
void Writer::map(std::size_t size) { head(map_major, size); }
void Writer::bytes(std::string_view value) { string(bytes_major, value); }

void Writer::text(std::string_view value) {
  // Most are short and ASCII, and are checked as they are copied.
  if (value.size() < small) {
    char* out = room(small);
    *out = static_cast<char>(text_major << 5U | value.size());
    if (copy_if_ascii(value, out + 1)) return void(size_ += 1 + value.size());
  }
  string(is_utf8(value) ? text_major : bytes_major, value);
}

Kind Reader::peek() const {
  if (input_.empty()) refuse("the data ends early");
  const auto first = static_cast<unsigned char>(input_.front());
  constexpr Kind majors[] = {Kind::integer, Kind::integer, Kind::bytes, Kind::text, Kind::array, Kind::map};
  if (first >> 5U <= map_major) return majors[first >> 5U];
  if (first == false_byte || first == true_byte) return Kind::boolean;
  if (first == null_byte) return Kind::null;
  if (first == float_byte || first == double_byte) return Kind::floating;
  refuse("an unsupported CBOR item");
}

std::string_view Reader::take(std::uint64_t size) {
  if (size > input_.size()) refuse("the data ends early");
  const std::string_view taken = input_.substr(0, size);
  input_.remove_prefix(size);
  return taken;
}

std::uint64_t Reader::argument() {
  const unsigned info = static_cast<unsigned char>(take(1).front()) & 0x1FU;
  if (info < small) return info;
  if (info > 27) refuse("a CBOR item of indefinite length");
  std::uint64_t value = 0;
  for (const char byte : take(1U << (info - small))) value = value << 8U | static_cast<unsigned char>(byte);
  return value;
}

std::int64_t Reader::integer() {
  if (peek() != Kind::integer) refuse("expected a whole number");
  const bool negative = static_cast<unsigned char>(input_.front()) >> 5U == negative_major;
  const std::uint64_t magnitude = argument();
  if (magnitude > std::numeric_limits<std::int64_t>::max()) refuse("the number is out of range");
  return static_cast<std::int64_t>(negative ? ~magnitude : magnitude);
}

double Reader::floating() {
  if (peek() == Kind::integer) return static_cast<double>(integer());
  if (peek() == Kind::text) {  // JSON has no other way to write these three.
    const std::string_view word = string();
    if (word == "NaN") return std::numeric_limits<double>::quiet_NaN();
    if (word == "Infinity") return std::numeric_limits<double>::infinity();
    if (word == "-Infinity") return -std::numeric_limits<double>::infinity();
    refuse("expected a number");
  }
  if (peek() != Kind::floating) refuse("expected a number");
  const bool single = static_cast<unsigned char>(input_.front()) == float_byte;
  const std::uint64_t bits = argument();
  return single ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

bool Reader::boolean() {
  if (peek() != Kind::boolean) refuse("expected true or false");
  return static_cast<unsigned char>(take(1).front()) == true_byte;
}

bool Reader::null() {
  if (!input_.starts_with(static_cast<char>(null_byte))) return false;
  take(1);
  return true;
}

std::string_view Reader::string() {
  // Most are short text, whose first byte holds the size.
  if (!input_.empty()) {
    const unsigned size = static_cast<unsigned char>(input_.front()) - (text_major << 5U);
    if (size < small && size < input_.size()) {
      const char* text = input_.data() + 1;
      input_.remove_prefix(1 + size);
      return {text, size};
    }
  }
  if (const Kind kind = peek(); kind != Kind::text && kind != Kind::bytes) refuse("expected a string");
  return take(argument());
}

[[gnu::noinline]] std::size_t Reader::container(Kind kind, std::string_view expected) {
  if (peek() != kind) refuse(expected);
  const std::uint64_t size = argument();
  if (size > input_.size()) refuse("the data ends early");
  return size;
}

std::size_t Reader::array() { return container(Kind::array, "expected an array"); }

std::size_t Reader::map() {
  // Most are a model's struct, whose first byte holds the size.
  const unsigned size = input_.empty() ? small : static_cast<unsigned char>(input_.front()) - (map_major << 5U);
  if (size >= small || size >= input_.size()) return container(Kind::map, "expected an object");
  input_.remove_prefix(1);
  return size;
}

[[gnu::noinline]] void Reader::skip() {
  for (std::size_t left = 1; left > 0; --left) {
    switch (peek()) {
      case Kind::array:
        left += array();
        break;
      case Kind::map:
        left += 2 * map();
        break;
      case Kind::bytes:
      case Kind::text:
        string();
        break;
      default:
        argument();
    }
  }
}

void Reader::expect_end() const {
  if (!input_.empty()) refuse("data follows the end");
}

[[gnu::noinline]] void Reader::refuse_depth() {
  fail(ErrorCode::limit_exceeded, "objects nest more than {} deep", max_depth);
}

[[gnu::noinline]] void Reader::unknown_key(std::string_view known) {
  if (source_ != Source::user) return skip();
  refuse(known.empty() ? "no keys are expected here" : fmt::format("unknown key; the keys here are {}", known));
}

[[gnu::noinline]] void Reader::refuse(std::string_view reason) const {
  const std::string path = depth_ == 0 ? "the top" : "'" + join({path_.begin(), path_.begin() + depth_}, ".") + "'";
  if (source_ == Source::user) fail(ErrorCode::invalid_argument, "at {} of the request: {}", path, reason);
  fail(ErrorCode::protocol_error, "at {} of a message between the host and a module: {}", path, reason);
}

}  // namespace polyhive::cbor
