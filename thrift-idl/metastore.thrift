// The Hive Metastore protocol, from 0.12 to 4.2: the methods in use, with every field of their structs.
// README.md explains the marks. The catalog fields marked 2.3 came in 2.3.10, which has no catalogs all the same.

namespace cpp thrift

include "metastore/exceptions.thrift"
include "metastore/security.thrift"
include "metastore/statistics.thrift"
include "metastore/objects.thrift"
include "metastore/constraints.thrift"
include "metastore/partition_specs.thrift"
include "metastore/requests.thrift"
include "metastore/coordination.thrift"

service ThriftHiveMetastore {
  // Inherited from fb303 on the servers.
  string getVersion()  @read @spans

  // Connections and settings.
  list<string> set_ugi(1: string user_name, 2: list<string> group_names)  @private
      throws (1: MetaException e1)
  string get_config_value(1: string name, 2: string defaultValue)  @read @subject=1
      throws (1: ConfigValSecurityException e1)
  string getMetaConf(1: string key)  @since=0.14 @read @subject=1
      throws (1: MetaException e1)
  void setMetaConf(1: string key, 2: string value)  @since=0.14 @private
      throws (1: MetaException e1)

  // Delegation tokens.
  string get_delegation_token(1: string token_owner, 2: string renewer_kerberos_principal_name)  @private
      throws (1: MetaException e1)
  i64 renew_delegation_token(1: string token_str_form)  @private
      throws (1: MetaException e1)
  void cancel_delegation_token(1: string token_str_form)  @private
      throws (1: MetaException e1)

  // Catalogs.
  GetCatalogsResponse get_catalogs()  @since=3.0 @read
      throws (1: MetaException e1)
  GetCatalogResponse get_catalog(1: GetCatalogRequest catName)  @since=3.0 @read
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void create_catalog(1: CreateCatalogRequest catalog)  @since=3.0 @write
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3)
  void alter_catalog(1: AlterCatalogRequest rqst)  @since=3.1 @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)
  void drop_catalog(1: DropCatalogRequest catName)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)

  // Databases.
  list<string> get_all_databases()  @form=get_databases @cached @spans
      throws (1: MetaException e1)
  list<string> get_databases(1: string pattern)  @cached @spans @pattern=1
      throws (1: MetaException e1)
  Database get_database(1: string name)  @cached @database=1
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void create_database(1: Database database)  @write
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3)
  void alter_database(1: string dbname, 2: Database db)  @write @database=1
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  void drop_database(1: string name, 2: bool deleteData, 3: bool cascade)  @write @database=1
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)

  // Tables. 4.0.0 still has get_table and get_table_objects_by_name, but 4.0.1 does not.
  list<string> get_all_tables(1: string db_name)  @form=get_tables @cached @database=1
      throws (1: MetaException e1)
  list<string> get_tables_by_type(  @since=2.3 @form=get_tables @cached @database=1
      1: string db_name, 2: string pattern, 3: string tableType)
      throws (1: MetaException e1)
  list<TableMeta> get_table_meta(  @since=2.0 @read @spans @pattern=1
      1: string db_patterns, 2: string tbl_patterns, 3: list<string> tbl_types)
      throws (1: MetaException e1)
  Table get_table(1: string dbname, 2: string tbl_name)  @removed=4.0 @partly=4.0 @cached @database=1 @table=2
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  GetTableResult get_table_req(1: GetTableRequest req)  @since=2.3 @form=get_table @cached
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<Table> get_table_objects_by_name(1: string dbname, 2: list<string> tbl_names)  @removed=3.0 @read @database=1
      throws (1: MetaException e1, 2: InvalidOperationException e2, 3: UnknownDBException e3)
  list<Table> get_table_objects_by_name(  @since=3.0 @removed=4.0 @partly=4.0 @read @database=1
      1: string dbname, 2: list<string> tbl_names)
  GetTablesResult get_table_objects_by_name_req(  @since=2.3 @form=get_table_objects_by_name @read
      1: GetTablesRequest req)
      throws (1: MetaException e1, 2: InvalidOperationException e2, 3: UnknownDBException e3)
  list<FieldSchema> get_fields(1: string db_name, 2: string table_name)  @cached @database=1 @table=2
      throws (1: MetaException e1, 2: UnknownTableException e2, 3: UnknownDBException e3)
  void create_table(1: Table tbl)  @write
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: NoSuchObjectException e4)
  void create_table_req(1: CreateTableRequest request)  @since=4.0 @form=create_table @write
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: NoSuchObjectException e4)
  void alter_table_with_environment_context(  @form=alter_table @write @database=1 @table=2
      1: string dbname, 2: string tbl_name, 3: Table new_tbl, 4: EnvironmentContext environment_context)
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  void alter_table_with_cascade(  @since=1.1 @form=alter_table @write @database=1 @table=2
      1: string dbname, 2: string tbl_name, 3: Table new_tbl, 4: bool cascade)
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  AlterTableResponse alter_table_req(1: AlterTableRequest req)  @since=4.0 @form=alter_table @write
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  void truncate_table(  @since=3.0 @write @database=1 @table=2
      1: string dbName, 2: string tableName, 3: list<string> partNames)
      throws (1: MetaException e1)
  void drop_table_with_environment_context(  @form=drop_table @write @database=1 @table=2
      1: string dbname, 2: string name, 3: bool deleteData, 4: EnvironmentContext environment_context)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)

  // Partitions.
  list<string> get_partition_names(  @removed=3.0 @cached @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: i16 max_parts)
      throws (1: MetaException e1)
  list<string> get_partition_names(  @since=3.0 @cached @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: i16 max_parts)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  list<string> get_partition_names_ps(  @form=get_partition_names @cached @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: list<string> part_vals, 4: i16 max_parts)
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<Partition> get_partitions_by_names(  @removed=4.0 @cached @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: list<string> names)
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<Partition> get_partitions_by_names(  @since=4.0 @cached @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: list<string> names)
      throws (1: MetaException e1, 2: NoSuchObjectException e2, 3: InvalidObjectException e3)
  GetPartitionsResponse get_partitions_with_specs(1: GetPartitionsRequest request)  @since=4.0 @cached @untranslated
      throws (1: MetaException e1)
  i32 add_partitions(1: list<Partition> new_parts)  @write
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  AddPartitionsResult add_partitions_req(1: AddPartitionsRequest request)  @since=0.13 @write
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  // Later releases keep this one, but their modules have no use for it.
  void alter_partition_with_environment_context(  @removed=2.1 @form=alter_partitions @write @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: Partition new_part, 4: EnvironmentContext environment_context)
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  void alter_partitions(  @write @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: list<Partition> new_parts)
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  void alter_partitions_with_environment_context(  @since=2.1 @form=alter_partitions @write @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: list<Partition> new_parts, 4: EnvironmentContext environment_context)
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  void rename_partition(  @write @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: list<string> part_vals, 4: Partition new_part)
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  Partition exchange_partition(  @write @database=2,4
      1: map<string, string> partitionSpecs, 2: string source_db, 3: string source_table_name, 4: string dest_db,
      5: string dest_table_name)
      throws (1: MetaException e1, 2: NoSuchObjectException e2, 3: InvalidObjectException e3, 4: InvalidInputException e4)
  bool drop_partition_by_name_with_environment_context(  @form=drop_partition @write @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: string part_name, 4: bool deleteData,
      5: EnvironmentContext environment_context)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  DropPartitionsResult drop_partitions_req(1: DropPartitionsRequest req)  @since=0.13 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)

  // Column statistics.
  ColumnStatistics get_table_column_statistics(  @form=get_column_statistics @cached @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: string col_name)
      throws (1: NoSuchObjectException e1, 2: MetaException e2, 3: InvalidInputException e3, 4: InvalidObjectException e4)
  ColumnStatistics get_partition_column_statistics(  @form=get_column_statistics @cached @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: string part_name, 4: string col_name)
      throws (1: NoSuchObjectException e1, 2: MetaException e2, 3: InvalidInputException e3, 4: InvalidObjectException e4)
  TableStatsResult get_table_statistics_req(1: TableStatsRequest request)  @since=0.13 @cached
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  PartitionsStatsResult get_partitions_statistics_req(1: PartitionsStatsRequest request)  @since=0.13 @cached
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  bool update_table_column_statistics(1: ColumnStatistics stats_obj)  @form=update_column_statistics @write
      throws (1: NoSuchObjectException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: InvalidInputException e4)
  bool update_partition_column_statistics(1: ColumnStatistics stats_obj)  @form=update_column_statistics @write
      throws (1: NoSuchObjectException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: InvalidInputException e4)
  bool delete_table_column_statistics(  @removed=4.0 @form=delete_column_statistics @write @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: string col_name)
      throws (1: NoSuchObjectException e1, 2: MetaException e2, 3: InvalidObjectException e3, 4: InvalidInputException e4)
  bool delete_table_column_statistics(  @since=4.0 @form=delete_column_statistics @write @database=1 @table=2 @needs=4
      1: string db_name, 2: string tbl_name, 3: string col_name, 4: string engine)
      throws (1: NoSuchObjectException e1, 2: MetaException e2, 3: InvalidObjectException e3, 4: InvalidInputException e4)
  bool delete_partition_column_statistics(  @removed=4.0 @form=delete_column_statistics @write @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: string part_name, 4: string col_name)
      throws (1: NoSuchObjectException e1, 2: MetaException e2, 3: InvalidObjectException e3, 4: InvalidInputException e4)
  bool delete_partition_column_statistics(  @since=4.0 @form=delete_column_statistics @write @database=1 @table=2 @needs=5
      1: string db_name, 2: string tbl_name, 3: string part_name, 4: string col_name, 5: string engine)
      throws (1: NoSuchObjectException e1, 2: MetaException e2, 3: InvalidObjectException e3, 4: InvalidInputException e4)

  // Functions.
  list<string> get_functions(1: string dbName, 2: string pattern)  @since=0.13 @cached @database=1
      throws (1: MetaException e1)
  Function get_function(1: string dbName, 2: string funcName)  @since=0.13 @cached @database=1
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  void create_function(1: Function func)  @since=0.13 @write
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: NoSuchObjectException e4)
  void alter_function(1: string dbName, 2: string funcName, 3: Function newFunc)  @since=0.13 @write @database=1
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  void drop_function(1: string dbName, 2: string funcName)  @since=0.13 @write @database=1
      throws (1: NoSuchObjectException e1, 2: MetaException e2)

  // Constraints and indexes.
  PrimaryKeysResponse get_primary_keys(1: PrimaryKeysRequest request)  @since=2.1 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  ForeignKeysResponse get_foreign_keys(1: ForeignKeysRequest request)  @since=2.1 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  UniqueConstraintsResponse get_unique_constraints(1: UniqueConstraintsRequest request)  @since=3.0 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  NotNullConstraintsResponse get_not_null_constraints(1: NotNullConstraintsRequest request)  @since=3.0 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  DefaultConstraintsResponse get_default_constraints(1: DefaultConstraintsRequest request)  @since=3.0 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  CheckConstraintsResponse get_check_constraints(1: CheckConstraintsRequest request)  @since=3.0 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  AllTableConstraintsResponse get_all_table_constraints(1: AllTableConstraintsRequest request)  @since=4.0 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  void add_primary_key(1: AddPrimaryKeyRequest req)  @since=2.1 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void add_foreign_key(1: AddForeignKeyRequest req)  @since=2.1 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void add_unique_constraint(1: AddUniqueConstraintRequest req)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void add_not_null_constraint(1: AddNotNullConstraintRequest req)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void add_default_constraint(1: AddDefaultConstraintRequest req)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void add_check_constraint(1: AddCheckConstraintRequest req)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void drop_constraint(1: DropConstraintRequest req)  @since=2.1 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  list<Index> get_indexes(1: string db_name, 2: string tbl_name, 3: i16 max_indexes)  @removed=3.0 @read @database=1
      throws (1: NoSuchObjectException e1, 2: MetaException e2)

  // Roles and privileges.
  list<string> get_role_names()  @read
      throws (1: MetaException e1)
  bool create_role(1: Role role)  @write
      throws (1: MetaException e1)
  bool drop_role(1: string role_name)  @write @subject=1
      throws (1: MetaException e1)
  bool grant_role(  @write @subject=1,2
      1: string role_name, 2: string principal_name, 3: PrincipalType principal_type, 4: string grantor,
      5: PrincipalType grantorType, 6: bool grant_option)
      throws (1: MetaException e1)
  bool revoke_role(1: string role_name, 2: string principal_name, 3: PrincipalType principal_type)  @write @subject=1,2
      throws (1: MetaException e1)
  GrantRevokeRoleResponse grant_revoke_role(1: GrantRevokeRoleRequest request)  @since=0.14 @write
      throws (1: MetaException e1)
  GetRoleGrantsForPrincipalResponse get_role_grants_for_principal(  @since=0.13 @read
      1: GetRoleGrantsForPrincipalRequest request)
      throws (1: MetaException e1)
  GetPrincipalsInRoleResponse get_principals_in_role(1: GetPrincipalsInRoleRequest request)  @since=0.13 @read
      throws (1: MetaException e1)
  list<HiveObjectPrivilege> list_privileges(  @read @subject=1
      1: string principal_name, 2: PrincipalType principal_type, 3: HiveObjectRef hiveObject)
      throws (1: MetaException e1)
  bool grant_privileges(1: PrivilegeBag privileges)  @write
      throws (1: MetaException e1)
  bool revoke_privileges(1: PrivilegeBag privileges)  @write
      throws (1: MetaException e1)
  GrantRevokePrivilegeResponse grant_revoke_privileges(1: GrantRevokePrivilegeRequest request)  @since=0.14 @write
      throws (1: MetaException e1)

  // Locks.
  LockResponse lock(1: LockRequest rqst)  @since=0.13 @write
      throws (1: NoSuchTxnException e1, 2: TxnAbortedException e2)
  LockResponse check_lock(1: CheckLockRequest rqst)  @since=0.13 @upkeep
      throws (1: NoSuchTxnException e1, 2: TxnAbortedException e2, 3: NoSuchLockException e3)
  void heartbeat(1: HeartbeatRequest ids)  @since=0.13 @upkeep @aside
      throws (1: NoSuchLockException e1, 2: NoSuchTxnException e2, 3: TxnAbortedException e3)
  void unlock(1: UnlockRequest rqst)  @since=0.13 @upkeep @aside
      throws (1: NoSuchLockException e1, 2: TxnOpenException e2)
  ShowLocksResponse show_locks(1: ShowLocksRequest rqst)  @since=0.13 @read @spans

  // Notifications.
  CurrentNotificationEventId get_current_notificationEventId()  @since=1.1 @form=get_current_notification_id @read
  NotificationEventResponse get_next_notification(1: NotificationEventRequest rqst)  @since=1.1 @read @events
  FireEventResponse fire_listener_event(1: FireEventRequest rqst)  @since=1.2 @write
}
