#include "abi/codec/thrift_reader.hpp"

#include <algorithm>
#include <utility>

namespace polyhive::thrift_encoding {
namespace {

constexpr std::size_t first_capacity = std::size_t{16} << 10U;
constexpr std::size_t largest_kept_capacity = std::size_t{4} << 20U;
constexpr std::size_t draining_capacity = std::size_t{256} << 10U;

constexpr std::size_t max_elements = 20'000'000;

// An element of a list takes up to a kilobyte of memory, however little it takes on the wire, so a long list of nearly
// empty elements would cost a thousand times its size. No real list is that thin: a one-letter string takes five bytes,
// and any real struct sixteen.
constexpr std::size_t long_list = 4096;
constexpr std::size_t thinnest_element = 5;
constexpr std::size_t thinnest_struct = 16;
constexpr std::size_t max_structs_in_a_list = 250'000;

}  // namespace

void Input::refuse_length() const {
  fail(ErrorCode::limit_exceeded, "the {} is larger than {} bytes; {}", terms_.message, limit_, terms_.advice);
}

std::size_t Input::check_body() {
  if (whole_ && counted_) return 0;  // It has been checked before.
  const std::size_t start = position_;
  skip(Tag::structure);
  const std::size_t surplus = available();
  reread_from(start);
  return surplus;
}

void Input::assign(std::string_view bytes) {
  reset();
  buffer_ = std::make_unique_for_overwrite<char[]>(bytes.size());
  data_ = buffer_.get();
  capacity_ = size_ = bytes.copy(buffer_.get(), bytes.size());
  whole_ = true;
}

void Input::reset() {
  if (capacity_ > std::min(largest_kept_capacity, limit_)) {
    buffer_.reset();
    data_ = nullptr;
    capacity_ = 0;
  }
  size_ = position_ = drained_ = 0;
  counts_ = {};
  whole_ = counted_ = false;
  checked_ = {};
}

void Input::receive(std::size_t wanted) {
  if (whole_) fail(ErrorCode::protocol_error, "a value runs past the end of the message");
  if (wanted > limit_ - offset()) refuse_length();
  while (available() < wanted) {
    if (size_ == capacity_) make_room();
    size_ += source_({buffer_.get() + size_, std::min(capacity_, limit_ - drained_) - size_});
  }
}

bool Input::await_and_skip(std::string_view bytes) {
  while (!bytes.empty()) {
    if (available() == 0) receive(1);
    const std::string_view come = take(std::min(available(), bytes.size()));
    if (!bytes.starts_with(come)) return false;
    bytes.remove_prefix(come.size());
  }
  return true;
}

void Input::shift_unread() {
  size_ = available();
  std::memmove(buffer_.get(), data_ + position_, size_);
  drained_ += std::exchange(position_, 0);
}

// The buffer grows with the bytes that came, never with those that were promised.
void Input::make_room() {
  if (drain_ && capacity_ >= draining_capacity && position_ >= capacity_ / 2) {
    drain_(since(0));
    if (limits_only_values_) limit_ += position_;
    return shift_unread();
  }
  const std::size_t capacity = std::min(std::max(2 * capacity_, first_capacity), limit_);
  auto grown = std::make_unique_for_overwrite<char[]>(capacity);
  std::copy_n(buffer_.get(), size_, grown.get());
  buffer_ = std::move(grown);
  data_ = buffer_.get();
  capacity_ = capacity;
}

void Input::refuse_size(std::int32_t size) const {
  fail(ErrorCode::protocol_error, "the {} has a negative size ({})", terms_.message, size);
}

void Input::count_elements(std::size_t count) {
  counts_.elements += count;
  if (counts_.elements > max_elements && !counted_) {
    fail(ErrorCode::limit_exceeded, "the {} claims {} elements, and the limit is {}", terms_.message, counts_.elements,
         max_elements);
  }
}

bool Input::has_room_for(const Counts& more) const {
  const std::size_t structs = counts_.structs + more.structs;
  return counts_.elements + more.elements <= max_elements &&
         (structs <= long_list || offset() >= structs * thinnest_struct);
}

Input::List Input::begin_list(Tag element) {
  const std::size_t size = read_size();
  count_elements(size);
  const bool of_structs = element == Tag::structure;
  if (of_structs && size > max_structs_in_a_list && !counted_) {
    fail(ErrorCode::limit_exceeded, "the {} claims a list of {} objects, and the limit is {}", terms_.message, size,
         max_structs_in_a_list);
  }
  return {size, offset(), of_structs};
}

void Input::end_list(const List& list) {
  std::size_t& structs = counts_.structs;
  if (list.of_structs) structs += list.size;
  if (!counted_ && ((list.size > long_list && offset() - list.start < list.size * thinnest_element) ||
                    (structs > long_list && offset() < structs * thinnest_struct))) {
    fail(ErrorCode::limit_exceeded, "the {} has {} nearly empty elements", terms_.message,
         std::max(list.size, structs));
  }
}

void Input::skip_elements(std::initializer_list<Tag> tags, int depth) {
  const List list = begin_list(*tags.begin());
  for (std::size_t left = list.size; left > 0; --left) {
    for (const Tag tag : tags) tag == Tag::string ? void(read_string()) : skip(tag, depth + 1);
  }
  end_list(list);
}

bool Input::skip_repeat(const CheckedList& last) {
  if (last.size == 0 || last.start < drained_ || !has_room_for(last.counts)) return false;
  if (!skip_if_next({data_ + (last.start - drained_), last.size})) return false;
  count(last.counts);
  return true;
}

void Input::skip_list(int depth) {
  const Tag element = read_tag();
  if (element != Tag::structure || std::cmp_greater_equal(depth, checked_.size()))
    return skip_elements({element}, depth);
  CheckedList& last = checked_[static_cast<std::size_t>(depth)];
  if (skip_repeat(last)) return;
  const CheckedList before{offset(), 0, counts_};
  skip_elements({element}, depth);
  // A short list, such as that of the sort columns, must not displace the columns beside it.
  if (const std::size_t size = offset() - before.start; 2 * size > last.size) {
    last = {before.start, size, counts_ - before.counts};
  }
}

void Input::skip_fields(int depth) {
  for (Tag field = read_tag(); field != Tag::stop; field = read_tag()) {
    take(2);
    field == Tag::string ? void(read_string()) : skip(field, depth + 1);
  }
}

void Input::skip(Tag tag, int depth) {
  if (depth > max_depth) fail(ErrorCode::limit_exceeded, "the {} nests more than {} deep", terms_.message, max_depth);
  switch (tag) {
    case Tag::boolean:
    case Tag::byte:
      take(1);
      return;
    case Tag::i16:
      take(2);
      return;
    case Tag::i32:
      take(4);
      return;
    case Tag::i64:
    case Tag::floating:
      take(8);
      return;
    case Tag::string:
      read_string();
      return;
    case Tag::structure:
      return skip_fields(depth);
    case Tag::map:
      return skip_elements({read_tag(), read_tag()}, depth);
    case Tag::set:
    case Tag::list:
      return skip_list(depth);
    case Tag::stop:
      break;
  }
  fail(ErrorCode::protocol_error, "the {} has a value of type {}, which Thrift does not have", terms_.message,
       static_cast<int>(tag));
}

}  // namespace polyhive::thrift_encoding
