#include "plugins/sdk/protocol.hpp"

#include <thrift/protocol/TVirtualProtocol.h>

#include <bit>

namespace polyhive::sdk {
namespace {

using apache::thrift::protocol::TMessageType;
using apache::thrift::protocol::TType;
using apache::thrift::protocol::TVirtualProtocol;

constexpr std::int16_t unknown_fields_id = 32767;

/// Generated code flushes a transport after each request, but the bytes never go through it.
class NoTransport : public apache::thrift::transport::TTransport {};

// Thrift's methods return a count of bytes that generated code adds up and never uses.
class Protocol : public TVirtualProtocol<Protocol> {
 public:
  /// Outside a message, a level stands in for the result, whose fields are treated apart.
  Protocol(Exchange& exchange, Input& in)
      : TVirtualProtocol(std::make_shared<NoTransport>()),
        exchange_(exchange),
        in_(in),
        out_(exchange.request()),
        levels_(1) {}

  const std::string& method() const { return exchange_.method(); }

  uint32_t writeMessageBegin(const std::string& name, TMessageType, int32_t) {
    exchange_.begin(name);
    restoring_ = false;
    return 0;
  }
  uint32_t writeFieldBegin(const char*, TType type, int16_t id) {
    restoring_ = id == unknown_fields_id;
    if (!restoring_) out_.write_field(static_cast<Tag>(type), id);
    return 0;
  }
  uint32_t writeBinary(const std::string& bytes) {
    if (!std::exchange(restoring_, false)) return writeString(bytes);
    out_.bytes += bytes;
    return 0;
  }
  uint32_t writeString(const std::string& text) {
    out_.write_string(text);
    return 0;
  }
  uint32_t writeListBegin(TType element, uint32_t size) {
    put(static_cast<Tag>(element));
    out_.write_size(size);
    return 0;
  }
  uint32_t writeMapBegin(TType key, TType value, uint32_t size) {
    put(static_cast<Tag>(key));
    return writeListBegin(value, size);
  }
  uint32_t writeSetBegin(TType element, uint32_t size) { return writeListBegin(element, size); }
  uint32_t writeFieldStop() { return put(Tag::stop); }
  uint32_t writeBool(bool value) { return put<std::int8_t>(value ? 1 : 0); }
  uint32_t writeByte(int8_t value) { return put(value); }
  uint32_t writeI16(int16_t value) { return put(value); }
  uint32_t writeI32(int32_t value) { return put(value); }
  uint32_t writeI64(int64_t value) { return put(value); }
  uint32_t writeDouble(double value) { return put(std::bit_cast<std::uint64_t>(value)); }
  uint32_t writeStructBegin(const char*) { return 0; }
  uint32_t writeMessageEnd() { return 0; }
  uint32_t writeStructEnd() { return 0; }
  uint32_t writeFieldEnd() { return 0; }
  uint32_t writeListEnd() { return 0; }
  uint32_t writeMapEnd() { return 0; }
  uint32_t writeSetEnd() { return 0; }

  uint32_t readMessageBegin(std::string&, TMessageType& type, int32_t& sequence) {
    exchange_.complete();
    type = apache::thrift::protocol::T_REPLY;
    sequence = 0;
    levels_.clear();
    return 0;
  }
  uint32_t readStructBegin(std::string&) {
    expect(Tag::structure);
    levels_.emplace_back();
    return 0;
  }
  uint32_t readFieldBegin(std::string&, TType& type, int16_t& id) {
    Level& level = levels_.back();
    level.field_start = in_.position();
    const Tag tag = level.ended ? Tag::stop : in_.read_tag();
    type = static_cast<TType>(tag);
    level.ended = tag == Tag::stop;
    if (!level.ended) {
      level.field_id = in_.read<std::int16_t>();
      // A real field with our id is as unknown as any other.
      id = level.field_id == unknown_fields_id ? std::int16_t{-1} : level.field_id;
    } else if (!level.skipped.empty()) {
      type = apache::thrift::protocol::T_STRING;
      id = unknown_fields_id;
    }
    return 0;
  }
  uint32_t skip(TType type) {
    Level& level = levels_.back();
    if (level.ended) {  // This struct has no place for unknown fields.
      level.skipped.clear();
      return 0;
    }
    if (levels_.size() == 1) exchange_.refuse_result(static_cast<Tag>(type), level.field_id);
    in_.skip(static_cast<Tag>(type));
    level.skipped += in_.since(level.field_start);
    return 0;
  }
  uint32_t readBinary(std::string& bytes) {
    if (!levels_.back().ended) return readString(bytes);
    bytes = std::exchange(levels_.back().skipped, {});
    return 0;
  }
  uint32_t readString(std::string& text) {
    expect(Tag::string);
    text = in_.read_string();
    return 0;
  }
  uint32_t readListBegin(TType& element, uint32_t& size) {
    if (levels_.size() > 1 || !exchange_.has_list_reader()) return begin_container(Tag::list, element, element, size);
    exchange_.read_list();
    levels_.emplace_back();
    size = 0;
    return 0;
  }
  uint32_t readSetBegin(TType& element, uint32_t& size) { return begin_container(Tag::set, element, element, size); }
  uint32_t readMapBegin(TType& key, TType& value, uint32_t& size) {
    return begin_container(Tag::map, key, value, size);
  }
  using TVirtualProtocol::readBool;
  uint32_t readBool(bool& value) {
    expect(Tag::boolean);
    value = in_.read<std::int8_t>() != 0;
    return 0;
  }
  uint32_t readDouble(double& value) {
    expect(Tag::floating);
    value = std::bit_cast<double>(in_.read<std::uint64_t>());
    return 0;
  }
  uint32_t readByte(int8_t& value) { return get(Tag::byte, value); }
  uint32_t readI16(int16_t& value) { return get(Tag::i16, value); }
  uint32_t readI32(int32_t& value) { return get(Tag::i32, value); }
  uint32_t readI64(int64_t& value) { return get(Tag::i64, value); }
  uint32_t readStructEnd() { return leave(); }
  uint32_t readListEnd() { return leave(); }
  uint32_t readMapEnd() { return leave(); }
  uint32_t readSetEnd() { return leave(); }
  uint32_t readFieldEnd() { return 0; }
  uint32_t readMessageEnd() { return 0; }

 private:
  /// A struct or a container being read.
  struct Level {
    Tag next = Tag::stop;  ///< In a container, the types of its next two values.
    Tag after_next = Tag::stop;
    std::size_t field_start = 0;
    std::int16_t field_id = 0;
    bool ended = false;
    std::string skipped;
  };

  void expect(Tag tag) {
    if (levels_.empty() || levels_.back().next == Tag::stop) return;
    Level& level = levels_.back();
    if (level.next != tag) exchange_.refuse_elements();
    std::swap(level.next, level.after_next);
  }

  uint32_t begin_container(Tag tag, TType& first, TType& second, uint32_t& size) {
    expect(tag);
    Level& level = levels_.emplace_back();
    level.next = in_.read_tag();
    level.after_next = tag == Tag::map ? in_.read_tag() : level.next;
    size = static_cast<uint32_t>(in_.read_size());
    first = second = apache::thrift::protocol::T_STOP;  // Unused, and an empty container's may be any byte.
    return 0;
  }

  uint32_t leave() {
    levels_.pop_back();
    return 0;
  }

  template <class Integer>
  uint32_t put(Integer value) {
    out_.write(value);
    return 0;
  }

  template <class Integer>
  uint32_t get(Tag tag, Integer& value) {
    expect(tag);
    value = in_.read<Integer>();
    return 0;
  }

  Exchange& exchange_;
  Input& in_;
  Output& out_;
  bool restoring_ = false;
  std::vector<Level> levels_;
};

}  // namespace

std::shared_ptr<apache::thrift::protocol::TProtocol> make_protocol(Exchange& exchange, Input& in) {
  return std::make_shared<Protocol>(exchange, in);
}

void refuse_empty_result(apache::thrift::protocol::TProtocol* protocol) {
  fail({.code = ErrorCode::server_error, .reason = Reason::no_result},
       "the server answered {} with neither a result nor a reason", static_cast<Protocol*>(protocol)->method());
}

void rethrow_as_failure(std::string_view method) {
  try {
    throw;
  } catch (const apache::thrift::protocol::TProtocolException&) {
    fail(ErrorCode::protocol_error, "the reply to {} lacks a required field", method);
  }
}

}  // namespace polyhive::sdk
