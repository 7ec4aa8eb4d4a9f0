// Requests and results for the objects.

struct GetCatalogsResponse {                                    @since=3.0
  1: list<string> names
}

struct GetCatalogRequest {                                      @since=3.0
  1: string name                                                @subject
}

struct GetCatalogResponse {                                     @since=3.0
  1: Catalog catalog
}

struct CreateCatalogRequest {                                   @since=3.0
  1: Catalog catalog
}

struct AlterCatalogRequest {                                    @since=3.1
  1: string name
  2: Catalog newCat
}

struct DropCatalogRequest {                                     @since=3.0
  1: string name                                                @subject
  2: bool ifExists                                              @since=4.1 @implied=false
}

struct TableMeta {                                              @since=2.0
  1: required string dbName                                     @database
  2: required string tableName                                  @table
  3: required string tableType
  4: string comments
  5: string catName                                             @since=3.0 @catalog
  6: string ownerName                                           @since=4.0
  7: PrincipalType ownerType                                    @since=4.0
}

enum ClientCapability {                                         @since=2.3
  TEST_CAPABILITY = 1
  INSERT_ONLY_TABLES = 2                                        @since=3.0
}

struct ClientCapabilities {                                     @since=2.3
  1: required list<ClientCapability> values
}

struct GetTableRequest {                                        @since=2.3
  1: required string dbName                                     @database
  2: required string tblName                                    @table
  3: ClientCapabilities capabilities
  4: string catName                                             @since=3.0 @catalog
  6: string validWriteIdList                                    @since=4.0 @transaction
  7: bool getColumnStats                                        @since=4.0 @implied=false
  8: list<string> processorCapabilities                         @since=4.0 @derived
  9: string processorIdentifier                                 @since=4.0 @derived
  10: string engine                                             @since=4.0 @implied=hive
  11: i64 id                                                    @since=4.0 @derived
}

struct GetTableResult {                                         @since=2.3
  1: required Table table
  2: bool isStatsCompliant                                      @since=4.0
}

struct GetTablesRequest {                                       @since=2.3
  1: required string dbName                                     @database
  2: list<string> tblNames
  3: ClientCapabilities capabilities
  4: string catName                                             @since=3.0 @catalog
  5: list<string> processorCapabilities                         @since=4.0 @derived
  6: string processorIdentifier                                 @since=4.0 @derived
  7: GetProjectionsSpec projectionSpec                          @since=4.0
  8: string tablesPattern                                       @since=4.0
}

struct GetTablesResult {                                        @since=2.3
  1: required list<Table> tables
}

struct EnvironmentContext {
  1: map<string, string> properties                             @context
}

struct CreateTableRequest {                                     @since=4.0
  1: required Table table
  2: EnvironmentContext envContext
  3: list<SQLPrimaryKey> primaryKeys
  4: list<SQLForeignKey> foreignKeys
  5: list<SQLUniqueConstraint> uniqueConstraints
  6: list<SQLNotNullConstraint> notNullConstraints
  7: list<SQLDefaultConstraint> defaultConstraints
  8: list<SQLCheckConstraint> checkConstraints
  9: list<string> processorCapabilities
  10: string processorIdentifier
}

struct AlterTableRequest {                                      @since=4.0
  1: string catName                                             @catalog
  2: required string dbName                                     @database
  3: required string tableName                                  @table
  4: required Table table
  5: EnvironmentContext environmentContext
  6: i64 writeId                                                @transaction
  7: string validWriteIdList                                    @transaction
  8: list<string> processorCapabilities
  9: string processorIdentifier
  10: string expectedParameterKey
  11: string expectedParameterValue
}

struct AlterTableResponse {                                     @since=4.0
}

struct AddPartitionsRequest {                                   @since=0.13
  1: required string dbName                                     @database
  2: required string tblName                                    @table
  3: required list<Partition> parts
  4: required bool ifNotExists
  5: bool needResult
  6: string catName                                             @since=2.3 @catalog
  7: string validWriteIdList                                    @since=4.0 @transaction
  8: bool skipColumnSchemaForPartition                          @since=4.0 @implied=false
  9: list<FieldSchema> partitionColSchema                       @since=4.0
  10: EnvironmentContext environmentContext                     @since=4.0
}

struct AddPartitionsResult {                                    @since=0.13 @whole
  1: list<Partition> partitions
  2: bool isStatsCompliant                                      @since=4.0
  3: list<FieldSchema> partitionColSchema                       @since=4.0
}

struct DropPartitionsExpr {                                     @since=0.13
  1: required binary expr                                       @expression
  2: i32 partArchiveLevel
}

union RequestPartsSpec {                                        @since=0.13
  1: list<string> names
  2: list<DropPartitionsExpr> exprs
}

struct DropPartitionsRequest {                                  @since=0.13
  1: required string dbName                                     @database
  2: required string tblName                                    @table
  3: required RequestPartsSpec parts
  4: bool deleteData
  5: bool ifExists
  6: bool ignoreProtection
  7: EnvironmentContext environmentContext
  8: bool needResult
  9: string catName                                             @since=2.3 @catalog
  10: bool skipColumnSchemaForPartition                         @since=4.0 @implied=false
}

struct DropPartitionsResult {                                   @since=0.13
  1: list<Partition> partitions
}
