// The servers and files that `python3 -m support.secured` provides. docs/internals/contributing.md lists them.
#pragma once

#include "tests/support/real_servers.hpp"

namespace polyhive::test {

using namespace std::chrono_literals;

std::string file(const std::string& name);
std::string content_of(const std::string& path);

/// Writes a file beside the others, and returns its path.
std::string write_beside(const std::string& name, const std::string& content);

std::string uri_of(const std::string& server, const std::string& scheme = "thrift");

/// Gets a ticket for the owner of a keytab, and returns the new cache.
std::string kinit(const std::string& user, const std::string& flags = "");

ClientOptions with_keytab(const std::string& uri, const std::string& user);
ClientOptions with_token(const std::string& uri, const Secret& token);
TlsOptions trusting(const std::string& store = "ca.pem");

/// The report of opening a client and reading through it, with no retries.
std::string reading_with(ClientOptions options);

/// Whether the server takes the caller for alice or bob: it gives each of them a token for nobody else.
std::string user_seen_by_server(const Client& client, const CallOptions& options = {});

/// Writes a table of 400 kB, whose parameters all hold `marker`, and reads it by an operation and by a relayed request.
void exchange_a_large_table(const Client& client);
inline constexpr const char* marker = "visible-on-the-wire";

}  // namespace polyhive::test
