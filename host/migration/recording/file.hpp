// The file of a recording: a line of JSON with its format, and then one for each call. docs/reference/recordings.md
// describes it.
#pragma once

#include "host/migration/recording/sent_call.hpp"

namespace polyhive::migration {

inline constexpr std::size_t max_recording_bytes = std::size_t{64} << 20U;

struct Recording {
  std::vector<SentCall> calls{};
  std::int64_t missed{};  ///< How many calls it had no room for.
};

/// These give whole lines, in ASCII.
std::string heading_of_recording(std::int64_t missed);
std::string line_of(const SentCall& call);

/// These fail with `invalid_argument` or `limit_exceeded`, and name the source and the line.
Recording parse_recording(std::string_view text, std::string_view source);
Recording read_recording(const std::string& path);

}  // namespace polyhive::migration
