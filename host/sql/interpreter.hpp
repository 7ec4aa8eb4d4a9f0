// Runs HiveQL's metadata statements in this process, as `polyhive sql` does. docs/reference/sql.md is the manual.
//
// This folder has the grammar in syntax/, and what each statement does in reading/ and changing/. Statements reach the
// metastore through the public Client alone. The daemon runs the same ones for HiveServer2's clients.
#pragma once

#include "host/sql/context.hpp"
#include "host/sql/parser.hpp"
#include "host/sql/result_set.hpp"

namespace polyhive::sql {

/// Keeps what `USE` and `SET` change from one statement to the next. It reaches files as the user who runs the process.
/// Only one thread may use it. Failures are thrown.
class Interpreter {
 public:
  /// Fails unless `database` exists. `lock` is as in CallOptions. `settings` has keys as `SET` takes them.
  Interpreter(Client client, const std::string& database, std::optional<std::int64_t> lock, Context::Log log,
              const Parameters& settings = {});

  /// Returns a statement's text with the values of the session's and the environment's variables in it.
  std::string substitute(std::string_view text) const;

  ResultSet execute(const Statement& statement, const CancellationToken& interruption);

  const std::string& database() const { return state_.database; }

 private:
  Client client_;
  std::optional<std::int64_t> lock_;
  Context::Log log_;
  SessionState state_;
};

}  // namespace polyhive::sql
