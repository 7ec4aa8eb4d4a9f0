// What a copy notes on each object that it writes, so that a later mirror can tell its own work from a change in B.
//
// The note has digests of each part of the object. It lives in the object's parameters, so it is written in one step
// with the object, goes when that goes, and needs no file that could be lost. docs/reference/mirror.md has its format.
#pragma once

#include <array>

#include "host/migration/grants.hpp"

namespace polyhive::migration {

/// The parts of an object, which are written by calls of their own.
POLYHIVE_ENUM(Part, definition, statistics, constraints, foreign_keys, grants)

template <class Value>
struct ByPart {
  Value& operator[](Part part) { return values.at(static_cast<std::size_t>(part) - 1); }
  const Value& operator[](Part part) const { return values.at(static_cast<std::size_t>(part) - 1); }
  bool operator==(const ByPart&) const = default;

  std::array<Value, 5> values{};
};

/// One part at one time. All are empty if no copy has written it.
struct Digests {
  std::string source{};  ///< As A had it.
  std::string given{};   ///< The same with its locations mapped.
  std::string stored{};  ///< As B had it, which may hold less than it is given.

  /// Stands for a part that is being written. Whatever B has of it is the copy's own.
  static Digests pending() { return {"?", "?", "?"}; }

  bool is_pending() const { return stored == "?"; }
  bool are_equal() const { return given == stored; }
  bool operator==(const Digests&) const = default;
};

struct State {
  std::string origin{};  ///< A digest of the source's URI.
  bool is_made{};        ///< A copy created the object, so a mirror may remove it.
  ByPart<Digests> parts{};
  bool operator==(const State&) const = default;
};

/// Returns nothing unless the parameters have a state of a known format from that origin.
std::optional<State> state_in(const Parameters& parameters, const std::string& origin, const std::string& key);
std::string text_of(const State& state);

/// What is known of an object that both metastores have.
struct History {
  std::optional<State> forth{};  ///< On B's, from a copy of A.
  std::optional<State> back{};   ///< On A's, from a copy of B.

  /// Whether B's part is still as a copy of A left it.
  bool is_untouched(Part part, const std::string& stored) const;
};

enum class Standing : std::uint8_t {
  in_step,  ///< B has all that it can hold of A's.
  behind,   ///< Only A has changed.
  changed,  ///< B has changed, or no copy ever wrote it.
};

Standing standing_of(const History& history, Part part, const Digests& now);

// A digest leaves out what servers set for themselves, and who owns the files.

std::string digest_of(std::string_view text);
std::string digest_of(Database database);
std::string digest_of(Table table);
std::string digest_of(Partition partition);
std::string digest_of(Function function);
std::string digest_of(std::vector<Constraint> constraints);

/// `parameters` have the row count.
std::string digest_of(const Parameters& parameters, Statistics statistics);

template <class Grant>
std::string digest_of(const Labelled<Grant>& held) {
  std::string text;
  for (const auto& [label, grant] : held.grants) text += label + (may_pass_on(grant) ? '\1' : '\0');
  return digest_of(std::string_view(text));
}

}  // namespace polyhive::migration
