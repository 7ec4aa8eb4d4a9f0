// Catalogs, databases, tables and partitions, with every field of every stock release. Times are seconds since 1970.
//
// Writing a field that the release cannot store is `unsupported`, unless it holds its default or is one that servers
// set for themselves.
#pragma once

#include <cstdint>

#include "polyhive/fields.hpp"
#include "polyhive/security.hpp"
#include "polyhive/statistics.hpp"

namespace polyhive {

/// A named group of databases, which Hive has from 3.0.
struct Catalog {
  std::string name{};
  std::optional<std::string> description{};
  std::string location{};
  std::optional<std::int32_t> create_time{};  ///< Seconds since 1970.
  std::optional<Parameters> parameters{};
  Preserved preserved{};
  POLYHIVE_FIELDS(Catalog, name, description, location, create_time, parameters, preserved);
  POLYHIVE_ROLES(as::catalog(name));
};

POLYHIVE_ENUM(DatabaseType, native, remote)

/// A named group of tables and functions.
struct Database {
  std::string name{};
  std::optional<std::string> description{};
  std::optional<std::string> location{};  ///< The URI of its folder. Absent keeps the stored one when writing back.
  Parameters parameters{};
  std::optional<Grants> privileges{};
  std::optional<std::string> owner{};
  std::optional<PrincipalType> owner_type{};
  std::optional<std::string> catalog{};
  std::optional<std::int32_t> create_time{};      ///< Seconds since 1970.
  std::optional<std::string> managed_location{};  ///< The folder for its managed tables, from Hive 4.0.
  std::optional<DatabaseType> type{};
  std::optional<std::string> connector{};    ///< The data connector of a remote database.
  std::optional<std::string> remote_name{};  ///< A remote database's name in the system that holds it.
  Preserved preserved{};
  AsRead as_read{};
  POLYHIVE_FIELDS(Database, name, description, location, parameters, privileges, owner, owner_type, catalog,
                  create_time, managed_location, type, connector, remote_name, preserved, as_read);
  POLYHIVE_ROLES(as::database(name));
};

/// A data column or a partition key of a table.
struct Column {
  std::string name{};
  std::string type{};  ///< In Hive's syntax, such as "array<decimal(10,2)>".
  std::optional<std::string> comment{};
  Preserved preserved{};
  POLYHIVE_FIELDS(Column, name, type, comment, preserved);
};

POLYHIVE_ENUM(SerdeType, hive, schema_registry)

/// The serializer and deserializer with which Hive writes and reads rows.
struct Serde {
  std::optional<std::string> name{};
  std::optional<std::string> library{};  ///< The name of the serde's Java class.
  Parameters parameters{};
  std::optional<std::string> description{};
  std::optional<std::string> serializer_class{};
  std::optional<std::string> deserializer_class{};
  std::optional<SerdeType> type{};
  Preserved preserved{};
  POLYHIVE_FIELDS(Serde, name, library, parameters, description, serializer_class, deserializer_class, type, preserved);
};

/// A column by which the rows in each bucket are sorted.
struct SortColumn {
  std::string name{};
  std::int32_t order = 1;  ///< 1 is ascending, 0 descending.
  Preserved preserved{};
  POLYHIVE_FIELDS(SortColumn, name, order, preserved);
};

/// The frequent values of some columns, as declared by `SKEWED BY`.
struct Skew {
  Names columns{};
  std::vector<Names> values{};               ///< Each entry has one value for each of `columns`.
  std::map<Names, std::string> locations{};  ///< The folder of each entry of `values` that has its own.
  Preserved preserved{};
  POLYHIVE_FIELDS(Skew, columns, values, locations, preserved);
};

/// Where and how the data of a table or a partition is stored.
struct StorageDescriptor {
  std::vector<Column> columns{};               ///< The data columns, without the partition keys.
  std::optional<std::string> location{};       ///< The URI of the data's folder.
  std::optional<std::string> input_format{};   ///< The name of the Java class that reads the files.
  std::optional<std::string> output_format{};  ///< The name of the Java class that writes the files.
  bool compressed{};
  std::int32_t bucket_count = -1;  ///< It is -1 if the data is not bucketed.
  Serde serde{};
  Names bucket_columns{};
  std::vector<SortColumn> sort_columns{};
  Parameters parameters{};
  std::optional<Skew> skew{};
  std::optional<bool> stored_as_subdirectories{};  ///< Whether skewed values have folders of their own.
  Preserved preserved{};
  POLYHIVE_FIELDS(StorageDescriptor, columns, location, input_format, output_format, compressed, bucket_count, serde,
                  bucket_columns, sort_columns, parameters, skew, stored_as_subdirectories, preserved);
};

/// Encoded metadata about the files of a table or a partition, as Hive 4.x may attach it.
struct FileMetadata {
  std::int8_t type = 1;
  std::int8_t version = 1;
  std::vector<Bytes> data{};
  Preserved preserved{};
  POLYHIVE_FIELDS(FileMetadata, type, version, data, preserved);
};

/// Encoded values by name, as Hive 4.x may attach them to a table.
struct ObjectDictionary {
  std::map<std::string, std::vector<Bytes>> values{};
  Preserved preserved{};
  POLYHIVE_FIELDS(ObjectDictionary, values, preserved);
};

struct Table;

/// A table that a materialized view reads, with counts of its changed rows.
struct SourceTable {
  Boxed<Table> table{};
  std::int64_t inserted_count{};
  std::int64_t updated_count{};
  std::int64_t deleted_count{};
  Preserved preserved{};
  POLYHIVE_FIELDS(SourceTable, table, inserted_count, updated_count, deleted_count, preserved);
};

/// How a materialized view was made.
struct CreationMetadata {
  std::string catalog{};
  std::string database{};
  std::string table{};
  Names tables_used{};  ///< The tables that it reads, each as "database.table".
  std::optional<std::string> valid_transactions{};
  std::optional<std::int64_t> materialization_time{};  ///< Milliseconds since 1970.
  std::optional<std::vector<SourceTable>> source_tables{};
  Preserved preserved{};
  POLYHIVE_FIELDS(CreationMetadata, catalog, database, table, tables_used, valid_transactions, materialization_time,
                  source_tables, preserved);
  POLYHIVE_ROLES(as::database(database), as::table(table), as::qualified_tables(tables_used));
};

/// The stock values of `Table::type`. It is text because servers store any.
namespace table_type {
inline constexpr const char* managed = "MANAGED_TABLE";
inline constexpr const char* external = "EXTERNAL_TABLE";
inline constexpr const char* view = "VIRTUAL_VIEW";
inline constexpr const char* materialized_view = "MATERIALIZED_VIEW";
}  // namespace table_type

/// A table or a view, whose comment is the parameter `comment`.
struct Table {
  std::string database{};
  std::string name{};

  /// Such as `MANAGED_TABLE`, `EXTERNAL_TABLE`, `VIRTUAL_VIEW` or `MATERIALIZED_VIEW`.
  std::string type = table_type::managed;
  StorageDescriptor storage{};
  std::vector<Column> partition_keys{};  ///< Empty for an unpartitioned table.
  Parameters parameters{};
  std::optional<std::string> owner{};
  std::optional<PrincipalType> owner_type{};
  std::int32_t create_time{};       ///< Seconds since 1970.
  std::int32_t last_access_time{};  ///< Seconds since 1970.
  std::int32_t retention{};
  std::optional<std::string> view_original_text{};  ///< A view's query as it was written.
  std::optional<std::string> view_expanded_text{};  ///< A view's query with its names qualified.
  std::optional<Grants> privileges{};
  std::optional<bool> temporary{};
  std::optional<bool> rewrite_enabled{};  ///< Whether Hive may rewrite queries to use this materialized view.
  std::optional<CreationMetadata> creation_metadata{};
  std::optional<std::string> catalog{};
  std::optional<std::int64_t> write_id{};
  std::optional<bool> is_stats_compliant{};
  std::optional<ColumnStatisticsSet> column_statistics{};
  std::optional<std::int8_t> access_type{};
  std::optional<Names> required_read_capabilities{};
  std::optional<Names> required_write_capabilities{};
  std::optional<std::int64_t> id{};
  std::optional<FileMetadata> file_metadata{};
  std::optional<ObjectDictionary> dictionary{};
  std::optional<std::int64_t> transaction_id{};
  Preserved preserved{};
  AsRead as_read{};
  POLYHIVE_FIELDS(Table, database, name, type, storage, partition_keys, parameters, owner, owner_type, create_time,
                  last_access_time, retention, view_original_text, view_expanded_text, privileges, temporary,
                  rewrite_enabled, creation_metadata, catalog, write_id, is_stats_compliant, column_statistics,
                  access_type, required_read_capabilities, required_write_capabilities, id, file_metadata, dictionary,
                  transaction_id, preserved, as_read);
  POLYHIVE_ROLES(as::database(database), as::table(name));
};

/// A table's name, type and comment, without the rest of its definition.
struct TableSummary {
  std::string database{};
  std::string name{};
  std::string type{};
  std::optional<std::string> comment{};
  POLYHIVE_FIELDS(TableSummary, database, name, type, comment);
  POLYHIVE_ROLES(as::database(database), as::table(name));
};

/// The stored text of one partition key, or null for Hive's default partition.
using PartitionValue = std::optional<std::string>;
using PartitionValues = std::vector<PartitionValue>;

/// One partition of a table, identified by its values.
struct Partition {
  std::string name{};        ///< As stored, such as "day=2024-01-01/city=a%2Fb". Ignored when writing.
  PartitionValues values{};  ///< One value for each partition key, in order. Null stands for the default partition.
  std::string database{};
  std::string table{};
  std::optional<StorageDescriptor> storage{};  ///< Absent for a partition of a view.
  Parameters parameters{};
  std::int32_t create_time{};       ///< Seconds since 1970.
  std::int32_t last_access_time{};  ///< Seconds since 1970.
  std::optional<Grants> privileges{};
  std::optional<std::string> catalog{};
  std::optional<std::int64_t> write_id{};
  std::optional<bool> is_stats_compliant{};
  std::optional<ColumnStatisticsSet> column_statistics{};
  std::optional<FileMetadata> file_metadata{};
  Preserved preserved{};
  AsRead as_read{};
  POLYHIVE_FIELDS(Partition, name, values, database, table, storage, parameters, create_time, last_access_time,
                  privileges, catalog, write_id, is_stats_compliant, column_statistics, file_metadata, preserved,
                  as_read);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

POLYHIVE_ENUM(FunctionType, java)
POLYHIVE_ENUM(ResourceType, jar, file, archive)

/// A JAR, a file or an archive that a function needs.
struct FunctionResource {
  ResourceType type = ResourceType::jar;
  std::string uri{};
  Preserved preserved{};
  POLYHIVE_FIELDS(FunctionResource, type, uri, preserved);
};

/// A permanent user-defined function.
struct Function {
  std::string database{};
  std::string name{};
  std::string class_name{};  ///< The name of the Java class that implements it.
  std::vector<FunctionResource> resources{};
  std::optional<std::string> owner{};
  PrincipalType owner_type = PrincipalType::user;
  std::int32_t create_time{};  ///< Seconds since 1970.
  FunctionType type = FunctionType::java;
  std::optional<std::string> catalog{};
  Preserved preserved{};
  POLYHIVE_FIELDS(Function, database, name, class_name, resources, owner, owner_type, create_time, type, catalog,
                  preserved);
  POLYHIVE_ROLES(as::database(database), as::function(name));
};

POLYHIVE_ENUM(ConstraintKind, primary_key, foreign_key, unique, not_null, default_value, check)

/// A primary key, a foreign key, or a unique, not-null, default or check constraint of a table.
struct Constraint {
  ConstraintKind kind{};
  std::string name{};                       ///< The server makes one up when it is empty.
  Names columns{};                          ///< In key order. Empty for a check on the whole table.
  std::optional<std::string> expression{};  ///< The default value, or the condition to check.
  std::optional<std::string> referenced_database{};
  std::optional<std::string> referenced_table{};  ///< The table that a foreign key refers to.
  Names referenced_columns{};                     ///< For a foreign key, the column that each of `columns` refers to.
  bool enable{};                                  ///< Hive's `ENABLE`: the constraint applies to new rows.
  bool validate{};                                ///< Hive's `VALIDATE`: the constraint applies to existing rows.
  bool rely{};                                    ///< Hive's `RELY`: an optimizer may assume that the constraint holds.
  POLYHIVE_FIELDS(Constraint, kind, name, columns, expression, referenced_database, referenced_table,
                  referenced_columns, enable, validate, rely);
  POLYHIVE_ROLES(as::other_database(referenced_database));
};

/// An index of a table, which Hive had before 3.0.
struct Index {
  std::string name{};
  std::string database{};
  std::string table{};
  std::optional<std::string> handler_class{};
  std::optional<std::string> index_table{};  ///< The table that holds the index's data.
  StorageDescriptor storage{};
  Parameters parameters{};
  bool deferred_rebuild{};          ///< Whether it was created `WITH DEFERRED REBUILD`.
  std::int32_t create_time{};       ///< Seconds since 1970.
  std::int32_t last_access_time{};  ///< Seconds since 1970.
  POLYHIVE_FIELDS(Index, name, database, table, handler_class, index_table, storage, parameters, deferred_rebuild,
                  create_time, last_access_time);
  POLYHIVE_ROLES(as::database(database), as::table(table));
};

}  // namespace polyhive
