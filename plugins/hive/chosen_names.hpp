// Narrows a list of partition names by a choice of texts at one key, with Hive's matching of partial values.
//
// Hive matches those values by LIKE, which no collation makes miss a name. When there are fewer than keys, it also
// takes the last as a prefix. Nothing promises that, and what stands in front of a server may match exactly. So a
// prefix counts only if the answers show that it was taken as one.
#pragma once

#include "abi/base/text.hpp"
#include "abi/codec/codec.hpp"
#include "abi/codec/module_operations.hpp"

namespace polyhive::hive {

/// Whether the name's value at the key goes on after `start`, by more than a database might overlook in comparing.
inline bool goes_on_after(std::string_view name, std::size_t key, std::string_view start) {
  const std::vector<std::string_view> pieces = split(name, '/');
  if (key >= pieces.size()) return false;
  const std::string_view value = pieces[key].substr(pieces[key].find('=') + 1);
  return value.size() > start.size() && value.starts_with(start) && value[start.size()] > ' ' &&
         value[start.size()] <= '~';
}

/// `fetch(values)` returns names in CBOR. Returns all that it gives for each text, or nothing if those may be too few.
template <class Fetch>
std::optional<std::string> fetch_chosen_names(Names values, const op::ValueChoice& choice, const Fetch& fetch) {
  const auto key = static_cast<std::size_t>(choice.key);
  values.resize(std::max(values.size(), key + 1));
  std::vector<std::string> replies;
  replies.reserve(choice.texts.size());  // The views point into them.
  std::vector<std::string_view> names;
  bool is_complete = !choice.are_starts;
  for (const std::string& text : choice.texts) {
    values[key] = text;
    cbor::Reader in(replies.emplace_back(fetch(values)), cbor::Source::barrier);
    for (std::size_t left = in.array(); left > 0; --left) {
      names.push_back(in.string());
      is_complete = is_complete || goes_on_after(names.back(), key, text);
    }
  }
  return is_complete ? std::optional(cbor::encode(names)) : std::nullopt;
}

}  // namespace polyhive::hive
