#include "host/operations/partitions/listing.hpp"

#include <algorithm>
#include <span>

#include "abi/codec/codec.hpp"
#include "host/operations/perform.hpp"

namespace polyhive::detail {
namespace {

// docs/reference/listings.md has the reasons for these.
constexpr std::size_t usual_batch_size = 1000;
constexpr std::size_t large_batch_size = 5000;
constexpr std::size_t max_batch_bytes = std::size_t{16} << 20U;
constexpr std::chrono::milliseconds slow_names{3};

std::size_t choose_batch_size(const Table& table, std::size_t count, std::chrono::nanoseconds time_for_names) {
  const std::size_t wanted =
      time_for_names < slow_names ? usual_batch_size : std::clamp((count + 1) / 2, usual_batch_size, large_batch_size);
  // A partition is about as large as its table's storage descriptor.
  return std::clamp<std::size_t>(max_batch_bytes / cbor::encode(table.storage).size(), 1, wanted);
}

}  // namespace

Listing::Listing(const Table& table, operations::NameList names, std::chrono::nanoseconds time_for_names,
                 std::optional<std::vector<PartitionField>> fields)
    : database_(table.database),
      table_(table.name),
      fields_(std::move(fields)),
      names_(std::move(names)),
      batch_size_(choose_batch_size(table, size(), time_for_names)) {}

Listing::Fetched Listing::fetch(operations::ClientCall& call, Range range) {
  Fetched fetched{range.begin};
  while (fetched.end < range.end) {
    const auto names =
        std::span(names_.views).subspan(fetched.end, std::min(batch_size_.load(), range.end - fetched.end));
    try {
      loader::Reply reply =
          call.send_raw(op::FetchPartitions{database_, table_, {names.begin(), names.end()}, fields_});
      for (loader::RecordBatch& raw : reply.batches) {
        PartitionBatch batch(std::make_shared<const Batch>(std::move(raw), presentation_));
        if (batch.size() > 0) fetched.batches.push_back(std::move(batch));
      }
      fetched.end += names.size();
    } catch (const Failure& failure) {
      if (failure.code() == ErrorCode::limit_exceeded && names.size() > 1) {
        batch_size_ = names.size() / 2;
      } else if (failure.code() != ErrorCode::cancelled && names.size() > usual_batch_size) {
        batch_size_ = usual_batch_size;
        if (failure.code() != ErrorCode::server_error) throw;
      } else {
        // A table that has been dropped since is reported in many ways.
        if (failure.code() == ErrorCode::invalid_argument) operations::confirm_exists(call, database_, table_);
        throw;
      }
    }
  }
  if (fetched.batches.empty()) operations::confirm_listed(call, database_, table_);
  return fetched;
}

std::optional<PartitionBatch> Listing::next(const std::function<Fetched(std::size_t)>& fetch_from) {
  while (ready_.empty() && fetched_ < size()) {
    Fetched fetched = fetch_from(fetched_);
    fetched_ = fetched.end;
    ready_ = std::move(fetched.batches);
  }
  if (ready_.empty()) return std::nullopt;
  PartitionBatch batch = std::move(ready_.front());
  ready_.pop_front();
  return batch;
}

std::optional<PartitionBatch> Listing::next(operations::ClientCall& call) {
  return next([&](std::size_t begin) { return fetch(call, range_from(begin)); });
}

}  // namespace polyhive::detail
