// What the tests of `polyhive copy` share.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/real_servers.hpp"

namespace polyhive::test {

/// A metastore to copy a database to. It drops the copy when it goes.
class Target {
 public:
  Target(std::string given_uri, std::string given_database);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target();

  Table table(const std::string& name) const { return ok(client.get_table({database, name})); }

  /// With cascade, and asking for its files to be deleted.
  void drop() const;

  std::string uri;
  std::string database;
  Client client;
};

/// The JSON of a run of `copy` or `diff`.
struct Findings {
  /// "VERDICT KIND TABLE NAME FIELD", less what is null, for all but the changes.
  Names events() const;

  /// The same for one verdict, without it.
  Names with(const std::string& verdict) const;

  /// The reason of the first finding with this verdict.
  std::string reason(const std::string& verdict) const;

  nlohmann::json list{};
  int status = 0;
  std::string err{};
};

Findings findings_of(Words words);

/// Copies, requires success, and checks that `diff` then finds just what the copy has listed as changed or skipped.
Findings copy_and_compare(const std::string& a, const std::string& b, const std::string& scope,
                          const Words& flags = {});

/// Starts a copy, and sends it `signal` as it sends B the first request that holds `text`.
Outcome signal_at(const std::string& text, int signal, const std::string& a, const Target& target,
                  const Words& flags = {});

Statistics ids_up_to(std::int64_t high);

/// Adds a function, a view, and the managed tables `orders`, with four partitions, and `plain`, with statistics.
void fill(const Scratch& source);

std::filesystem::path folder_of(const std::optional<std::string>& location);

/// Puts a file in the folder of each table and partition.
void add_files(const Scratch& source);

/// Every file and folder below this one, with the time when it was last changed.
Names contents_of(const std::filesystem::path& folder);

}  // namespace polyhive::test
