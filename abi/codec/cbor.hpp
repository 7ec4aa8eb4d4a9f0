// Streaming CBOR (RFC 8949), with definite lengths only.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace polyhive::cbor {

inline constexpr std::size_t max_depth = 64;

enum class Kind { integer, bytes, text, array, map, boolean, null, floating };

/// A field's name in CBOR. It is made at compile time, so that writing or matching one takes a few instructions.
struct EncodedKey {
  constexpr explicit EncodedKey(std::string_view name) : name_size(name.size()) {
    if (name.size() >= 24) bytes[size++] = 0x78;
    bytes[size++] = static_cast<char>(name.size() >= 24 ? name.size() : 0x60 + name.size());
    for (const char letter : name) bytes.at(size++) = letter;
  }

  constexpr std::string_view encoded() const { return {bytes.data(), size}; }
  constexpr std::string_view name() const { return encoded().substr(size - name_size); }

  std::array<char, 48> bytes{};
  std::size_t size = 0;
  std::size_t name_size;
};

class Writer {
 public:
  void integer(std::int64_t value);
  void floating(double value);
  void boolean(bool value);
  void null();
  void bytes(std::string_view value);
  /// Falls back to a byte string when the text is not UTF-8.
  void text(std::string_view value);
  /// Bytes that are CBOR already.
  void encoded(std::string_view key) {
    std::memcpy(room(key.size()), key.data(), key.size());
    size_ += key.size();
  }
  void array(std::size_t size);
  void map(std::size_t size);

  /// What has been written, valid until the next write.
  std::string_view view() const { return {out_.data(), size_}; }
  void clear() { size_ = 0; }

  std::string take() {
    out_.resize(size_);
    return std::move(out_);
  }

 private:
  char* room(std::size_t size) {
    if (size > out_.size() - size_) grow(size);
    return out_.data() + size_;
  }
  void grow(std::size_t more);
  void head(unsigned major, std::uint64_t argument);
  void string(unsigned major, std::string_view value);

  std::string out_;  ///< Longer than what has been written, so that most writes need not resize it.
  std::size_t size_ = 0;
};

/// Who wrote the bytes, which decides how they are judged.
enum class Source {
  barrier,      ///< Unknown keys are ignored, and a fault is `protocol_error`.
  any_release,  ///< The same, and the name of an enum's value that is unknown here reads as `unset`.
  user,         ///< Unknown keys are refused, and a fault is `invalid_argument`.
};

/// Checks every bound. Returned views point into the input.
class Reader {
 public:
  Reader(std::string_view input, Source source) : input_(input), source_(source) {}

  Source source() const { return source_; }

  Kind peek() const;
  std::int64_t integer();
  /// Takes an integer too.
  double floating();
  bool boolean();
  /// Consumes a null if one is next.
  bool null();
  /// Takes a text or a byte string.
  std::string_view string();
  /// Consumes these bytes if they come next.
  bool skip_encoded(std::string_view key) {
    if (input_.size() < key.size() || std::memcmp(input_.data(), key.data(), key.size()) != 0) return false;
    input_.remove_prefix(key.size());
    return true;
  }
  std::size_t array();
  std::size_t map();
  void skip();
  void expect_end() const;

  /// Names the field being read, for messages, and bounds the nesting.
  void enter(std::string_view key) {
    if (depth_ == max_depth) refuse_depth();
    path_[depth_++] = key;
  }
  void leave() { --depth_; }

  /// Skips the value of the current key, or refuses it; `known` lists the keys that would do.
  void unknown_key(std::string_view known);

  [[noreturn]] void refuse(std::string_view reason) const;

 private:
  std::string_view take(std::uint64_t size);
  [[noreturn]] static void refuse_depth();
  std::uint64_t argument();
  std::size_t container(Kind kind, std::string_view expected);

  std::string_view input_;
  Source source_;
  std::array<std::string_view, max_depth> path_;
  std::size_t depth_ = 0;
};

}  // namespace polyhive::cbor
