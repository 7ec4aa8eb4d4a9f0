#include "host/base/json.hpp"

#include <cmath>

#include "abi/base/failure.hpp"
#include "abi/base/json_tree.hpp"
#include "abi/base/text.hpp"
#include "abi/codec/cbor.hpp"
#include "host/base/base64.hpp"
#include "host/base/json_number.hpp"

namespace polyhive {
namespace {

using Json = JsonTree;

constexpr std::string_view bytes_key = "$base64";

void write_value(cbor::Reader& in, std::string& out);

void write_text(std::string_view text, std::string& out) { out += Json(text).dump(); }

void write_bytes(std::string_view bytes, std::string& out) {
  out += fmt::format(R"({{"{}":"{}"}})", bytes_key, to_base64(bytes));
}

void write_floating(double value, std::string& out) {
  if (std::isfinite(value)) {
    out += Json(value).dump();
  } else {
    write_text(std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity", out);
  }
}

bool has_plain_keys(cbor::Reader in) {
  for (std::size_t left = in.map(); left > 0; --left) {
    if (in.peek() != cbor::Kind::text || in.string() == bytes_key) return false;
    in.skip();
  }
  return true;
}

void write_map(cbor::Reader& in, std::string& out) {
  const bool plain = has_plain_keys(in);
  out += plain ? '{' : '[';
  for (std::size_t left = in.map(); left > 0; --left) {
    out += plain ? "" : "[";
    write_value(in, out);
    out += plain ? ':' : ',';
    write_value(in, out);
    out += plain ? "" : "]";
    out += left > 1 ? "," : "";
  }
  out += plain ? '}' : ']';
}

/// The input comes from the model's own encoder, so its depth is bounded.
void write_value(cbor::Reader& in, std::string& out) {
  switch (in.peek()) {
    case cbor::Kind::integer:
      out += std::to_string(in.integer());
      return;
    case cbor::Kind::boolean:
      out += in.boolean() ? "true" : "false";
      return;
    case cbor::Kind::null:
      in.null();
      out += "null";
      return;
    case cbor::Kind::array:
      out += '[';
      for (std::size_t left = in.array(); left > 0; --left) {
        write_value(in, out);
        out += left > 1 ? "," : "";
      }
      out += ']';
      return;
    case cbor::Kind::floating:
      return write_floating(in.floating(), out);
    case cbor::Kind::text:
      return write_text(in.string(), out);
    case cbor::Kind::bytes:
      return write_bytes(in.string(), out);
    case cbor::Kind::map:
      return write_map(in, out);
  }
}

std::string decode_base64(const Json& value) {
  const std::string* text = value.get_ptr<const std::string*>();
  std::optional<std::string> bytes = text != nullptr && text->size() % 4 == 0 ? from_base64(*text) : std::nullopt;
  if (!bytes) fail(ErrorCode::invalid_argument, "a value of \"{}\" is not base64", bytes_key);
  return *std::move(bytes);
}

void encode_value(const Json& value, cbor::Writer& out) {
  if (value.is_object() && value.size() == 1 && value.begin().key() == bytes_key) {
    out.bytes(decode_base64(value.front()));
  } else if (value.is_object()) {
    out.map(value.size());
    for (const auto& [key, member] : value.get_ref<const Json::object_t&>()) {
      out.text(key);
      encode_value(member, out);
    }
  } else if (value.is_array()) {
    out.array(value.size());
    for (const Json& element : value) encode_value(element, out);
  } else if (value.is_string()) {
    out.text(value.get_ref<const std::string&>());
  } else if (value.is_boolean()) {
    out.boolean(value.get<bool>());
  } else if (is_int64(value)) {
    out.integer(value.get<std::int64_t>());
  } else if (value.is_number()) {
    out.floating(value.get<double>());
  } else {
    out.null();
  }
}

/// Finds the first fault, or too deep a nesting, before any tree is built.
struct Checker : nlohmann::detail::json_sax_acceptor<Json> {
  bool start_object(std::size_t) { return enter(); }
  bool start_array(std::size_t) { return enter(); }
  bool end_object() { return --depth, true; }
  bool end_array() { return --depth, true; }

  bool enter() {
    if (++depth <= cbor::max_depth) return true;
    fail(ErrorCode::limit_exceeded, "the request nests more than {} deep", cbor::max_depth);
  }

  static bool parse_error(std::size_t, const std::string&, const Json::exception& error) {
    const std::string_view message = error.what();
    fail(ErrorCode::invalid_argument, "the request is not JSON: {}", message.substr(message.find(' ') + 1));
  }

  std::size_t depth = 0;
};

}  // namespace

std::string cbor_to_json(std::string_view cbor) {
  cbor::Reader in(cbor, cbor::Source::barrier);
  std::string json;
  write_value(in, json);
  return json;
}

std::string json_to_cbor(std::string_view json) {
  if (trim(json).empty()) json = "{}";
  constexpr bool allow_comments = true;
  Checker checker;
  Json::sax_parse(json, &checker, Json::input_format_t::json, true, allow_comments);
  cbor::Writer out;
  encode_value(Json::parse(json, nullptr, true, allow_comments), out);
  return out.take();
}

}  // namespace polyhive
