// Hive 4.0 keeps statistics by engine, can compare and set, and asks who may create an ACID table. It sends some fields
// of partitions without the others, and all constraints at once.
#pragma once

#include "plugins/hive/hive_3_1.hpp"
#include "plugins/hive/partition_specs.hpp"

namespace polyhive::hive {

template <class Self, class Rpc>
class Hive_4_0 : public Hive_3_1<Self, Rpc> {
 public:
  using Hive_3_1<Self, Rpc>::Hive_3_1;

  void insert_table(op::InsertTable& request) {
    this->write(&Rpc::create_table_req, this->template creation_request<thrift::CreateTableRequest>(request.table));
  }

  void store_table(op::StoreTable& request) {
    this->comparing(request, [&] {
      thrift::AlterTableRequest wire;
      wire.__set_dbName(request.database);
      wire.__set_tableName(request.table);
      wire.table = this->template as<thrift::Table>(this->in_catalog(request.definition));
      wire.__set_environmentContext(this->storing(request));
      this->declare_processor(wire);
      if (request.expected_key) {
        wire.__set_expectedParameterKey(*request.expected_key);
        wire.__set_expectedParameterValue(request.expected_value);
      }
      this->write(&Rpc::alter_table_req, this->in_catalog(wire));
    });
  }

  void erase_column_statistics(const op::EraseColumnStatistics& request) {
    this->require_engine(request.engine);
    this->erase_statistics(request, request.engine);
  }

  arrow::Owned<ArrowArray> fetch_partitions(const op::FetchPartitions& request) {
    const std::pair table(request.database, request.table);
    if (!request.wants(PartitionField::storage) && table != unprojectable_) {
      arrow::Owned<ArrowArray> batch;
      if (is_answered([&] { batch = rows_of_specs(project(request)).finish(request); })) return batch;
      unprojectable_ = table;
    }
    return Hive_3_1<Self, Rpc>::fetch_partitions(request);
  }

  std::vector<Constraint> fetch_all_constraints(const op::FetchAllConstraints& request) {
    using enum ConstraintKind;
    thrift::AllTableConstraintsRequest wire;
    wire.dbName = request.database;
    wire.tblName = request.table;
    wire.catName = this->catalog().value_or(default_catalog);
    thrift::SQLAllTableConstraints rows;
    const auto ask = [&] { rows = this->read(&Rpc::get_all_table_constraints, wire).allTableConstraints; };
    if (!is_answered(ask)) {
      fail(ErrorCode::unsupported, "the server gives constraints only by kind");
    }
    std::vector<Constraint> all;
    for (const std::vector<Constraint>& some :
         {group_rows(primary_key, rows.primaryKeys), group_rows(foreign_key, rows.foreignKeys),
          group_rows(unique, rows.uniqueConstraints), group_rows(not_null, rows.notNullConstraints),
          group_rows(default_value, rows.defaultConstraints), group_rows(check, rows.checkConstraints)}) {
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }

 private:
  /// For a call that only saves work. A proxy may lack it, or a server fail in it, as on a table with no location.
  static bool is_answered(const auto& ask) {
    try {
      ask();
      return true;
    } catch (const Failure& failure) {
      if (failure.code() != ErrorCode::version_mismatch && failure.code() != ErrorCode::server_error) throw;
      return false;
    }
  }

  std::vector<thrift::PartitionSpec> project(const op::FetchPartitions& request) {
    Names fields{"values", "createTime", "lastAccessTime", "sd.location"};
    if (request.wants(PartitionField::parameters)) fields.emplace_back("parameters");
    thrift::GetPartitionsRequest wire;
    wire.__set_catName(this->catalog().value_or(default_catalog));
    wire.__set_dbName(request.database);
    wire.__set_tblName(request.table);
    wire.__isset.projectionSpec = wire.__isset.filterSpec = true;
    wire.projectionSpec.__set_fieldList(fields);
    wire.filterSpec.__set_filterMode(thrift::PartitionFilterMode::BY_NAMES);
    wire.filterSpec.__set_filters(request.names);
    return this->read(&Rpc::get_partitions_with_specs, wire).partitionSpec;
  }

  std::pair<std::string, std::string> unprojectable_;  ///< The last table whose projection failed.
};

}  // namespace polyhive::hive
