// One public call, which may send several operations: who makes it, and by when.
#pragma once

#include "abi/base/failure.hpp"
#include "host/base/thread_id.hpp"
#include "host/operations/backend.hpp"

namespace polyhive::operations {

/// The parameter with which Hive 4 marks a managed table that it has stored as an external one.
inline constexpr const char* translated_key = "TRANSLATED_TO_EXTERNAL";

/// How many tables one request asks for.
inline constexpr std::size_t tables_per_call = 100;

/// Only one thread may use it at a time.
class ClientCall {
 public:
  ClientCall(std::shared_ptr<const Backend> backend, const CallOptions& options);

  /// Returns a call for the same caller whose timeout starts afresh.
  ClientCall renewed() const { return {backend_, options_}; }

  /// Returns a call for the same caller with its own timeout and cancellation, for clean-up that must outlast this
  /// call.
  ClientCall detached(std::chrono::milliseconds timeout, std::optional<CancellationToken> cancellation = {}) const;

  /// Works like `renewed`, and the new call can also be cancelled by `stop`.
  ClientCall renewed_until(const CancellationToken& stop) const;

  /// Returns a copy of this call that may see ACID tables. Use it for reads that never reach the caller as a table to
  /// scan.
  ClientCall acid_aware() const;

  /// Sends a write, and holds a little of the time back. If the reply is lost, `has_landed` reads to find out. It must
  /// be true only of a state that the write asks for and that was not there before. False proves nothing, since the
  /// write may still be on its way or a later writer may have replaced it, so the outcome then stays unknown.
  template <class Operation>
  void send_and_settle(const Operation& request, const std::function<bool()>& has_landed) {
    settle(declaration_of<Operation>(), Codec<Operation>::encode_request(request), has_landed);
  }

  /// Lets a call that only reads do without the request for this table. A call that is renewed does not know it.
  void take_as_read(Table table) { known_table_ = std::make_shared<const Table>(std::move(table)); }
  bool knows(std::string_view database, std::string_view table) const {
    return known_table_ && known_table_->database == database && known_table_->name == table;
  }
  Table read_table(const std::string& database, const std::string& table) {
    return knows(database, table) ? *known_table_ : send(op::GetTable{database, table});
  }

  const Backend& backend() const { return *backend_; }
  const ClientOptions& client_options() const { return backend_->options; }
  const CallOptions& options() const { return options_; }

  /// The thread that the call is made for.
  std::int32_t thread() const { return options_.thread.value_or(thread_id()); }
  const CallContext& context() const { return context_; }
  const Deadline& deadline() const { return deadline_; }

  void log(LogLevel level, std::string_view message) const {
    if (backend_->options.log) backend_->options.log(level, message);
  }

  /// Whether an operation that changes the metastore has succeeded.
  bool has_written() const { return has_written_; }

  /// Whether the last operation that would change the metastore failed.
  bool write_was_refused() const { return write_was_refused_; }

  loader::Reply send_raw(Declaration operation, std::string request, const Deadline& deadline,
                         const connection::Relay* relay = nullptr);

  template <class Operation>
  loader::Reply send_raw(const Operation& request) {
    return send_raw(declaration_of<Operation>(), Codec<Operation>::encode_request(request), deadline_);
  }

  template <class Operation>
  typename Operation::Response send(const Operation& request) {
    return static_cast<typename Operation::Response>(Codec<Operation>::decode_response(send_raw(request).cbor));
  }

 private:
  void settle(Declaration operation, std::string request, const std::function<bool()>& has_landed);

  std::shared_ptr<const Backend> backend_;
  CallOptions options_;
  CallContext context_;
  Deadline deadline_;
  std::shared_ptr<const Table> known_table_;
  bool has_written_ = false;
  bool write_was_refused_ = false;
};

}  // namespace polyhive::operations
