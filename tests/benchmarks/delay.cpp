// Stands in for a network: it passes Thrift calls to a server on loopback, and adds a time to each round trip.
//
//   bench_delay URI MILLISECONDS
//
// It prints its own URI. It answers each line of its standard input with the number of calls so far, and serves until
// that input ends.

#include <iostream>
#include <vector>

#include <sys/socket.h>

#include "tests/benchmarks/replay/messages.hpp"

namespace polyhive::bench {
namespace {

void pass_replies(const fake::Socket& server, const fake::Socket& client) {
  std::vector<char> buffer(std::size_t{256} << 10U);
  try {
    for (ssize_t size = 0; (size = recv(server.get(), buffer.data(), buffer.size(), 0)) > 0;) {
      client.send({buffer.data(), static_cast<std::size_t>(size)});
    }
  } catch (const fake::Disconnected&) {  // NOLINT(bugprone-empty-catch): the client has left.
  }
  client.hang_up();
}

/// No client sends a request before it has the last reply, so holding each one back is the whole delay.
void pass_calls(const fake::Socket& client, const std::string& uri, std::chrono::milliseconds delay,
                std::atomic<std::size_t>& calls) {
  const Connection server(uri);
  const std::jthread replies(pass_replies, std::cref(server.socket()), std::cref(client));
  try {
    for (MessageReader reader(client);; ++calls) {
      const std::string_view request = reader.next();
      std::this_thread::sleep_for(delay);
      server.socket().send(request);
    }
  } catch (const fake::Disconnected&) {
    server.socket().hang_up();
  }
}

}  // namespace
}  // namespace polyhive::bench

int main(int count, char** arguments) {
  try {
    if (count != 3) throw std::invalid_argument("expected the arguments URI MILLISECONDS");
    const std::chrono::milliseconds delay(std::stoi(arguments[2]));
    std::atomic<std::size_t> calls = 0;
    const polyhive::fake::Listener listener(
        [&](const polyhive::fake::Socket& client) { polyhive::bench::pass_calls(client, arguments[1], delay, calls); });
    std::cout << listener.uri() << '\n' << std::flush;
    for (std::string line; std::getline(std::cin, line);) std::cout << calls << '\n' << std::flush;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
