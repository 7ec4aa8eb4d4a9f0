// One open connection: a channel, and the module that speaks on it.
#pragma once

#include <set>

#include "abi/base/failure.hpp"
#include "host/connection/glue_access.hpp"
#include "host/connection/metastore.hpp"
#include "host/loader/detection.hpp"
#include "host/net/connector.hpp"

namespace polyhive::connection {

/// The modules that a client has, and the one that its URI or else `hive_version` names.
struct Modules {
  Modules(const ClientOptions& options, std::string_view store, const Deadline& deadline);

  const loader::ModuleSet all;
  const loader::Module* const chosen;  ///< It is null if `hive_version` is "auto".
};

/// What all connections to one metastore have in common. Thread-safe.
class ConnectionSettings {
 public:
  /// `given` must outlive this object.
  explicit ConnectionSettings(const ClientOptions& given);

  void log(const net::Endpoint& endpoint, LogLevel level, std::string_view message) const;

  /// Returns the client's modules. They are found when the client opens, unless an index has to be fetched. That is
  /// left to the first call, which has a deadline and can be cancelled.
  const Modules& modules(const Deadline& deadline);

  /// Returns the server's own value of each setting that this client has changed.
  Parameters usual_values() const;
  void note_usual_value(const std::string& name, const std::string& value);

  const ClientOptions& options;
  net::Connector connector;
  const std::string origin;        ///< The same for all replicas, so that preserved fields survive a failover.
  std::optional<GlueAccess> glue;  ///< Is set if the URI names Glue.

 private:
  std::mutex mutex_;
  std::unique_ptr<const Modules> modules_;
  mutable std::mutex usual_values_mutex_;
  Parameters usual_values_;
};

/// One try of a call, at one endpoint.
struct Attempt {
  const ModuleCall& call;

  /// How many endpoints the call has yet to try, this one included. They share the time that remains.
  std::size_t endpoints_left = 1;

  decltype(net::Io::on_step) on_step{};
};

/// A connection serves only the identity and the connection settings that opened it, and one thread at a time.
class Connection {
 public:
  /// Connects, logs in and, under "auto", detects. Each connection does so afresh, as the server may have been
  /// replaced. It sends no write, and returns only once the server has answered.
  Connection(ConnectionSettings& settings, const net::Endpoint& endpoint, const net::Caller& caller,
             const Attempt& attempt);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// May wait a second for an old server, so no lock should be held.
  ~Connection() { take_back_settings(); }

  /// A failure that leaves a write in doubt is `outcome_unknown`, so one that is `unavailable` or `timeout` may be
  /// tried again. A `version_mismatch` names the module to use.
  loader::Reply perform(const Attempt& attempt);

  template <class Operation>
  typename Codec<Operation>::Response perform(const Operation& request, const Attempt& attempt) {
    const ModuleCall& call = attempt.call;
    const ModuleCall other{declaration_of<Operation>(), Codec<Operation>::encode_request(request), call.context,
                           call.deadline, call.counters};
    return Codec<Operation>::decode_response(perform({other, attempt.endpoints_left}).cbor);
  }

  /// Whether the last call failed only because "auto" picked for a server that has since been replaced.
  bool is_outdated() const { return outdated_; }

  bool is_reusable() const { return !outdated_ && module_connection_ && channel_->is_reusable(); }

  /// Puts the server's own values back, where an old server would keep this connection's settings after it closes.
  /// Returns false if the server did not answer within a second. Either way, the connection is only fit to be closed.
  bool take_back_settings() noexcept;

  /// Makes sure that nothing more is sent to a server that has stopped answering.
  void abandon() { channel_->break_with({ErrorCode::unavailable}); }

 private:
  void apply_connection_settings(const CallContext& context);
  void open_channel(std::unique_ptr<net::Stream> stream, const net::Io& io);
  void greet(const loader::Module& module, const net::Caller& caller, const Attempt& attempt);
  [[noreturn]] void explain_greeting(const Failure& failure, const Attempt& attempt);
  void begin(const Attempt& attempt);
  void attach(const loader::Module& module, const ModuleCall& call);
  loader::Detection detect(const CallContext& context);
  ServerInfo probe(const CallContext& context);
  loader::Reply call_module(std::string_view operation, std::string_view request, const CallContext& context);
  loader::Reply call_glue(std::string_view operation, std::string_view request, CallContext context);
  std::string relay(const ModuleCall& call);
  Release server_release(const CallContext& context);
  [[noreturn]] void explain_mismatch(const Failure& failure, const ModuleCall& call);

  template <class Operation>
  typename Codec<Operation>::Response ask(const Operation& request, const CallContext& context);

  ConnectionSettings& settings_;
  const Modules& modules_;
  const net::Endpoint& endpoint_;
  std::optional<net::Channel> channel_;
  std::optional<loader::ModuleConnection> module_connection_;
  std::optional<Release> server_release_;
  std::set<const protocol::Method*> lacking_;  ///< The methods that the server has said it does not have.
  Names lingering_;                            ///< The settings that would outlast this connection on the server.
  bool outdated_ = false;
};

}  // namespace polyhive::connection
