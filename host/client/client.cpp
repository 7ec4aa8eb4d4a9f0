// The methods of `Client`. Each routes its call (host/routing), performs it (host/operations), and explains any error.
// Beside this file, arrow_stream.cpp exports a listing to Arrow, and json.cpp writes objects as JSON.
#include "polyhive/client.hpp"

#include <algorithm>

#include "abi/codec/codec.hpp"
#include "abi/codec/own_operation.hpp"
#include "host/base/attempt.hpp"
#include "host/base/json.hpp"
#include "host/conventions/figures.hpp"
#include "host/conventions/names.hpp"
#include "host/operations/locks/held_lock.hpp"
#include "host/operations/partitions/listing.hpp"
#include "host/operations/partitions/partition_updates.hpp"
#include "host/operations/partitions/prefetcher.hpp"
#include "host/operations/partitions/selection.hpp"
#include "host/operations/perform.hpp"
#include "host/operations/write_back.hpp"
#include "host/routing/merged.hpp"
#include "host/routing/relayed.hpp"
#include "host/routing/routed_call.hpp"

namespace polyhive {
namespace client {
namespace {

using namespace operations;
using routing::RoutedCall;

/// Turns `error` into what the caller should see. `subject` is the object that the request names. `object` is the same
/// or, if the request names none, the object that it carries.
Error interpret(Error error, ClientCall& call, const ObjectName& subject, const ObjectName& object) {
  using enum ErrorCode;
  const ErrorCode code = error.code;
  // Once a write has succeeded, the state is known only if a later write was refused. A failed read must not be
  // mistaken for such a refusal.
  const bool cut_short = code == timeout || code == cancelled || code == unavailable || code == unauthenticated ||
                         code == protocol_error || code == bad_module;
  const bool refused = code == server_error || code == permission_denied || code == limit_exceeded || code == not_found;
  if (call.has_written() && (cut_short || (refused && !call.write_was_refused()))) {
    error.code = outcome_unknown;
    error.reason = Reason::partly_done;
    error.message += ". Some or all of the change was made, so read before you try again";
  }
  // Servers report a missing database or table in many ways, some of them as their own fault.
  if ((code == server_error || code == invalid_argument || code == not_found) && !subject.database.empty() &&
      !call.has_written()) {
    const Result<void> check = attempt([&] { confirm_exists(call, subject.database, subject.table); });
    if (!check && check.error().code == not_found) return check.error();
  }
  // A step may have been about another object. That matters only if it is the one which is missing, or in the way.
  const bool keeps_object = error.object && (code == not_found || code == already_exists);
  if (!keeps_object && object.kind != ObjectKind::unset) error.object = object;
  return error;
}

/// Calls `visit` with each table, database and partition that `value` is or holds.
template <class T>
void for_each_object(T& value, const auto& visit) {
  if constexpr (OneOf<T, Table, Database, Partition>) {
    visit(value);
  } else if constexpr (OneOf<T, std::vector<Table>, std::vector<Partition>>) {
    for (auto& element : value) visit(element);
  } else if constexpr (OneOf<T, op::GetTables::Response, op::GetPartitions::Response, op::CreateDatabase,
                             op::CreateTable, op::ReplaceTable, op::AddPartitions>) {
    value.visit_fields([&](auto&... members) { (for_each_object(members, visit), ...); });
  }
}

/// Turns the statistics of timestamp columns into those of integers, for `old_timestamp_statistics`.
void show_as_seconds(Statistics& statistics) {
  for (ColumnStatistics& column : statistics.columns) {
    const auto timestamps = std::exchange(column.data.timestamp, std::nullopt);
    if (!timestamps) continue;
    auto& seconds = column.data.integer.emplace(as_seconds(*timestamps));
    seconds.bit_vectors = timestamps->bit_vectors;
    seconds.histogram = timestamps->histogram;
  }
}

void show_as_seconds(std::map<std::string, Statistics>& partitions) {
  for (auto& entry : partitions) show_as_seconds(entry.second);
}

/// Routes a request, and performs it by `body(call, request)`.
template <class Request, class Body>
auto run(RoutedCall& routed, Request request, Body&& body) {
  ClientCall call = routed.enter(request);
  for_each_role(request, [](Role role, auto& name) { normalize_name(role, name); });
  const ObjectName subject = subject_of(request);
  ObjectName object = subject;
  request.visit_fields([&](auto&... members) {
    ((object.kind == ObjectKind::unset ? void(object = subject_of(members)) : void()), ...);
  });
  try {
    return body(call, std::move(request));
  } catch (const Failure& failure) {
    routed.rethrow(interpret(failure.error(), call, subject, object));
  }
}

template <class Operation>
typename Operation::Response run(const detail::Router& router, const CallOptions& options, Operation request) {
  if constexpr (requires { routing::merge(router, options, request); }) {
    if (!router.is_direct()) return routing::merge(router, options, request);
  }
  RoutedCall routed(router, options, declaration_of<Operation>().effect);
  for_each_object(request, [](auto& new_object) { new_object.as_read.reset(); });
  const auto body = [](ClientCall& call, Operation&& normalized) { return perform(call, std::move(normalized)); };
  if constexpr (std::is_void_v<typename Operation::Response>) {
    run(routed, std::move(request), body);
  } else {
    typename Operation::Response response = run(routed, std::move(request), body);
    if (!options.verbatim) for_each_object(response, [](auto& object) { mark_as_read(object); });
    if constexpr (requires { show_as_seconds(response); }) {
      if (options.verbatim && routed.target().backend->options.old_timestamp_statistics) show_as_seconds(response);
    }
    routed.leave(response);
    return response;
  }
}

/// Finds the matching names, and returns what `read(call, listing)` does.
template <class Read>
auto list(const detail::Router& router, const CallOptions& options, const PartitionQuery& query, Read&& read) {
  RoutedCall routed(router, options, Effect::read);
  return run(routed, query, [&](ClientCall& call, const PartitionQuery& normalized) {
    auto [table, names, time_for_names] = select(call, normalized);
    auto listing = std::make_unique<detail::Listing>(table, std::move(names), time_for_names, normalized.fields);
    detail::Presentation presentation{routed.target().prefix};
    if (!options.verbatim) presentation.mark = mark_as_read;
    if (normalized.fields) presentation.mark = mark_as_partial;
    listing->show_as(std::move(presentation));
    return read(call, std::move(listing));
  });
}

template <class Operation>
std::string run_as_cbor(const detail::Router& router, const CallOptions& options, std::string_view cbor) {
  Operation request = Codec<Operation>::decode_request(cbor, cbor::Source::user);
  if constexpr (std::is_void_v<typename Operation::Response>) {
    run(router, options, std::move(request));
    return Codec<Operation>::encode_response({});
  } else {
    return Codec<Operation>::encode_response(run(router, options, std::move(request)));
  }
}

std::string list_partitions_as_cbor(const detail::Router& router, const CallOptions& options, std::string_view cbor) {
  const PartitionQuery query = Codec<op::ListPartitionNames>::decode_request(cbor, cbor::Source::user);
  return list(router, options, query, [](ClientCall& call, const std::unique_ptr<detail::Listing>& listing) {
    std::vector<Partition> partitions;
    while (const std::optional<PartitionBatch> batch = listing->next(call)) {
      for (const PartitionView partition : *batch) partitions.push_back(partition.to_partition());
    }
    return cbor::encode(partitions);
  });
}

struct NamedOperation {
  std::string_view name;
  std::string_view fields;
  std::string (*run)(const detail::Router& router, const CallOptions& options, std::string_view cbor);
};

#define POLYHIVE_NAME_OPERATION(Operation, name, ...) {#name, op::Operation::field_names, run_as_cbor<op::Operation>},
constexpr NamedOperation named_operations[] = {
    {"list_partitions", PartitionQuery::field_names, list_partitions_as_cbor},
    POLYHIVE_OPERATIONS(POLYHIVE_NAME_OPERATION)};

/// Reads past one value, and refuses one that nests too deeply to be written as JSON.
void check_nesting(cbor::Reader& in) {
  const cbor::Kind kind = in.peek();
  if (kind != cbor::Kind::array && kind != cbor::Kind::map) return in.skip();
  in.enter("...");
  for (std::size_t left = kind == cbor::Kind::map ? 2 * in.map() : in.array(); left > 0; --left) check_nesting(in);
  in.leave();
}

/// Runs an operation that a vendor's module adds, which the host knows by its name alone. Takes and returns CBOR. The
/// call is routed as a write to the database in the request's field "database".
std::string run_own(const detail::Router& router, const CallOptions& options, std::string_view name,
                    std::string request) {
  RoutedCall routed(router, options, Effect::write);
  op::GetDatabase named;
  succeeds_unless(ErrorCode::protocol_error, [&] { named = cbor::decode<op::GetDatabase>(request); });
  ClientCall call = routed.enter(named);
  if (!routed.target().prefix.empty()) {
    fail(ErrorCode::unsupported, "{} is a module's own operation, whose names cannot be given a prefix", name);
  }
  // As for any operation, it is the channel that knows whether a write has left, and so whether to try again.
  std::string reply = call.send_raw({name, Effect::write}, std::move(request), call.deadline()).cbor;
  cbor::Reader in(reply, cbor::Source::barrier);
  check_nesting(in);
  in.expect_end();
  return reply;
}

}  // namespace
}  // namespace client

Result<Client> Client::open(ClientOptions options) {
  return attempt([&] { return Client(std::make_shared<const detail::Router>(std::move(options))); });
}

#define POLYHIVE_DEFINE_METHOD(Operation, name, ...)                                                             \
  Result<op::Operation::Response> Client::name(const op::Operation& request, const CallOptions& options) const { \
    return attempt([&] { return client::run(*router_, options, request); });                                     \
  }
POLYHIVE_OPERATIONS(POLYHIVE_DEFINE_METHOD)

Result<PartitionStream> Client::list_partitions(const PartitionQuery& query, const CallOptions& options) const {
  return attempt([&] {
    const auto stream = [](const operations::ClientCall& call, std::unique_ptr<detail::Listing> listing) {
      return PartitionStream(std::make_unique<detail::Prefetcher>(call, std::move(listing)));
    };
    return client::list(*router_, options, query, stream);
  });
}

Result<LockGuard> Client::acquire_lock(const op::Lock& request, const CallOptions& options) const {
  return attempt([&] {
    routing::RoutedCall routed(*router_, options, Effect::write);
    return client::run(routed, request, [](const operations::ClientCall& call, const op::Lock& routed) {
      return LockGuard(std::make_unique<detail::HeldLock>(call, routed, detail::HeldLock::Scope::beyond));
    });
  });
}

Result<std::string> Client::call(std::string_view operation, std::string_view json, const CallOptions& options) const {
  return attempt([&] {
    if (is_own_operation(operation)) {
      return cbor_to_json(client::run_own(*router_, options, operation, json_to_cbor(json)));
    }
    const auto* found = std::ranges::find(client::named_operations, operation, &client::NamedOperation::name);
    if (found == std::end(client::named_operations)) {
      fail(ErrorCode::invalid_argument, "there is no operation '{}'; `polyhive call --list` shows them all", operation);
    }
    return cbor_to_json(found->run(*router_, options, json_to_cbor(json)));
  });
}

Result<Relayed> Client::relay(const RelayRequest& request, const ReplySink& sink, const CallOptions& options) const {
  return attempt([&] { return routing::relay(*router_, options, request, sink); });
}

Result<Destination> Client::locate(std::string_view database, const CallOptions& options) const {
  return attempt([&] {
    std::string name(database);
    if (!name.empty()) normalize_name("database", name);
    const Identity identity = router_->identify(options);
    const routing::Target target = router_->find(identity, name);
    return Destination{operations::ClientCall(target.backend, options).context().user, target.name(),
                       name.substr(target.prefix.size()), target.read_only, target.rule};
  });
}

Result<std::vector<StepReport>> Client::diagnose(const CallOptions& options) const {
  return attempt([&] {
    // A log-in that fails is one of the findings, so it must not be needed to tell who calls.
    const Result<Identity> identity = attempt([&] { return router_->identify(options); });
    std::vector<std::shared_ptr<const operations::Backend>> backends = router_->backends();
    if (identity) {
      const std::vector<routing::Target> targets = router_->reachable(*identity);
      std::erase_if(backends,
                    [&](const auto& one) { return std::ranges::count(targets, one, &routing::Target::backend) == 0; });
    }
    std::vector<StepReport> reports;
    for (const auto& backend : backends) {
      std::ranges::move(backend->metastore->diagnose(backend->context_of(options), backend->deadline_of(options)),
                        std::back_inserter(reports));
    }
    return reports;
  });
}

std::vector<OperationInfo> list_operations() {
  std::vector<OperationInfo> operations;
  for (const client::NamedOperation& operation : client::named_operations) {
    Names& fields = operations.emplace_back(OperationInfo{std::string(operation.name)}).fields;
    for (std::string_view names = operation.fields; !names.empty();) fields.emplace_back(detail::take_name(names));
  }
  std::ranges::sort(operations, {}, &OperationInfo::name);
  return operations;
}

}  // namespace polyhive
