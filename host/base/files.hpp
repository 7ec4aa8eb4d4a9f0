// Access to environment variables, paths and small files, for the code that reads settings.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace polyhive {

using Path = std::filesystem::path;

/// Returns an environment variable, or "" if it is not set. A program that runs with raised privileges sees none.
std::string variable(const char* name);
std::optional<std::string> find_variable(const char* name);

/// Returns Polyhive's folder in $XDG_STATE_HOME, which is ~/.local/state by default. Nothing if the user has no home.
std::optional<Path> state_folder();

/// Makes `path` start at the home folder if it begins with "~/", else at `folder` if it is relative.
Path resolve(std::string_view path, const Path& folder);

/// False only if it is certainly absent, so that a file which is merely out of reach is reported and not skipped.
bool may_exist(const Path& path);

/// Returns the exact bytes of a file of at most 4 MiB that is not a pipe. Throws Failure.
std::string read_settings_file(const Path& path);

}  // namespace polyhive
