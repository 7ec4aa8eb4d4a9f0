#include "host/migration/upgrade/concerns.hpp"

#include "abi/base/damaged_text.hpp"
#include "abi/base/json_tree.hpp"
#include "abi/base/parameters.hpp"
#include "host/conventions/figures.hpp"
#include "host/migration/changes.hpp"
#include "host/migration/copy/ownership.hpp"
#include "host/migration/marks.hpp"
#include "polyhive/json.hpp"
#include "polyhive/schema.hpp"

namespace polyhive::migration {
namespace {

/// Parameters that begin so change what an engine reads, or what a drop deletes.
constexpr std::string_view defining_parameters[] = {
    "EXTERNAL",          "external.table.purge", "transactional", "table_type", "metadata_location", "storage_handler",
    "bucketing_version", "spark.sql.sources.",   "avro.",         "skip.",      "serialization.",    "projection.",
    "presto_view",       "timestamp.formats",    "flink."};

constexpr std::string_view counting_parameters[] = {"numRows", "rawDataSize", spark_statistics_prefix,
                                                    "STATS_GENERATED"};

constexpr std::string_view words_for_secrets[] = {"pass", "pwd",       "secret",     "token",  "credential",
                                                  "jaas", "accesskey", "accountkey", "apikey", "privatekey"};

/// Whether a value has a secret inside it, as a URL with a password has.
bool holds_secret(const std::string& json) {
  const std::string text = lower_case(json);
  const std::size_t authority = text.find("://");
  const std::size_t at = text.find('@', authority);
  if (at != std::string::npos && text.find(':', authority + 1) < at) return true;
  return std::ranges::any_of(std::array{"password=", "pwd=", "secret=", "token="},
                             [&](const char* key) { return contains(text, key); });
}

bool begins_with_any(std::string_view text, std::span<const std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool is_damaged(const Finding& finding) {
  const JsonTree a = JsonTree::parse(finding.a.json, nullptr, false);
  const JsonTree b = JsonTree::parse(finding.b.json, nullptr, false);
  return a.is_string() && b.is_string() && describe_damage(a.get<std::string>(), b.get<std::string>()).has_value();
}

Kind kind_of_field(const Finding& finding) {
  std::string_view field = finding.field;
  if (is_damaged(finding)) return Kind::damaged_text;
  if (field.starts_with("statistics")) return Kind::statistics;
  if (constexpr std::string_view parameters = "parameters."; field.starts_with(parameters)) {
    field.remove_prefix(parameters.size());
    if (field == unfinished_key) return Kind::unfinished_copy;
    if (begins_with_any(field, counting_parameters)) return Kind::statistics;
    return begins_with_any(field, defining_parameters) ? Kind::definition : Kind::properties;
  }
  const bool is_comment =
      field.ends_with(".comment") && !finding.a.json.starts_with('{') && !finding.b.json.starts_with('{');
  const bool is_remark = is_comment || field == "description" || field == "retention" || field.starts_with("owner");
  return is_remark ? Kind::properties : Kind::definition;
}

Kind kind_of_translation(const Finding& finding) {
  if (finding.field.starts_with("statistics.")) {
    return contains(finding.b.json, "\"timestamp\":{") ? Kind::timestamp_statistics : Kind::not_in_release;
  }
  return finding.object.kind == ObjectKind::table ? Kind::translated_table : Kind::translated_database;
}

/// Returns the path of a text that Latin-1 cannot hold, or nothing.
std::optional<std::string> beyond_latin_1(const JsonTree& object) {
  const auto is_beyond = [](unsigned char byte) { return byte > 0xC3; };  // The first byte of U+0100 and above.
  const JsonTree leaves = object.flatten();
  for (const auto& [path, value] : leaves.items()) {
    if (value.is_string() && std::ranges::any_of(value.get<std::string>(), is_beyond)) return path;
  }
  return std::nullopt;
}

}  // namespace

Kind kind_of(const Finding& finding) {
  using enum Verdict;
  const ObjectKind object = finding.object.kind;
  if (finding.verdict == unreadable) return Kind::unreadable;
  if (finding.verdict == by_copy) return Kind::set_by_copy;
  if (finding.verdict == translated) return kind_of_translation(finding);
  if (finding.verdict == only_in_a && finding.error) return Kind::not_in_release;
  if (object == ObjectKind::role || finding.field.starts_with("grants.")) return Kind::access;
  if (object == ObjectKind::constraint) return Kind::constraints;
  if (finding.verdict == only_in_a) return Kind::missing;
  if (finding.verdict == only_in_b) return object == ObjectKind::partition ? Kind::stale_partition : Kind::only_in_b;
  return kind_of_field(finding);
}

Kind kind_of_missing(const Side& a, Finding& finding, bool may_mangle) {
  const ObjectName& object = finding.object;
  std::string json = field_value(object.name).json;
  if (object.kind == ObjectKind::database) {
    const std::optional<Database> database = a.find(&Client::get_database, {object.database});
    if (database && database->type == DatabaseType::remote) return Kind::tied_to_a;
    if (database) json = to_json(*database);
  } else if (object.kind == ObjectKind::table) {
    const std::optional<Table> table = a.find(&Client::get_table, {object.database, object.table});
    if (!table) return Kind::missing;
    if (why_not_copyable(*table)) {
      if (table->type == table_type::materialized_view) return Kind::tied_to_a;
      return is_true(table->parameters, "transactional") ? Kind::acid_table : Kind::index;
    }
    if (why_not_wanted(*table, {})) return Kind::table_format;
    json = to_json(*table);
  }
  const std::optional<std::string> path = may_mangle ? beyond_latin_1(JsonTree::parse(json)) : std::nullopt;
  if (!path) return Kind::missing;
  finding.error = {ErrorCode::not_found,
                   fmt::format("B lacks it, and A's {} is not Latin-1", path->empty() ? "name" : path->substr(1))};
  return Kind::damaged_text;
}

std::optional<Concern> concern_of(const CheckResult& result) {
  if (result.verdict == CheckVerdict::works) return std::nullopt;
  const bool is_refused = result.verdict == CheckVerdict::unsupported;
  const Kind kind = !is_refused                         ? Kind::failed_check
                    : result.check.starts_with("text ") ? Kind::text_at_risk
                                                        : Kind::not_in_release;
  const Error error{is_refused ? ErrorCode::unsupported : ErrorCode::server_error, "B: " + result.reason};
  return Concern{kind, {Verdict::failed, {.kind = ObjectKind::catalog}, result.check, error}};
}

void hide_secrets(Finding& finding) {
  const std::size_t start = finding.field.find("parameters.");
  std::string name = start == std::string::npos ? "" : lower_case(finding.field.substr(start));
  std::erase_if(name, [](char letter) { return letter == '.' || letter == '_' || letter == '-'; });
  const bool is_named =
      std::ranges::any_of(words_for_secrets, [&](std::string_view word) { return contains(name, word); });
  for (FieldValue* value : {&finding.a, &finding.b}) {
    if (*value != FieldValue() && (is_named || holds_secret(value->json))) value->json = "\"(hidden)\"";
  }
}

}  // namespace polyhive::migration
