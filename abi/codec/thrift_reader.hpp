// Reads Thrift's binary encoding, with every size checked before it is believed. Modules and the relay read their
// servers' replies with it and the daemon its clients' requests, under the same limits.
#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <span>

#include "abi/codec/thrift_writer.hpp"

namespace polyhive::thrift_encoding {

inline constexpr int max_depth = 64;

/// The bytes of one message, which arrive as they are asked for. Failures are `protocol_error` or `limit_exceeded`.
class Input {
 public:
  /// How errors name the message, and the setting that limits its size.
  struct Terms {
    std::string_view message;
    std::string_view advice;
  };
  static constexpr Terms replies{"reply", "ask for less, or raise max_reply_bytes"};
  static constexpr Terms requests{"request", "send less, or raise server.max_request_bytes"};

  /// Stores at least one byte and returns how many, or throws.
  using Source = std::function<std::size_t(std::span<char> room)>;

  /// Reads messages of at most `limit` bytes from `source`.
  Input(Terms terms, std::size_t limit, Source source) : terms_(terms), source_(std::move(source)), limit_(limit) {}

  /// Reads `bytes`, which must outlive it.
  explicit Input(std::string_view bytes, Terms terms = replies)
      : terms_(terms), limit_(bytes.size()), whole_(true), data_(bytes.data()), size_(bytes.size()) {}

  /// Lets a long message pass through a small buffer: whenever that is full, `drain` takes the bytes that have been
  /// read. A position, and so `since`, then counts from the first byte that it has not taken.
  void drain_into(std::function<void(std::string_view)> drain) { drain_ = std::move(drain); }

  /// For a drain that keeps nothing: the limit on bytes then holds for one value, and those on counts do not hold.
  void limit_only_values() { limits_only_values_ = counted_ = true; }

  /// Forgets the last message.
  void reset();

  /// Takes a copy of `bytes` as the whole of the next message.
  void assign(std::string_view bytes);

  template <class Integer>
  Integer read() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(sizeof(Integer)).data(), sizeof(Integer));
    return static_cast<Integer>(be64toh(value) >> (64 - 8 * sizeof(Integer)));
  }

  Tag read_tag() { return static_cast<Tag>(read<std::uint8_t>()); }
  std::size_t read_size() {
    const auto size = read<std::int32_t>();
    if (size < 0) refuse_size(size);
    return static_cast<std::size_t>(size);
  }

  /// A view is valid until more is received, and so to the end of a message that is whole.
  std::string_view read_string() { return take(read_size()); }
  std::string_view take(std::size_t size) {
    if (size > available()) receive(size);
    position_ += size;
    return since(position_ - size);
  }

  /// Passes over `bytes` if they have been received and come next.
  bool skip_if_next(std::string_view bytes) {
    const bool is_next = std::string_view(data_ + position_, available()).starts_with(bytes);
    if (is_next) position_ += bytes.size();
    return is_next;
  }

  /// Passes over `bytes` if they come next, and waits for more for as long as they might. They must be what a
  /// well-formed message could have here. If they do not come, the position is anywhere among them.
  bool skip_if_coming(std::string_view bytes) {
    if (bytes.size() > available()) return await_and_skip(bytes);
    return std::memcmp(take(bytes.size()).data(), bytes.data(), bytes.size()) == 0;
  }

  /// Calls `read_field(tag, id)` at each value of a struct, which it must read or skip.
  template <class ReadField>
  void read_fields(ReadField read_field) {
    for (Tag tag = read_tag(); tag != Tag::stop; tag = read_tag()) read_field(tag, read<std::int16_t>());
  }

  /// Receives the struct that ends the message, or the rest of its fields, checks them against the limits, and returns.
  /// From then on it can be read without a check of its depth or its counts. Returns how many bytes have come after its
  /// end.
  std::size_t check_body();

  /// Passes over one value, and refuses it if it is malformed or beyond a limit.
  void skip(Tag tag, int depth = 0);

  /// For a reader that checks a list itself, element by element. These two take the checks of the list as a whole.
  struct List {
    std::size_t size = 0;
    std::size_t start = 0;
    bool of_structs = false;
  };
  List begin_list(Tag element);
  void end_list(const List& list);

  /// What has been counted towards the limits. A reader that passes over the like of a value that was checked must
  /// `count` as much again, and may do so only if `has_room_for` says that no limit is near.
  struct Counts {
    std::size_t elements = 0;
    std::size_t structs = 0;  ///< In the lists read so far.
    Counts operator-(const Counts& earlier) const { return {elements - earlier.elements, structs - earlier.structs}; }
  };
  Counts counts() const { return counts_; }
  bool has_room_for(const Counts& more) const;
  void count(const Counts& more) {
    counts_.elements += more.elements;
    counts_.structs += more.structs;
  }

  /// Lets the buffer be used again, which keeps it small enough for the processor's cache. Positions may change.
  void forget_what_was_read() {
    if (position_ >= worth_forgetting && available() <= position_ / 4 && !whole_) shift_unread();
  }

  std::size_t limit() const { return limit_; }
  std::size_t position() const { return position_; }
  std::size_t available() const { return size_ - position_; }
  std::string_view since(std::size_t start) const { return {data_ + start, position_ - start}; }

  void return_to(std::size_t position) { position_ = position; }

  /// Returns to `position` in a message that is known to be whole and within the limits. Nothing more is received until
  /// the next reset.
  void reread_from(std::size_t position) {
    position_ = position;
    whole_ = counted_ = true;
  }

  /// Fails because the message is longer than `limit()`.
  [[noreturn]] void refuse_length() const;

 private:
  /// A list of structs that has been checked. The columns are most of a partition's bytes and nearly always those of
  /// the one before, so comparing a list with the last at its depth saves most of the checking.
  struct CheckedList {
    std::size_t start = 0;
    std::size_t size = 0;
    Counts counts{};
  };

  static constexpr std::size_t worth_forgetting = std::size_t{32} << 10U;

  /// The position from the start of the message, even after some of it has been drained.
  std::size_t offset() const { return drained_ + position_; }

  void receive(std::size_t wanted);
  bool await_and_skip(std::string_view bytes);
  void make_room();
  void shift_unread();
  void skip_fields(int depth);
  void skip_list(int depth);
  bool skip_repeat(const CheckedList& last);
  void skip_elements(std::initializer_list<Tag> tags, int depth);
  void count_elements(std::size_t count);
  [[noreturn]] void refuse_size(std::int32_t size) const;

  Terms terms_;
  Source source_;
  std::function<void(std::string_view)> drain_;
  std::size_t limit_;
  bool whole_ = false;
  bool counted_ = false;
  bool limits_only_values_ = false;
  std::unique_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;
  const char* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t position_ = 0;
  std::size_t drained_ = 0;
  Counts counts_;
  std::array<CheckedList, 6> checked_{};
};

}  // namespace polyhive::thrift_encoding
