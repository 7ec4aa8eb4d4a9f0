// Settings of a client, and of one call.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>

#include "polyhive/connection.hpp"
#include "polyhive/error.hpp"
#include "polyhive/export.hpp"
#include "polyhive/fields.hpp"
#include "polyhive/result.hpp"

namespace polyhive {

struct Table;

/// Who calls. Connections and cached answers are never shared between identities that differ in anything.
struct Identity {
  std::string user{};
  Names groups{};

  /// The caller's own secrets, for the routing function and the module. A "password" or a "token" replaces the client's
  /// when it logs in.
  Parameters credentials{};
  POLYHIVE_FIELDS(Identity, user, groups, credentials);
};

/// Cancels the calls whose options hold it. Copies share one state, and a move is a copy.
class CancellationToken {
 public:
  CancellationToken() = default;

  /// Follows a flag that the program already has, such as an engine's own for Ctrl-C. `flag` must not be null.
  explicit CancellationToken(std::shared_ptr<std::atomic<bool>> flag) : cancelled_(std::move(flag)) {}

  CancellationToken(const CancellationToken&) = default;
  CancellationToken(CancellationToken&& other) noexcept : CancellationToken(other) {}  // NOLINT(*-constructor-init)
  CancellationToken& operator=(const CancellationToken&) = default;
  CancellationToken& operator=(CancellationToken&& other) noexcept { return *this = other; }
  ~CancellationToken() = default;

  /// Safe on any thread, and in a signal handler. Calls notice within 20 ms.
  void cancel() const { cancelled_->store(true); }
  bool cancelled() const { return cancelled_->load(); }

 private:
  std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>(false);
};

struct Counters {
  std::int64_t calls{};        ///< Requests sent to servers. One call of the API may take several.
  std::int64_t retries{};      ///< Attempts that followed a failed one.
  std::int64_t connections{};  ///< Connections that were opened.
  std::int64_t bytes_sent{};   ///< On the wire, with what TLS, SASL and HTTP add.
  std::int64_t bytes_received{};
  std::int64_t microseconds{};  ///< Time spent waiting for a connection, for a reply, or to try again.
  POLYHIVE_FIELDS(Counters, calls, retries, connections, bytes_sent, bytes_received, microseconds);
};

/// Adds up the cost of the calls whose options hold it. It is thread-safe. Copies share one state, and a move is a
/// copy.
class POLYHIVE_API Meter {
 public:
  Meter();
  Meter(const Meter&) = default;
  Meter(Meter&& other) noexcept : Meter(other) {}  // NOLINT(*-constructor-init)
  Meter& operator=(const Meter&) = default;
  Meter& operator=(Meter&& other) noexcept { return *this = other; }
  ~Meter() = default;

  Counters read() const;
  void add(const Counters& more) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// The options of one call. A member that is absent takes its value from the client's options.
struct CallOptions {
  std::optional<Identity> identity{};
  std::optional<std::chrono::milliseconds> timeout{};
  std::optional<CancellationToken> cancellation{};
  std::optional<std::string> catalog{};
  std::optional<Meter> meter{};  ///< Counts in addition to the client's meter, up to a listing's last batch.

  /// Bypasses the cache. Set it when reading an object that you will change and write back.
  bool fresh = false;

  /// Asks for a partial answer: a listing that spans metastores then skips those that fail, and reports each here, on
  /// the calling thread.
  std::function<void(const Error&)> on_skipped{};

  std::optional<bool> acid_aware{};

  /// What the caller can read and write, in Hive 4's words, such as "EXTREAD". Such a server shows and stores tables
  /// accordingly.
  std::optional<Names> processor_capabilities{};

  /// The id of a lock that the caller holds on the object to change, so that the call takes no lock of its own. It is
  /// not needed for a lock that the calling thread took through this client.
  std::optional<std::int64_t> lock{};

  /// The id (from gettid) of the thread on whose behalf the call is made, if that is not the calling thread.
  std::optional<std::int32_t> thread{};

  /// Keeps the meaning that a request has on Hive, for a program that passes on the requests of Hive's clients. A
  /// change then takes no table lock and overwrites, a drop deletes whatever the server deletes, an Avro table has the
  /// columns that Hive reports, and a listing of several databases passes over those that the caller may not read.
  bool verbatim = false;

  /// Server settings for this call, on top of `ClientOptions::connection_settings`. Only calls with the same ones share
  /// a connection or a cached answer.
  Parameters connection_settings{};

  /// Lets a program bound the memory of many calls. Before the library holds more of a reply that is over 1 MiB, it
  /// passes the number of further bytes here, on any thread. The function may wait, or fail the call by returning an
  /// error. The bytes are never reported as given back, since the call's result is made from them.
  std::function<Result<void>(std::size_t bytes)> reserve_memory{};

  /// Whether the statistics that Spark keeps in parameters stand in where the metastore's own are absent.
  bool spark_statistics = true;

  /// A table that the caller has just read. Reading its partitions, statistics, constraints or privileges then saves
  /// the request for it. Calls about other tables, and all writes, pass over it.
  std::shared_ptr<const Table> known_table{};
};

enum class LogLevel { debug, info, warning };

enum class Isolation {
  library,  ///< Modules are loaded into this process, sealed from it and from each other.
  process,  ///< They run in helper processes, so that a crash or a hang in one fails only the call that met it.
};

struct CacheOptions {
  /// The longest time for which an answer is kept. Zero turns the cache off.
  std::chrono::milliseconds time_limit{0};
  std::chrono::milliseconds not_found_time_limit = std::chrono::seconds(1);
  std::size_t max_bytes = std::size_t{64} << 20U;

  /// How often to read the server's notification log to learn what others have changed. Zero means never.
  std::chrono::milliseconds poll_interval = std::chrono::seconds(1);
};

/// How transactions reach a metastore's files.
struct StorageOptions {
  /// Settings that are passed to the storages. docs/reference/storage.md lists those of the built-in ones.
  Parameters settings{};

  /// Adjusts `settings` for one caller and one URI, as Presto's DynamicConfigurationProvider does. It is called on many
  /// threads at once, for each use of a file.
  std::function<void(const Identity& identity, std::string_view uri, Parameters& settings)> provider{};

  /// The folder of the journals of commits. By default $XDG_STATE_HOME/polyhive/journal.
  std::string journal{};
};

/// Sends a call to `metastore` if the call meets every condition that is set here.
struct Route {
  Names users{};
  Names groups{};     ///< The caller must be in at least one of these.
  Names databases{};  ///< Patterns that are matched against the names as the caller writes them.

  /// The route takes only databases whose names start with this prefix, and removes it before asking the metastore.
  std::string prefix{};

  std::string metastore{};
  bool read_only = false;
};

/// Names the metastore for a call, or returns nothing to leave that to the routes. `database` is in lower case, and
/// empty if the call names none. It is called on many threads at once, perhaps several times for one call, and must not
/// call the client.
using RoutingFunction = std::function<std::optional<std::string>(const Identity& identity, std::string_view database)>;

/// The settings of one metastore, which is the default one if there are routes to others.
///
/// The tag names the release whose layout the public structs have. A program that was compiled for another layout then
/// stops with an undefined symbol, and never runs with misread structs.
struct [[gnu::abi_tag("v0_2")]] ClientOptions {
  /// The name by which routes and messages refer to this metastore.
  std::string name{};

  /// thrift://HOST:PORT, or http://HOST:PORT/PATH or https://..., or several replicas of one metastore with commas
  /// between them. Or local:PATH, or glue:REGION. With other `metastores`, it may be empty for no default.
  std::string uri{};

  /// "auto", a module's name, or a version as Spark spells it: "13", "0.13.1", "2.1.1-cdh6.3.3".
  std::string hive_version = "auto";

  /// Where modules come from, earlier ones first: "builtin", a file, a folder, a folder followed by "/*", or the URL of
  /// a repository's index.
  Names modules{"builtin"};

  /// The system libraries that a module may need besides the C and C++ runtimes, such as "libz.so.1", or "libz.so" for
  /// any version. A process has one copy of each, which the module then shares with the engine.
  Names shared_libraries{};

  Isolation isolation = Isolation::library;

  /// An empty user stands for the owner of the Kerberos principal or of the token, else for the one who runs the
  /// process.
  Identity identity{};

  SecurityOptions security{};
  TlsOptions tls{};
  TransportOptions transport{};
  GlueOptions glue{};
  PoolOptions pool{};
  RetryOptions retry{};
  CacheOptions cache{};
  StorageOptions storage{};

  /// Refuses every write with `permission_denied`, before anything is sent.
  bool read_only = false;

  /// The time limit of a whole call, and of each batch of a listing.
  std::chrono::milliseconds timeout = std::chrono::minutes(2);

  /// Absent means the server's default catalog.
  std::optional<std::string> catalog{};

  /// Tells servers that the caller understands ACID tables. Without it they refuse to show insert-only ones, which
  /// protects an engine that would read their files as plain ones and get wrong rows.
  bool acid_aware = false;

  /// Server settings to override on each of this client's connections. Servers allow only a few.
  Parameters connection_settings{};

  /// How often a held lock tells the server that it is alive. Servers expire a lock after five silent minutes, by
  /// default.
  std::chrono::milliseconds heartbeat_interval = std::chrono::minutes(1);

  /// How many batches a listing fetches ahead of its reader, each on a thread and a connection of its own. With zero,
  /// it fetches on the reader's thread, and only when asked.
  std::size_t prefetch = 2;

  /// The largest reply accepted from a server.
  std::size_t max_reply_bytes = std::size_t{256} << 20U;

  /// Called on many threads at once. It must not throw or call the client.
  std::function<void(LogLevel, std::string_view)> log{};

  /// Counts all the client's calls.
  std::optional<Meter> meter{};

  /// Further metastores, each with a name. They inherit `acid_aware` from these options, and also the user, groups,
  /// log, meter, storage provider and journal unless they have their own.
  std::vector<ClientOptions> metastores{};

  /// `routing_function` is asked first, and then the routes are tried in order.
  std::vector<Route> routes{};
  RoutingFunction routing_function{};

  /// Gives relayed and verbatim calls the statistics of a timestamp column as those of integers, in seconds. Hive did
  /// so before 4.0, and some engines can read nothing else.
  bool old_timestamp_statistics = false;
};

}  // namespace polyhive
