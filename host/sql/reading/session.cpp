// USE, SET, RESET, SHOW CONF and the SELECT of constants.
#include <charconv>

#include "abi/base/default_catalog.hpp"
#include "host/sql/execute.hpp"
#include "host/sql/text.hpp"

namespace polyhive::sql {
namespace {

using enum ErrorCode;

struct KnownSetting {
  const char* key;
  const char* usual;
  const char* type;
  const char* meaning;
};

constexpr KnownSetting known_settings[] = {
    {catalog_setting, default_catalog, "STRING", "The catalog of the names that have none"},
    {log_level_setting, "EXECUTION", "STRING", "How much an operation's log takes"},
    {ignore_missing_setting, "true", "BOOLEAN",
     "Whether dropping a missing table, view, function or partition succeeds"},
    {substitute_setting, "true", "BOOLEAN", "Whether variables in a statement are replaced with their values"}};

std::string value_of_function(const Context& context, const std::string& name) {
  const std::time_t now = std::time(nullptr);
  if (name == "current_database" || name == "current_schema") return context.state.database;
  if (name == "current_catalog") return context.options.catalog.value_or(default_catalog);
  if (name == "current_user" || name == "logged_in_user") return context.user(context.state.database);
  if (name == "current_date") return format_time(now, "%F", localtime_r);
  if (name == "current_timestamp") return format_time(now, "%F %T", localtime_r);
  if (name == "version") return POLYHIVE_VERSION " Polyhive";
  fail(unsupported, "{}() needs a query engine, and Polyhive runs only metadata statements", name);
}

template <class Number>
Number number_in(std::string_view text) {
  Number number{};
  if (std::from_chars(text.begin() + (text.starts_with('+') ? 1 : 0), text.end(), number).ec == std::errc())
    return number;
  fail(invalid_argument, "the number {} is out of range", text);
}

Cell evaluate(const Context& context, const Select::Item& item) {
  using enum Select::Item::Kind;
  if (item.kind == null) return {};
  if (item.kind == boolean) return item.text == "true";
  if (item.kind == integer || item.kind == bigint) return number_in<std::int64_t>(item.text);
  if (item.kind == decimal) return number_in<double>(item.text);
  return item.kind == function ? value_of_function(context, item.text) : item.text;
}

}  // namespace

Rows run(Context& context, const Use& statement) {
  context.run(&Client::get_database, {statement.database});
  context.state.database = statement.database;
  return {};
}

Rows run(Context& context, const Set& statement) {
  Parameters& settings = context.state.settings;
  if (!statement.key) {
    Names lines;
    for (const auto& [name, value] : settings) lines.push_back(fmt::format("{}={}", name, value));
    return rows_of(std::move(lines));
  }
  const std::string key = setting_key(*statement.key);
  if (!statement.value) {
    const auto value =
        find_setting(settings, key, context.files.is_remote ? Environment::hidden : Environment::readable);
    return rows_of({value ? fmt::format("{}={}", key, *value) : key + " is undefined"});
  }
  if (key.starts_with("env:")) fail(invalid_argument, "the environment cannot be set; use a hivevar");
  settings[key] = *statement.value;
  check_settings(settings);
  return {};
}

// As in Hive, a variable goes only if it is named.
Rows run(Context& context, const Reset& statement) {
  Parameters& settings = context.state.settings;
  if (statement.keys.empty()) std::erase_if(settings, [](const auto& setting) { return !is_variable(setting.first); });
  for (const std::string& key : statement.keys) settings.erase(setting_key(key));
  return {};
}

Rows run(Context& context, const ShowSetting& statement) {
  for (const KnownSetting& known : known_settings) {
    if (known.key == statement.key) return {Row{known.usual, known.type, known.meaning}};
  }
  std::optional<std::string> value;
  succeeds_unless(unsupported, [&] { value = context.run(&Client::get_server_setting, {statement.key}); });
  if (!value) fail(not_found, "neither Polyhive's SQL nor the metastore has a setting {}", statement.key);
  return {Row{*value, Cell(), "The value in the metastore's configuration"}};
}

Rows run(Context& context, const Select& statement) {
  Row row;
  for (const Select::Item& item : statement.items) row.push_back(evaluate(context, item));
  return statement.limit == 0 ? Rows() : Rows{row};
}

}  // namespace polyhive::sql
