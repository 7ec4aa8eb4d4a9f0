#include "host/connection/connection.hpp"

#include <algorithm>

#include "abi/base/text.hpp"
#include "abi/codec/codec.hpp"
#include "host/base/attempt.hpp"
#include "host/protocol/reply.hpp"

namespace polyhive::connection {

Modules::Modules(const ClientOptions& options, std::string_view store, const Deadline& deadline)
    : all(options.modules, options, deadline),
      chosen(!store.empty()                                            ? &all.select(store)
             : equal_ignoring_case(trim(options.hive_version), "auto") ? nullptr
                                                                       : &all.select(options.hive_version)) {}

ConnectionSettings::ConnectionSettings(const ClientOptions& given)
    : options(given), connector(given), origin(net::origin_of(connector.endpoints())) {
  const net::Endpoint& first = connector.endpoints().front();
  if (first.scheme == net::Scheme::glue) glue.emplace(given, first.host);
  succeeds_unless(ErrorCode::timeout, [&] { modules(Deadline({}, std::nullopt)); });
}

const Modules& ConnectionSettings::modules(const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  if (modules_) return *modules_;
  lock.unlock();  // The search runs unlocked, so that each caller waits only until its own deadline.
  auto found = std::make_unique<const Modules>(options, connector.endpoints().front().store(), deadline);
  lock.lock();
  if (!modules_) modules_ = std::move(found);
  return *modules_;
}

void ConnectionSettings::log(const net::Endpoint& endpoint, LogLevel level, std::string_view message) const {
  if (options.log) options.log(level, fmt::format("{}: {}", endpoint.uri(), message));
}

template <class Operation>
typename Codec<Operation>::Response Connection::ask(const Operation& request, const CallContext& context) {
  const loader::Reply reply =
      call_module(declaration_of<Operation>().name, Codec<Operation>::encode_request(request), context);
  return Codec<Operation>::decode_response(reply.cbor);
}

Connection::Connection(ConnectionSettings& settings, const net::Endpoint& endpoint, const net::Caller& caller,
                       const Attempt& given)
    : settings_(settings), modules_(settings.modules(given.call.deadline)), endpoint_(endpoint) {
  const loader::Module& first = modules_.chosen != nullptr ? *modules_.chosen : loader::choose_prober(modules_.all);
  // A download must not use up the time that the server has for its first answer.
  if (first.readiness() == loader::Readiness::remote) first.load(given.call.deadline);
  if (!endpoint.store().empty()) {
    open_channel(nullptr, {given.call.deadline, &given.call.counters});
    attach(first, given.call);
    if (given.on_step) given.on_step(Step::detection, "the URI names " + first.manifest().name);
    apply_connection_settings(given.call.context);
    return;
  }

  bool connected = false;
  Attempt attempt = given;
  attempt.on_step = [&](Step step, std::string_view detail) {
    connected = connected || step == Step::tcp;
    settings.log(endpoint, step == Step::detection ? LogLevel::info : LogLevel::debug,
                 fmt::format("{}: {}", name_of(step), detail));
    if (given.on_step) given.on_step(step, detail);
  };
  try {
    greet(first, caller, attempt);
  } catch (const net::Mismatch&) {
    throw;
  } catch (const Failure& failure) {
    if (!connected) throw;
    explain_greeting(failure, attempt);
  }

  begin(attempt);
  const CallContext& context = attempt.call.context;
  if (modules_.chosen == nullptr) {
    const loader::Module* detected = detect(context).module;
    if (detected == nullptr) {
      fail(ErrorCode::version_mismatch, "none of the modules claims this server; add one, or name one as hive_version");
    }
    if (detected != &module_connection_->module()) attach(*detected, attempt.call);
  }
  attempt.on_step(Step::detection, (modules_.chosen == nullptr ? "detected " : "hive_version names ") +
                                       module_connection_->module().manifest().name);
  try {
    apply_connection_settings(context);
  } catch (const Failure& failure) {
    if (failure.code() == ErrorCode::version_mismatch) explain_mismatch(failure, attempt.call);
    take_back_settings();
    throw;
  }
}

Parameters ConnectionSettings::usual_values() const {
  const std::scoped_lock lock(usual_values_mutex_);
  return usual_values_;
}

void ConnectionSettings::note_usual_value(const std::string& name, const std::string& value) {
  const std::scoped_lock lock(usual_values_mutex_);
  usual_values_.emplace(name, value);
}

void Connection::apply_connection_settings(const CallContext& context) {
  constexpr Release first_to_forget_settings{3, 0};
  Parameters settings = context.connection_settings.value_or(Parameters());
  if (!settings.empty() && endpoint_.is_http()) {
    fail(ErrorCode::unsupported, "a server keeps no connection settings over HTTP");
  }
  settings.insert(settings_.options.connection_settings.begin(), settings_.options.connection_settings.end());

  // An old server leaves a closed connection's settings on its thread, where the next connection would find them. So
  // each connection takes back its own, and first clears what a broken one may have left.
  const Parameters usual = settings_.usual_values();
  const bool may_linger = endpoint_.store().empty() && !(settings.empty() && usual.empty());
  if (may_linger && server_release(context) < first_to_forget_settings) {
    for (const auto& [name, value] : usual) {
      if (!settings.contains(name)) ask(op::SetConnectionSetting{name, value}, context);
    }
    for (const auto& [name, value] : settings) {
      if (!usual.contains(name)) settings_.note_usual_value(name, ask(op::GetConnectionSetting{name}, context));
      lingering_.push_back(name);
    }
  }
  for (const auto& [name, value] : settings) ask(op::SetConnectionSetting{name, value}, context);
}

bool Connection::take_back_settings() noexcept {
  const Names names = std::exchange(lingering_, {});
  if (names.empty() || !is_reusable()) return true;
  Counters uncounted;
  const Result<void> taken = attempt([&] {
    channel_->begin_call({.deadline = Deadline(std::chrono::seconds(1), {}), .counters = &uncounted}, {}, {});
    const Parameters usual = settings_.usual_values();
    for (const std::string& name : names) ask(op::SetConnectionSetting{name, usual.at(name)}, {});
  });
  return taken.ok() || taken.error().code != ErrorCode::timeout;
}

void Connection::open_channel(std::unique_ptr<net::Stream> stream, const net::Io& io) {
  channel_.emplace(
      std::move(stream), [this](LogLevel level, std::string_view text) { settings_.log(endpoint_, level, text); }, io,
      settings_.glue ? settings_.glue->web() : nullptr);
}

void Connection::greet(const loader::Module& module, const net::Caller& caller, const Attempt& attempt) {
  const ModuleCall& call = attempt.call;
  net::Connector& connector = settings_.connector;
  net::Io io{call.deadline.share(attempt.endpoints_left).within(settings_.options.retry.connect_timeout),
             &call.counters, attempt.on_step};
  // A plain server takes the start of a SASL log-in or of TLS for the size of a long message, and waits for the rest.
  if (connector.uses_sasl() || connector.uses_tls(endpoint_)) {
    io.on_silence = [&, asked = false]() mutable {
      if (std::exchange(asked, true)) return;
      const auto mismatch = connector.find_mismatch(endpoint_, io);
      if (mismatch) throw net::Mismatch(*mismatch);
    };
  }
  std::unique_ptr<net::Stream> stream = connector.open(endpoint_, caller, io);
  io.on_silence = nullptr;
  open_channel(std::move(stream), io);
  attach(module, call);

  if (connector.uses_sasl()) return;
  if (!connector.needs_set_ugi(endpoint_)) ask(op::GetReportedVersion{}, call.context);
  const bool bearer = settings_.options.security.authentication == Authentication::bearer;
  const bool named = endpoint_.is_http() || connector.needs_set_ugi(endpoint_);
  attempt.on_step(Step::authentication, bearer  ? "by bearer token"
                                        : named ? fmt::format("none: the server believes that this is {}", caller.user)
                                                : "none: the server is not told who calls");
}

void Connection::explain_greeting(const Failure& failure, const Attempt& attempt) {
  using enum ErrorCode;
  const ErrorCode code = failure.code();
  // A short message from a server in another dialect can also read as the start of a huge one.
  if (code != unavailable && code != protocol_error && code != timeout && code != limit_exceeded) throw failure;
  const net::Io io{attempt.call.deadline.share(attempt.endpoints_left), &attempt.call.counters};
  const auto mismatch = code == timeout ? std::nullopt : settings_.connector.find_mismatch(endpoint_, io);
  if (mismatch) throw net::Mismatch(*mismatch);
  if ((code != unavailable && code != timeout) || failure.reason() == Reason::kdc ||
      failure.reason() == Reason::behind_daemon)
    throw failure;
  fail(failure.error(),
       "{}. It has not answered yet on this connection: if it is running, check that both sides agree on TLS, SASL, "
       "transport.framed and transport.protocol",
       failure.what());
}

void Connection::begin(const Attempt& attempt) {
  const Deadline& deadline = attempt.call.deadline;
  channel_->begin_call({.deadline = deadline, .counters = &attempt.call.counters, .memory = attempt.call.memory},
                       attempt.endpoints_left > 1 ? std::optional(deadline.remaining() / 2) : std::nullopt,
                       attempt.call.before_write);
}

void Connection::attach(const loader::Module& module, const ModuleCall& call) {
  const auto max_reply_bytes = std::min<std::size_t>(settings_.options.max_reply_bytes, INT64_MAX);
  // A server takes set_ugi once per connection.
  const ConnectOptions options{.origin = settings_.origin,
                               .announce_user = !module_connection_ && settings_.connector.needs_set_ugi(endpoint_),
                               .user = call.context.user,
                               .groups = call.context.groups,
                               .max_reply_bytes = static_cast<std::int64_t>(max_reply_bytes),
                               .compact = settings_.options.transport.protocol == Protocol::compact,
                               .settings = settings_.glue ? settings_.glue->module_settings() : Parameters()};
  module_connection_.emplace(module, *channel_, cbor::encode(options), call.deadline);
}

loader::Detection Connection::detect(const CallContext& context) {
  const loader::Probes probes{[&](const std::string& probe) { return ask(op::HasMethod{probe}, context); },
                              [&] { return ask(op::GetReportedVersion{}, context); }};
  return loader::detect(modules_.all, probes);
}

ServerInfo Connection::probe(const CallContext& context) {
  const loader::Detection detection =
      endpoint_.store().empty() ? detect(context) : loader::Detection{modules_.chosen, {}};
  ServerInfo info{.module = module_connection_->module().manifest().name,
                  .look_alikes = detection.look_alikes,
                  .reported_version = ask(op::GetReportedVersion{}, context),
                  .capabilities = ask(op::GetCapabilities{}, context)};
  if (detection.module != nullptr) info.detected = detection.module->manifest().name;
  return info;
}

// A module that was named as hive_version may be of another release than the server.
Release Connection::server_release(const CallContext& context) {
  if (!server_release_) {
    const loader::Module* detected = modules_.chosen == nullptr ? nullptr : detect(context).module;
    server_release_ = (detected != nullptr ? *detected : module_connection_->module()).manifest().release;
  }
  return *server_release_;
}

std::string Connection::relay(const ModuleCall& call) {
  const Relay& request = *call.relay;
  const protocol::Method* method = request.call.method;
  const auto decline_method = [&] { protocol::decline("the server has no method {}", request.call.name); };
  if (request.exact && lacking_.contains(method)) decline_method();

  const auto release = [&] { return server_release(call.context); };
  const std::optional<std::string> adapted = request.fit.adapt(request.call, request.exact, release);
  Passed reply =
      pass_through(*channel_, adapted ? std::string_view(*adapted) : request.call.message, call, settings_.options);
  if (!reply.is_whole) return std::move(reply.bytes);

  const thrift_encoding::Fault fault = protocol::fault_in(request.call, reply.bytes);
  if (fault == thrift_encoding::Fault::unknown_method && request.exact) {
    lacking_.insert(method);
    decline_method();
  }
  // The server would take the rest of such a request for the start of the next.
  if (fault == thrift_encoding::Fault::unreadable_request) channel_->break_with({ErrorCode::protocol_error});
  protocol::disambiguate_exception(request.call, reply.bytes, release);
  return std::move(reply.bytes);
}

loader::Reply Connection::call_module(std::string_view operation, std::string_view request,
                                      const CallContext& context) {
  if (settings_.glue && operation != declaration_of<op::GetCapabilities>().name)
    return call_glue(operation, request, context);
  return module_connection_->call(operation, request, cbor::encode(context));
}

// The keys are put in only here, so that pools and caches know a caller by an identity that does not change.
loader::Reply Connection::call_glue(std::string_view operation, std::string_view request, CallContext context) {
  const aws::Login login = settings_.glue->login_of(context);
  const net::Io& io = channel_->io();
  const auto call_with = [&](const aws::Credentials& keys) {
    context.credentials = {{"access_key_id", keys.access_key_id},
                           {"secret_access_key", keys.secret_access_key},
                           {"session_token", keys.session_token}};
    return module_connection_->call(operation, request, cbor::encode(context));
  };
  const aws::Credentials keys = aws::credentials_for(login, io);
  try {
    return call_with(keys);
  } catch (const Failure& failure) {
    if (failure.code() != ErrorCode::unauthenticated || channel_->failure()) throw;
    // Credentials may be revoked, or end sooner than this machine's clock says.
    aws::forget_credentials(login, keys);
    if (channel_->writes() > 0) throw;
    const aws::Credentials renewed = aws::credentials_for(login, io);
    if (renewed == keys) throw;
    ++io.counters->retries;
    return call_with(renewed);
  }
}

loader::Reply Connection::perform(const Attempt& attempt) {
  const ModuleCall& call = attempt.call;
  begin(attempt);
  try {
    if (call.relay != nullptr) return {relay(call), {}};
    if (call.operation.name == declaration_of<op::Probe>().name) {
      return {Codec<op::Probe>::encode_response(probe(call.context)), {}};
    }
    return call_module(call.operation.name, call.request, call.context);
  } catch (const CutShort&) {
    throw;
  } catch (const Failure& failure) {
    const bool broken =
        channel_->failure() || failure.code() == ErrorCode::unavailable || failure.code() == ErrorCode::timeout;
    // A daemon that gives this reason has not passed the request on, or knows that it changed nothing.
    const bool was_declined = failure.reason() == Reason::behind_daemon && channel_->last_was_write();
    if (broken && channel_->writes() > (was_declined ? 1 : 0)) {
      fail(failure.as(ErrorCode::outcome_unknown), "{}. The change may have been made, so read before you try again",
           failure.what());
    }
    if (failure.code() == ErrorCode::version_mismatch && failure.reason() != Reason::behind_daemon) {
      explain_mismatch(failure, call);
    }
    throw;
  }
}

void Connection::explain_mismatch(const Failure& failure, const ModuleCall& call) {
  const loader::Module& used = module_connection_->module();
  // A server does nothing with a method that it lacks, so that one request does not count as a write.
  const bool changed_nothing = channel_->writes() <= (channel_->last_was_write() ? 1 : 0);
  std::string advice = "no installed module claims this server";
  try {
    attach(used, call);  // A new connection of the module remembers no earlier probe.
    const loader::Module* detected = detect(call.context).module;
    if (detected == &used) {
      advice = "no installed module fits this server better";
    } else if (detected != nullptr) {
      advice = fmt::format("use the module {}, or leave hive_version as auto", detected->manifest().name);
      outdated_ = modules_.chosen == nullptr && changed_nothing;
    }
  } catch (const Failure&) {
    advice = "leave hive_version as auto to pick the module";
  }
  fail(failure.error(), "{}, with the module {}; {}", failure.what(), used.manifest().name, advice);
}

}  // namespace polyhive::connection
