// What the daemon can translate: the methods that modules send, and the other forms in which clients ask for the same.
// README.md explains the marks.

include "metastore.thrift"
include "front_end/requests.thrift"
include "front_end/definitions.thrift"
include "front_end/lookups.thrift"
include "front_end/transactions.thrift"
include "front_end/workloads.thrift"

service ThriftHiveMetastore {
  oneway void shutdown()  @private  // Inherited from fb303. Java's clients send it as they close.
  void flushCache()  @since=2.0 @read @spans

  // Databases. The request of create_database_req has the fields of a Database.
  list<string> get_dataconnectors()  @since=4.0 @read
      throws (1: MetaException e1)
  DataConnector get_dataconnector_req(1: GetDataConnectorRequest request)  @since=4.0 @read
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  GetDatabaseObjectsResponse get_databases_req(1: GetDatabaseObjectsRequest request)  @since=4.1 @read @spans
      throws (1: MetaException e1)
  Database get_database_req(1: GetDatabaseRequest request)  @since=4.0 @form=get_database @cached
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void create_database_req(1: Database database)  @since=4.1 @partly=4.0 @form=create_database @write
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3)
  void alter_database_req(1: AlterDatabaseRequest request)  @since=4.1 @partly=4.0 @form=alter_database @write
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  void drop_database_req(1: DropDatabaseRequest request)  @since=4.0 @form=drop_database @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)

  // Tables.
  list<string> get_tables(1: string database, 2: string pattern)  @cached @database=1
      throws (1: MetaException e1)
  list<string> get_table_names_by_filter(1: string database, 2: string filter, 3: i16 limit)  @read @database=1 @table_filter=2
      throws (1: MetaException e1, 2: InvalidOperationException e2, 3: UnknownDBException e3)
  list<FieldSchema> get_fields_with_environment_context(  @since=1.2 @form=get_fields @cached @database=1 @table=2
      1: string database, 2: string table, 3: EnvironmentContext environment_context)
      throws (1: MetaException e1, 2: UnknownTableException e2, 3: UnknownDBException e3)
  FieldsResponse get_fields_req(1: FieldsRequest request)  @since=4.0 @form=get_fields @cached
      throws (1: MetaException e1, 2: UnknownTableException e2, 3: UnknownDBException e3)
  list<FieldSchema> get_schema(1: string database, 2: string table)  @cached @database=1 @table=2
      throws (1: MetaException e1, 2: UnknownTableException e2, 3: UnknownDBException e3)
  list<FieldSchema> get_schema_with_environment_context(  @since=1.2 @form=get_schema @cached @database=1 @table=2
      1: string database, 2: string table, 3: EnvironmentContext environment_context)
      throws (1: MetaException e1, 2: UnknownTableException e2, 3: UnknownDBException e3)
  FieldsResponse get_schema_req(1: FieldsRequest request)  @since=4.0 @form=get_schema @cached
      throws (1: MetaException e1, 2: UnknownTableException e2, 3: UnknownDBException e3)
  void create_table_with_environment_context(  @form=create_table @write
      1: Table definition, 2: EnvironmentContext environment_context)
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: NoSuchObjectException e4)
  void create_table_with_constraints(  @since=2.1 @removed=3.0 @form=create_table @write
      1: Table definition, 2: list<SQLPrimaryKey> primary_keys, 3: list<SQLForeignKey> foreign_keys)
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: NoSuchObjectException e4)
  void create_table_with_constraints(  @since=3.0 @form=create_table @write
      1: Table definition, 2: list<SQLPrimaryKey> primary_keys, 3: list<SQLForeignKey> foreign_keys,
      4: list<SQLUniqueConstraint> unique_constraints, 5: list<SQLNotNullConstraint> not_null_constraints,
      6: list<SQLDefaultConstraint> default_constraints, 7: list<SQLCheckConstraint> check_constraints)
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: NoSuchObjectException e4)
  void alter_table(1: string database, 2: string table, 3: Table definition)  @write @database=1 @table=2
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  EmptyResponse truncate_table_req(1: TruncateTableRequest request)  @since=4.0 @form=truncate_table @write
      throws (1: MetaException e1)
  void drop_table(1: string database, 2: string name, 3: bool delete_data)  @write @database=1 @table=2
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void drop_table_req(1: DropTableRequest request)  @since=4.1 @partly=4.0 @form=drop_table @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  Table translate_table_dryrun(1: CreateTableRequest request)  @since=4.0 @read
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: NoSuchObjectException e4)
  list<string> get_materialized_views_for_rewriting(1: string db_name)  @since=3.0 @read @database=1
      throws (1: MetaException e1)
  list<Table> get_all_materialized_view_objects_for_rewriting()  @since=4.0 @read @spans
      throws (1: MetaException e1)
  void update_creation_metadata(  @since=3.0 @write @catalog=1 @database=2 @table=3
      1: string catName, 2: string dbname, 3: string tbl_name, 4: CreationMetadata creation_metadata)
      throws (1: MetaException e1, 2: InvalidOperationException e2, 3: UnknownDBException e3)

  // Reading partitions.
  Partition get_partition(1: string database, 2: string table, 3: list<string> values)  @cached @database=1 @table=2
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  Partition get_partition_by_name(  @form=get_partition @cached @database=1 @table=2
      1: string database, 2: string table, 3: string part_name)
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  Partition get_partition_with_auth(  @form=get_partition @cached @database=1 @table=2
      1: string database, 2: string table, 3: list<string> values, 4: string user_name, 5: list<string> group_names)
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  PartitionResponse get_partition_req(1: GetPartitionRequest request)  @since=4.0 @form=get_partition @cached
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<Partition> get_partitions(1: string database, 2: string table, 3: i16 limit)  @cached @database=1 @table=2
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  list<Partition> get_partitions_with_auth(  @form=get_partitions @cached @database=1 @table=2
      1: string database, 2: string table, 3: i16 limit, 4: string user_name, 5: list<string> group_names)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  PartitionsResponse get_partitions_req(1: PartitionsRequest request)  @since=4.0 @form=get_partitions @cached
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  list<Partition> get_partitions_ps(  @form=get_partitions @cached @database=1 @table=2
      1: string database, 2: string table, 3: list<string> values, 4: i16 limit)
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<Partition> get_partitions_ps_with_auth(  @form=get_partitions @cached @database=1 @table=2
      1: string database, 2: string table, 3: list<string> values, 4: i16 limit, 5: string user_name,
      6: list<string> group_names)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  PartitionsResponse get_partitions_ps_with_auth_req(  @since=4.0 @form=get_partitions @cached
      1: GetPartitionsPsWithAuthRequest request)
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<Partition> get_partitions_by_filter(  @form=get_partitions @read @database=1 @table=2 @filter=3
      1: string database, 2: string table, 3: string filter, 4: i16 limit)
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<Partition> get_partitions_by_filter_req(1: GetPartitionsByFilterRequest request)  @since=4.0 @form=get_partitions @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  i32 get_num_partitions_by_filter(  @since=2.1 @read @database=1 @table=2 @filter=3
      1: string database, 2: string table, 3: string filter)
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  PartitionsResponse get_partitions_by_names_req(  @since=4.0 @form=get_partitions_by_names @cached
      1: GetPartitionsByNamesRequest request)
      throws (1: MetaException e1, 2: NoSuchObjectException e2, 3: InvalidObjectException e3)
  list<string> fetch_partition_names_req(1: PartitionsRequest request)  @since=4.1 @partly=4.0 @form=get_partition_names @cached
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  NamesResponse get_partition_names_ps_req(1: GetPartitionNamesPsRequest request)  @since=4.0 @form=get_partition_names @cached
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  PartitionValuesResponse get_partition_values(1: PartitionValuesRequest request)  @since=2.3 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<string> partition_name_to_vals(1: string part_name)  @read @spans
      throws (1: MetaException e1)
  map<string, string> partition_name_to_spec(1: string part_name)  @read @spans
      throws (1: MetaException e1)
  bool partition_name_has_valid_characters(1: list<string> part_vals, 2: bool throw_exception)  @read @spans
      throws (1: MetaException e1)
  list<string> get_partition_names_req(1: PartitionsByExprRequest req)  @since=4.0 @cached
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<PartitionSpec> get_part_specs_by_filter(  @since=0.14 @read @database=1 @table=2 @filter=3
      1: string db_name, 2: string tbl_name, 3: string filter, 4: i32 max_parts)
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<PartitionSpec> get_partitions_pspec(  @since=0.14 @cached @database=1 @table=2 @form=get_part_specs_by_filter
      1: string db_name, 2: string tbl_name, 3: i32 max_parts)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)

  // Changing partitions.
  i32 add_partitions_pspec(1: list<PartitionSpec> new_parts)  @since=0.14 @write
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  Partition add_partition(1: Partition definition)  @write
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  Partition add_partition_with_environment_context(  @form=add_partition @write
      1: Partition definition, 2: EnvironmentContext environment_context)
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  Partition append_partition(1: string database, 2: string table, 3: list<string> values)  @write @database=1 @table=2
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  Partition append_partition_with_environment_context(  @form=append_partition @write @database=1 @table=2
      1: string database, 2: string table, 3: list<string> values, 4: EnvironmentContext environment_context)
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  Partition append_partition_by_name(  @form=append_partition @write @database=1 @table=2
      1: string database, 2: string table, 3: string part_name)
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  Partition append_partition_by_name_with_environment_context(  @form=append_partition @write @database=1 @table=2
      1: string database, 2: string table, 3: string part_name, 4: EnvironmentContext environment_context)
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  Partition append_partition_req(1: AppendPartitionsRequest request)  @since=4.1 @partly=4.0 @form=append_partition @write
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  void alter_partition_with_environment_context(  @since=2.1 @form=alter_partitions @write @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: Partition new_part, 4: EnvironmentContext environment_context)
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  void alter_partition(  @form=alter_partitions @write @database=1 @table=2
      1: string database, 2: string table, 3: Partition definition)
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  EmptyResponse alter_partitions_req(1: AlterPartitionsRequest request)  @since=4.0 @form=alter_partitions @write
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  EmptyResponse rename_partition_req(1: RenamePartitionRequest request)  @since=4.0 @form=rename_partition @write
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  list<Partition> exchange_partitions(  @since=2.0 @write @database=2,4
      1: map<string, string> partition_specs, 2: string source_db, 3: string source_table_name, 4: string dest_db,
      5: string dest_table_name)
      throws (1: MetaException e1, 2: NoSuchObjectException e2, 3: InvalidObjectException e3, 4: InvalidInputException e4)
  bool drop_partition(  @write @database=1 @table=2
      1: string database, 2: string table, 3: list<string> values, 4: bool delete_data)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  bool drop_partition_with_environment_context(  @form=drop_partition @write @database=1 @table=2
      1: string database, 2: string table, 3: list<string> values, 4: bool delete_data,
      5: EnvironmentContext environment)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  bool drop_partition_by_name(  @form=drop_partition @write @database=1 @table=2
      1: string database, 2: string table, 3: string part_name, 4: bool delete_data)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  bool drop_partition_req(1: DropPartitionRequest request)  @since=4.1 @partly=4.0 @form=drop_partition @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)

  // Column statistics.
  AggrStats get_aggr_stats_for(1: PartitionsStatsRequest request)  @since=0.14 @cached
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  bool set_aggr_stats_for(1: SetPartitionsStatsRequest request)  @since=0.14 @form=update_column_statistics @write
      throws (1: NoSuchObjectException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: InvalidInputException e4)
  SuccessResponse update_table_column_statistics_req(  @since=4.0 @form=update_column_statistics @write
      1: SetPartitionsStatsRequest request)
      throws (1: NoSuchObjectException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: InvalidInputException e4)
  SuccessResponse update_partition_column_statistics_req(  @since=4.0 @form=update_column_statistics @write
      1: SetPartitionsStatsRequest request)
      throws (1: NoSuchObjectException e1, 2: InvalidObjectException e2, 3: MetaException e3, 4: InvalidInputException e4)
  bool delete_column_statistics_req(1: DeleteColumnStatisticsRequest request)  @since=4.1 @form=delete_column_statistics @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2, 3: InvalidObjectException e3, 4: InvalidInputException e4)

  // Functions, constraints, indexes and roles.
  GetAllFunctionsResponse get_all_functions()  @since=2.0 @read @spans
      throws (1: MetaException e1)
  GetFunctionsResponse get_functions_req(1: GetFunctionsRequest request)  @since=4.1 @cached
      throws (1: MetaException e1)
  list<string> get_index_names(1: string database, 2: string table, 3: i16 max_indexes)  @removed=3.0 @read @database=1
      throws (1: MetaException e1)
  list<Role> list_roles(1: string principal_name, 2: PrincipalType principal_type)  @read @subject=1
      throws (1: MetaException e1)
  PrincipalPrivilegeSet get_privilege_set(  @read
      1: HiveObjectRef hiveObject, 2: string user_name, 3: list<string> group_names)
      throws (1: MetaException e1)

  // What engines ask as they start.
  WMGetActiveResourcePlanResponse get_active_resource_plan(1: WMGetActiveResourcePlanRequest request)  @since=3.0 @read
      throws (1: MetaException e1)
  NotificationEventsCountResponse get_notification_events_count(  @since=3.0 @read @events
      1: NotificationEventsCountRequest rqst)
}
