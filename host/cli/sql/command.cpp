// The command `sql`, and its shell.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "host/base/files.hpp"
#include "host/cli/commands/commands.hpp"
#include "host/cli/process.hpp"
#include "host/cli/sql/line_editor.hpp"
#include "host/cli/sql/statements.hpp"

namespace polyhive::cli {
namespace {

/// Empty if the user has no home.
std::string history_file() {
  const std::optional<Path> state = state_folder();
  return state ? *state / "sql_history" : Path();
}

/// Whether it has a user and a password as an address does, in `user:password@host`. The password may hold spaces or
/// quotes. Both together show that the @ is in another string.
bool has_log_in(std::string_view text) {
  for (std::size_t at = text.find('@'); at != std::string_view::npos; at = text.find('@', at + 1)) {
    const std::size_t colon = text.rfind(':', at);
    if (colon == std::string_view::npos) continue;
    const std::string_view password = text.substr(colon + 1, at - colon - 1);
    const auto has_any = [&](const char* signs) { return password.find_first_of(signs) != std::string_view::npos; };
    if (!has_any(" \t\n") || !has_any("'\"")) return true;
  }
  return false;
}

bool may_hold_a_secret(const std::string& text) {
  const std::string lower = lower_case(text);
  constexpr std::string_view words[] = {"password",   "passwd", "passphrase", "pwd",     "secret",     "token",
                                        "credential", ".key",   "apikey",     "api_key", "accountkey", "sig="};
  return has_log_in(text) || std::ranges::any_of(words, [&](std::string_view word) { return contains(lower, word); });
}

bool is_farewell(const std::vector<sql::Piece>& statements) {
  if (statements.size() != 1) return false;
  const std::string_view text = statements.front().text;
  const std::string word = lower_case(text.substr(0, text.find_last_not_of(" \t\r\n") + 1));
  return word == "quit" || word == "exit" || word == "!quit" || word == "!q";
}

/// Reads statements from the terminal until the user leaves. An error or Ctrl-C ends only the statement.
void run_shell(Context& context, const Client& client, sql::Interpreter& session) {
  std::string typed;
  LineEditor editor(history_file(), [&](std::string_view line) {
    return completions(client, session.database(), typed + std::string(line));
  });
  for (;;) {
    const InterruptibleStep interruption;
    if (context.call_options().cancellation->cancelled()) return;
    const std::string prompt = visible(session.database()) + "> ";
    const std::optional<std::string> line =
        editor.read_line(typed.empty() ? prompt : std::string(display_width(prompt) - 2, ' ') + "> ");
    if (interruption.token.cancelled()) {
      typed.clear();
      continue;
    }
    if (!line && !sql::split_script(typed).empty())
      print_log(LogLevel::warning, "the last statement has no ';', and was not run");
    if (!line) return;
    typed += *line;
    const std::vector<sql::Piece> statements = sql::split_script(typed);
    if (is_farewell(statements)) return;
    if (!statements.empty() && !statements.back().is_closed) continue;
    if (!statements.empty()) editor.remember(typed, !may_hold_a_secret(typed));
    try {
      run_script(context, session, typed, interruption.token);
    } catch (const Failure& failure) {
      print_error(failure.error());
    }
    typed.clear();
  }
}

/// Returns what --hivevar and --hiveconf give, with keys as `SET` takes them.
Parameters session_settings(const Arguments& given) {
  Parameters settings;
  for (const auto& [option, prefix] : {std::pair{"--hivevar", "hivevar:"}, {"--hiveconf", ""}}) {
    for (const std::string& assignment : given.all(option)) {
      const std::size_t equals = assignment.find('=');
      if (equals == 0 || equals == std::string::npos) throw UsageFailure(fmt::format("{} takes NAME=VALUE", option));
      settings[prefix + assignment.substr(0, equals)] = assignment.substr(equals + 1);
    }
  }
  return settings;
}

Exit run_sql(Context& context, const Arguments& given) {
  const std::optional<std::string> text = given.find("-e,--execute");
  const std::optional<std::string> file = given.find("-f,--file");
  if (text && file) throw UsageFailure("give --execute or --file, not both");
  const Parameters settings = session_settings(given);
  const Client client = context.open();
  const auto log = [verbose = static_cast<bool>(context.client_options().log)](LogLevel level,
                                                                               std::string_view message) {
    if (level == LogLevel::warning || (verbose && level == LogLevel::info)) print_log(level, message);
  };
  sql::Interpreter session(client, given.find("--database").value_or("default"), context.call_options().lock, log,
                           settings);
  const CancellationToken& interruption = *context.call_options().cancellation;
  if (!text && !file && isatty(STDIN_FILENO) != 0) {
    run_shell(context, client, session);
  } else {
    run_script(context, session, text ? *text : read_input(file.value_or("-"), interruption), interruption);
  }
  return Exit::success;
}

}  // namespace

Command sql_command() {
  return {
      .name = "sql",
      .summary = "Run HiveQL's metadata statements, from a script or in a shell",
      .arguments = {{"-e,--execute", "The statements, with semicolons between them", Arity::optional, "TEXT"},
                    {"-f,--file", "A script, or - for standard input", Arity::optional, "FILE"},
                    {"--database", "The one to begin in", Arity::optional, "NAME"},
                    {"--hivevar", "A variable, for ${hivevar:NAME} or ${NAME}", Arity::many, "NAME=VALUE"},
                    {"--hiveconf", "A setting of the session, as SET makes one", Arity::many, "NAME=VALUE"}},
      .examples = {"polyhive sql", "polyhive sql -e 'SHOW CREATE TABLE sales.orders'",
                   "polyhive sql --database sales -f schema.sql", "polyhive sql --hivevar day=2024-01-01 -f daily.sql"},
      .run = run_sql};
}

}  // namespace polyhive::cli
