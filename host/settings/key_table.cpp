// Every setting of a client. docs/reference/settings.md is generated from this table.
#include "host/settings/keys.hpp"

namespace polyhive::settings {

std::vector<Key> keys_of(ClientOptions& options) {
  using namespace kind;
  auto& security = options.security;
  auto& tls = options.tls;
  auto& retry = options.retry;
  return {
      {"uri", Uris{&options.uri},
       "`thrift://HOST:PORT`, `http://` or `https://HOST:PORT/PATH`, a list of replicas, `local:PATH` or "
       "`glue:REGION`. It is required, here or in the site files",
       "metastore.thrift.uris hive.metastore.uris"},
      {"hive_version", &options.hive_version,
       "`auto`, the name of a [module](modules.md), or a version as Spark spells it, such as `2.1.1-cdh6.3.3`"},
      {"modules", Modules{&options.modules},
       "Where [modules](modules.md) come from, earlier ones first: `builtin`, a file, a folder or a repository's URL"},
      {"shared_libraries", &options.shared_libraries,
       "The libraries that a module may need besides [the C and C++ runtimes](modules.md#shared-libraries)"},
      {"isolation", &options.isolation,
       "Whether modules run in this process or in [helper processes](modules.md#process-isolation)"},
      {"user", &options.identity.user,
       "Who calls. By default it is the owner of the ticket or token, and otherwise the user who runs the process",
       "*.client.plain.username"},
      {"groups", &options.identity.groups, "The caller's groups, for `set_ugi` and for routes"},
      {"read_only", &options.read_only, "Refuses every write before anything is sent"},
      {"timeout", Timeout{&options.timeout}, "The time limit of a whole call, and of each batch of a listing",
       "*.client.socket.timeout"},
      {"catalog", &options.catalog, "The catalog to use, on Hive 3 and later. By default the server chooses",
       "metastore.catalog.default"},
      {"acid_aware", &options.acid_aware,
       "Tells the server that the caller understands ACID tables. The `polyhive` program always does"},
      {"old_timestamp_statistics", &options.old_timestamp_statistics,
       "Gives timestamp statistics as Hive 3 did, [for Trino behind the "
       "daemon](metastore-front-end.md#trino-and-hive-4s-timestamp-statistics)"},
      {"connection_settings", &options.connection_settings,
       "Server settings to override on each connection. Servers allow only a few"},
      {"heartbeat_interval", Timeout{&options.heartbeat_interval},
       "How often a held lock tells the server that it is alive"},
      {"prefetch", Count{&options.prefetch, 0},
       "How many batches a listing fetches ahead of its reader, up to 64. With 0 it uses no other thread"},
      {"max_reply_bytes", Size{&options.max_reply_bytes}, "The largest reply that is accepted from a server"},

      {"security.authentication", &security.authentication, "How the client [logs in](connections.md)"},
      {"security.set_ugi", &security.set_ugi,
       "Sends the user's name by `set_ugi`, if neither SASL nor an HTTP header carries it", "*.execute.setugi"},
      {"security.password", &security.password, "The password for `plain`"},
      {"security.token", &security.token, "A delegation token for `token`, or a JSON Web Token for `bearer`"},
      // Despite its name, the second key also holds the server's principal: the one that it uses behind a load
      // balancer.
      {"security.service_principal", &security.service_principal,
       "The server's Kerberos principal. `_HOST` stands for the host of each URI",
       "*.kerberos.principal *.client.kerberos.principal"},
      {"security.principal", &security.principal,
       "The principal that logs in. By default it is the ticket's, or the first in the keytab"},
      {"security.keytab", File{&security.keytab},
       "A keytab to log in from, in place of a ticket"},  // A site file's keytab is the server's.
      {"security.ticket_cache", TicketCache{&security.ticket_cache},
       "The ticket cache, written as in `KRB5CCNAME`. By default Kerberos chooses"},
      {"security.protection", &security.protection, "The levels of SASL protection to accept, the preferred one first",
       "hadoop.rpc.protection"},
      {"security.auth_to_local", &security.auth_to_local,
       "[The rules](daemon-security.md#from-principals-to-users) that turn a principal into a user",
       "hadoop.security.auth_to_local"},

      {"tls.enabled", &tls.enabled,
       "Turns TLS on for `thrift://`. Writing `false` also lets [secrets travel in "
       "clear](connections.md#secrets-without-tls)",
       "*.use.SSL"},
      {"tls.trust_store", File{&tls.trust_store},
       "A PEM or PKCS#12 file of the authorities to trust. By default they are the system's", "*.truststore.path"},
      {"tls.trust_store_password", &tls.trust_store_password, "The password of the trust store",
       "*.truststore.password"},
      {"tls.certificate", File{&tls.certificate},
       "The client's certificate, for servers that ask for one"},  // A site file's key store is the server's.
      {"tls.key", File{&tls.key}, "Its private key, unless the certificate's file holds that too"},
      {"tls.key_password", &tls.key_password, "The password of the key"},

      {"transport.protocol", &options.transport.protocol, "The Thrift protocol that the server speaks"},
      {"transport.framed", &options.transport.framed, "Uses Thrift's framed transport",
       "*.thrift.framed.transport.enabled"},
      {"transport.http_headers", &options.transport.http_headers, "Headers to send with each HTTP request",
       "*.client.http.additional.headers"},

      {"glue.endpoint", &options.glue.endpoint,
       "Glue's URL. By default it comes [from AWS's variables and files](aws.md#regions-and-endpoints), or from the "
       "region"},
      {"glue.catalog_id", &options.glue.catalog_id,
       "The account whose catalog is used. By default it is that of the credentials"},
      {"glue.profile", &options.glue.profile, "The AWS profile that has the [credentials](aws.md#credentials)"},
      {"glue.access_key_id", &options.glue.access_key_id, "An access key, in place of AWS's variables and files"},
      {"glue.secret_access_key", &options.glue.secret_access_key, "The secret of that key"},
      {"glue.session_token", &options.glue.session_token, "The session token, if the key is temporary"},
      {"glue.instance_metadata", &options.glue.instance_metadata,
       "Allows asking the instance metadata service for a role's credentials"},

      {"cache.time_limit", Pause{&options.cache.time_limit},
       "The longest that the [cache](cache.md) keeps an answer, counted from the request. Zero turns it off"},
      {"cache.not_found_time_limit", Pause{&options.cache.not_found_time_limit},
       "The same for `not_found`. No other failure is kept"},
      {"cache.max_bytes", Size{&options.cache.max_bytes},
       "Past this size, the answers used longest ago are dropped. A larger answer is not kept"},
      {"cache.poll_interval", Pause{&options.cache.poll_interval},
       "How often the notification log is read for changes. Zero means never"},

      {"storage.settings", &options.storage.settings,
       "The settings of [HDFS](storage.md), [S3](s3.md) and other storages"},
      {"storage.journal", File{&options.storage.journal},
       "The folder of commit journals. By default it is `$XDG_STATE_HOME/polyhive/journal`"},

      {"pool.max_connections", Count{&options.pool.max_connections, 1},
       "The most connections that one user has to one server. Further calls wait"},
      {"pool.max_idle_time", Pause{&options.pool.max_idle_time},
       "A connection that has been idle for longer is not used again"},

      {"retry.retries", Count{&retry.retries, 0},
       "How many more times the list of URIs is tried. A write that may have been sent is never repeated"},
      {"retry.delay", Pause{&retry.delay}, "The pause before the first retry. It doubles each time",
       "*.client.connect.retry.delay"},
      {"retry.max_delay", Pause{&retry.max_delay}, "The longest pause between retries", "*.client.connect.retry.delay"},
      {"retry.connect_timeout", Timeout{&retry.connect_timeout},
       "The time limit for opening one connection, from the name lookup to the server's first answer",
       "*.client.connection.timeout"},
      {"retry.rest", Pause{&retry.rest}, "How long a server that has failed is tried only after all the others"},
      {"retry.order", &retry.order, "`random` shuffles the URIs once, which spreads clients over the replicas",
       "metastore.thrift.uri.selection hive.metastore.uri.selection"},
  };
}

}  // namespace polyhive::settings
