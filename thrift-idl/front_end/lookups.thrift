// Further ways to read tables and partitions, files' metadata, and properties.

struct CacheFileMetadataRequest {                               @since=2.1
  1: required string dbName                                     @database
  2: required string tblName                                    @table
  3: string partName
  4: bool isAllParts
}

struct CacheFileMetadataResult {                                @since=2.1
  1: required bool isSupported
}

struct ClearFileMetadataRequest {                               @since=2.0
  1: required list<i64> fileIds
}

struct ClearFileMetadataResult {                                @since=2.0
}

struct Type {
  1: string name
  2: string type1
  3: string type2
  4: list<FieldSchema> fields
}

struct GetFileMetadataRequest {                                 @since=2.0
  1: required list<i64> fileIds
}

struct GetFileMetadataResult {                                  @since=2.0
  1: required map<i64, binary> metadata
  2: required bool isSupported
}

enum FileMetadataExprType {                                     @since=2.0
  ORC_SARG = 1
}

struct GetFileMetadataByExprRequest {                           @since=2.0
  1: required list<i64> fileIds
  2: required binary expr                                       @expression
  3: bool doGetFooters
  4: FileMetadataExprType type
}

struct MetadataPpdResult {                                      @since=2.0
  1: binary metadata
  2: binary includeBitset
}

struct GetFileMetadataByExprResult {                            @since=2.0
  1: required map<i64, MetadataPpdResult> metadata
  2: required bool isSupported
}

struct NotificationEventsCountRequest {                         @since=3.0
  1: required i64 fromEventId
  2: required string dbName                                     @database
  3: string catName                                             @catalog
  4: i64 toEventId                                              @since=4.0
  5: i64 limit                                                  @since=4.0
  6: list<string> tableNames                                    @since=4.0
}

struct NotificationEventsCountResponse {                        @since=3.0
  1: required i64 eventsCount
}

struct PartitionsByExprRequest {                                @since=0.13
  1: required string dbName                                     @database
  2: required string tblName                                    @table
  3: required binary expr                                       @expression
  4: string defaultPartitionName
  5: i16 maxParts
  6: string catName                                             @since=3.0 @catalog
  7: string order                                               @since=4.0
  8: string validWriteIdList                                    @since=4.0 @transaction
  9: i64 id                                                     @since=4.0 @derived
  10: bool skipColumnSchemaForPartition                         @since=4.0 @implied=false
  11: string includeParamKeyPattern                             @since=4.0
  12: string excludeParamKeyPattern                             @since=4.0
}

struct PartitionsByExprResult {                                 @since=0.13
  1: required list<Partition> partitions
  2: required bool hasUnknownPartitions
}

struct PartitionsSpecByExprResult {                             @since=4.0
  1: required list<PartitionSpec> partitionsSpec
  2: required bool hasUnknownPartitions
}

struct PropertyGetRequest {                                     @since=4.0
  1: required string nameSpace
  2: string mapPrefix
  3: string mapPredicate
  4: list<string> mapSelection
}

struct PropertyGetResponse {                                    @since=4.0
  1: map<string, map<string, string>> properties
}

struct GetTablesExtRequest {                                    @since=4.0
  1: required string catalog                                    @catalog
  2: required string database                                   @database
  3: required string tableNamePattern
  4: required i32 requestedFields
  5: i32 limit
  6: list<string> processorCapabilities
  7: string processorIdentifier
}

struct ExtendedTableInfo {                                      @since=4.0
  1: required string tblName                                    @table
  2: i32 accessType
  3: list<string> requiredReadCapabilities
  4: list<string> requiredWriteCapabilities
}

enum PartitionEventType {
  LOAD_DONE = 1
}

exception UnknownPartitionException {                           @code=not_found
  1: string message
}

exception InvalidPartitionException {                           @code=invalid_argument
  1: string message
}

struct PutFileMetadataRequest {                                 @since=2.0
  1: required list<i64> fileIds
  2: required list<binary> metadata
  3: FileMetadataExprType type                                  @since=2.1
}

struct PutFileMetadataResult {                                  @since=2.0
}

struct PropertySetRequest {                                     @since=4.0
  1: required string nameSpace
  2: map<string, string> propertyMap
}
