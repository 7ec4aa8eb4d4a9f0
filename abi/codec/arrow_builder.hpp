// The buffers of Arrow columns, filled a row at a time.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "abi/codec/arrow.hpp"

namespace polyhive::arrow {

/// Makes room in a buffer for `times` as much as it holds, up to 16 MiB. With `times` of one it gives back what is
/// spare, if that is worth a copy.
template <class Buffer>
void fit(Buffer& buffer, std::size_t times) {
  constexpr std::size_t most = (std::size_t{16} << 20U) / sizeof(typename Buffer::value_type);
  if (times > 1) return buffer.reserve(std::min(buffer.size() * times, most));
  if (buffer.capacity() - buffer.size() > buffer.size() / 8) buffer.shrink_to_fit();
}

class Validity {
 public:
  void add(bool valid) {
    if (!valid) add_null();
    ++length_;
  }

  bool operator[](std::size_t row) const { return row / 8 >= bits_.size() || (bits_[row / 8] >> (row % 8) & 1U) != 0; }

  /// Starts the description of an array with these rows. No more may be added.
  Data finish(std::initializer_list<const void*> buffers);

 private:
  void add_null();

  std::vector<std::uint8_t> bits_;  ///< Empty while there is no null.
  std::size_t length_ = 0;
  std::size_t nulls_ = 0;
};

class Offsets {
 public:
  friend void fit(Offsets& column, std::size_t times) { fit(column.offsets_, times); }
  void end_at(std::size_t end) {
    if (end > std::numeric_limits<std::int32_t>::max()) refuse_size();
    offsets_.push_back(static_cast<std::int32_t>(end));
  }
  std::size_t size() const { return offsets_.size() - 1; }
  std::size_t operator[](std::size_t row) const { return static_cast<std::size_t>(offsets_[row]); }
  const void* data() const { return offsets_.data(); }

 private:
  [[noreturn]] static void refuse_size();

  std::vector<std::int32_t> offsets_{0};
};

class Strings {
 public:
  friend void fit(Strings& column, std::size_t times) {
    fit(column.offsets_, times);
    fit(column.bytes_, times);
  }

  void add(std::optional<std::string_view> text) {
    validity_.add(text.has_value());
    if (text) bytes_ += *text;
    offsets_.end_at(bytes_.size());
  }

  std::size_t size() const { return offsets_.size(); }
  std::string_view operator[](std::size_t row) const {
    return {bytes_.data() + offsets_[row], offsets_[row + 1] - offsets_[row]};
  }

  std::optional<std::string_view> find(std::size_t row) const {
    return validity_[row] ? std::optional((*this)[row]) : std::nullopt;
  }

  Data finish() { return validity_.finish({offsets_.data(), bytes_.data()}); }

 private:
  Validity validity_;
  Offsets offsets_;
  std::string bytes_;
};

/// A column of strings that holds each distinct one once.
class Dictionary {
 public:
  /// The index of a value, which is added if it is new.
  std::int32_t intern(std::string_view value);

  /// The same, but quicker if it is the value at `guess`.
  std::int32_t intern(std::string_view value, std::size_t guess) {
    return guess < values_.size() && values_[guess] == value ? static_cast<std::int32_t>(guess) : intern(value);
  }

  std::size_t size() const { return indices_.size(); }
  std::optional<std::int32_t> index_at(std::size_t row) const {
    return validity_[row] ? std::optional(indices_[row]) : std::nullopt;
  }
  std::string_view operator[](std::size_t row) const { return values_[static_cast<std::size_t>(indices_[row])]; }

  void add(std::optional<std::int32_t> index) {
    validity_.add(index.has_value());
    indices_.push_back(index.value_or(0));
  }

  /// The same values at the same indices.
  Dictionary without_rows() &&;

  friend void fit(Dictionary& column, std::size_t times) {
    fit(column.indices_, times);
    if (times == 1 || 2 * column.values_.size() > column.size()) fit(column.values_, times);  // Else they repeat.
  }

  Data finish();

 private:
  Validity validity_;
  std::vector<std::int32_t> indices_;
  Strings values_;
  std::unordered_multimap<std::size_t, std::int32_t> by_hash_;
};

}  // namespace polyhive::arrow
