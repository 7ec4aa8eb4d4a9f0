#include "abi/codec/codec.hpp"

#include "abi/base/failure.hpp"
#include "polyhive/model.hpp"

namespace polyhive {

[[gnu::flatten]] void cbor::write(Writer& out, const std::vector<Column>& columns) { write<>(out, columns); }
[[gnu::flatten]] void cbor::read(Reader& in, std::vector<Column>& columns) { read<>(in, columns); }

int cbor::index_of(std::string_view name, std::string_view names) {
  for (int index = 0; !names.empty(); ++index) {
    if (detail::take_name(names) == name) return index;
  }
  return -1;
}

int cbor::read_enum(Reader& in, std::string_view names) {
  int value = 0;
  if (in.peek() == Kind::integer) {
    read(in, value);
  } else if (value = index_of(in.string(), names); value < 0) {
    if (in.source() == Source::any_release) return 0;
    detail::take_name(names);
    in.refuse(fmt::format("expected one of {}", names));
  }
  return value;
}

}  // namespace polyhive
