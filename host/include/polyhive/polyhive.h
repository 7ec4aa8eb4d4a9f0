/* Polyhive from C, and so from any language.
 *
 * Text is UTF-8 with a terminator. What is passed in is borrowed until the function returns. Every function is
 * thread-safe, except that nothing may be freed while it is in use.
 *
 * A function that can fail returns POLYHIVE_OK or one of the codes in <polyhive/abi.h>. It always sets `*error`, unless
 * `error` is null: to null on success, and otherwise to a message that the caller frees with polyhive_free. If memory
 * has run out, the message is null too. Other results are set only on success.
 */
#ifndef POLYHIVE_POLYHIVE_H
#define POLYHIVE_POLYHIVE_H

#include "polyhive/abi.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct polyhive_client polyhive_client;

/* How to read exactly a table's rows. It is immutable, and may outlive its client. */
typedef struct polyhive_plan polyhive_plan;

/* Changes that happen together or not at all. Only one thread may use it at a time. It may outlive its client. */
typedef struct polyhive_transaction polyhive_transaction;

/* Cancels the calls whose options point to it. */
typedef struct polyhive_cancellation polyhive_cancellation;

/* Set `size` to its sizeof, and leave the rest zero for what the client's settings say. It grows only at its end. */
typedef struct polyhive_call_options {
  size_t size;
  const char* user;
  const char* const* groups; /* Ends with a null. Needs `user`. */
  const char* catalog;
  int64_t timeout_milliseconds;
  const polyhive_cancellation* cancellation; /* May be freed once the function has returned. */
  const char* const* credentials;            /* Alternating names and values, then a null. Needs `user`. */
  int32_t fresh;                             /* Unless it is zero, reads bypass the cache. */

  /* Asks for a partial answer: a listing that spans metastores then passes over those that fail, and reports each here
   * with `context`, on the calling thread. */
  void (*on_skipped)(void* context, polyhive_status status, const char* message);
  void* context;

  /* The id of a lock that the caller holds on what the call changes. One that this thread took is found without it. */
  int64_t lock;
} polyhive_call_options;

/* What code can test of a failure, as polyhive::Error has it. No pointer is null. It grows only at its end. */
typedef struct polyhive_error {
  size_t size;
  polyhive_status code;
  const char* reason; /* Such as "partly_done", or "unset". */

  /* The object that the call was about, or that is missing. Its kind is such as "table", or "unset". */
  const char* kind;
  const char* database;
  const char* table;
  const char* name;

  /* How many of the call's partitions or tables were done, out of how many. Both are zero if they were not counted. */
  int64_t done;
  int64_t total;
} polyhive_error;

/* Reads the settings as the command line does, and sends nothing yet.
 *
 * `metastore` is a list of URIs, a name in the TOML file, or null for the default. `settings` is null, or names and
 * values alternating, ended by a null. The names are those of the TOML file, such as "timeout" and "security.keytab",
 * and also "config" and "hive_site" for the files. */
polyhive_status polyhive_client_open(const char* metastore, const char* const* settings, polyhive_client** client,
                                     char** error);

/* Null is allowed. Streams that the client has opened go on working. */
void polyhive_client_close(polyhive_client* client);

/* Performs any operation, such as "get_table". `request` and `*response` are JSON; free the latter with polyhive_free.
 * `request` and `options` may be null. */
polyhive_status polyhive_client_call(const polyhive_client* client, const char* operation, const char* request,
                                     const polyhive_call_options* options, char** response, char** error);

/* Streams partitions as Arrow. `query` is JSON with "database" and "table", and perhaps "filter", "spec" and "limit".
 * The caller releases `*stream`. The options hold for each of its batches. */
polyhive_status polyhive_client_list_partitions(const polyhive_client* client, const char* query,
                                                const polyhive_call_options* options, struct ArrowArrayStream* stream,
                                                char** error);

/* Plans a scan, as <polyhive/plan.hpp> describes. `request` is JSON with "database", "table" and perhaps "filter". The
 * options hold for all that the plan does later. */
polyhive_status polyhive_client_plan_scan(const polyhive_client* client, const char* request,
                                          const polyhive_call_options* options, polyhive_plan** plan, char** error);

/* `*response` is JSON with "info", "columns", "residual" and "partition_count". */
polyhive_status polyhive_plan_describe(const polyhive_plan* plan, char** response, char** error);

/* The columns of the rows. The caller releases `*schema`. */
polyhive_status polyhive_plan_schema(const polyhive_plan* plan, struct ArrowSchema* schema, char** error);

/* Starts to list the files. The caller releases `*stream`, which may outlive the plan. */
polyhive_status polyhive_plan_files(const polyhive_plan* plan, struct ArrowArrayStream* stream, char** error);

/* The statistics of the partitions that are left, as JSON. `columns` is a JSON array of names, or null for all. */
polyhive_status polyhive_plan_statistics(const polyhive_plan* plan, const char* columns, char** response, char** error);

/* Null is allowed. */
void polyhive_plan_free(polyhive_plan* plan);

/* Parses a type in Hive's syntax. `*response` is its tree as JSON. */
polyhive_status polyhive_parse_type(const char* text, char** response, char** error);

/* Begins a transaction, as <polyhive/transaction.hpp> describes. The options hold for all that it does. */
polyhive_status polyhive_transaction_begin(const polyhive_client* client, const polyhive_call_options* options,
                                           polyhive_transaction** transaction, char** error);

/* Performs a method of the transaction by its name, such as "load_partition" or "commit". `request` and `*response` are
 * JSON; docs/reference/transactions.md has their keys. `request` and `response` may be null. */
polyhive_status polyhive_transaction_call(polyhive_transaction* transaction, const char* method, const char* request,
                                          char** response, char** error);

/* Rolls back what is not committed. Null is allowed. */
void polyhive_transaction_free(polyhive_transaction* transaction);

/* These take a Repair or a Recover of <polyhive/transaction.hpp> as JSON, and give what those functions do. */
polyhive_status polyhive_client_repair(const polyhive_client* client, const char* request,
                                       const polyhive_call_options* options, char** response, char** error);
polyhive_status polyhive_client_recover(const polyhive_client* client, const char* request,
                                        const polyhive_call_options* options, char** response, char** error);

/* Returns null if memory has run out. */
polyhive_cancellation* polyhive_cancellation_new(void);

/* Safe in a signal handler. Calls end with POLYHIVE_CANCELLED within 20 ms, or with POLYHIVE_OUTCOME_UNKNOWN if a write
 * may have left. Null is allowed. */
void polyhive_cancellation_cancel(const polyhive_cancellation* cancellation);

/* Null is allowed. */
void polyhive_cancellation_free(polyhive_cancellation* cancellation);

/* The details of a message that a function here has stored in `*error` or passed to `on_skipped`; a copy of it will not
 * do. They live as long as the message. Null gives null. */
const polyhive_error* polyhive_error_details(const char* message);

/* "ok", "not_found" and so on, or "unknown". The text is static. */
const char* polyhive_status_name(polyhive_status status);

/* Frees a response or a message. Null is allowed. */
void polyhive_free(char* text);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
