#include "host/server/key_table.hpp"

namespace polyhive::server {

std::vector<Key> keys_of(ServerOptions& options) {
  using namespace config::kind;
  Limits& limits = options.limits;
  AuthenticatorOptions& authenticator = options.authenticator;
  SqlOptions& sql = options.sql;
  return {
      {"server.metastore_listen", &options.metastore_listen,
       "`HOST:PORT` or `[IPV6]:PORT` for Hive's clients. A name stands for its first address, port 0 picks a free one, "
       "and empty is off. `--metastore-listen` replaces it"},
      {"server.hiveserver2_listen", &options.hiveserver2_listen,
       "The address for [Beeline and JDBC](hiveserver2.md), which is off by default. `--hiveserver2-listen` replaces "
       "it"},
      {"server.admin_listen", &options.admin_listen,
       "The address for [health and metrics](daemon.md#health-and-metrics), which is off by default. `--admin-listen` "
       "replaces it"},
      {"server.allow_unauthenticated", &options.allow_unauthenticated,
       "Serves everyone who reaches the port, [as any user](daemon.md#settings)"},
      {"server.allowed_users", &options.allowed.users,
       "[Who else on this machine is served](daemon-security.md#without-authentication), besides the daemon's own user "
       "and root"},
      {"server.allowed_groups", &options.allowed.groups, "The same, by group"},
      {"server.max_connections", Count{&limits.max_connections, 1},
       "The limit for each front end. A further connection is closed as soon as it is accepted"},
      {"server.max_request_bytes", Size{&limits.max_request_bytes}, "A longer request ends its connection"},
      {"server.max_reply_memory", Size{&options.max_reply_memory},
       "The [memory](daemon.md#memory) that the large replies of all callers share"},
      {"server.idle_timeout", Timeout{&limits.idle_timeout}, "How long a connection may be silent between requests"},
      {"server.request_timeout", Timeout{&limits.request_timeout},
       "The time limit for each of logging in, sending a request and taking a reply. A metastore's own answer has that "
       "metastore's `timeout`"},
      {"server.shutdown_timeout", Pause{&limits.shutdown_timeout},
       "How long a stopping daemon waits for the calls in flight"},
      {"server.audit_log", File{&options.audit_log},
       "The file of the audit log, or `-` for standard error. By default there is none"},
      {"server.allowed_roots", &options.allowed_roots,
       "[The folders](hiveserver2.md#files) in which callers may have the daemon work. A `local:` metastore also has "
       "its warehouse"},

      {"server.sql.max_sessions", Count{&sql.max_sessions, 1}, "The most HiveServer2 sessions that may be open"},
      {"server.sql.max_operations", Count{&sql.max_operations, 1},
       "The most operations that one session may have open"},
      {"server.sql.background_threads", Count{&sql.background_threads, 1},
       "The threads for asynchronous statements, which JDBC sends. Others run on their connection's thread"},
      {"server.sql.queue_size", Count{&sql.queue_size, 0},
       "How many statements may wait for such a thread. One more is `limit_exceeded`"},
      {"server.sql.max_result_bytes", Size{&sql.max_result_bytes}, "The memory for the open results of one session"},
      {"server.sql.idle_session_timeout", Timeout{&sql.idle_session_timeout},
       "How long a session, or its connection, may be idle. One that is running a statement is not idle"},
      {"server.sql.idle_operation_timeout", Timeout{&sql.idle_operation_timeout},
       "How long an operation that has ended is kept"},

      {"server.security.authentication", &authenticator.authentication,
       "How callers [log in](daemon-security.md). The daemon takes only `none` and `kerberos`"},
      {"server.security.principal", &authenticator.principal,
       "The daemon's principal, where `_HOST` is this machine's name. By default any in the keytab serves"},
      {"server.security.keytab", File{&authenticator.keytab},
       "The daemon's keytab. It is read at each log-in, so new keys take effect at once"},
      {"server.security.protection", &authenticator.protection,
       "The levels of SASL protection among which a client may choose"},
      {"server.security.trusted_realms", &authenticator.trusted_realms,
       "If it is set, realms other than these and the daemon's own are refused, whatever the rules say"},
      {"server.security.auth_to_local", &authenticator.auth_to_local,
       "[The rules](daemon-security.md#from-principals-to-users) that turn a principal into a user. By default they "
       "are Hadoop's"},
      {"server.security.proxy_users", &authenticator.proxy_users,
       "The principals that may act for anyone. `*` is any text within a component, so `hive/*` admits `hive/laptop` "
       "and `hive` does not. One without a realm is in the daemon's own"},
      {"server.security.token_secret", &authenticator.token_secret,
       "At least 32 bytes that sign delegation tokens, read each time that they are needed. Without it there are no "
       "tokens"},
      {"server.security.token_lifetime", Timeout{&authenticator.token_lifetime},
       "How long a delegation token is valid, up to 366 days"},

      {"server.tls.certificate", File{&authenticator.tls.certificate},
       "The daemon's certificate, as PEM or PKCS#12. With one, every client must use TLS 1.2 or later"},
      {"server.tls.key", File{&authenticator.tls.key}, "Its private key, unless the certificate's file holds that too"},
      {"server.tls.key_password", &authenticator.tls.key_password, "The password of the key"},
      {"server.tls.trust_store", File{&authenticator.tls.trust_store},
       "If it is set, every client must show a certificate that it vouches for. That admits the client, and does not "
       "name the user"},
      {"server.tls.trust_store_password", &authenticator.tls.trust_store_password, "The password of the trust store"},
  };
}

}  // namespace polyhive::server
