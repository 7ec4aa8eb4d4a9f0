#include "host/connection/descriptors.hpp"

#include "abi/codec/codec.hpp"

namespace polyhive::detail {
namespace {

/// This many are decoded at once, so that reading a usual batch neither locks nor allocates.
constexpr std::size_t decoded_at_once = 8;

template <class Model, std::size_t position>
bool skip_key(cbor::Reader& in) {
  return in.skip_encoded(cbor::key_of<Model, position>.encoded());
}

/// Returns the descriptor with no columns, if it starts with some and each is a name, a type and perhaps a comment.
[[gnu::flatten]] std::optional<std::string> without_plain_columns(std::string_view encoded) {
  static_assert(Column::field_names.starts_with("name, type, comment") &&
                StorageDescriptor::field_names.starts_with("columns"));
  cbor::Reader in(encoded, cbor::Source::barrier);
  const std::size_t fields = in.map();
  if (fields == 0 || !skip_key<StorageDescriptor, 0>(in)) return std::nullopt;
  std::string_view last_text;
  const auto skip_text = [&] { return last_text = in.string(), true; };
  const std::size_t columns = in.array();
  for (std::size_t left = columns; left > 0; --left) {
    const std::size_t size = in.map();
    const bool is_plain = (size == 2 || size == 3) && skip_key<Column, 0>(in) && skip_text() &&
                          skip_key<Column, 1>(in) && skip_text() &&
                          (size == 2 || (skip_key<Column, 2>(in) && !in.null() && skip_text()));
    if (!is_plain) return std::nullopt;
  }
  if (columns == 0) return std::nullopt;
  cbor::Writer out;
  out.map(fields - 1);
  out.encoded(encoded.substr(static_cast<std::size_t>(last_text.data() - encoded.data()) + last_text.size()));
  return out.take();
}

auto decode_descriptor(std::string_view encoded) {
  return std::make_unique<const StorageDescriptor>(cbor::decode<StorageDescriptor>(encoded));
}

}  // namespace

Descriptors::Descriptors(const std::vector<std::string_view>& encoded) {
  entries_.reserve(encoded.size());
  std::string checked;
  for (const std::string_view one : encoded) {
    std::optional<std::string> rest = entries_.size() < decoded_at_once ? std::nullopt : without_plain_columns(one);
    entries_.push_back({one, rest ? nullptr : decode_descriptor(one)});
    if (!rest || *rest == checked) continue;
    cbor::decode<StorageDescriptor>(*rest);
    checked = *std::move(rest);
  }
}

const StorageDescriptor& Descriptors::operator[](std::size_t index) const {
  Entry& entry = entries_[index];
  if (index < decoded_at_once) return *entry.decoded;
  const std::scoped_lock lock(mutex_);
  if (!entry.decoded) entry.decoded = decode_descriptor(entry.encoded);
  return *entry.decoded;
}

}  // namespace polyhive::detail
