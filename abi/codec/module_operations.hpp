// What crosses the barrier besides the public operations: the plain steps that the host builds others from.
#pragma once

#include <algorithm>
#include <type_traits>

#include "abi/codec/cbor.hpp"
#include "polyhive/operations.hpp"

namespace polyhive {

/// The options of a module's `open`.
struct ConnectOptions {
  std::string origin{};  ///< Names the metastore, so that preserved fields return to it alone.
  bool announce_user{};  ///< Whether to send set_ugi: the channel itself has not said who calls.
  std::string user{};
  Names groups{};
  std::int64_t max_reply_bytes{};
  bool compact{};         ///< Whether the server speaks Thrift's compact protocol.
  Parameters settings{};  ///< Those of a metastore that is not Hive, by their keys.
  POLYHIVE_FIELDS(ConnectOptions, origin, announce_user, user, groups, max_reply_bytes, compact, settings);
};

/// The context of each call.
struct CallContext {
  std::string user{};
  Names groups{};
  Parameters credentials{};  ///< Secrets.
  std::string host{};        ///< Where the caller runs, for a lock's record.
  std::optional<std::string> catalog{};
  bool acid_aware{};
  std::optional<Names> processor_capabilities{};
  bool verbatim{};  ///< As in CallOptions: the request keeps the meaning that it has on Hive.
  std::optional<Parameters> connection_settings{};  ///< The caller's own, which the host applies.
  POLYHIVE_FIELDS(CallContext, user, groups, credentials, host, catalog, acid_aware, processor_capabilities, verbatim,
                  connection_settings);
};

namespace op {

/// Whether the server has a method, given as in a fingerprint: "get_functions(ss)".
struct HasMethod {
  using Response = bool;
  std::string probe{};
  POLYHIVE_FIELDS(HasMethod, probe);
  POLYHIVE_ROLES(as::value(probe));
};

struct GetReportedVersion {
  using Response = std::optional<std::string>;
  POLYHIVE_FIELDS(GetReportedVersion);
};

/// Lists the operations that the module knows. It asks the server nothing.
struct GetCapabilities {
  using Response = std::vector<Capability>;
  POLYHIVE_FIELDS(GetCapabilities);
};

struct SetConnectionSetting {
  using Response = void;
  std::string name{};
  std::string value{};
  POLYHIVE_FIELDS(SetConnectionSetting, name, value);
  POLYHIVE_ROLES(as::value(name), as::value(value));
};

struct InsertTable {
  using Response = void;
  Table table{};
  POLYHIVE_FIELDS(InsertTable, table);
};

/// Replaces the table of that name with `definition`, which may have another.
struct StoreTable {
  using Response = void;
  std::string database{};
  std::string table{};
  Table definition{};
  bool cascade{};
  /// Where the release can, the write fails with `conflict` unless this parameter has this value. Elsewhere the check
  /// is not made, so the caller must hold a lock too.
  std::optional<std::string> expected_key{};
  std::string expected_value{};
  std::optional<Bytes> as_read{};  ///< See as_read.hpp.
  Names new_figures{};             ///< The parameters, such as "numRows", that the caller has just measured.
  std::optional<Parameters> environment{};
  Parameters renamed_columns{};
  POLYHIVE_FIELDS(StoreTable, database, table, definition, cascade, expected_key, expected_value, as_read, new_figures,
                  environment, renamed_columns);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(expected_key), as::value(expected_value));
};

/// The constraints that the server loses track of when the table's columns change, as the requests that would add them:
/// the table's own, and the foreign keys that refer to it.
struct FetchFragileConstraints : GetTable {
  using Response = std::vector<AddConstraint>;
};

/// A table's constraints of every kind, where a server has one call for that.
struct FetchAllConstraints : GetTable {
  using Response = std::vector<Constraint>;
};

/// The columns according to the table's serde.
struct FetchSerdeColumns : GetTable {
  using Response = std::vector<Column>;
};

/// A hint, which a module may pass over: only names are wanted that have one of a few texts at one more key.
struct ValueChoice {
  std::int32_t key{};
  Names texts{};
  bool are_starts{};  ///< The value may go on after the text. The key is then after the leading ones, and not last.
  POLYHIVE_FIELDS(ValueChoice, key, texts, are_starts);
};

/// Returns, in no order, the names that have `values` at their leading keys, and perhaps others. An empty value is any.
struct FetchPartitionNames {
  using Response = Names;
  std::string database{};
  std::string table{};
  Names values{};
  std::optional<ValueChoice> choice{};
  POLYHIVE_FIELDS(FetchPartitionNames, database, table, values, choice);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Replies with record batches: the partitions that exist, in the order of `names`, which has no repeats.
struct FetchPartitions {
  using Response = void;
  std::string database{};
  std::string table{};
  Names names{};
  std::optional<std::vector<PartitionField>> fields{};  ///< As in PartitionQuery.
  POLYHIVE_FIELDS(FetchPartitions, database, table, names, fields);
  POLYHIVE_ROLES(as::database(database), as::table(table));

  bool wants(PartitionField field) const { return !fields || std::count(fields->begin(), fields->end(), field) > 0; }
};

/// Replaces the partition that has `values` with `definition`, which has others.
struct MovePartition {
  using Response = void;
  std::string database{};
  std::string table{};
  PartitionValues values{};
  Partition definition{};
  POLYHIVE_FIELDS(MovePartition, database, table, values, definition);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// If no partitions are named, it returns the statistics of the table, under the empty name.
struct FetchColumnStatistics : GetPartitionStatistics {
  using Response = std::map<std::string, std::vector<ColumnStatistics>>;
};

struct StoreColumnStatistics {
  using Response = void;
  ColumnStatisticsSet statistics{};
  POLYHIVE_FIELDS(StoreColumnStatistics, statistics);
};

struct EraseColumnStatistics {
  using Response = void;
  std::string database{};
  std::string table{};
  std::optional<std::string> partition{};
  std::string column{};
  std::string engine{};
  POLYHIVE_FIELDS(EraseColumnStatistics, database, table, partition, column, engine);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(partition), as::column(column), as::value(engine));
};

}  // namespace op

#define POLYHIVE_ALL_OPERATIONS(X)                                        \
  POLYHIVE_OPERATIONS(X)                                                  \
  X(HasMethod, has_method, read, uncached)                                \
  X(GetReportedVersion, get_reported_version, read, uncached)             \
  X(GetCapabilities, get_capabilities, read, uncached)                    \
  X(SetConnectionSetting, set_connection_setting, read, uncached)         \
  X(InsertTable, insert_table, write, forgets_named)                      \
  X(StoreTable, store_table, write, forgets_named)                        \
  X(FetchFragileConstraints, fetch_fragile_constraints, read, uncached)   \
  X(FetchAllConstraints, fetch_all_constraints, read, uncached)           \
  X(FetchSerdeColumns, fetch_serde_columns, read, cached)                 \
  X(FetchPartitionNames, fetch_partition_names, read, cached)             \
  X(FetchPartitions, fetch_partitions, read, cached)                      \
  X(MovePartition, move_partition, write, forgets_named)                  \
  X(FetchColumnStatistics, fetch_column_statistics, read, cached)         \
  X(StoreColumnStatistics, store_column_statistics, write, forgets_named) \
  X(EraseColumnStatistics, erase_column_statistics, write, forgets_named)

/// Stands for `void` where a response must be a value.
struct Nothing {
  POLYHIVE_FIELDS(Nothing);
};

/// An operation's CBOR. It is compiled once, in module_operations.cpp, and not in every module.
template <class Operation>
struct Codec {
  using Response =
      std::conditional_t<std::is_void_v<typename Operation::Response>, Nothing, typename Operation::Response>;

  static std::string encode_request(const Operation& request);
  static Operation decode_request(std::string_view bytes, cbor::Source source);
  static std::string encode_response(const Response& response);
  static Response decode_response(std::string_view bytes);
};

/// The columns of <polyhive/operations.hpp>, which explains them.
enum class Effect { read, upkeep, write };
enum class Caching { uncached, cached, forgets_named, forgets_all };

struct Handling {
  Caching caching;
  std::string_view step{};  ///< Empty where a module performs the operation itself.
  Support at_best = Support::native;
};

struct Declaration {
  std::string_view name;
  Effect effect;
  Handling handling{Caching::forgets_all};
  bool is_about_locks = false;
};

template <class T>
inline constexpr bool names_a_lock =
    requires { requires T::declared_roles.find("as::lock(") != std::string_view::npos; };
template <class T>
inline constexpr bool names_a_lock<std::vector<T>> = names_a_lock<T>;

template <class Operation>
constexpr Declaration declaration_of() = delete;

#define POLYHIVE_HANDLING_cached {Caching::cached}
#define POLYHIVE_HANDLING_uncached {Caching::uncached}
#define POLYHIVE_HANDLING_forgets_named {Caching::forgets_named}
#define POLYHIVE_HANDLING_forgets_all {Caching::forgets_all}
// A module may perform one of these itself, as Glue does the comparing of a parameter.
#define POLYHIVE_HANDLING_built_on(step) {Caching::forgets_all, #step}
#define POLYHIVE_HANDLING_emulated_on(step) {Caching::forgets_all, #step, Support::emulated}
#define POLYHIVE_DECLARE_OPERATION(Operation, name, effect, handling)              \
  template <>                                                                      \
  constexpr Declaration declaration_of<op::Operation>() {                          \
    return {#name, Effect::effect, POLYHIVE_HANDLING_##handling,                   \
            names_a_lock<op::Operation> || names_a_lock<op::Operation::Response>}; \
  }
POLYHIVE_ALL_OPERATIONS(POLYHIVE_DECLARE_OPERATION)
#undef POLYHIVE_DECLARE_OPERATION

}  // namespace polyhive
