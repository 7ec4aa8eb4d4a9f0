#include "abi/base/partition_name.hpp"

#include <charconv>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"

namespace polyhive {
namespace {

std::string unescape(std::string_view text) {
  if (!contains(text, "%")) return std::string(text);
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned code = 0;
    if (text[at] != '%' || digits.size() < 2 ||
        std::from_chars(digits.begin(), digits.end(), code, 16).ptr != digits.end()) {
      result += text[at];
      continue;
    }
    // An escape stands for a character of that number, not for a byte.
    if (code >= 0x80) result += static_cast<char>(0xC0U | code >> 6U);
    result += static_cast<char>(code >= 0x80 ? 0x80U | (code & 0x3FU) : code);
    at += 2;
  }
  return result;
}

void append_escaped(std::string& name, std::string_view text) {
  constexpr std::string_view special = "\"#%'*/:=?\\{[]^\x7F";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || special.find(letter) != std::string_view::npos) {
      name += fmt::format("%{:02X}", byte);
    } else {
      name += letter;
    }
  }
}

}  // namespace

Names stored_texts(const PartitionValues& values) {
  Names texts;
  for (const PartitionValue& value : values) texts.emplace_back(value ? *value : default_partition);
  return texts;
}

PartitionValues parsed_values(const Names& texts) {
  PartitionValues values;
  for (const std::string& text : texts) values.push_back(text == default_partition ? PartitionValue() : text);
  return values;
}

PartitionValues parse_partition_name(std::string_view name) {
  PartitionValues values;
  for (const std::string_view piece : split(name, '/')) {
    const std::size_t equals = piece.find('=');
    if (equals == std::string_view::npos) {
      fail(ErrorCode::invalid_argument, "'{}' is not a partition name such as day=2024-01-01/city=Oslo", name);
    }
    std::string value = unescape(piece.substr(equals + 1));
    values.push_back(value == default_partition ? PartitionValue() : std::move(value));
  }
  return values;
}

bool name_has_values(std::string_view name, std::span<const std::string_view> values) {
  for (const std::string_view& value : values) {
    const std::size_t end = name.find('/');
    if ((end == std::string_view::npos) != (&value == &values.back())) return false;
    const std::size_t equals = name.substr(0, end).find('=');
    if (equals == std::string_view::npos) return false;
    const std::string_view written = name.substr(0, end).substr(equals + 1);
    const std::string_view wanted = value.empty() ? default_partition : value;
    if (contains(written, "%") ? unescape(written) != wanted : written != wanted) return false;
    name.remove_prefix(end + 1);
  }
  return !values.empty();
}

std::string make_partition_name(const std::vector<Column>& keys, const PartitionValues& values) {
  std::string name;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (index > 0) name += '/';
    append_escaped(name, lower_case(keys[index].name));
    name += '=';
    append_escaped(name, values[index] ? std::string_view(*values[index]) : default_partition);
  }
  return name;
}

}  // namespace polyhive
