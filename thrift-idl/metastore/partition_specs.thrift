// Partitions in groups that share a descriptor, and the request for some of their fields.

struct PartitionWithoutSD {                                     @since=0.14
  1: list<string> values
  2: i32 createTime
  3: i32 lastAccessTime
  4: string relativePath
  5: map<string, string> parameters
  6: PrincipalPrivilegeSet privileges
}

struct PartitionSpecWithSharedSD {                              @since=0.14
  1: list<PartitionWithoutSD> partitions
  2: StorageDescriptor sd
}

struct PartitionListComposingSpec {                             @since=0.14
  1: list<Partition> partitions
}

struct PartitionSpec {                                          @since=0.14
  1: string dbName                                              @database
  2: string tableName                                           @table
  3: string rootPath
  4: PartitionSpecWithSharedSD sharedSDPartitionSpec            @model=shared
  5: PartitionListComposingSpec partitionList
  6: string catName                                             @since=2.3 @catalog
  7: i64 writeId                                                @since=4.0
  8: bool isStatsCompliant                                      @since=4.0
}

struct GetProjectionsSpec {                                     @since=4.0
  1: list<string> fieldList
  2: string includeParamKeyPattern
  3: string excludeParamKeyPattern
}

enum PartitionFilterMode {                                      @since=4.0
  BY_NAMES = 0
  BY_VALUES = 1
  BY_EXPR = 2
}

struct GetPartitionsFilterSpec {                                @since=4.0
  7: PartitionFilterMode filterMode
  8: list<string> filters
}

struct GetPartitionsRequest {                                   @since=4.0
  1: string catName                                             @catalog
  2: string dbName                                              @database
  3: string tblName                                             @table
  4: bool withAuth
  5: string user
  6: list<string> groupNames
  7: GetProjectionsSpec projectionSpec
  8: GetPartitionsFilterSpec filterSpec
  9: list<string> processorCapabilities
  10: string processorIdentifier
  11: string validWriteIdList                                   @transaction
}

struct GetPartitionsResponse {                                  @since=4.0
  1: list<PartitionSpec> partitionSpec
}
