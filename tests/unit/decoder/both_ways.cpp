#include "tests/unit/decoder/both_ways.hpp"

#include <set>

#include "abi/codec/codec.hpp"
#include "binding.hpp"
#include "host/base/attempt.hpp"
#include "host/connection/batch.hpp"
#include "plugins/sdk/shim.hpp"

/// Answers one request.
struct polyhive_channel {
  std::string_view result;
  std::string unread{};
};

namespace polyhive::test {
namespace {

using Rpc = thrift::ThriftHiveMetastoreClient;

polyhive_status send(polyhive_channel* channel, polyhive_bytes request, std::uint32_t) {
  thrift_encoding::Input in({request.data, request.size});
  in.take(4);
  in.read_string();
  in.take(4);
  channel->unread = std::string(in.since(0)).append(channel->result);
  channel->unread[3] = 2;
  return POLYHIVE_OK;
}

polyhive_status receive(polyhive_channel* channel, char* buffer, std::size_t capacity, std::size_t* received) {
  *received = channel->unread.copy(buffer, std::min<std::size_t>(capacity, 1500));
  channel->unread.erase(0, *received);
  return *received > 0 ? POLYHIVE_OK : POLYHIVE_UNAVAILABLE;
}

const polyhive_host host{
    sizeof host, POLYHIVE_ABI_VERSION, send, receive, [](auto...) {}, nullptr, nullptr, nullptr, nullptr, nullptr};

class Reader : public sdk::Shim<Reader, Rpc> {
 public:
  using Shim::Shim;

  std::vector<Partition> generated_partitions() {
    return as<std::vector<Partition>>(read(&Rpc::get_partitions_by_names, "d", "t", Names()));
  }
  arrow::Owned<ArrowArray> decoded_partitions(const Names& names) {
    return read_partitions({"d", "t", names}, &Rpc::get_partitions_by_names, "d", "t", names);
  }
  Names generated_names() { return read(&Rpc::get_partition_names, "d", "t", -1); }
  Names decoded_names() { return cbor::decode<Names>(read_names(&Rpc::get_partition_names, "d", "t", -1).cbor); }
};

template <class Read>
auto reading(std::string_view result, Read&& read) {
  return attempt([&] {
    static const Manifest manifest;
    polyhive_channel channel{result};
    sdk::Session session({host, &channel}, manifest, {.origin = "test", .max_reply_bytes = 1 << 20});
    Reader reader(session);
    return std::invoke(read, reader);
  });
}

template <class T>
Verdict compare(const Result<T>& expected, const Result<T>& got) {
  const auto words = [](const Result<T>& result) {
    return result ? "ok" : fmt::format("{}: {}", name_of(result.error().code), result.error().message);
  };
  if (words(expected) != words(got)) return {words(expected), "the decoder says " + words(got)};
  return {words(expected), !expected || *expected == *got ? "" : "the objects differ"};
}

std::vector<Partition> unpack(arrow::Owned<ArrowArray> array) {
  const PartitionBatch batch(std::make_shared<detail::Batch>(
      loader::RecordBatch{arrow::export_schema(arrow::partition_schema()), std::move(array)}));
  std::vector<Partition> partitions;
  for (const PartitionView partition : batch) partitions.push_back(partition.to_partition());
  return partitions;
}

}  // namespace

Verdict read_partitions_both_ways(std::string_view result) {
  Result<std::vector<Partition>> expected = reading(result, &Reader::generated_partitions);
  // Ask for just what the reply holds. Half the time that is in another order, unless a name would be there twice.
  Names names;
  bool nameable = true;
  for (Partition& partition : expected ? std::span(*expected) : std::span<Partition>()) {
    PartitionValues values = partition.values;
    std::ranges::replace(values, PartitionValue(""), PartitionValue());
    nameable = nameable && !values.empty();
    if (values.empty()) continue;
    names.push_back(partition.name = make_partition_name(std::vector(values.size(), Column{"k"}), values));
  }
  if (nameable && expected && result.size() % 2 == 1 && std::set(names.begin(), names.end()).size() == names.size()) {
    std::ranges::reverse(names);
    std::ranges::reverse(*expected);
  }
  const auto got = reading(result, [&](Reader& reader) { return unpack(reader.decoded_partitions(names)); });
  if (nameable) return compare(expected, got);
  const bool refused = !got && got.error().code == ErrorCode::server_error;
  return {"nameless", refused ? "" : "a partition without values was not refused"};
}

Verdict read_names_both_ways(std::string_view result) {
  return compare(reading(result, &Reader::generated_names), reading(result, &Reader::decoded_names));
}

}  // namespace polyhive::test
