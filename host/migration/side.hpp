#pragma once

#include "host/base/attempt.hpp"
#include "host/migration/comparable.hpp"
#include "host/migration/migration.hpp"
#include "host/migration/throttle.hpp"

namespace polyhive::migration {

/// A Failure that concerns one object, which becomes a finding. Any other Failure ends the job.
struct ObjectFailure : Failure {
  explicit ObjectFailure(Error error, bool permanent = false) : Failure(std::move(error)), is_permanent(permanent) {}

  bool is_permanent;  ///< The metastore cannot hold such an object, so trying again is of no use.
};

/// Runs a step, and returns the failure of its object if there is one.
std::optional<ObjectFailure> failure_of(const std::function<void()>& step);

/// A list of objects of a kind that not every release has.
template <class Item>
struct Objects {
  std::vector<Item> items{};
  std::optional<Error> unsupported{};  ///< Set when the list is empty because this release cannot hold any.
};

/// One of the two metastores of a job. It is thread-safe. Its calls throw an ObjectFailure as long as the server still
/// answers, and their messages begin with "A: " or "B: ".
class Side {
 public:
  enum class Label : char { a = 'A', b = 'B' };

  /// Connects, and throws Failure if it cannot.
  Side(Label label, const Metastore& metastore, const JobOptions& options, bool include_server_set = false);

  /// The same metastore without the cancellation, for steps that must happen together.
  Side uninterruptible() const;

  /// The same metastore, for calls about a table that has just been read from it.
  Side knowing(const Table& table) const;

  Label label() const { return label_; }

  /// The module that fits the server, or else the one in use.
  const std::string& module() const { return module_; }

  /// Whether the module in use is the one that fits.
  bool module_fits() const { return module_fits_; }

  template <class Response, class Request>
  using Method = Result<Response> (Client::*)(const Request&, const CallOptions&) const;

  template <class Response, class Request>
  Response call(Method<Response, Request> method, const std::type_identity_t<Request>& request) const {
    wait_for_turn();
    return take((client_.*method)(request, call_));
  }

  /// Gives nothing for an object that does not exist.
  template <class Response, class Request>
  std::optional<Response> find(Method<Response, Request> method, const std::type_identity_t<Request>& request) const {
    wait_for_turn();
    Result<Response> result = (client_.*method)(request, call_);
    if (!result.ok() && result.error().code == ErrorCode::not_found) return std::nullopt;
    return take(std::move(result));
  }

  /// Gives an empty list if the release has no such objects.
  template <class Item, class Request>
  Objects<Item> read_objects(Method<std::vector<Item>, Request> method,
                             const std::type_identity_t<Request>& request) const {
    try {
      return {call(method, request)};
    } catch (const ObjectFailure& failure) {
      if (!failure.is_permanent) throw;
      return {.unsupported = failure.error()};
    }
  }

  std::optional<PartitionBatch> next(PartitionStream& stream) const;

  /// For a call that is made in another way. It must wait for its turn, and be given these options.
  void wait_for_turn() const;
  const CallOptions& call_options() const { return call_; }

  /// The object with its locations as the other side has them.
  template <class Model>
  Model mapped(Model object) const {
    if constexpr (requires { locations_.apply(object); }) locations_.apply(object);
    return object;
  }

  /// The object as it is to be compared.
  template <class Model>
  Model comparable(Model object) const {
    if constexpr (requires { object.as_read; }) object.as_read.reset();
    if (!include_server_set_) clear_server_set(object);
    return mapped(std::move(object));
  }

 private:
  template <class T>
  T take(Result<T> result) const {
    if (!result.ok()) raise(result.error());
    return value_of(std::move(result));
  }

  Error labelled(Error error) const;
  [[noreturn]] void raise(const Error& error) const;

  Label label_;
  Client client_;
  CallOptions call_;
  LocationMap locations_;
  bool include_server_set_;
  std::shared_ptr<Throttle> throttle_;
  std::string module_;
  bool module_fits_ = false;  ///< If it does not, what the module lacks may still be on the server.
};

}  // namespace polyhive::migration
