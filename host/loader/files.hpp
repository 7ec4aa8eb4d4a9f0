// Reads whole files for modules, indexes and the cache. Failures are `bad_module` with the system's reason,
// and the caller adds the file's name.
#pragma once

#include <filesystem>

#include "host/base/descriptor.hpp"

namespace polyhive::loader {

/// Opens a file for reading. It never blocks, even if the file is a pipe.
Descriptor open_file(const std::filesystem::path& path);

/// Opens a file that decides which code runs, and refuses it if every user can write to it.
Descriptor open_trusted_file(const std::filesystem::path& path);

/// Refuses what is not a regular file. More than `max_bytes` are `limit_exceeded`.
std::string read_all(const Descriptor& file, std::size_t max_bytes);

/// Returns the checksum in lower-case hexadecimal.
std::string sha256(std::string_view bytes);
bool is_sha256(std::string_view text);

}  // namespace polyhive::loader
