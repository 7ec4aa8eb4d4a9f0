// Operations on partitions. An empty value is `invalid_argument` everywhere, because servers read it as "any".
#pragma once

#include "polyhive/model.hpp"

namespace polyhive {

/// Some of a table's partition keys, each with the exact stored value that it must have.
using PartitionSpec = std::map<std::string, PartitionValue>;

/// What a listing can do without. A partition always has its name, values, times, location, database and table.
/// `storage` stands for its descriptor, and for all else that is not its parameters.
POLYHIVE_ENUM(PartitionField, parameters, storage)

/// A query for the partitions that match both `filter` and `spec`, in the byte order of their names.
struct PartitionQuery {
  std::string database{};
  std::string table{};
  std::string filter{};  ///< A SQL condition on partition keys, such as `day >= '2024-01-01'`. Empty for all.
  PartitionSpec spec{};  ///< The exact stored values that some partition keys must have. Empty for all.
  std::optional<std::int64_t> limit{};  ///< The most partitions to select. Absent for no limit.

  /// The parts of each partition that `list_partitions` fills in. Absent for all. From Hive 4.0, asking for less is
  /// quicker.
  std::optional<std::vector<PartitionField>> fields{};
  POLYHIVE_FIELDS(PartitionQuery, database, table, filter, spec, limit, fields);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(filter));
};

namespace op {

/// Returns the names of a table's partitions that match both `filter` and `spec`, in byte order.
struct ListPartitionNames : PartitionQuery {
  using Response = Names;
};

/// Returns the number of a table's partitions that match both `filter` and `spec`.
struct CountPartitions : PartitionQuery {
  using Response = std::int64_t;
};

/// Returns how a partition query would be answered, without listing anything.
struct ExplainPartitionQuery : PartitionQuery {
  struct Response {
    PartitionSpec pushed{};   ///< What the server narrows the names by.
    std::string evaluated{};  ///< What is then checked on each name. Empty when there is nothing to check.
    /// A further key by which the server narrows them, with the texts that its stored value must start with one of.
    std::map<std::string, Names> starts{};
    POLYHIVE_FIELDS(Response, pushed, evaluated, starts);
  };
};

/// Returns the distinct combinations of the stored values of some partition keys, sorted as text with null first.
struct ListPartitionValues {
  using Response = std::vector<PartitionValues>;
  std::string database{};
  std::string table{};
  Names keys{};          ///< The partition keys whose values to return. At least one is needed.
  std::string filter{};  ///< A SQL condition on partition keys. Empty for all partitions.
  POLYHIVE_FIELDS(ListPartitionValues, database, table, keys, filter);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(filter));
};

/// Returns the partition that has the given values. Fails with `not_found` if it does not exist.
struct GetPartition {
  using Response = Partition;
  std::string database{};
  std::string table{};
  PartitionValues values{};  ///< One value for each partition key, in order. Null stands for the default partition.
  POLYHIVE_FIELDS(GetPartition, database, table, values);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Returns several partitions of a table, by name or by values. Those that do not exist are named in `missing`.
struct GetPartitions {
  struct Response {
    std::vector<Partition> partitions{};  ///< In the order asked, each once.
    Names missing{};
    POLYHIVE_FIELDS(Response, partitions, missing);
  };
  std::string database{};
  std::string table{};
  Names names{};                          ///< Partition names, such as "day=2024-01-01/city=Oslo".
  std::vector<PartitionValues> values{};  ///< More partitions, each given by its values, after those in `names`.
  POLYHIVE_FIELDS(GetPartitions, database, table, names, values);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Adds partitions to a table. A long list goes in several requests, and a failure then says how many partitions were
/// written before it.
struct AddPartitions {
  using Response = void;
  std::string database{};
  std::string table{};
  std::vector<Partition> partitions{};  ///< One without `storage` gets the table's, in its usual folder.
  bool if_not_exists{};                 ///< Skips the partitions that exist, instead of failing with `already_exists`.
  POLYHIVE_FIELDS(AddPartitions, database, table, partitions, if_not_exists);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Writes back partitions that were read, keeping what others have changed since or else failing with `conflict`.
struct AlterPartitions {
  using Response = void;
  std::string database{};
  std::string table{};
  std::vector<Partition> partitions{};
  std::optional<Parameters> environment{};  ///< Hive's environment context, as for `alter_table`.
  POLYHIVE_FIELDS(AlterPartitions, database, table, partitions, environment);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Gives a partition new values, and keeps its statistics. Fails with `already_exists` if a partition has those values.
struct RenamePartition {
  using Response = void;
  std::string database{};
  std::string table{};
  PartitionValues values{};  ///< One value for each partition key, in order. Null stands for the default partition.
  PartitionValues new_values{};
  POLYHIVE_FIELDS(RenamePartition, database, table, values, new_values);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Moves partitions, with their data, to a table of the same schema. Fails with `not_found` if none matches, and with
/// `already_exists` if the target has one that does.
struct ExchangePartitions {
  using Response = void;
  std::string database{};
  std::string table{};
  PartitionSpec spec{};  ///< The values of one or more leading partition keys, which select the partitions to move.
  std::string target_database{};
  std::string target_table{};
  POLYHIVE_FIELDS(ExchangePartitions, database, table, spec, target_database, target_table);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::other_database(target_database),
                 as::other_table(target_table));
};

/// Drops partitions, and deletes their data as `drop_table` does. Without `if_exists`, a missing partition fails with
/// `not_found` before any is dropped.
struct DropPartitions {
  using Response = void;
  std::string database{};
  std::string table{};
  Names names{};                          ///< Partition names, such as "day=2024-01-01/city=Oslo".
  std::vector<PartitionValues> values{};  ///< More partitions, each given by its values, beside those in `names`.
  bool if_exists{};
  bool keep_data{};  ///< Leaves the files in place.
  bool purge{};      ///< Deletes the files without moving them to the trash. It cannot be set with `keep_data`.
  POLYHIVE_FIELDS(DropPartitions, database, table, names, values, if_exists, keep_data, purge);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

}  // namespace op
}  // namespace polyhive
