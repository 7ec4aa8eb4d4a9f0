// The handler of each call, whatever form it came in. The generated code reads the request, which the handler may use
// up, and writes what it returns or throws. thrift-idl/README.md says how both follow from the IDL.
#pragma once

#include "host/server/metastore/call.hpp"

namespace polyhive::server::metastore {

// What handlers of several kinds share, from tables.cpp, partitions.cpp, statistics.cpp and constraints.cpp.

/// Applies a request's limit. One that is absent or negative keeps all.
template <class Element>
void keep_first(std::vector<Element>& elements, std::optional<std::int64_t> limit) {
  if (limit >= 0 && limit < std::ssize(elements)) elements.resize(static_cast<std::size_t>(*limit));
}

/// Reads tables a few at a time. It skips those that are gone, and views that the caller cannot use under its prefix.
void for_each_table(MetastoreCall& call, const std::string& database, const Names& names,
                    const std::function<void(Table&)>& visit);

/// A result that is encoded a batch at a time, so that only one batch is held as objects. Writing it uses up the
/// stream.
struct PartitionList {
  static constexpr thrift::Tag thrift_tag = thrift::Tag::list;

  mutable std::optional<PartitionStream> stream{};
  std::vector<Partition> loaded{};
};

void write(thrift::Writer& out, const PartitionList& from);

/// Is written as a list of one PartitionSpec, in which each partition has its own storage descriptor.
struct PartitionSpecList {
  static constexpr thrift::Tag thrift_tag = thrift::Tag::list;

  std::string catalog;
  Table table;
  PartitionList partitions;
};

void write(thrift::Writer& out, const PartitionSpecList& from);

/// The partition that a request gives by its name, or else by its values.
Partition find_partition(MetastoreCall& call, const Subject& subject, const std::string& name,
                         std::optional<Names>& values);

inline std::string engine_of(const std::string& named) { return named.empty() ? "hive" : named; }

/// Skips partitions that do not exist. With no columns named, it reads all.
std::map<std::string, Statistics> statistics_of_partitions(MetastoreCall& call, const Subject& subject,
                                                           const Names& partitions, const Names& columns,
                                                           const std::string& engine);

/// Returns nothing if no column has statistics.
std::optional<ColumnStatisticsSet> statistics_set(const MetastoreCall& call, const Subject& subject,
                                                  const std::optional<std::string>& partition,
                                                  const Statistics& statistics, const std::string& engine);

/// Returns the constraints that come with a new table, each after any that it may refer to.
std::vector<Constraint> constraints_of(wire::CreateTable& request);

}  // namespace polyhive::server::metastore

namespace polyhive::server::thrift {

template <class Declared>
struct Returns<metastore::wire::GetPartitions, Declared> : std::type_identity<metastore::PartitionList> {};
template <class Declared>
struct Returns<metastore::wire::GetPartSpecsByFilter, Declared> : std::type_identity<metastore::PartitionSpecList> {};

// These may hold a null.
template <class Declared>
struct Returns<metastore::wire::PartitionNameToVals, Declared> : std::type_identity<PartitionValues> {};
template <class Declared>
struct Returns<metastore::wire::PartitionNameToSpec, Declared> : std::type_identity<PartitionSpec> {};

// These may leave their result out.
template <class Declared>
struct Returns<metastore::wire::GetActiveResourcePlan, Declared> : std::type_identity<std::optional<Declared>> {};
template <class Declared>
struct Returns<metastore::wire::DropPartitionsReq, Declared> : std::type_identity<std::optional<Declared>> {};
template <class Declared>
struct Returns<metastore::wire::FireListenerEvent, Declared> : std::type_identity<std::optional<Declared>> {};

}  // namespace polyhive::server::thrift

#include "metastore/declarations.hpp"
