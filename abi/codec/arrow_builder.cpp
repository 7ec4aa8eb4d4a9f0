#include "abi/codec/arrow_builder.hpp"

#include "abi/base/failure.hpp"

namespace polyhive::arrow {

void Validity::add_null() {
  bits_.resize(length_ / 8 + 1, 0xFF);
  bits_.back() &= static_cast<std::uint8_t>(~(1U << (length_ % 8)));
  ++nulls_;
}

Data Validity::finish(std::initializer_list<const void*> buffers) {
  if (nulls_ > 0) bits_.resize((length_ + 7) / 8, 0xFF);
  Data data{length_, nulls_, {nulls_ == 0 ? nullptr : bits_.data()}};
  data.buffers.insert(data.buffers.end(), buffers);
  return data;
}

void Offsets::refuse_size() { fail(ErrorCode::limit_exceeded, "a batch is larger than 2 GiB"); }

std::int32_t Dictionary::intern(std::string_view value) {
  const std::size_t hash = std::hash<std::string_view>()(value);
  for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
    if (values_[static_cast<std::size_t>(entry->second)] == value) return entry->second;
  }
  const auto index = static_cast<std::int32_t>(values_.size());
  values_.add(value);
  by_hash_.emplace(hash, index);
  return index;
}

Dictionary Dictionary::without_rows() && {
  validity_ = {};
  indices_.clear();
  return std::move(*this);
}

Data Dictionary::finish() {
  decltype(by_hash_)().swap(by_hash_);
  Data data = validity_.finish({indices_.data()});
  data.dictionary = {values_.finish()};
  return data;
}

}  // namespace polyhive::arrow
