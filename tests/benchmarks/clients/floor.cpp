// What the server and the network take: it sends requests that were made beforehand, and only receives the replies'
// bytes. Its checksum is their number. Its filters are those of java/Worker.java.

#include <sys/socket.h>

#include <optional>

#include "tests/benchmarks/clients/worker.hpp"
#include "tests/benchmarks/replay/messages.hpp"

namespace polyhive::bench {
namespace {

using fake::Value;

constexpr std::size_t cached_bytes = 256 << 10;

/// One request on a connection of its own. It is sent once at the start, to learn the size of its reply.
class Call {
 public:
  Call(const std::string& uri, std::string request, std::optional<std::size_t> capacity = cached_bytes)
      : connection_(uri), request_(std::move(request)), size_(connection_.call(request_).size()) {
    buffer_.resize(capacity.value_or(size_));
  }

  std::size_t operator()() {
    connection_.socket().send(request_);
    for (std::size_t received = 0; received < size_;) {
      const std::size_t at = received % buffer_.size();
      const ssize_t more = recv(connection_.socket().get(), &buffer_[at], buffer_.size() - at, 0);
      if (more <= 0) throw std::runtime_error("the server hung up");
      received += static_cast<std::size_t>(more);
    }
    return size_;
  }

 private:
  Connection connection_;
  std::string request_;
  std::size_t size_;
  std::string buffer_;
};

using Fetch = std::function<std::size_t()>;

template <class... Arguments>
Fetch call(const Arguments&... arguments) {
  return [one = std::make_shared<Call>(arguments...)] { return (*one)(); };
}

/// A work that is prepared for each filter at its first run.
Work prepared(std::function<Fetch(const std::string& filter)> prepare) {
  return timed(
      [prepare = std::move(prepare), ready = std::map<std::string, Fetch>()](const std::string& filter) mutable {
        if (!ready.contains(filter)) ready[filter] = prepare(filter);
        return ready[filter]();
      });
}

/// The stored values that select what a filter does. Its range is one day.
Value values_of(const std::string& filter) {
  const std::size_t start = filter.find('\'') + 1;
  const std::string value = filter.substr(start, filter.find('\'', start) - start);
  return filter.starts_with("region") ? fake::strings({"", value}) : fake::strings({value});
}

Works connect(const Subject& subject) {
  const auto about_table = [=](std::string_view method, const Value& selection) {
    return make_request(
        method,
        {{1, fake::string(subject.database)}, {2, fake::string(subject.table)}, {3, selection}, {4, fake::i16(-1)}});
  };
  const std::string all = listing_request("get_partitions", subject.database, subject.table);
  const auto by_names = [=](const std::string& filter) -> Fetch {
    const std::string request = filter.empty() ? listing_request("get_partition_names", subject.database, subject.table)
                                               : about_table("get_partition_names_ps", values_of(filter));
    const std::vector<Value> names = Message(Connection(subject.uri).call(request)).fields().at(0).elements();
    const auto of = [&](auto first, auto last) {
      return call(subject.uri,
                  about_table("get_partitions_by_names", fake::list(fake::WireType::string, {first, last})));
    };
    const Fetch list = call(subject.uri, request);
    if (!filter.empty()) return [list, fetch = of(names.begin(), names.end())] { return list() + fetch(); };
    const auto middle = names.begin() + std::ssize(names) / 2;
    return [list, first = of(names.begin(), middle), second = of(middle, names.end())] {
      const std::size_t listed = list();
      std::future<std::size_t> other = std::async(std::launch::async, second);
      const std::size_t fetched = first();
      return listed + fetched + other.get();
    };
  };
  const auto list_databases = [=](const std::string&) {
    Connection connection(subject.uri);
    connection.call(make_request("set_ugi", {{1, fake::string("someone")}, {2, fake::strings({})}}));
    return connection.call(make_request("get_all_databases", {})).size();
  };
  return {
      {"whole_buffer", prepared([=](const std::string&) { return call(subject.uri, all, std::nullopt); })},
      {"small_buffer", prepared([=](const std::string&) { return call(subject.uri, all); })},
      {"get_partitions_by_filter", prepared([=](const std::string& filter) {
         return call(subject.uri, about_table("get_partitions_by_filter", fake::string(filter)));
       })},
      {"get_partitions_ps", prepared([=](const std::string& filter) {
         return call(subject.uri, about_table("get_partitions_ps", values_of(filter)));
       })},
      {"get_partitions_by_names", prepared(by_names)},
      {"databases", timed(list_databases)},
  };
}

}  // namespace
}  // namespace polyhive::bench

int main(int count, char** arguments) { return polyhive::bench::work(count, arguments, polyhive::bench::connect); }
