#include "host/scan/stream_log.hpp"

#include "abi/base/json_tree.hpp"
#include "abi/base/text.hpp"
#include "host/base/json_number.hpp"
#include "host/base/number.hpp"
#include "host/net/url.hpp"
#include "host/schema/scan.hpp"

namespace polyhive::scan {
namespace {

constexpr std::string_view log_folder = "_spark_metadata";
constexpr std::string_view compacted = ".compact";
constexpr std::int64_t max_log_bytes = std::int64_t{1} << 30U;

[[noreturn]] void refuse_log(const Location& log, std::string_view problem) {
  throw Failure(schema::refusal_of(Reason::file_layout, fmt::format("the stream's log {} {}", log.uri(), problem)));
}

/// A batch is the line "v1", and then a line of JSON for each file.
void read_batch(storage::Files& files, const Location& batch, std::int64_t size, std::map<Location, FileInfo>& found) {
  if (size > max_log_bytes) {
    fail(ErrorCode::limit_exceeded, "the stream's log {} has more than {} bytes", batch.uri(), max_log_bytes);
  }
  const std::string text = files.read(batch, 0, static_cast<std::size_t>(size));
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  if (trim(lines.front()) != "v1") refuse_log(batch, "is not of version 1");
  try {
    for (std::size_t index = 1; index < lines.size(); ++index) {
      const JsonTree entry = JsonTree::parse(lines[index]);
      const Location file = Location::parse(net::percent_decoded(entry.at("path").get<std::string>()));
      if (entry.at("action") != "add" || entry.at("isDir") != false) refuse_log(batch, "does more than add files");
      found[file] = {.name = file.name(),
                     .size = whole_number_at(entry, "size"),
                     .modified = whole_number_at(entry, "modificationTime")};
    }
  } catch (const JsonTree::exception& error) {
    refuse_log(batch, fmt::format("is malformed: {}", error.what()));
  }
}

}  // namespace

bool has_stream_log(storage::Files& files, const Location& table_folder) {
  return files.status(table_folder).value_or(FileInfo()).is_folder && files.status(table_folder / log_folder);
}

std::map<Location, FileInfo> read_stream_log(storage::Files& files, const Location& table_folder) {
  const Location log = table_folder / log_folder;
  // A compacted batch has the files of all before it.
  std::map<std::int64_t, FileInfo> batches;
  std::int64_t first = 0;
  for (const FileInfo& entry : files.list(log)) {
    const bool is_compacted = entry.name.ends_with(compacted);
    const auto number = number_in<std::int64_t>(
        std::string_view(entry.name).substr(0, entry.name.size() - (is_compacted ? compacted.size() : 0)));
    if (!number) continue;
    batches[*number] = entry;
    if (is_compacted) first = std::max(first, *number);
  }
  std::map<Location, FileInfo> found;
  for (auto batch = batches.lower_bound(first); batch != batches.end(); ++batch, ++first) {
    if (batch->first != first) refuse_log(log, fmt::format("lacks the batch {}", first));
    read_batch(files, log / batch->second.name, batch->second.size, found);
  }
  return found;
}

}  // namespace polyhive::scan
