// Operations on partitions. An empty value is `invalid_argument` everywhere, because servers read it as "any".
#pragma once

#include "polyhive/model.hpp"

namespace polyhive {

/// Some of a table's partition keys, each with the exact stored value that it must have.
using PartitionSpec = std::map<std::string, PartitionValue>;

/// What a listing can do without. A partition always has its name, values, times, location, database and table.
/// `storage` stands for its descriptor, and for all else that is not its parameters.
POLYHIVE_ENUM(PartitionField, parameters, storage)

/// Selects the partitions that match both `filter` and `spec`, in the byte order of their names.
struct PartitionQuery {
  std::string database{};
  std::string table{};
  std::string filter{};  ///< A SQL condition on partition keys; see <polyhive/filter.hpp>. Empty for all.
  PartitionSpec spec{};
  std::optional<std::int64_t> limit{};
  /// Those that `list_partitions` should fill in. Absent for all. From Hive 4.0, asking for less is quicker.
  std::optional<std::vector<PartitionField>> fields{};
  POLYHIVE_FIELDS(PartitionQuery, database, table, filter, spec, limit, fields);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(filter));
};

namespace op {

struct ListPartitionNames : PartitionQuery {
  using Response = Names;
};

struct CountPartitions : PartitionQuery {
  using Response = std::int64_t;
};

/// Shows how a query would be answered, without listing anything.
struct ExplainPartitionQuery : PartitionQuery {
  struct Response {
    PartitionSpec pushed{};   ///< What the server narrows the names by.
    std::string evaluated{};  ///< What is then checked on each name. Empty when there is nothing to check.
    /// A further key by which the server narrows them, with the texts that its stored value must start with one of.
    std::map<std::string, Names> starts{};
    POLYHIVE_FIELDS(Response, pushed, evaluated, starts);
  };
};

/// The distinct combinations of stored values of some keys, sorted as text with null first.
struct ListPartitionValues {
  using Response = std::vector<PartitionValues>;
  std::string database{};
  std::string table{};
  Names keys{};
  std::string filter{};
  POLYHIVE_FIELDS(ListPartitionValues, database, table, keys, filter);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::value(filter));
};

struct GetPartition {
  using Response = Partition;
  std::string database{};
  std::string table{};
  PartitionValues values{};
  POLYHIVE_FIELDS(GetPartition, database, table, values);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

struct GetPartitions {
  struct Response {
    std::vector<Partition> partitions{};  ///< In the order asked, each once.
    Names missing{};
    POLYHIVE_FIELDS(Response, partitions, missing);
  };
  std::string database{};
  std::string table{};
  Names names{};
  std::vector<PartitionValues> values{};  ///< More partitions, after those in `names`.
  POLYHIVE_FIELDS(GetPartitions, database, table, names, values);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// A partition without storage gets the table's, in its usual folder. A long list goes in several requests, and a
/// failure then says how many partitions were written before it.
struct AddPartitions {
  using Response = void;
  std::string database{};
  std::string table{};
  std::vector<Partition> partitions{};
  bool if_not_exists{};
  POLYHIVE_FIELDS(AddPartitions, database, table, partitions, if_not_exists);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Writes back partitions that were read. What others have changed since stays, or else it is `conflict`.
struct AlterPartitions {
  using Response = void;
  std::string database{};
  std::string table{};
  std::vector<Partition> partitions{};
  std::optional<Parameters> environment{};  ///< As for AlterTable.
  POLYHIVE_FIELDS(AlterPartitions, database, table, partitions, environment);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

struct RenamePartition {
  using Response = void;
  std::string database{};
  std::string table{};
  PartitionValues values{};
  PartitionValues new_values{};
  POLYHIVE_FIELDS(RenamePartition, database, table, values, new_values);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

/// Moves partitions, with their data, to a table of the same schema. `spec` names the leading keys.
struct ExchangePartitions {
  using Response = void;
  std::string database{};
  std::string table{};
  PartitionSpec spec{};
  std::string target_database{};
  std::string target_table{};
  POLYHIVE_FIELDS(ExchangePartitions, database, table, spec, target_database, target_table);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::other_database(target_database),
                 as::other_table(target_table));
};

/// Without `if_exists`, a missing partition is `not_found` before any is dropped.
struct DropPartitions {
  using Response = void;
  std::string database{};
  std::string table{};
  Names names{};
  std::vector<PartitionValues> values{};  ///< More partitions, beside those in `names`.
  bool if_exists{};
  bool keep_data{};
  bool purge{};
  POLYHIVE_FIELDS(DropPartitions, database, table, names, values, if_exists, keep_data, purge);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

}  // namespace op
}  // namespace polyhive
