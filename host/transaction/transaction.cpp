#include "host/base/attempt.hpp"
#include "host/transaction/changes.hpp"

namespace polyhive {

detail::Changes& detail::running(const std::unique_ptr<Changes>& changes) {
  if (!changes) fail(ErrorCode::invalid_argument, "this transaction has ended");
  return *changes;
}

Result<Transaction> Transaction::begin(const Client& client, const CallOptions& options) {
  return attempt([&] {
    if (options.identity) operations::require_user(*options.identity);
    return Transaction(std::make_unique<detail::Changes>(client, options));
  });
}

Transaction::Transaction(std::unique_ptr<detail::Changes> changes) : changes_(std::move(changes)) {}
Transaction::Transaction(Transaction&&) noexcept = default;
Transaction& Transaction::operator=(Transaction&&) noexcept = default;
Transaction::~Transaction() = default;

Result<Table> Transaction::get_table(const op::GetTable& request) {
  return attempt([&] { return running(changes_).get_table(request); });
}

Result<Partition> Transaction::get_partition(const op::GetPartition& request) {
  return attempt([&] { return running(changes_).get_partition(request); });
}

Result<Names> Transaction::list_partition_names(const op::GetTable& table) {
  return attempt([&] { return running(changes_).list_partition_names(table); });
}

Result<Statistics> Transaction::get_statistics(const op::GetPartition& subject) {
  return attempt([&] { return running(changes_).get_statistics(subject); });
}

Result<void> Transaction::set_statistics(const op::GetPartition& subject, const Statistics& statistics) {
  return attempt([&] { return running(changes_).set_statistics(subject, statistics); });
}

Result<void> Transaction::create_table(const Table& table) {
  return attempt([&] { return running(changes_).create_table(table); });
}

Result<void> Transaction::alter_table(const Table& table, const Parameters& renamed_columns) {
  return attempt([&] { return running(changes_).alter_table(table, false, renamed_columns); });
}

Result<void> Transaction::replace_table(const Table& table) {
  return attempt([&] { return running(changes_).alter_table(table, true); });
}

Result<void> Transaction::drop_table(const op::GetTable& table) {
  return attempt([&] { return running(changes_).drop_table(table); });
}

Result<void> Transaction::add_partition(const Partition& partition) {
  return attempt([&] { return running(changes_).add_partition(partition); });
}

Result<void> Transaction::alter_partition(const Partition& partition) {
  return attempt([&] { return running(changes_).alter_partition(partition); });
}

Result<void> Transaction::drop_partition(const op::GetPartition& partition) {
  return attempt([&] { return running(changes_).drop_partition(partition); });
}

Result<void> Transaction::load_table(const Load& load) {
  return attempt([&] { return running(changes_).load_table(load); });
}

Result<void> Transaction::load_partition(const Load& load, const PartitionValues& values) {
  return attempt([&] { return running(changes_).load_partition(load, values); });
}

Result<std::vector<PartitionValues>> Transaction::load_dynamic_partitions(const Load& load,
                                                                          const PartitionValues& leading) {
  return attempt([&] { return running(changes_).load_dynamic_partitions(load, leading); });
}

Result<Committed> Transaction::commit(const CommitOptions& options) {
  const std::unique_ptr<detail::Changes> changes = std::move(changes_);
  return attempt([&] { return running(changes).commit(options); });
}

}  // namespace polyhive
