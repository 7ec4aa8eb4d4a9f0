// Writes any model type as CBOR and reads it back, straight from its field list.
//
// This folder holds the encodings that the host and the modules both speak: CBOR for requests and replies, Arrow for
// batches of partitions, a module's manifest, and Thrift's binary protocol.
#pragma once

#include <algorithm>
#include <concepts>
#include <utility>

#include "abi/codec/cbor.hpp"
#include "polyhive/fields.hpp"

namespace polyhive {
struct Column;
}

namespace polyhive::cbor {

// Columns are most of what crosses, so their code is compiled once, with all that it calls inlined.
void write(Writer& out, const std::vector<Column>& columns);
void read(Reader& in, std::vector<Column>& columns);

template <class T>
concept Box = requires { typename T::boxed_type; };
template <class T>
concept Optional = std::derived_from<T, std::optional<typename T::value_type>>;
template <class T>
concept Vector = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept Map = requires { typename T::mapped_type; };

template <class T>
bool is_present(const T& value) {
  if constexpr (Optional<T>) return value.has_value();
  return true;
}

template <class T>
std::size_t count_present(const T& value) {
  std::size_t count = 0;
  value.visit_fields([&](const auto&... members) { count = (count + ... + is_present(members)); });
  return count;
}

template <class T, std::size_t position>
inline constexpr EncodedKey key_of = [] {
  std::string_view names = T::field_names;
  for (std::size_t skipped = 0; skipped < position; ++skipped) detail::take_name(names);
  return EncodedKey(detail::take_name(names));
}();

/// Calls `visitor<key>(member)` for each field, with its key as a constant.
template <class T, class Visitor>
void for_each_keyed(T& value, Visitor&& visitor) {
  value.visit_fields([&](auto&... members) {
    [&]<std::size_t... position>(std::index_sequence<position...>) {
      (visitor.template operator()<key_of<std::remove_const_t<T>, position>>(members), ...);
    }(std::index_sequence_for<decltype(members)...>());
  });
}

template <class T>
void write(Writer& out, const T& value) {
  if constexpr (std::same_as<T, bool>) {
    out.boolean(value);
  } else if constexpr (std::integral<T>) {
    out.integer(value);
  } else if constexpr (std::floating_point<T>) {
    out.floating(value);
  } else if constexpr (std::same_as<T, std::string> || std::same_as<T, std::string_view>) {
    out.text(value);
  } else if constexpr (std::same_as<T, Bytes>) {
    out.bytes(value.data);
  } else if constexpr (std::is_enum_v<T>) {
    const std::string_view name = name_of(value);
    name.empty() ? out.integer(static_cast<int>(value)) : out.text(name);
  } else if constexpr (Optional<T>) {
    value ? write(out, *value) : out.null();
  } else if constexpr (Box<T>) {
    write(out, *value);
  } else if constexpr (Vector<T>) {
    out.array(value.size());
    for (const auto& element : value) write(out, element);
  } else if constexpr (Map<T>) {
    out.map(value.size());
    for (const auto& [key, mapped] : value) {
      write(out, key);
      write(out, mapped);
    }
  } else {
    out.map(count_present(value));
    for_each_keyed(value, [&] < const EncodedKey& key > (const auto& member) {
      if (!is_present(member)) return;
      out.encoded(key.encoded());
      write(out, member);
    });
  }
}

/// Reads an enum's name, or the number of a value that has none here.
int read_enum(Reader& in, std::string_view names);

/// The position of `name` in a list such as "a, b, c", or -1.
int index_of(std::string_view name, std::string_view names);

template <class T>
void read(Reader& in, T& value) {
  if constexpr (std::same_as<T, bool>) {
    value = in.boolean();
  } else if constexpr (std::integral<T>) {
    const std::int64_t wide = in.integer();
    if (!std::in_range<T>(wide)) in.refuse("the number is out of range");
    value = static_cast<T>(wide);
  } else if constexpr (std::floating_point<T>) {
    value = in.floating();
  } else if constexpr (std::same_as<T, std::string>) {
    value = in.string();
  } else if constexpr (std::same_as<T, Bytes>) {
    value.data = in.string();
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(read_enum(in, enum_names(value)));
  } else if constexpr (Optional<T>) {
    in.null() ? value.reset() : read(in, value.emplace());
  } else if constexpr (Box<T>) {
    typename T::boxed_type content;
    read(in, content);
    value = T(std::move(content));
  } else if constexpr (Vector<T>) {
    value.clear();
    std::size_t left = in.array();
    value.reserve(std::min<std::size_t>(left, 4096));
    for (; left > 0; --left) read(in, value.emplace_back());
  } else if constexpr (Map<T>) {
    value.clear();
    const bool as_pairs = in.peek() == Kind::array;  // JSON's form for keys that are not text.
    for (std::size_t left = as_pairs ? in.array() : in.map(); left > 0; --left) {
      if (as_pairs && in.array() != 2) in.refuse("expected a pair of a key and a value");
      typename T::key_type key;
      read(in, key);
      read(in, value[std::move(key)]);
    }
  } else {
    // Our own keys come in order. Any that are left are looked up.
    std::size_t left = in.map();
    for_each_keyed(value, [&] < const EncodedKey& key > (auto& member) {
      if (left == 0 || !in.skip_encoded(key.encoded())) return;
      --left;
      in.enter(key.name());
      read(in, member);
      in.leave();
    });
    for (; left > 0; --left) {
      const std::string_view key = in.string();
      in.enter(key);
      int index = index_of(key, T::field_names);
      if (index < 0) in.unknown_key(T::field_names);
      value.visit_fields([&](auto&... members) { ((index-- == 0 ? read(in, members) : void()), ...); });
      in.leave();
    }
  }
}

template <class T>
std::string encode(const T& value) {
  Writer out;
  write(out, value);
  return out.take();
}

template <class T>
T decode(std::string_view bytes, Source source = Source::barrier) {
  Reader in(bytes, source);
  T value{};
  read(in, value);
  in.expect_end();
  return value;
}

}  // namespace polyhive::cbor
