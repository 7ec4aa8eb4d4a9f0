// Constraints. Each row is one column of one constraint.

struct PrimaryKeysRequest {                                     @since=2.1
  1: required string db_name                                    @database
  2: required string tbl_name                                   @table
  3: string catName                                             @since=3.0 @catalog
  4: string validWriteIdList                                    @since=4.0 @removed=4.2 @transaction
  5: i64 tableId                                                @since=4.0 @removed=4.2 @derived
}

struct SQLPrimaryKey {                                          @since=2.1
  1: string table_db                                            @model=database @database
  2: string table_name                                          @table
  3: string column_name
  4: i32 key_seq
  5: string pk_name                                             @model=name
  6: bool enable_cstr
  7: bool validate_cstr
  8: bool rely_cstr
  9: string catName                                             @since=3.0 @catalog
}

struct PrimaryKeysResponse {                                    @since=2.1
  1: required list<SQLPrimaryKey> primaryKeys
}

struct ForeignKeysRequest {                                     @since=2.1
  1: string parent_db_name                                      @database
  2: string parent_tbl_name
  3: string foreign_db_name                                     @model=database @database @needed_before=3.0
  4: string foreign_tbl_name                                    @model=table
  5: string catName                                             @since=3.0 @catalog
  6: string validWriteIdList                                    @since=4.0 @removed=4.2 @transaction
  7: i64 tableId                                                @since=4.0 @removed=4.2 @derived
}

struct SQLForeignKey {                                          @since=2.1
  1: string pktable_db                                          @database
  2: string pktable_name
  3: string pkcolumn_name
  4: string fktable_db                                          @model=database @database
  5: string fktable_name                                        @model=table
  6: string fkcolumn_name                                       @model=column_name
  7: i32 key_seq
  8: i32 update_rule
  9: i32 delete_rule
  10: string fk_name                                            @model=name
  11: string pk_name
  12: bool enable_cstr
  13: bool validate_cstr
  14: bool rely_cstr
  15: string catName                                            @since=3.0 @catalog
}

struct ForeignKeysResponse {                                    @since=2.1
  1: required list<SQLForeignKey> foreignKeys
}

struct UniqueConstraintsRequest {                               @since=3.0
  1: required string catName                                    @catalog
  2: required string db_name                                    @database
  3: required string tbl_name                                   @table
  4: string validWriteIdList                                    @since=4.0 @removed=4.2 @transaction
  5: i64 tableId                                                @since=4.0 @removed=4.2 @derived
}

struct SQLUniqueConstraint {                                    @since=3.0
  1: string catName                                             @catalog
  2: string table_db                                            @model=database @database
  3: string table_name                                          @table
  4: string column_name
  5: i32 key_seq
  6: string uk_name                                             @model=name
  7: bool enable_cstr
  8: bool validate_cstr
  9: bool rely_cstr
}

struct UniqueConstraintsResponse {                              @since=3.0
  1: required list<SQLUniqueConstraint> uniqueConstraints
}

struct NotNullConstraintsRequest {                              @since=3.0
  1: required string catName                                    @catalog
  2: required string db_name                                    @database
  3: required string tbl_name                                   @table
  4: string validWriteIdList                                    @since=4.0 @removed=4.2 @transaction
  5: i64 tableId                                                @since=4.0 @removed=4.2 @derived
}

struct SQLNotNullConstraint {                                   @since=3.0
  1: string catName                                             @catalog
  2: string table_db                                            @model=database @database
  3: string table_name                                          @table
  4: string column_name
  5: string nn_name                                             @model=name
  6: bool enable_cstr
  7: bool validate_cstr
  8: bool rely_cstr
}

struct NotNullConstraintsResponse {                             @since=3.0
  1: required list<SQLNotNullConstraint> notNullConstraints
}

struct DefaultConstraintsRequest {                              @since=3.0
  1: required string catName                                    @catalog
  2: required string db_name                                    @database
  3: required string tbl_name                                   @table
  4: string validWriteIdList                                    @since=4.0 @removed=4.2 @transaction
  5: i64 tableId                                                @since=4.0 @removed=4.2 @derived
}

struct SQLDefaultConstraint {                                   @since=3.0
  1: string catName                                             @catalog
  2: string table_db                                            @model=database @database
  3: string table_name                                          @table
  4: string column_name
  5: string default_value                                       @model=expression
  6: string dc_name                                             @model=name
  7: bool enable_cstr
  8: bool validate_cstr
  9: bool rely_cstr
}

struct DefaultConstraintsResponse {                             @since=3.0
  1: required list<SQLDefaultConstraint> defaultConstraints
}

struct CheckConstraintsRequest {                                @since=3.0
  1: required string catName                                    @catalog
  2: required string db_name                                    @database
  3: required string tbl_name                                   @table
  4: string validWriteIdList                                    @since=4.0 @removed=4.2 @transaction
  5: i64 tableId                                                @since=4.0 @removed=4.2 @derived
}

struct SQLCheckConstraint {                                     @since=3.0
  1: string catName                                             @catalog
  2: string table_db                                            @model=database @database
  3: string table_name                                          @table
  4: string column_name
  5: string check_expression                                    @model=expression
  6: string dc_name                                             @model=name
  7: bool enable_cstr
  8: bool validate_cstr
  9: bool rely_cstr
}

struct CheckConstraintsResponse {                               @since=3.0
  1: required list<SQLCheckConstraint> checkConstraints
}

struct AllTableConstraintsRequest {                             @since=4.0
  1: required string dbName                                     @database
  2: required string tblName                                    @table
  3: required string catName                                    @catalog
  4: string validWriteIdList                                    @removed=4.2 @transaction @preserved
  5: i64 tableId                                                @removed=4.2 @preserved
}

struct SQLAllTableConstraints {                                 @since=4.0
  1: list<SQLPrimaryKey> primaryKeys
  2: list<SQLForeignKey> foreignKeys
  3: list<SQLUniqueConstraint> uniqueConstraints
  4: list<SQLNotNullConstraint> notNullConstraints
  5: list<SQLDefaultConstraint> defaultConstraints
  6: list<SQLCheckConstraint> checkConstraints
}

struct AllTableConstraintsResponse {                            @since=4.0
  1: required SQLAllTableConstraints allTableConstraints
}

struct AddPrimaryKeyRequest {                                   @since=2.1
  1: required list<SQLPrimaryKey> primaryKeyCols
}

struct AddForeignKeyRequest {                                   @since=2.1
  1: required list<SQLForeignKey> foreignKeyCols
}

struct AddUniqueConstraintRequest {                             @since=3.0
  1: required list<SQLUniqueConstraint> uniqueConstraintCols
}

struct AddNotNullConstraintRequest {                            @since=3.0
  1: required list<SQLNotNullConstraint> notNullConstraintCols
}

struct AddDefaultConstraintRequest {                            @since=3.0
  1: required list<SQLDefaultConstraint> defaultConstraintCols
}

struct AddCheckConstraintRequest {                              @since=3.0
  1: required list<SQLCheckConstraint> checkConstraintCols
}

struct DropConstraintRequest {                                  @since=2.1
  1: required string dbname                                     @database
  2: required string tablename                                  @table
  3: required string constraintname
  4: string catName                                             @since=3.0 @catalog
}
