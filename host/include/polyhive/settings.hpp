// A client's options, read from Polyhive's TOML file and Hadoop's site files. docs/reference/settings.md has the keys
// and the order of precedence.
#pragma once

#include <string>
#include <vector>

#include "polyhive/export.hpp"
#include "polyhive/options.hpp"
#include "polyhive/result.hpp"

namespace polyhive {

struct SettingsSources {
  /// A list of URIs, or a name in the TOML file. If it is empty, the file's default is used, or else the site files'
  /// URIs. The file's routes apply only when it is empty.
  std::string metastore{};

  /// The TOML file. By default $POLYHIVE_CONFIG, else $XDG_CONFIG_HOME/polyhive/config.toml if it exists.
  std::string config{};

  /// A site file, or a folder of them. By default the metastore's `hive_site` if the TOML file defines it, else
  /// $HIVE_CONF_DIR.
  std::string hive_site{};

  /// Settings by their names in the TOML file, as text, which replace what the files say. A list has commas between its
  /// items. A map takes one entry as NAME.KEY, and a secret may be NAME.file or NAME.environment.
  Parameters overrides{};
};

/// Where a setting got its value.
struct SettingOrigin {
  std::string name{};    ///< As in the TOML file, such as "security.authentication".
  std::string value{};   ///< Never a secret.
  std::string origin{};  ///< "FILE:LINE", "FILE (site.key)", or the variable.
  POLYHIVE_FIELDS(SettingOrigin, name, value, origin);
};

struct Settings {
  ClientOptions options{};               ///< Its `uri` is empty if nothing names a metastore.
  std::vector<SettingOrigin> origins{};  ///< One for each setting that is not at its default.
  std::string file{};                    ///< The TOML file that was read, if any.
};

/// Reads files and the environment, and nothing from the network. A mistake in a file is `invalid_argument`, a site key
/// that cannot be honoured `unsupported`, and a file past a limit `limit_exceeded`. No message shows a secret.
POLYHIVE_API Result<Settings> load_settings(const SettingsSources& sources = {});

}  // namespace polyhive
