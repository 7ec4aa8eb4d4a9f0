// Reading partitions, changing them and writing them back, in requests that a server can take.
#pragma once

#include "abi/codec/codec.hpp"
#include "host/operations/client_call.hpp"

namespace polyhive::operations {

// One request is one transaction in the server's database, and must stay well under the 16,384,000 bytes of a Thrift
// frame.
inline constexpr std::size_t max_partitions_per_write = 500;
inline constexpr std::size_t max_bytes_per_write = std::size_t{8} << 20U;

/// Passes `elements` to `write` in runs that a server can take.
template <class Element, class Write>
void write_in_runs(std::vector<Element> elements, Write&& write) {
  std::size_t written = 0;
  try {
    while (written < elements.size()) {
      std::vector<Element> run;
      for (std::size_t bytes = 0; written + run.size() < elements.size() && run.size() < max_partitions_per_write &&
                                  bytes < max_bytes_per_write;) {
        run.push_back(std::move(elements[written + run.size()]));
        bytes += cbor::encode(run.back()).size();
      }
      const std::size_t count = run.size();
      write(std::move(run));
      written += count;
    }
  } catch (const Failure& failure) {
    if (written == 0) throw;
    fail(failure.partly_done(Progress{static_cast<std::int64_t>(written), std::ssize(elements)}),
         "{}. The first {} of the {} partitions were done", failure.what(), written, elements.size());
  }
}

/// Refuses a partition that cannot be one of `table`, and gives it the table's names.
void prepare_partition(const ClientCall& call, const Table& table, Partition& partition);

/// Whether all of `wanted` are stored: as they are or, with `in_any_form`, at all.
bool are_stored(ClientCall& call, const Table& table, const std::vector<Partition>& wanted, bool in_any_form = false);

/// Reads the named partitions under the table's lock, a few at a time, and writes back each for which `edit` returns
/// true.
void update_partitions(ClientCall& call, const Table& table, const Names& names,
                       const std::function<bool(Partition& partition)>& edit);

/// Marks a partition that was listed without some of its fields. Writing it would erase those, so that is refused.
void mark_as_partial(Partition& partition);

}  // namespace polyhive::operations
