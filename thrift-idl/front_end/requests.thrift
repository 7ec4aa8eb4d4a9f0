// The requests and results of the methods that only the daemon knows.

struct EmptyResponse {
}

struct SuccessResponse {
  1: required bool success
}

struct NamesResponse {
  1: required list<string> names
}

struct GetDatabaseObjectsRequest {
  1: string catalog                                             @catalog
  2: string pattern                                             @pattern
}

struct GetDatabaseObjectsResponse {
  1: required list<Database> databases
}

struct GetDatabaseRequest {
  1: string name                                                @database
  2: string catalog                                             @catalog
  3: list<string> processorCapabilities                         @preserved
  4: string processorIdentifier                                 @preserved
}

struct AlterDatabaseRequest {
  1: required string database                                   @database
  2: required Database definition
}

struct DropDatabaseRequest {
  1: required string name                                       @database
  2: string catalog                                             @catalog
  3: required bool ignore_unknown
  4: required bool delete_data
  5: required bool cascade
  6: bool soft_delete
  7: i64 txnid                                                  @transaction
  8: bool delete_managed_dir
}

struct FieldsRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string table                                      @table
  4: EnvironmentContext envContext                              @preserved
  5: string validWriteIdList                                    @transaction @preserved
  6: i64 id                                                     @preserved
}

struct FieldsResponse {
  1: required list<FieldSchema> fields
}

struct TruncateTableRequest {
  1: required string database                                   @database
  2: required string table                                      @table
  3: list<string> part_names
  4: i64 write_id                                               @transaction
  5: string validWriteIdList                                    @transaction @preserved
  6: EnvironmentContext environment
}

struct DropTableRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string name                                       @table
  4: bool delete_data
  5: EnvironmentContext environment
  6: bool dropPartitions                                        @preserved
}

struct GetPartitionRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string table                                      @table
  4: required list<string> values
  5: string validWriteIdList                                    @transaction @preserved
  6: i64 id                                                     @preserved
}

struct PartitionResponse {
  1: required Partition partition
}

struct PartitionsRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string table                                      @table
  4: i16 limit
  5: string validWriteIdList                                    @transaction @preserved
  6: i64 id                                                     @preserved
  7: bool skipColumnSchemaForPartition                          @preserved
  8: string includeParamKeyPattern                              @preserved
  9: string excludeParamKeyPattern                              @preserved
}

struct PartitionsResponse {
  1: required list<Partition> partitions
}

struct GetPartitionsPsWithAuthRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string table                                      @table
  4: list<string> values
  5: i16 limit
  6: string userName                                            @preserved
  7: list<string> groupNames                                    @preserved
  8: string validWriteIdList                                    @transaction @preserved
  9: i64 id                                                     @preserved
  10: bool skipColumnSchemaForPartition                         @preserved
  11: string includeParamKeyPattern                             @preserved
  12: string excludeParamKeyPattern                             @preserved
  13: list<string> names
}

struct GetPartitionsByFilterRequest {
  1: string catalog                                             @catalog
  2: string database                                            @database
  3: string table                                               @table
  4: string filter                                              @filter
  5: i16 limit
  6: bool skipColumnSchemaForPartition                          @preserved
  7: string includeParamKeyPattern                              @preserved
  8: string excludeParamKeyPattern                              @preserved
}

struct GetPartitionsByNamesRequest {
  1: required string database                                   @database
  2: required string table                                      @table
  3: list<string> names
  4: bool get_column_stats
  5: list<string> processorCapabilities                         @preserved
  6: string processorIdentifier                                 @preserved
  7: string engine
  8: string validWriteIdList                                    @transaction @preserved
  9: bool getFileMetadata                                       @preserved
  10: i64 id                                                    @preserved
  11: bool skipColumnSchemaForPartition                         @preserved
  12: string includeParamKeyPattern                             @preserved
  13: string excludeParamKeyPattern                             @preserved
}

struct GetPartitionNamesPsRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string table                                      @table
  4: list<string> values
  5: i16 limit
  6: string validWriteIdList                                    @transaction @preserved
  7: i64 id                                                     @preserved
}

struct PartitionValuesRequest {
  1: required string database                                   @database
  2: required string table                                      @table
  3: required list<FieldSchema> keys
  4: bool distinct
  5: string filter                                              @filter
  6: list<FieldSchema> order
  7: bool ascending
  8: i64 limit
  9: string catalog                                             @since=3.0 @catalog
  10: string validWriteIdList                                   @since=4.0 @transaction @preserved
}

struct PartitionValuesRow {
  1: required list<string> row
}

struct PartitionValuesResponse {
  1: required list<PartitionValuesRow> rows
}

struct AppendPartitionsRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string table                                      @table
  4: string part_name
  5: list<string> values
  6: EnvironmentContext environmentContext                      @preserved
}

struct AlterPartitionsRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string table                                      @table
  4: required list<Partition> new_parts
  5: EnvironmentContext environment
  6: i64 write_id                                               @transaction
  7: string validWriteIdList                                    @transaction @preserved
  8: bool skipColumnSchemaForPartition                          @preserved
  9: list<FieldSchema> partition_col_schema
}

struct RenamePartitionRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string table                                      @table
  4: required list<string> values
  5: required Partition definition
  6: string validWriteIdList                                    @transaction @preserved
  7: i64 txnid                                                  @transaction
  8: bool clonePart                                             @preserved
}

struct DropPartitionRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string table                                      @table
  4: string part_name
  5: list<string> values
  6: bool delete_data
  7: EnvironmentContext environment
}

struct AggrStats {                                              @whole
  1: required list<ColumnStatisticsObj> columns
  2: required i64 partitions_found
}

struct SetPartitionsStatsRequest {
  1: required list<ColumnStatistics> sets
  2: bool need_merge                                            @since=2.1 @implied=false
  3: i64 write_id                                               @since=4.0 @transaction
  4: string validWriteIdList                                    @since=4.0 @transaction @preserved
  5: string engine                                              @since=4.0 @implied=hive
}

struct DeleteColumnStatisticsRequest {
  1: string catalog                                             @catalog
  2: required string database                                   @database
  3: required string table                                      @table
  4: list<string> part_names
  5: list<string> col_names
  6: string engine
  7: bool table_level
}

struct GetAllFunctionsResponse {
  1: list<Function> functions
}

struct GetFunctionsRequest {
  1: required string database                                   @database
  2: string catalog                                             @catalog
  3: string pattern
  4: bool return_names
}

struct GetFunctionsResponse {                                   @whole
  1: list<string> names
  2: list<Function> functions
}

