// This folder speaks HiveServer2's protocol, in Thrift's binary encoding, bare or within HTTP. front_end.cpp reads
// requests and writes replies, and call.hpp is one request. The handlers in sessions.cpp, operations.cpp and
// results.cpp pass the work to cli_service/. docs/reference/hiveserver2.md is the manual.
#pragma once

#include "host/server/client_connection.hpp"
#include "host/server/server_context.hpp"

namespace polyhive::server {

class CliService;

/// Answers requests until the connection ends.
void serve_hiveserver2(ClientConnection& connection, ServerContext& context, CliService& service);

}  // namespace polyhive::server
