// The rest of the protocol: methods that the daemon relays to a backend that has them, and never translates. With the
// file that it includes, this has every method of every release. README.md explains the marks.

include "front_end.thrift"

service ThriftHiveMetastore {
  // Inherited from fb303.
  string getName()  @read
  i32 getStatus()  @read
  string getStatusDetails()  @read
  map<string, i64> getCounters()  @read
  i64 getCounter(1: string key)  @read
  string getOption(1: string key)  @read
  map<string, string> getOptions()  @read
  void setOption(1: string key, 2: string value)  @write
  string getCpuProfile(1: i32 profileDurationInSec)  @read
  i64 aliveSince()  @read
  oneway void reinitialize()  @write

  // Tokens and master keys.
  i32 add_master_key(1: string key)  @since=2.1 @private
      throws (1: MetaException e1)
  bool add_token(1: string token_identifier, 2: string delegation_token)  @since=2.1 @private
  list<string> get_all_token_identifiers()  @since=2.1 @private
  list<string> get_master_keys()  @since=2.1 @private
  string get_token(1: string token_identifier)  @since=2.1 @private
  bool remove_master_key(1: i32 key_seq)  @since=2.1 @private
  bool remove_token(1: string token_identifier)  @since=2.1 @private
  void update_master_key(1: i32 seq_number, 2: string key)  @since=2.1 @private
      throws (1: NoSuchObjectException e1, 2: MetaException e2)

  // Workload management.
  WMAlterResourcePlanResponse alter_resource_plan(1: WMAlterResourcePlanRequest request)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)
  WMAlterPoolResponse alter_wm_pool(1: WMAlterPoolRequest request)  @since=3.0 @write
      throws (1: AlreadyExistsException e1, 2: NoSuchObjectException e2, 3: InvalidObjectException e3, 4: MetaException e4)
  WMAlterTriggerResponse alter_wm_trigger(1: WMAlterTriggerRequest request)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: InvalidObjectException e2, 3: MetaException e3)
  WMCreateOrDropTriggerToPoolMappingResponse create_or_drop_wm_trigger_to_pool_mapping(  @since=3.0 @write
      1: WMCreateOrDropTriggerToPoolMappingRequest request)
      throws (1: AlreadyExistsException e1, 2: NoSuchObjectException e2, 3: InvalidObjectException e3, 4: MetaException e4)
  WMCreateOrUpdateMappingResponse create_or_update_wm_mapping(  @since=3.0 @write
      1: WMCreateOrUpdateMappingRequest request)
      throws (1: AlreadyExistsException e1, 2: NoSuchObjectException e2, 3: InvalidObjectException e3, 4: MetaException e4)
  WMCreateResourcePlanResponse create_resource_plan(1: WMCreateResourcePlanRequest request)  @since=3.0 @write
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3)
  WMCreatePoolResponse create_wm_pool(1: WMCreatePoolRequest request)  @since=3.0 @write
      throws (1: AlreadyExistsException e1, 2: NoSuchObjectException e2, 3: InvalidObjectException e3, 4: MetaException e4)
  WMCreateTriggerResponse create_wm_trigger(1: WMCreateTriggerRequest request)  @since=3.0 @write
      throws (1: AlreadyExistsException e1, 2: NoSuchObjectException e2, 3: InvalidObjectException e3, 4: MetaException e4)
  WMDropResourcePlanResponse drop_resource_plan(1: WMDropResourcePlanRequest request)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)
  WMDropMappingResponse drop_wm_mapping(1: WMDropMappingRequest request)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)
  WMDropPoolResponse drop_wm_pool(1: WMDropPoolRequest request)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)
  WMDropTriggerResponse drop_wm_trigger(1: WMDropTriggerRequest request)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)
  WMGetAllResourcePlanResponse get_all_resource_plans(1: WMGetAllResourcePlanRequest request)  @since=3.0 @read
      throws (1: MetaException e1)
  WMGetResourcePlanResponse get_resource_plan(1: WMGetResourcePlanRequest request)  @since=3.0 @read
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  WMGetTriggersForResourePlanResponse get_triggers_for_resourceplan(  @since=3.0 @read
      1: WMGetTriggersForResourePlanRequest request)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  WMValidateResourcePlanResponse validate_resource_plan(1: WMValidateResourcePlanRequest request)  @since=3.0 @read
      throws (1: NoSuchObjectException e1, 2: MetaException e2)

  // Scheduled queries, statistics of queries, and replication.
  void add_replication_metrics(1: ReplicationMetricList replicationMetricList)  @since=4.0 @write @aside
      throws (1: MetaException e1)
  void add_runtime_stats(1: RuntimeStat stat)  @since=3.0 @write @aside
      throws (1: MetaException e1)
  CmRecycleResponse cm_recycle(1: CmRecycleRequest request)  @since=3.0 @write
      throws (1: MetaException e1)
  ReplicationMetricList get_replication_metrics(1: GetReplicationMetricsRequest rqst)  @since=4.0 @read
      throws (1: MetaException e1)
  list<RuntimeStat> get_runtime_stats(1: GetRuntimeStatsRequest rqst)  @since=3.0 @read
      throws (1: MetaException e1)
  ScheduledQuery get_scheduled_query(1: ScheduledQueryKey scheduleKey)  @since=4.0 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  void scheduled_query_maintenance(1: ScheduledQueryMaintenanceRequest request)  @since=4.0 @write
      throws (1: MetaException e1, 2: NoSuchObjectException e2, 3: AlreadyExistsException e3, 4: InvalidInputException e4)
  ScheduledQueryPollResponse scheduled_query_poll(1: ScheduledQueryPollRequest request)  @since=4.0 @write @aside
      throws (1: MetaException e1)
  void scheduled_query_progress(1: ScheduledQueryProgressInfo info)  @since=4.0 @write @aside
      throws (1: MetaException e1, 2: InvalidOperationException e2)

  // Materialized views.
  LockResponse get_lock_materialization_rebuild(  @since=3.0 @write @acid @database=1 @table=2 @transaction=3
      1: string dbName, 2: string tableName, 3: i64 txnId)
  map<string, Materialization> get_materialization_invalidation_info(  @since=3.0 @removed=3.1 @read @acid @database=1
      1: string dbname, 2: list<string> tbl_names)
      throws (1: MetaException e1, 2: InvalidOperationException e2, 3: UnknownDBException e3)
  Materialization get_materialization_invalidation_info(  @since=3.1 @read @acid @transaction=2
      1: CreationMetadata creation_metadata, 2: string validTxnList)
      throws (1: MetaException e1, 2: InvalidOperationException e2, 3: UnknownDBException e3)
  bool heartbeat_lock_materialization_rebuild(  @since=3.0 @upkeep @aside @acid @database=1 @table=2 @transaction=3
      1: string dbName, 2: string tableName, 3: i64 txnId)

  // Compaction.
  AbortCompactResponse abort_Compactions(1: AbortCompactionRequest rqst)  @since=4.0 @write @acid
  void compact(1: CompactionRequest rqst)  @since=0.13 @write @acid
  CompactionResponse compact2(1: CompactionRequest rqst)  @since=2.2 @write @acid
  list<string> find_columns_with_stats(1: CompactionInfoStruct cr)  @since=4.0 @read @acid
  OptionalCompactionInfoStruct find_next_compact(1: string workerId)  @since=4.0 @write @aside @acid
      throws (1: MetaException e1)
  OptionalCompactionInfoStruct find_next_compact2(1: FindNextCompactRequest rqst)  @since=4.0 @write @aside @acid
      throws (1: MetaException e1)
  GetLatestCommittedCompactionInfoResponse get_latest_committed_compaction_info(  @since=4.0 @read @acid
      1: GetLatestCommittedCompactionInfoRequest rqst)
  void mark_cleaned(1: CompactionInfoStruct cr)  @since=4.0 @write @acid
      throws (1: MetaException e1)
  void mark_compacted(1: CompactionInfoStruct cr)  @since=4.0 @write @acid
      throws (1: MetaException e1)
  void mark_failed(1: CompactionInfoStruct cr)  @since=4.0 @write @acid
      throws (1: MetaException e1)
  void mark_refused(1: CompactionInfoStruct cr)  @since=4.0 @write @acid
      throws (1: MetaException e1)
  void remove_compaction_metrics_data(1: CompactionMetricsDataRequest request)  @since=4.0 @write @acid
      throws (1: MetaException e1)
  void set_hadoop_jobid(1: string jobId, 2: i64 cq_id)  @since=4.0 @write @aside @acid
  ShowCompactResponse show_compact(1: ShowCompactRequest rqst)  @since=0.13 @read @acid
  bool submit_for_cleanup(1: CompactionRequest o1, 2: i64 o2, 3: i64 o3)  @since=4.0 @write @acid
      throws (1: MetaException e1)
  bool update_compaction_metrics_data(1: CompactionMetricsDataStruct data)  @since=4.0 @write @acid
      throws (1: MetaException e1)
  void update_compactor_state(1: CompactionInfoStruct cr, 2: i64 txn_id)  @since=4.0 @write @acid @transaction=2

  // Transactions.
  void abort_txn(1: AbortTxnRequest rqst)  @since=0.13 @write @aside @acid
      throws (1: NoSuchTxnException e1)
  void abort_txns(1: AbortTxnsRequest rqst)  @since=2.1 @write @aside @acid
      throws (1: NoSuchTxnException e1)
  void add_dynamic_partitions(1: AddDynamicPartitions rqst)  @since=1.2 @write @acid
      throws (1: NoSuchTxnException e1, 2: TxnAbortedException e2)
  void add_write_ids_to_min_history(  @since=4.0 @write @aside @acid @transaction=1 @qualified=2
      1: i64 txnId, 2: map<string, i64> writeIds)
      throws (1: MetaException e1)
  WriteNotificationLogResponse add_write_notification_log(1: WriteNotificationLogRequest rqst)  @since=4.0 @write @acid
  WriteNotificationLogBatchResponse add_write_notification_log_in_batch(  @since=4.0 @write @acid
      1: WriteNotificationLogBatchRequest rqst)
  AllocateTableWriteIdsResponse allocate_table_write_ids(1: AllocateTableWriteIdsRequest rqst)  @since=3.0 @write @acid
      throws (1: NoSuchTxnException e1, 2: TxnAbortedException e2, 3: MetaException e3)
  void commit_txn(1: CommitTxnRequest rqst)  @since=0.13 @write @acid
      throws (1: NoSuchTxnException e1, 2: TxnAbortedException e2)
  list<WriteEventInfo> get_all_write_event_info(1: GetAllWriteEventInfoRequest request)  @since=4.0 @read @acid
      throws (1: MetaException e1)
  i64 get_latest_txnid_in_conflict(1: i64 txnId)  @since=4.0 @read @acid @transaction=1
      throws (1: MetaException e1)
  MaxAllocatedTableWriteIdResponse get_max_allocated_table_write_id(  @since=4.0 @read @acid
      1: MaxAllocatedTableWriteIdRequest rqst)
      throws (1: MetaException e1)
  GetOpenTxnsResponse get_open_txns()  @since=0.13 @read @acid
  GetOpenTxnsInfoResponse get_open_txns_info()  @since=0.13 @read @acid
  GetOpenTxnsResponse get_open_txns_req(1: GetOpenTxnsRequest getOpenTxnsRequest)  @since=4.0 @read @acid
  ReplayedTxnsForPolicyResult get_replayed_txns_for_policy(1: string policyName)  @since=4.2 @read @acid
      throws (1: MetaException e1)
  GetValidWriteIdsResponse get_valid_write_ids(1: GetValidWriteIdsRequest rqst)  @since=3.0 @read @acid
      throws (1: NoSuchTxnException e1, 2: MetaException e2)
  HeartbeatTxnRangeResponse heartbeat_txn_range(1: HeartbeatTxnRangeRequest txns)  @since=0.13 @upkeep @aside @acid
  OpenTxnsResponse open_txns(1: OpenTxnRequest rqst)  @since=0.13 @write @aside @acid
  void repl_tbl_writeid_state(1: ReplTblWriteIdStateRequest rqst)  @since=3.0 @write @acid
  void seed_txn_id(1: SeedTxnIdRequest rqst)  @since=4.0 @write @acid
      throws (1: MetaException e1)
  void seed_write_id(1: SeedTableWriteIdsRequest rqst)  @since=4.0 @write @acid
      throws (1: MetaException e1)
  void update_transaction_statistics(1: UpdateTransactionalStatsRequest req)  @since=4.0 @write @acid
      throws (1: MetaException e1)

  // The registry of schemas.
  void add_schema_version(1: SchemaVersion schemaVersion)  @since=3.0 @write
      throws (1: AlreadyExistsException e1, 2: NoSuchObjectException e2, 3: MetaException e3)
  void add_serde(1: SerDeInfo serde)  @since=3.0 @write
      throws (1: AlreadyExistsException e1, 2: MetaException e2)
  void alter_ischema(1: AlterISchemaRequest rqst)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void create_ischema(1: ISchema schema)  @since=3.0 @write
      throws (1: AlreadyExistsException e1, 2: NoSuchObjectException e2, 3: MetaException e3)
  void drop_ischema(1: ISchemaName name)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)
  void drop_schema_version(1: SchemaVersionDescriptor schemaVersion)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  ISchema get_ischema(1: ISchemaName name)  @since=3.0 @read
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  list<SchemaVersion> get_schema_all_versions(1: ISchemaName schemaName)  @since=3.0 @read
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  SchemaVersion get_schema_latest_version(1: ISchemaName schemaName)  @since=3.0 @read
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  SchemaVersion get_schema_version(1: SchemaVersionDescriptor schemaVersion)  @since=3.0 @read
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  FindSchemasByColsResp get_schemas_by_cols(1: FindSchemasByColsRqst rqst)  @since=3.0 @read @spans
      throws (1: MetaException e1)
  SerDeInfo get_serde(1: GetSerdeRequest rqst)  @since=3.0 @read
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void map_schema_version_to_serde(1: MapSchemaVersionToSerdeRequest rqst)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void set_schema_version_state(1: SetSchemaVersionStateRequest rqst)  @since=3.0 @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)

  // Stored procedures and packages.
  void add_package(1: AddPackageRequest request)  @since=4.0 @write
      throws (1: MetaException e1)
  void create_stored_procedure(1: StoredProcedure proc)  @since=4.0 @write
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  void drop_package(1: DropPackageRequest request)  @since=4.0 @write
      throws (1: MetaException e1)
  void drop_stored_procedure(1: StoredProcedureRequest request)  @since=4.0 @write
      throws (1: MetaException e1)
  Package find_package(1: GetPackageRequest request)  @since=4.0 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<string> get_all_packages(1: ListPackageRequest request)  @since=4.0 @read @spans
      throws (1: MetaException e1)
  list<string> get_all_stored_procedures(1: ListStoredProcedureRequest request)  @since=4.0 @read @spans
      throws (1: MetaException e1)
  StoredProcedure get_stored_procedure(1: StoredProcedureRequest request)  @since=4.0 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)

  // Data connectors.
  void alter_dataconnector(1: string name, 2: DataConnector connector)  @since=4.0 @removed=4.1 @partly=4.0 @write
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  void alter_dataconnector_req(1: AlterDataConnectorRequest alterReq)  @since=4.1 @partly=4.0 @write
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  void create_dataconnector(1: DataConnector connector)  @since=4.0 @removed=4.1 @partly=4.0 @write
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3)
  void create_dataconnector_req(1: CreateDataConnectorRequest connectorReq)  @since=4.1 @partly=4.0 @write
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3)
  void drop_dataconnector(1: string name, 2: bool ifNotExists, 3: bool checkReferences)  @since=4.0 @removed=4.1 @partly=4.0 @write @subject=1
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)
  void drop_dataconnector_req(1: DropDataConnectorRequest dropDcReq)  @since=4.1 @partly=4.0 @write
      throws (1: NoSuchObjectException e1, 2: InvalidOperationException e2, 3: MetaException e3)

  // Indexes.
  Index add_index(1: Index new_index, 2: Table index_table)  @removed=3.0 @write
      throws (1: InvalidObjectException e1, 2: AlreadyExistsException e2, 3: MetaException e3)
  void alter_index(  @removed=3.0 @write @database=1
      1: string dbname, 2: string base_tbl_name, 3: string idx_name, 4: Index new_idx)
      throws (1: InvalidOperationException e1, 2: MetaException e2)
  bool drop_index_by_name(  @removed=3.0 @write @database=1
      1: string db_name, 2: string tbl_name, 3: string index_name, 4: bool deleteData)
      throws (1: NoSuchObjectException e1, 2: MetaException e2)
  Index get_index_by_name(1: string db_name, 2: string tbl_name, 3: string index_name)  @removed=3.0 @read @database=1
      throws (1: MetaException e1, 2: NoSuchObjectException e2)

  // Partitions.
  PartitionsByExprResult get_partitions_by_expr(1: PartitionsByExprRequest req)  @since=0.13 @cached
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  PartitionsSpecByExprResult get_partitions_spec_by_expr(1: PartitionsByExprRequest req)  @since=4.0 @cached
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  bool isPartitionMarkedForEvent(  @read @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: map<string, string> part_vals, 4: PartitionEventType eventType)
      throws (1: MetaException e1, 2: NoSuchObjectException e2, 3: UnknownDBException e3, 4: UnknownTableException e4, 5: UnknownPartitionException e5, 6: InvalidPartitionException e6)
  void markPartitionForEvent(  @write @database=1 @table=2
      1: string db_name, 2: string tbl_name, 3: map<string, string> part_vals, 4: PartitionEventType eventType)
      throws (1: MetaException e1, 2: NoSuchObjectException e2, 3: UnknownDBException e3, 4: UnknownTableException e4, 5: UnknownPartitionException e5, 6: InvalidPartitionException e6)

  // Files' metadata.
  CacheFileMetadataResult cache_file_metadata(1: CacheFileMetadataRequest req)  @since=2.1 @write
  ClearFileMetadataResult clear_file_metadata(1: ClearFileMetadataRequest req)  @since=2.0 @write
  GetFileMetadataResult get_file_metadata(1: GetFileMetadataRequest req)  @since=2.0 @read
  GetFileMetadataByExprResult get_file_metadata_by_expr(1: GetFileMetadataByExprRequest req)  @since=2.0 @read
  PutFileMetadataResult put_file_metadata(1: PutFileMetadataRequest req)  @since=2.0 @write

  // The rest.
  bool create_type(1: Type type)  @write
      throws (1: AlreadyExistsException e1, 2: InvalidObjectException e2, 3: MetaException e3)
  bool drop_type(1: string type)  @write
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  string get_metastore_db_uuid()  @since=3.0 @read
      throws (1: MetaException e1)
  PropertyGetResponse get_properties(1: PropertyGetRequest req)  @since=4.0 @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  list<ExtendedTableInfo> get_tables_ext(1: GetTablesExtRequest req)  @since=4.0 @read
      throws (1: MetaException e1)
  Type get_type(1: string name)  @read
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
  map<string, Type> get_type_all(1: string name)  @read
      throws (1: MetaException e1)
  GrantRevokePrivilegeResponse refresh_privileges(  @since=3.0 @removed=3.1 @write
      1: HiveObjectRef objToRefresh, 2: GrantRevokePrivilegeRequest grantRequest)
      throws (1: MetaException e1)
  GrantRevokePrivilegeResponse refresh_privileges(  @since=3.1 @write
      1: HiveObjectRef objToRefresh, 2: string authorizer, 3: GrantRevokePrivilegeRequest grantRequest)
      throws (1: MetaException e1)
  bool set_properties(1: PropertySetRequest req)  @since=4.0 @write
      throws (1: MetaException e1, 2: NoSuchObjectException e2)
}
