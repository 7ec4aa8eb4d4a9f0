// The only file that includes CLI11, which is slow to compile.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cerrno>

#include "host/cli/command.hpp"
#include "host/net/url.hpp"

namespace polyhive::cli {
namespace {

template <class Store>
CLI::Option* add_value(CLI::App& app, const std::string& name, const std::string& value_name, const std::string& help,
                       const Store& store) {
  return app.add_option_function<std::string>(name, store, help)->type_name(value_name)->take_last();
}

/// Takes one value each time it is given, so that it cannot swallow the arguments after it.
template <class Store>
void add_repeatable(CLI::App& app, const std::string& name, const std::string& value_name, const std::string& help,
                    const Store& store) {
  app.add_option_function<Names>(name, store, help + "; repeatable")->type_name(value_name)->allow_extra_args(false);
}

Override override_modules(const Names& sources) {
  Names shown;
  for (const std::string& source : sources) shown.push_back(net::without_secrets(source));
  return {{"modules", join(shown, ", "), "--modules"}, [=](ClientOptions& options) { options.modules = sources; }};
}

Override override_connection_settings(const Parameters& settings) {
  Names shown;
  for (const auto& entry : settings) shown.push_back(entry.first + "=(hidden)");
  return {{"connection_settings", join(shown, ", "), "--connection-setting"},
          [=](ClientOptions& options) { options.connection_settings = settings; }};
}

void add_sources(CLI::App& app, SettingsSources& sources) {
  // An unset shell variable gives an empty value, which must not send the command to the default metastore.
  const auto add = [&](const std::string& name, const char* value_name, const char* help, std::string& target) {
    add_value(app, name, value_name, help,
              [name, &target](const std::string& text) { target = require_text(name.substr(name.find("--")), text); });
  };
  add("-m,--metastore", "URI|NAME",
      "thrift://HOST:PORT, local:PATH, or a name in the settings; also $POLYHIVE_METASTORE", sources.metastore);
  add("--config", "FILE", "The settings, in TOML; also $POLYHIVE_CONFIG", sources.config);
  add("--hive-site", "FILE", "A hive-site.xml, or its folder; also $HIVE_CONF_DIR", sources.hive_site);
}

void add_overrides(CLI::App& app, std::vector<Override>& overrides) {
  const auto add = [&](const char* flag, const char* value_name, const char* help, const char* setting, auto store) {
    add_value(app, flag, value_name, help, [=, &overrides](const std::string& text) {
      overrides.push_back({{setting, text, flag}, [=](ClientOptions& options) { store(options, text); }});
    });
  };
  using Text = const std::string&;
  add("--hive-version", "VERSION", "auto (the default), a version such as 2.3.9, or a module's name", "hive_version",
      [](ClientOptions& options, Text version) { options.hive_version = version; });
  add_repeatable(app, "--modules", "SOURCE", "builtin (the default), a file, a folder, FOLDER/* or an index's URL",
                 [&](const Names& sources) { overrides.push_back(override_modules(sources)); });
  add("--user", "NAME", "Who calls; by default, you", "user",
      [](ClientOptions& options, Text user) { options.identity.user = user; });
  add_repeatable(app, "--group", "NAME", "A group of that user", [&](const Names& groups) {
    overrides.push_back(
        {{"groups", join(groups, ", "), "--group"}, [=](ClientOptions& options) { options.identity.groups = groups; }});
  });
  add("--timeout", "TIME", "For each call, such as 500ms, 5s or 2m (the default)", "timeout",
      [](ClientOptions& options, Text time) { options.timeout = parse_timeout(time); });
  add("--catalog", "NAME", "The catalog, from Hive 3.0 on", "catalog",
      [](ClientOptions& options, Text name) { options.catalog = name; });
  add_repeatable(app, "--connection-setting", "KEY=VALUE", "A server setting to override",
                 [&](const Names& texts) { overrides.push_back(override_connection_settings(parse_settings(texts))); });
}

void add_common_options(CLI::App& app, CommonOptions& options) {
  using Text = const std::string&;
  add_sources(app, options.sources);
  add_overrides(app, options.overrides);
  add_value(app, "--lock", "ID", "A lock that you hold on what the command changes", [&](Text id) {
    options.lock = parse_number<std::int64_t>(id, 1, INT64_MAX, "--lock takes the id that `polyhive call lock` gave");
  });
  add_value(app, "--format", "FORMAT", "table (the default), json, jsonl or csv",
            [&](Text name) { options.format = parse_format(name); });
  app.add_flag_callback("--verbose", [&] { options.verbose = true; }, "Print the library's log on stderr");
  app.set_version_flag("--version", "polyhive " POLYHIVE_VERSION, "Print the version");
}

void add_argument(CLI::App& app, const Argument& argument, Names& values) {
  if (argument.arity == Arity::flag) {
    app.add_flag_callback(argument.name, [&values] { values.emplace_back("true"); }, argument.help);
  } else if (argument.arity != Arity::many) {
    const auto store = [&values](const std::string& text) { values.assign(1, text); };
    add_value(app, argument.name, argument.value_name, argument.help, store)->required(argument.arity == Arity::one);
  } else if (argument.name.starts_with("-")) {
    add_repeatable(app, argument.name, argument.value_name, argument.help,
                   [&values](const Names& all) { values = all; });
  } else {
    app.add_option(argument.name, values, argument.help)->type_name("")->required();
  }
}

std::string examples_text(const Names& examples) {
  std::string text = "Examples:\n";
  for (const std::string& example : examples) text += "  " + example + '\n';
  return text;
}

void add_command(CLI::App& app, const Command& command, Invocation& invocation) {
  CLI::App& parser = *app.add_subcommand(command.name, command.summary)->group("Commands");
  const auto given = std::make_shared<Arguments>();
  // Declaring the arguments of every command would take a tenth of a short run.
  parser.preparse_callback([&command, &parser, given](std::size_t) {
    for (const Argument& argument : command.arguments) add_argument(parser, argument, given->values[argument.name]);
    parser.footer(examples_text(command.examples) +
                  "\nFor the options that every command takes, see `polyhive --help`.");
  });
  parser.callback([&command, &invocation, given] {
    invocation.command = &command;
    invocation.arguments = *given;
  });
}

std::string help_hint(const CLI::App& app) {
  const auto chosen = app.get_subcommands();
  return "; see `polyhive " + (chosen.empty() ? "" : chosen.front()->get_name() + ' ') + "--help`";
}

}  // namespace

Invocation parse_command_line(std::span<char*> words, std::span<const Command> commands) {
  Invocation invocation;
  CLI::App app("Talks to Hive Metastores of any release.", "polyhive");
  app.get_formatter()->column_width(40);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_help_flag("-h,--help", "Print this help");
  app.fallthrough()->require_subcommand(0, 1);
  add_common_options(app, invocation.options);
  for (const Command& command : commands) add_command(app, command, invocation);
  app.footer(examples_text({"polyhive -m thrift://localhost:9083 probe", "polyhive partitions --help"}));

  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::CallForHelp&) {
    errno = 0;
    std::string help = app.help();
    if (errno == ENOMEM) throw std::bad_alloc();  // CLI11 writes it to streams, which hide a failed allocation.
    return {.text = std::move(help)};
  } catch (const CLI::CallForVersion& version) {
    return {.text = std::string(version.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    throw UsageFailure(error.what() + help_hint(app));
  }
  if (invocation.command == nullptr) throw UsageFailure("no command is given" + help_hint(app));
  return invocation;
}

}  // namespace polyhive::cli
