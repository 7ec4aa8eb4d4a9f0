// The files of a scan as Arrow's C stream. docs/reference/scans.md has the schema.
#include <cstring>

#include "abi/base/text.hpp"
#include "abi/codec/arrow_builder.hpp"
#include "host/client/arrow_export.hpp"
#include "host/conventions/key_value.hpp"
#include "host/scan/arrow_types.hpp"
#include "host/scan/lister.hpp"
#include "polyhive/json.hpp"

namespace polyhive {
namespace scan {
namespace {

/// A column whose values all have one size.
class FixedColumn {
 public:
  template <class Number>
  void add(std::optional<Number> number) {
    validity_.add(number.has_value());
    const Number stored = number.value_or(Number{});
    words_.resize((bytes_ + sizeof stored) / sizeof(filter::Int128) + 1);
    std::memcpy(reinterpret_cast<char*>(words_.data()) + std::exchange(bytes_, bytes_ + sizeof stored), &stored,
                sizeof stored);
  }

  void add_bit(std::optional<bool> bit) {
    validity_.add(bit.has_value());
    words_.resize(bits_ / (8 * sizeof(filter::Int128)) + 1);
    if (bit == true) reinterpret_cast<unsigned char*>(words_.data())[bits_ / 8] |= 1U << (bits_ % 8);
    ++bits_;
  }

  arrow::Data finish() { return validity_.finish({words_.data()}); }

 private:
  arrow::Validity validity_;
  std::vector<filter::Int128> words_;  ///< The widest type, for its alignment.
  std::size_t bytes_ = 0;
  std::size_t bits_ = 0;
};

void require_utf8(std::string_view text) {
  if (!is_utf8(text))
    fail(ErrorCode::unsupported, "'{}' is not UTF-8, which Arrow's text must be; read it with next()", text);
}

/// The values of one partition key.
class KeyColumn {
 public:
  explicit KeyColumn(Type type) : type_(std::move(type)) {}

  void add(const PartitionValue& text) {
    using enum TypeKind;
    if (is_text()) {
      if (text && type_.kind != binary) require_utf8(*text);
      return texts_.add(text ? std::optional<std::string_view>(*text) : std::nullopt);
    }
    const auto value = text ? filter::parse_value(type_, *text, filter::Excess::round) : std::nullopt;
    const filter::Int128 ordinal = value ? std::get<filter::Int128>(*value) : 0;
    const auto add = [&](auto number) { numbers_.add(value ? std::optional(number) : std::nullopt); };
    switch (type_.kind) {
      case boolean:
        return numbers_.add_bit(value ? std::optional(ordinal != 0) : std::nullopt);
      case int8:
        return add(static_cast<std::int8_t>(ordinal));
      case int16:
        return add(static_cast<std::int16_t>(ordinal));
      case int32:
        return add(static_cast<std::int32_t>(ordinal));
      case float32:
        return add(static_cast<float>(filter::float_of(ordinal)));
      case float64:
        return add(filter::float_of(ordinal));
      case decimal:
        return add(ordinal);
      case date:
        return add(static_cast<std::int32_t>(ordinal / (86'400 * filter::nanoseconds_per_second)));
      case timestamp:
        if (ordinal % 1000 != 0) fail(ErrorCode::unsupported, "{} has nanoseconds; read it with next()", *text);
        return add(static_cast<std::int64_t>(ordinal / 1000));
      default:
        return add(static_cast<std::int64_t>(ordinal));
    }
  }

  arrow::Data finish() { return is_text() ? texts_.finish() : numbers_.finish(); }

 private:
  bool is_text() const { return type_.kind >= TypeKind::string && type_.kind <= TypeKind::binary; }

  Type type_;
  arrow::Strings texts_;
  FixedColumn numbers_;
};

arrow::Field file_schema(const PartitionKeys& keys) {
  // Few readers take a struct without members.
  arrow::Field values{"values", keys.types().empty() ? "n" : "+s", keys.types().empty()};
  for (std::size_t index = 0; index < keys.types().size(); ++index) {
    values.children.push_back(arrow_field(keys.columns()[index].name, keys.types()[index]));
  }
  return {"",
          "+s",
          false,
          {{"path", "u"},
           {"size", "l"},
           {"modified", "tsm:UTC", true},
           {"format", "i", false, {}, "u"},
           {"compression", "u", true},
           std::move(values),
           {"bucket", "i", true},
           {"reader", "i", false, {}, "u"}}};
}

struct FileColumns {
  arrow::Strings paths, compressions;
  FixedColumn sizes, times, buckets;
  arrow::Dictionary formats, readers;
  std::vector<KeyColumn> keys;
};

arrow::Owned<ArrowArray> export_files(const std::vector<ScanFile>& files, const PartitionKeys& keys) {
  const auto columns = std::make_shared<FileColumns>();
  for (const Type& type : keys.types()) columns->keys.emplace_back(type);
  std::map<const ScanInfo*, std::int32_t> readers;
  for (const ScanFile& file : files) {
    require_utf8(file.path);
    columns->paths.add(file.path);
    columns->sizes.add(std::optional(file.size));
    columns->times.add(file.modified);
    columns->formats.add(columns->formats.intern(name_of(file.format), 0));
    columns->compressions.add(file.compression ? std::optional<std::string_view>(*file.compression) : std::nullopt);
    for (std::size_t index = 0; index < file.values.size(); ++index) columns->keys[index].add(file.values[index]);
    columns->buckets.add(file.bucket);
    const auto [reader, is_new] = readers.try_emplace(&*file.reader);
    if (is_new) reader->second = columns->readers.intern(to_json(*file.reader));
    columns->readers.add(reader->second);
  }
  arrow::Data values =
      columns->keys.empty() ? arrow::Data{files.size(), files.size()} : arrow::Data{files.size(), 0, {nullptr}};
  for (KeyColumn& key : columns->keys) values.children.push_back(key.finish());
  return arrow::export_array(
      {files.size(),
       0,
       {nullptr},
       {columns->paths.finish(), columns->sizes.finish(), columns->times.finish(), columns->formats.finish(),
        columns->compressions.finish(), std::move(values), columns->buckets.finish(), columns->readers.finish()}},
      columns);
}

class FileBatches final : public client::ArrowBatches {
 public:
  explicit FileBatches(std::unique_ptr<detail::FileLister> lister) : lister_(std::move(lister)) {}

  arrow::Owned<ArrowSchema> schema() override { return arrow::export_schema(file_schema(lister_->plan().keys)); }

  arrow::Owned<ArrowArray> next() override {
    if (unexported_.empty()) unexported_ = lister_->next();
    if (unexported_.empty()) return {};
    arrow::Owned<ArrowArray> batch = export_files(unexported_, lister_->plan().keys);
    unexported_.clear();
    return batch;
  }

 private:
  std::unique_ptr<detail::FileLister> lister_;
  std::vector<ScanFile> unexported_;  ///< Kept after a failure, so that trying again skips no file.
};

}  // namespace
}  // namespace scan

Result<void> FileStream::export_arrow(ArrowArrayStream* out) && {
  return attempt([&] { client::export_stream(std::make_unique<scan::FileBatches>(std::move(source_)), out); });
}

}  // namespace polyhive
