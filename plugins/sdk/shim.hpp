// The base of every shim.
//
// A shim is a class template with one plain member for each operation, named as the operation is. It derives from the
// shim of the release before and hides the members that differ. `Self` is the last shim in the chain, through which
// members call each other. `Rpc` is the generated client; as it is a parameter too, a member that a later release
// hides is never compiled against that release.
#pragma once

#include <tuple>

#include "binding.hpp"
#include "plugins/sdk/decoder.hpp"
#include "plugins/sdk/module.hpp"
#include "plugins/sdk/protocol.hpp"

namespace polyhive::sdk {

/// Splits a generated method into its result, which may come back through its first parameter, and its arguments.
template <class Method>
struct Signature;

template <class Returned, class Rpc, class... Parameters>
struct Signature<Returned (Rpc::*)(Parameters...)> {
  using Result = Returned;
  using Arguments = std::tuple<std::remove_cvref_t<Parameters>...>;
  static constexpr bool has_out_parameter = false;
};

template <class Out, class Rpc, class... Parameters>
  requires(!std::is_const_v<Out>)
struct Signature<void (Rpc::*)(Out&, Parameters...)> {
  using Result = Out;
  using Arguments = std::tuple<std::remove_cvref_t<Parameters>...>;
  static constexpr bool has_out_parameter = true;
};

template <class Method, std::size_t position>
using Parameter = std::tuple_element_t<position, typename Signature<Method>::Arguments>;

template <class Self, class Rpc>
class Shim {
 public:
  explicit Shim(Session& session)
      : session_(session), rpc_(make_protocol(session.exchange(), session.exchange().reply())) {
    session.exchange().set_declared_exceptions(declared_exceptions);
  }

  /// A vendor's shim hides this with its OwnOperations.
  static constexpr std::tuple<> own_operations{};

 protected:
  Self& self() { return static_cast<Self&>(*this); }
  Session& session() { return session_; }
  const CallContext& context() const { return session_.context(); }

  /// Calls a method that changes nothing. Arguments may be of model or Thrift types; the result is Thrift's.
  template <class Method, class... Arguments>
  auto read(Method method, const Arguments&... arguments) {
    return invoke(Effect::read, method, std::index_sequence_for<Arguments...>(), arguments...);
  }

  /// Calls a method that may change the metastore.
  template <class Method, class... Arguments>
  auto write(Method method, const Arguments&... arguments) {
    return invoke(Effect::write, method, std::index_sequence_for<Arguments...>(), arguments...);
  }

  /// Reads a list of names straight into the CBOR of the reply.
  template <class Method, class... Arguments>
  Encoded read_names(Method method, const Arguments&... arguments) {
    Encoded names;
    read_list([&](Input& in) { names.cbor = encode_names(session_.exchange(), in); }, method, arguments...);
    return names;
  }

  /// Reads a list of partitions straight into a batch, as `request` asks for them. Where a vendor has changed a field
  /// that decode_partitions takes for granted, generated code reads them instead.
  template <class Method, class... Arguments>
  arrow::Owned<ArrowArray> read_partitions(const op::FetchPartitions& request, Method method,
                                           const Arguments&... arguments) {
    BatchBuilder batch;
#ifdef POLYHIVE_OWN_PARTITION_LAYOUT
    for (const auto& partition : read(method, arguments...)) batch.add(as<Partition>(partition));
#else
    const auto reference = [this](Input& in) {
      typename Signature<Method>::Result::value_type partition;
      partition.read(make_protocol(session_.exchange(), in).get());
      return as<Partition>(partition);
    };
    read_list([&](Input& in) { batch = decode_partitions(session_.exchange(), in, reference); }, method, arguments...);
#endif
    return std::move(batch).finish(request);
  }

  /// Converts between a model type and a Thrift type, in either direction.
  template <class To, class From>
  To as(const From& from) {
    if constexpr (std::is_constructible_v<To, const From&>) {
      return To(from);
    } else {
      To to{};
      convert(from, to, session_);
      return to;
    }
  }

 private:
  template <class Method, class... Arguments>
  void read_list(Exchange::ListReader reader, Method method, const Arguments&... arguments) {
    const std::unique_ptr<Exchange, void (*)(Exchange*)> clear(
        &session_.exchange(), [](Exchange* exchange) { exchange->set_list_reader({}); });
    session_.exchange().set_list_reader(std::move(reader));
    read(method, arguments...);
  }

  /// Passes on what needs no converting without a copy.
  template <class To, class From>
  decltype(auto) argument(const From& from) {
    if constexpr (std::is_same_v<To, From>) {
      return (from);
    } else {
      return as<To>(from);
    }
  }

  template <class Method, std::size_t... Position, class... Arguments>
  auto invoke(Effect effect, Method method, std::index_sequence<Position...>, const Arguments&... arguments) {
    // Converting an argument may send a probe, so the effect is set only once they are all converted.
    return send(effect, method, argument<Parameter<Method, Position>>(arguments)...);
  }

  template <class Method, class... Arguments>
  typename Signature<Method>::Result send(Effect effect, Method method, const Arguments&... arguments) {
    session_.exchange().set_effect(effect);
    try {
      if constexpr (Signature<Method>::has_out_parameter) {
        typename Signature<Method>::Result result;
        (rpc_.*method)(result, arguments...);
        return result;
      } else {
        return (rpc_.*method)(arguments...);
      }
    } catch (...) {
      rethrow_as_failure(session_.exchange().method());
    }
  }

  Session& session_;
  Rpc rpc_;
};

}  // namespace polyhive::sdk
