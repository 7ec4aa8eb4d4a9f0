#include "host/migration/copy/state.hpp"

#include "abi/base/json_tree.hpp"
#include "abi/base/text.hpp"
#include "host/migration/copy/ownership.hpp"
#include "host/migration/copy/portable.hpp"
#include "polyhive/json.hpp"

namespace polyhive::migration {
namespace {

constexpr std::string_view state_format = "1";

Digests digests_in(std::string_view word) {
  const std::vector<std::string_view> each = split(word, '/');
  if (each.size() == 3) return {std::string(each[0]), std::string(each[1]), std::string(each[2])};
  return word == "-" ? Digests() : Digests{std::string(word), std::string(word), std::string(word)};
}

std::string word_of(const Digests& digests) {
  if (digests.stored.empty()) return "-";
  if (digests.source == digests.given && digests.are_equal()) return digests.stored;
  return fmt::format("{}/{}/{}", digests.source, digests.given, digests.stored);
}

/// Leaves out the members that say nothing, so that a field which the model gains changes no digest.
void prune(JsonTree& tree) {
  if (!tree.is_structured()) return;
  for (auto member = tree.begin(); member != tree.end();) {
    prune(*member);
    const bool says_nothing = member->empty() || *member == false;
    member = tree.is_object() && says_nothing ? tree.erase(member) : std::next(member);
  }
}

template <class Model>
std::string canonical(Model object) {
  clear_server_set(object);
  JsonTree tree = JsonTree::parse(to_json(portable(std::move(object))));
  prune(tree);
  return tree.dump();
}

void erase_figures(Parameters& parameters) {
  for (const char* key : row_figures) parameters.erase(key);
}

}  // namespace

std::optional<State> state_in(const Parameters& parameters, const std::string& origin, const std::string& key) {
  const auto found = parameters.find(key);
  if (found == parameters.end()) return std::nullopt;
  const std::vector<std::string_view> words = split(found->second, ' ');
  constexpr std::size_t first_part = 3;
  if (words.size() < first_part || words[0] != state_format || words[1] != origin) return std::nullopt;
  State state{origin, words[2] == "made"};
  for (std::size_t part = 0; part < std::min(words.size() - first_part, state.parts.values.size()); ++part) {
    state.parts.values.at(part) = digests_in(words[first_part + part]);
  }
  return state;
}

std::string text_of(const State& state) {
  std::string text = fmt::format("{} {} {}", state_format, state.origin, state.is_made ? "made" : "found");
  for (const Digests& digests : state.parts.values) text += ' ' + word_of(digests);
  while (text.ends_with(" -")) text.resize(text.size() - 2);
  return text;
}

bool History::is_untouched(Part part, const std::string& stored) const {
  return forth && (forth->parts[part].is_pending() || forth->parts[part].stored == stored);
}

Standing standing_of(const History& history, Part part, const Digests& now) {
  using enum Standing;
  if (now.are_equal()) return in_step;
  // If A is still as a copy of B left it, then B has changed since, even if back to what it was before.
  const bool is_pending = history.forth && history.forth->parts[part].is_pending();
  if (!is_pending && history.back && history.back->parts[part].stored == now.source) {
    return history.back->parts[part].source == now.stored ? in_step : changed;
  }
  if (history.is_untouched(part, now.stored)) return history.forth->parts[part].given == now.given ? in_step : behind;
  // A is the copy here. B is unchanged if it is still what that copy read.
  return history.back && history.back->parts[part].source == now.stored ? behind : changed;
}

// FNV-1a. A digest guards against no one, and must be the same in every release of Polyhive.
std::string digest_of(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return fmt::format("{:016x}", hash);
}

std::string digest_of(Database database) {
  database.location = database.managed_location = std::nullopt;
  return digest_of(canonical(std::move(database)));
}

std::string digest_of(Table table) {
  clear_ownership(table);
  erase_figures(table.parameters);
  table.parameters.erase(unfinished_key);
  return digest_of(canonical(std::move(table)));
}

std::string digest_of(Partition partition) {
  erase_figures(partition.parameters);
  partition.name.clear();  // Servers spell the same values in different ways.
  return digest_of(canonical(std::move(partition)));
}

std::string digest_of(Function function) { return digest_of(canonical(std::move(function))); }

std::string digest_of(std::vector<Constraint> constraints) {
  Names each;
  for (Constraint& constraint : constraints) each.push_back(canonical(std::move(constraint)));
  std::ranges::sort(each);
  return digest_of(join(each, ""));
}

std::string digest_of(const Parameters& parameters, Statistics statistics) {
  std::string text;
  for (const char* key : row_figures) text += figure_in(parameters, key) + ' ';
  std::ranges::sort(statistics.columns, {}, &ColumnStatistics::column);
  for (ColumnStatistics& column : statistics.columns) column = in_seconds(std::move(column));
  if (!statistics.columns.empty()) text += canonical(Statistics{.columns = std::move(statistics.columns)});
  return digest_of(text);
}

}  // namespace polyhive::migration
