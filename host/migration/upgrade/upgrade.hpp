// Rehearses a move from A to B: will each client still work, and does B hold what A holds?
// docs/reference/check-upgrade.md is the manual.
//
// upgrade.cpp runs the steps in turn. concerns.hpp sorts what `diff` and the conformance checks find into the kinds of
// kinds.hpp. clients.hpp judges each client by its calls, which come from recordings or from profiles.hpp. replay.hpp
// tries one call, and answer.hpp compares two replies. report.hpp writes the outcome as JSON and as a page.
#pragma once

#include "host/migration/migration.hpp"
#include "host/migration/recording/file.hpp"
#include "host/migration/upgrade/kinds.hpp"

namespace polyhive::migration {

/// From best to worst.
POLYHIVE_ENUM(Fate, works, needs_daemon, unknown, fails)

/// The daemon's front end, which is a layer above this one.
struct DaemonFrontEnd {
  std::function<Result<void>(const Client&, std::string_view message, const ReplySink&, const CallOptions&)> answer{};
  std::function<bool(std::string_view method)> translates{};
};

struct UpgradeOptions : JobOptions {
  Recording recorded{};  ///< The calls of all recordings.
  Names profiles{};      ///< The built-in clients to try beside them.
  bool write{};          ///< Also runs the conformance checks that write, in a scratch database of B's.
  DaemonFrontEnd daemon{};
};

/// How all of one client's calls of one method fare. The example is the worst of them.
struct MethodFate {
  std::string method{};
  Fate verdict = Fate::works;
  std::int64_t calls{};  ///< As the client made them.
  std::int64_t tried{};  ///< How many different requests were sent. Writes never are.
  std::string example{};
  std::string reason{};
};

struct ClientFate {
  std::string name{};  ///< Of a user, or of a profile.
  bool is_profile{};
  Names addresses{};
  Fate verdict = Fate::works;
  std::string reason{};               ///< Set if no method explains the verdict.
  std::vector<MethodFate> methods{};  ///< The worst first.
};

/// A finding, and what kind of thing it is for an upgrade.
struct Concern {
  Kind kind{};
  Finding finding{};
};

/// Beyond this many of one kind, findings are only counted.
inline constexpr std::int64_t max_listed_of_a_kind = 100'000;

struct UpgradeReport {
  Fate verdict = Fate::works;
  std::string module_a{};
  std::string module_b{};
  Report compared{};  ///< Its error says that the comparison is incomplete.
  std::vector<ClientFate> clients{};
  std::map<Kind, std::int64_t> counts{};
  std::vector<Concern> concerns{};  ///< In the order of their kinds.
};

/// It writes nothing unless `options.write`. `calls_tried` counts up as it goes, for any thread to read.
Result<UpgradeReport> check_upgrade(const Metastore& a, const Metastore& b, const UpgradeOptions& options,
                                    Observer& observer, std::atomic<std::int64_t>& calls_tried);

/// The names that `UpgradeOptions::profiles` takes.
Names profile_names();

}  // namespace polyhive::migration
