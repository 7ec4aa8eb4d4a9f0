#include "host/operations/backend.hpp"

#include "host/base/machine.hpp"
#include "host/connection/cache/cached.hpp"
#include "host/connection/isolation/isolated.hpp"
#include "host/connection/replicas.hpp"
#include "host/conventions/names.hpp"
#include "host/operations/locks/lock_book.hpp"
#include "host/operations/partitions/key_book.hpp"

namespace polyhive::operations {
namespace {

std::unique_ptr<connection::Metastore> stack_layers(const ClientOptions& options) {
  std::unique_ptr<connection::Metastore> metastore = options.isolation == Isolation::process
                                                         ? isolation::in_helpers(options)
                                                         : std::make_unique<connection::Replicas>(options);
  return options.cache.time_limit.count() == 0 ? std::move(metastore) : cache::around(std::move(metastore), options);
}

/// Makes the path of a `local:` URI absolute, since a helper process or a forked child may have another working folder.
ClientOptions anchored(ClientOptions options) {
  if (net::is_store_uri(options.uri)) options.uri = net::parse_endpoints(options.uri).front().uri();
  return options;
}

}  // namespace

Backend::Backend(ClientOptions given, std::uint16_t tag)
    : options(anchored(std::move(given))),
      lock_tag(tag),
      host_name(this_host()),
      metastore([this] { return stack_layers(options); }),
      locks([] { return std::make_unique<LockBook>(); }),
      keys([] { return std::make_unique<KeyBook>(); }) {
  if (options.timeout.count() <= 0 || options.heartbeat_interval.count() <= 0) {
    fail(ErrorCode::invalid_argument, "the timeout and the heartbeat interval must be more than zero");
  }
  if (options.prefetch > 64) fail(ErrorCode::invalid_argument, "prefetch is at most 64");
}

Backend::~Backend() = default;

CallContext Backend::context_of(const CallOptions& call) const {
  if (call.identity) require_user(*call.identity);
  const Identity& identity = call.identity ? *call.identity : options.identity;
  CallContext context{.user = identity.user,
                      .groups = identity.groups,
                      .credentials = identity.credentials,
                      .host = host_name,
                      .catalog = call.catalog ? call.catalog : options.catalog,
                      .acid_aware = call.acid_aware.value_or(options.acid_aware),
                      .processor_capabilities = call.processor_capabilities,
                      .verbatim = call.verbatim};
  if (!call.connection_settings.empty()) context.connection_settings = call.connection_settings;
  if (context.catalog) normalize_name("catalog", *context.catalog);
  return context;
}

Deadline Backend::deadline_of(const CallOptions& call) const {
  return {call.timeout.value_or(options.timeout), call.cancellation};
}

void require_user(const Identity& identity) {
  if (identity.user.empty()) fail(ErrorCode::invalid_argument, "the call's identity has no user");
}

}  // namespace polyhive::operations
