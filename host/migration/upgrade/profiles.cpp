#include "host/migration/upgrade/profiles.hpp"

#include "abi/base/partition_name.hpp"
#include "host/migration/recording/fields.hpp"
#include "host/migration/upgrade/embedded.hpp"

namespace polyhive::migration {
namespace {

using protocol::Meaning;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

/// Returns what a field says about the sample, or nothing if it stays as it is.
std::optional<Names> texts_for(const SentField& sent, const Sample& sample) {
  const Meaning meaning = sent.field.meaning;
  if (meaning == Meaning::database) {
    return Names{std::string(protocol::Mark{meaning, 0, sent.bytes}.database().prefix) + sample.database};
  }
  if (meaning == Meaning::table ||
      is_among(sent.name, {"tbl_names", "tblNames", "foreign_tbl_name", "parent_tbl_name"})) {
    return Names{sample.table};
  }
  if (meaning == Meaning::filter) return Names{""};
  if (is_among(sent.name, {"colNames", "col_name"})) return sample.columns.empty() ? Names{"none"} : sample.columns;
  if (is_among(sent.name, {"names", "partNames", "part_name"})) return Names{sample.partition.value_or("")};
  if (!is_among(sent.name, {"values", "part_vals", "partValues"})) return std::nullopt;
  return stored_texts(parse_partition_name(sample.partition.value_or("")));
}

std::string asking_about(const protocol::Call& call, const Sample& sample) {
  protocol::Edits edits;
  visit_fields(call, [&](const SentField& sent) {
    const bool is_list = sent.field.shape[0] == protocol::Tag::list;
    if (sent.field.shape.at(is_list ? 1 : 0) != protocol::Tag::string) return;
    const std::optional<Names> texts = texts_for(sent, sample);
    if (!texts) return;
    if (!is_list) return edits.replace_text(sent.bytes, texts->front());
    thrift_encoding::Output list;
    list.write(protocol::Tag::string);
    list.write_size(texts->size());
    for (const std::string& text : *texts) list.write_string(text);
    edits.replace(sent.bytes, std::move(list.bytes));
  });
  return edits.applied_to(call.message);
}

bool suits(const SentCall& sent, const Sample& sample) {
  const bool is_about_partitions = contains(sent.method, "part") || sent.method == "get_aggr_stats_for";
  return !is_about_partitions || (sample.partition && (!sample.is_large || contains(sent.method, "stat")));
}

}  // namespace

Names profile_names() {
  Names names;
  for (const auto& [name, text] : profile_texts()) names.emplace_back(name);
  return names;
}

ClientCalls profile_for(const std::string& name, const std::vector<Sample>& samples, const std::string& database) {
  ClientCalls client{name, true};
  for (SentCall& sent : parse_recording(profile_texts().at(name), name).calls) {
    if (sent.has_expression) sent.request.clear();  // It is about the columns of the profile's own table.
    if (sent.request.empty()) {
      client.calls.push_back(std::move(sent));
      continue;
    }
    const protocol::Call call(sent.request);
    std::set<std::string> requests;
    for (const Sample& sample : samples) {
      if (suits(sent, sample)) requests.insert(asking_about(call, sample));
    }
    if (requests.empty()) requests.insert(asking_about(call, {database, "polyhive_no_such_table", {}, "key=value"}));
    for (const std::string& request : requests) {
      client.calls.push_back(sent);
      client.calls.back().request = request;
    }
  }
  return client;
}

}  // namespace polyhive::migration
