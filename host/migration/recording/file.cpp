#include "host/migration/recording/file.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

#include "abi/base/json_tree.hpp"
#include "abi/base/text.hpp"
#include "abi/base/user_text.hpp"
#include "host/base/base64.hpp"
#include "host/base/descriptor.hpp"
#include "host/base/json_number.hpp"

namespace polyhive::migration {
namespace {

constexpr const char* format_name = "polyhive-recording";
constexpr int format_version = 1;

std::string as_line(const OrderedJsonTree& record) {
  return record.dump(-1, ' ', /*ensure_ascii=*/true, OrderedJsonTree::error_handler_t::replace) + '\n';
}

// The file names releases, since their bits change when one is added.
Names names_of(protocol::Releases releases) {
  Names names;
  for (const Release era : protocol::tables.eras) {
    if ((releases & protocol::only(era)) != 0) names.push_back(era.text());
  }
  return names;
}

protocol::Releases releases_named(const Names& names) {
  protocol::Releases releases = 0;
  for (const std::string& name : names) {
    const std::optional<Release> release = Release::parse(name);
    if (!release) fail(ErrorCode::invalid_argument, "'{}' is no release", name);
    releases |= protocol::only(*release);
  }
  return releases;
}

std::int64_t read_heading(const JsonTree& record) {
  if (!record.is_object() || record.value("format", "") != format_name) {
    fail(ErrorCode::invalid_argument, "it does not begin a recording of `polyhive serve --record`");
  }
  if (const std::int64_t version = whole_number_at(record, "version"); version != format_version) {
    fail(ErrorCode::invalid_argument, "it has format {}, and this Polyhive reads format {}", version, format_version);
  }
  if (!record.contains("missed")) return 0;
  return std::clamp<std::int64_t>(whole_number_at(record, "missed"), 0, std::int64_t{1} << 32U);
}

/// Whatever the line says of a request, what counts is what its bytes are. So no file can have a write sent.
SentCall replayable_call(const std::string& encoded) {
  const std::optional<std::string> message = from_base64(encoded);
  if (!message) fail(ErrorCode::invalid_argument, "its request is not in base64");
  SentCall call = describe_call(*message);
  if (call.request.empty()) fail(ErrorCode::invalid_argument, "its request is not a read that may be sent again");
  return call;
}

SentCall read_call(const JsonTree& record) {
  SentCall call = record.contains("request")
                      ? replayable_call(record.at("request"))
                      : SentCall{.method = record.at("method"),
                                 .fields = record.value("fields", Names()),
                                 .has_expression = record.value("has_expression", false),
                                 .misread_by = releases_named(record.value("misread_by", Names())),
                                 .partly_ignored_by = releases_named(record.value("partly_ignored_by", Names()))};
  call.user = record.value("user", "");
  call.groups = record.value("groups", Names());
  call.addresses = record.value("addresses", Names());
  call.count = std::clamp<std::int64_t>(record.contains("count") ? whole_number_at(record, "count") : 1, 1,
                                        std::int64_t{1} << 40U);
  call.is_dispensable = record.value("dispensable", false);
  call.only_without = record.value("only_without", "");
  return call;
}

JsonTree parse_line(std::string_view line) {
  constexpr int deepest = 4;
  JsonTree record = nests_deeper(line, deepest) ? JsonTree() : JsonTree::parse(line, nullptr, false);
  if (!record.is_object()) fail(ErrorCode::invalid_argument, "it is not a line of a recording, or is cut short");
  return record;
}

}  // namespace

std::string heading_of_recording(std::int64_t missed) {
  return as_line({{"format", format_name}, {"version", format_version}, {"missed", missed}});
}

std::string line_of(const SentCall& call) {
  OrderedJsonTree record;
  const auto add = [&](const char* key, const auto& value) {
    if (value != std::remove_cvref_t<decltype(value)>()) record[key] = value;
  };
  add("user", call.user);
  add("groups", call.groups);
  add("addresses", call.addresses);
  record["method"] = call.method;
  add("count", call.count);
  add("request", to_base64(call.request));
  if (call.request.empty()) {
    add("fields", call.fields);
    add("has_expression", call.has_expression);
    add("misread_by", names_of(call.misread_by));
    add("partly_ignored_by", names_of(call.partly_ignored_by));
  }
  return as_line(record);
}

Recording parse_recording(std::string_view text, std::string_view source) {
  std::optional<Recording> recording;
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (trim(line).empty()) continue;
    try {
      const JsonTree record = parse_line(line);
      // Recordings that were joined into one file have a heading each.
      if (recording && !record.contains("format")) {
        recording->calls.push_back(read_call(record));
      } else {
        const std::int64_t missed = read_heading(record);
        if (!recording) recording.emplace();
        recording->missed += missed;
      }
    } catch (const JsonTree::exception& error) {
      fail(ErrorCode::invalid_argument, "{}, line {}: {}", source, number, error.what());
    } catch (const Failure& failure) {
      fail(ErrorCode::invalid_argument, "{}, line {}: {}", source, number, failure.what());
    }
  }
  if (!recording) fail(ErrorCode::invalid_argument, "{} is empty, and so is no recording", source);
  return *std::move(recording);
}

Recording read_recording(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) fail(ErrorCode::invalid_argument, "cannot read {}: {}", path, error.message());
  if (size > max_recording_bytes) {
    fail(ErrorCode::limit_exceeded, "{} is larger than a recording can be, which is {} bytes", path,
         max_recording_bytes);
  }
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail(ErrorCode::invalid_argument, "cannot read {}: {}", path, last_system_error());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return parse_recording(decode_text(std::move(bytes).str(), path), path);
}

}  // namespace polyhive::migration
