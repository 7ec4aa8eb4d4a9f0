#include "host/sql/syntax/parts.hpp"

#include <algorithm>
#include <set>

#include "abi/base/text.hpp"
#include "host/base/number.hpp"
#include "host/base/syntax.hpp"
#include "host/conventions/type_text.hpp"

namespace polyhive::sql::syntax {
namespace {

/// Hive stores the name without quotes, and its readers take only these characters in it.
std::string member_name_of(const Node& node) {
  std::string name = spelling_of(node);
  const auto is_readable = [](char sign) {
    return static_cast<unsigned char>(sign) >= 0x80 ||
           contains("abcdefghijklmnopqrstuvwxyz0123456789_.$ ", lower_case({&sign, 1}));
  };
  if (trim(name) == name && std::ranges::all_of(name, is_readable)) return name;
  refuse(node,
         "Hive cannot read a member's name with other signs than _ . $ and inner spaces; to store it all the same, "
         "write the column's whole type as a string");
}

Type type_of(const Node& node) {
  const Node& form = node.children.front();
  if (form.label != "primitive") {
    Type type{.kind = form.label == "array"    ? TypeKind::array
                      : form.label == "map"    ? TypeKind::map
                      : form.label == "struct" ? TypeKind::structure
                                               : TypeKind::union_type};
    for (const Node& child : form.children) {
      if (child.label == "member") type.names.push_back(member_name_of(child.at("name")));
      type.children.push_back(type_of(child.label == "member" ? child.at("type") : child));
    }
    return type;
  }
  try {
    return read_type(form.text);
  } catch (const polyhive::syntax::Unreadable& failure) {
    refuse(form, failure.problem);
  }
}

std::string spelled_type(const Node& column) {
  const bool is_stored = column.has("stored type");
  const Node& node = column.at(is_stored ? "stored type" : "type");
  std::string text = is_stored ? string_of(node) : to_string(type_of(node));
  if (const Result<Type> again = try_read_type(text); !again) {
    throw Mistake{node.text.begin(), again.error().message, again.error().code};
  }
  return text;
}

/// Hive's rules: a constraint is relied on, unless it is disabled without a word about that.
void add_traits(const Node& node, Constraint& constraint) {
  using enum ConstraintKind;
  const bool is_key = constraint.kind == primary_key || constraint.kind == foreign_key || constraint.kind == unique;
  const bool disabled = node.has("disable") || node.has("not enforced");
  constraint.enable = node.has("enable") || node.has("enforced") || (!is_key && !disabled);
  constraint.validate = node.has("validate");
  constraint.rely = node.has("rely") || (!node.has("norely") && !disabled);
}

}  // namespace

void refuse(const Node& node, std::string problem) { throw Mistake{node.text.begin(), std::move(problem)}; }

void refuse_repeats(const Node& node, std::initializer_list<std::string_view> repeatable) {
  std::set<std::string_view> seen;
  for (const Node& child : node.children) {
    if (seen.insert(child.label).second || std::ranges::count(repeatable, child.label) > 0) continue;
    refuse(child, "expected each clause once");
  }
}

std::string spelling_of(const Node& node) {
  std::string name = node.text.starts_with('`') ? polyhive::syntax::unquote(node.text)
                     : node.text.ends_with('`') ? unescape(node.text.substr(1))
                                                : std::string(node.text);
  if (trim(name).empty()) refuse(node, "expected a name that is not empty");
  return name;
}

std::string word_of(const Node& node) { return lower_case(spelling_of(node)); }

std::string string_of(const Node& node) {
  return node.text.starts_with('\'') || node.text.starts_with('"') ? unescape(node.text) : std::string(node.text);
}

std::int64_t count_of(const Node& node) {
  const auto count = number_in<std::int32_t>(node.text);
  if (!count) refuse(node, "expected a smaller number");
  return *count;
}

// Older releases print `database.table` in one pair of quotes, so a single name is split at its dot.
Name name_of(const Node& node) {
  const Names words = node.each("name", word_of);
  if (words.size() > 1) return {words[words.size() - 2], words.back()};
  const std::vector<std::string_view> names = split(words.front(), '.');
  if (names.size() > 2 || trim(names.front()).empty() || trim(names.back()).empty()) {
    refuse(node, "expected NAME or DATABASE.NAME");
  }
  return {names.size() == 2 ? std::string(names.front()) : "", std::string(names.back())};
}

Name object_in(const Node& parent) { return name_of(parent.at("object")); }

std::string database_in(const Node& parent) {
  return parent.has("database") ? word_of(parent.at("database").children.back()) : "";
}

std::optional<std::string> string_in(const Node& parent, std::string_view label) {
  return parent.maybe(label, string_of);
}

Principal principal_of(const Node& node) {
  using enum PrincipalType;
  return {spelling_of(node.at("name")), node.has("role") ? role : node.has("group") ? group : user};
}

Column column_of(const Node& node) {
  return {word_of(node.at("name")), spelled_type(node), node.maybe("comment", string_of)};
}

Constraint constraint_of(const Node& node, const Names& column) {
  using enum ConstraintKind;
  refuse_repeats(node, {"column"});
  Constraint constraint{.name = node.maybe("name", word_of).value_or(""),
                        .columns = column.empty() ? node.each("column", word_of) : column};
  for (const auto& [label, kind] : {std::pair{"primary key", primary_key},
                                    {"references", foreign_key},
                                    {"unique", unique},
                                    {"not null", not_null},
                                    {"default", default_value},
                                    {"check", check}}) {
    const Node* body = node.find(label);
    if (body == nullptr) continue;
    constraint.kind = kind;
    constraint.expression = body->maybe("expression", [](const Node& one) { return std::string(one.text); });
    if (kind != foreign_key) continue;
    const Name parent = name_of(body->at("object"));
    if (!parent.database.empty()) constraint.referenced_database = parent.database;
    constraint.referenced_table = parent.name;
    constraint.referenced_columns = body->each("column", word_of);
  }
  add_traits(node, constraint);
  return constraint;
}

void add_column(const Node& node, std::vector<Column>& columns, std::vector<Constraint>& constraints) {
  const Names name{columns.emplace_back(column_of(node)).name};
  std::ranges::move(node.each("constraint", [&](const Node& one) { return constraint_of(one, name); }),
                    std::back_inserter(constraints));
}

SortColumn sort_column_of(const Node& node) { return {word_of(node.at("name")), node.has("desc") ? 0 : 1}; }

std::int32_t bucket_count_in(const Node& parent) {
  const auto count = static_cast<std::int32_t>(count_of(parent.at("count")));
  if (count == 0) refuse(parent.at("count"), "expected at least one bucket");
  return count;
}

Buckets buckets_of(const Node& node) {
  return {node.each("column", word_of), node.each("sort", sort_column_of), bucket_count_in(node)};
}

Skew skew_of(const Node& node) {
  Skew skew{node.each("column", word_of)};
  skew.values = node.each("row", [&](const Node& row) {
    if (row.children.size() != skew.columns.size()) refuse(row, "expected a value for each skewed column");
    return row.each("value", value_of);
  });
  return skew;
}

void add_format(const Node& node, Format& format) {
  for (const auto& [label, member] : {std::pair{"inputformat", &Format::input_format},
                                      {"outputformat", &Format::output_format},
                                      {"handler", &Format::handler},
                                      {"serde", &Format::serde}}) {
    if (node.has(label) && format.*member) refuse(node.at(label), "expected each clause once");
    if (node.has(label)) format.*member = string_of(node.at(label));
  }
  if (node.has("format")) format.stored_as = word_of(node.at("format"));
  format.serde_parameters.merge(properties_in(node, "serdeproperties"));
  if (const Node* delimited = node.find("delimited")) {
    Parameters& signs = format.delimited.emplace();
    for (const Node& sign : delimited->children) signs[std::string(sign.label)] = string_of(sign);
  }
}

Spec spec_in(const Node& parent) {
  if (!parent.has("partition")) return {};
  std::set<std::string> keys;
  return parent.at("partition").each("entry", [&](const Node& entry) {
    const std::string key = word_of(entry.at("key"));
    if (!keys.insert(key).second) refuse(entry, "expected each partition key once");
    return std::pair(key, entry.maybe("value", key_value_of));
  });
}

Parameters properties_in(const Node& parent, std::string_view label) {
  Parameters properties;
  if (!parent.has(label)) return properties;
  for (const Node& property : parent.at(label).children) {
    const std::string value = string_of(property.at("value"));
    if (properties.try_emplace(string_of(property.at("key")), value).first->second == value) continue;
    refuse(property, "expected one value for each key");
  }
  return properties;
}

std::vector<FunctionResource> resources_in(const Node& parent) {
  return parent.each("resource", [](const Node& node) {
    using enum ResourceType;
    return FunctionResource{node.has("jar") ? jar : node.has("file") ? file : archive, string_of(node.at("uri"))};
  });
}

}  // namespace polyhive::sql::syntax
