// This folder reads files of settings: Polyhive's TOML and Hadoop's XML. It turns their text into typed values, with
// errors that name the file, the line and the key. It knows no keys itself; the client's are in host/settings, and the
// daemon has its own.
//
// This file has the kinds of value that a setting can have, and how each is read from text and shown.
#pragma once

#include <variant>

#include "host/base/files.hpp"
#include "polyhive/options.hpp"

namespace polyhive::config {

constexpr std::chrono::milliseconds longest_time = std::chrono::hours(1000);

namespace kind {

struct Uris {
  std::string* target;
};
struct File {
  std::string* target;
};
/// A file, or TYPE:NAME as Kerberos writes it.
struct TicketCache {
  std::string* target;
};
struct Modules {
  Names* target;
};
struct Count {
  std::size_t* target;
  std::size_t least;
};
struct Size {
  std::size_t* target;
};
/// A time of at least a millisecond.
struct Timeout {
  std::chrono::milliseconds* target;
};
/// A time that may be zero.
struct Pause {
  std::chrono::milliseconds* target;
};

}  // namespace kind

/// Points to the member of an options struct that a setting fills. The alternative decides how its text is read.
using Field =
    std::variant<std::string*, std::optional<std::string>*, bool*, Switch*, Names*, Parameters*, Secret*,
                 Authentication*, Protocol*, EndpointOrder*, Isolation*, std::vector<Protection>*, kind::Uris,
                 kind::File, kind::TicketCache, kind::Modules, kind::Count, kind::Size, kind::Timeout, kind::Pause>;

/// Says where in a file a value stands, for error messages and for relative paths.
struct Place {
  std::string subject{};  ///< How an error about it starts, such as "FILE:LINE: KEY".
  Path folder{};          ///< Where relative paths start.

  /// If set, times follow Hive's rules: a bare number is seconds, and a deadline of zero means none.
  bool in_site_file = false;

  /// Throws "SUBJECT takes EXPECTED", followed by the text if it is given.
  [[noreturn]] void refuse(std::string_view expected, std::optional<std::string_view> text = {}) const;
};

/// The pieces between commas, without spaces around them and without the empty ones.
Names list_of(std::string_view text);

bool parse_boolean(std::string_view text, const Place& place);
std::size_t parse_count(std::string_view text, std::size_t least, const Place& place);

bool is_list(const Field& field);

/// Parses `text` into the field, with commas between the items of a list. It takes no maps or secrets, since each
/// format has its own syntax for them. Throws Failure.
void assign_text(const Field& field, std::string_view text, const Place& place);
void assign_list(const Field& field, const Names& items, const Place& place);

/// Returns the words that the field takes, or nothing if it is no choice between words.
Names choices_of(const Field& field);

/// Returns the field's value as text, without what may be secret: a password, and the values of a map.
std::string show(const Field& field);

}  // namespace polyhive::config
