#include "plugins/sdk/partition_parser.hpp"

#include <algorithm>

#include "abi/codec/codec.hpp"

namespace polyhive::sdk {
namespace {

using namespace std::string_view_literals;
using thrift_encoding::Tag;

/// A field's type and id, as one number to switch on.
constexpr std::uint32_t field(Tag tag, std::uint16_t id) { return static_cast<std::uint32_t>(tag) << 16U | id; }

constexpr std::uint32_t end_of_struct = 0;
constexpr std::uint32_t values_field = field(Tag::list, 1);
constexpr std::uint32_t create_time_field = field(Tag::i32, 4);
constexpr std::uint32_t access_time_field = field(Tag::i32, 5);
constexpr std::uint32_t storage_field = field(Tag::structure, 6);
constexpr std::uint32_t parameters_field = field(Tag::map, 7);
constexpr std::uint32_t columns_field = field(Tag::list, 1);
constexpr std::uint32_t location_field = field(Tag::string, 2);

inline std::uint32_t read_field(thrift_encoding::Input& in) {
  const Tag tag = in.read_tag();
  return tag == Tag::stop ? end_of_struct : field(tag, in.read<std::uint16_t>());
}

Tag tag_of(std::uint32_t field) { return static_cast<Tag>(field >> 16U); }

}  // namespace

bool PartitionParser::add(std::string_view bytes) {
  Input in(bytes);
  in.reread_from(0);
  if (!read_partition(in)) {
    batch_.add(decode(bytes));
    return false;
  }
  if (!storage_rest_.empty()) share_storage();
  share_details();
  batch_.add(last_.row);
  return true;
}

bool PartitionParser::read_partition(Input& in) {
  last_.row = {};
  last_.values.clear();
  last_.parameters.clear();
  last_.times.clear();
  details_.clear();
  storage_rest_.clear();
  unsigned seen = 0;
  // A field that was read here stays in the details as an empty one, since its absence is preserved.
  const auto once = [&](std::uint32_t id, std::string_view emptied) {
    details_ += emptied;
    const unsigned bit = 1U << (id & 0xFFFFU);
    return (std::exchange(seen, seen | bit) & bit) == 0;
  };
  const auto read_time = [&](std::int32_t& time) {
    last_.times.emplace_back(in.position(), &time);
    time = in.read<std::int32_t>();
    return true;
  };
  for (bool regular = true; regular;) {
    const std::size_t start = in.position();
    switch (const std::uint32_t id = read_field(in)) {
      case values_field:
        regular = once(id, "\x0F\0\1\x0B\0\0\0\0"sv) && read_values(in);
        break;
      case create_time_field:
        regular = once(id, "\x08\0\4\0\0\0\0"sv) && read_time(last_.row.create_time);
        break;
      case access_time_field:
        regular = once(id, "\x08\0\5\0\0\0\0"sv) && read_time(last_.row.last_access_time);
        break;
      case storage_field:
        regular = once(id, "") && read_storage(in);
        break;
      case parameters_field:
        regular = once(id, "\x0D\0\7\x0B\x0B\0\0\0\0"sv) && read_parameters(in);
        break;
      case end_of_struct:
        return true;
      default:
        in.skip(tag_of(id));
        details_ += in.since(start);
    }
  }
  return false;
}

bool PartitionParser::read_values(Input& in) {
  if (in.read_tag() != Tag::string) return false;
  last_.values.resize(in.read_size());
  for (std::string_view& value : last_.values) value = in.read_string();
  last_.row.values = last_.values;
  return true;
}

bool PartitionParser::read_parameters(Input& in) {
  if (in.read_tag() != Tag::string || in.read_tag() != Tag::string) return false;
  std::vector<BatchBuilder::Parameter>& parameters = last_.parameters;
  parameters.resize(in.read_size());
  for (auto& [key, value] : parameters) {
    key = in.read_string();
    value = in.read_string();
  }
  constexpr auto key = &BatchBuilder::Parameter::first;
  std::ranges::sort(parameters, {}, key);
  last_.row.parameters = parameters;
  return std::ranges::adjacent_find(parameters, {}, key) == parameters.end();
}

bool PartitionParser::read_storage(Input& in) {
  bool has_columns = false;
  columns_.clear();
  storage_rest_ = "\x0C\0\6"sv;
  for (std::uint32_t id = 1; id != end_of_struct;) {
    const std::size_t start = in.position();
    id = read_field(in);
    if (id == location_field) {
      if (last_.row.location) return false;
      last_.row.location = in.read_string();
    } else if (id == columns_field) {
      if (std::exchange(has_columns, true) || !read_columns(in)) return false;
      storage_rest_ += "\x0F\0\1\x0C\0\0\0\0"sv;
    } else {
      if (id != end_of_struct) in.skip(tag_of(id));
      storage_rest_ += in.since(start);
    }
  }
  return true;
}

// Takes only columns that are a name, a type, perhaps a comment, and nothing else.
[[gnu::flatten]] bool PartitionParser::read_columns(Input& in) {
  if (in.read_tag() != Tag::structure) return false;
  columns_.resize(in.read_size());
  for (ColumnView& column : columns_) {
    if (!in.skip_if_next("\x0B\0\1"sv)) return false;
    column.name = in.read_string();
    if (!in.skip_if_next("\x0B\0\2"sv)) return false;
    column.type = in.read_string();
    if (in.skip_if_next("\x0B\0\3"sv)) column.comment = in.read_string();
    if (in.read_tag() != Tag::stop) return false;
  }
  return true;
}

// The columns go straight into the descriptor's CBOR, in place of the empty list that the reference was given.
void PartitionParser::share_storage() {
  static_assert(StorageDescriptor::field_names.starts_with("columns,"));
  constexpr std::size_t columns_at = 1 + cbor::key_of<StorageDescriptor, 0>.size;
  auto known = encoded_rests_.find(storage_rest_);
  if (known == encoded_rests_.end()) {
    known = encoded_rests_.emplace(storage_rest_, cbor::encode(decode(storage_rest_ + '\0').storage)).first;
  }
  const std::string_view rest = known->second;
  storage_.clear();
  storage_.encoded(rest.substr(0, columns_at));
  cbor::write(storage_, columns_);
  storage_.encoded(rest.substr(columns_at + 1));
  last_.row.storage = batch_.share_storage(storage_.view());
}

void PartitionParser::share_details() {
  auto known = details_indices_.find(details_);
  if (known == details_indices_.end()) {
    known = details_indices_.emplace(details_, batch_.share_details(decode(details_ + '\0'))).first;
  }
  last_.row.details = known->second;
}

Partition PartitionParser::decode(std::string_view bytes) const {
  Input in(bytes);
  in.reread_from(0);
  return reference_(in);
}

}  // namespace polyhive::sdk
