// Hive 0.12, the oldest release. Every operation starts here, if only as Missing.
#pragma once

#include <algorithm>

#include "plugins/hive/base.hpp"
#include "plugins/hive/chosen_names.hpp"

namespace polyhive::hive {

template <class Self, class Rpc>
class Hive_0_12 : public Base<Self, Rpc> {
 public:
  using Base<Self, Rpc>::Base;

  // Settings

  std::optional<std::string> get_server_setting(const op::GetServerSetting& request) {
    const std::string unset = "polyhive: the setting has no value";
    std::string value = this->read(&Rpc::get_config_value, request.name, unset);
    return value == unset ? std::nullopt : std::optional(std::move(value));
  }

  static constexpr Missing get_connection_setting{"getMetaConf", "0.14 or later"};
  static constexpr Missing set_connection_setting{"setMetaConf", "0.14 or later"};

  // Delegation tokens. Asking for one counts as a read, since a token whose reply is lost just expires unused.

  std::string get_delegation_token(const op::GetDelegationToken& request) {
    const std::string& user = this->context().user;
    return this->read(&Rpc::get_delegation_token, request.owner.value_or(user), request.renewer.value_or(user));
  }

  std::int64_t renew_delegation_token(const op::RenewDelegationToken& request) {
    return this->read(&Rpc::renew_delegation_token, request.token);
  }

  void cancel_delegation_token(const op::CancelDelegationToken& request) {
    this->write(&Rpc::cancel_delegation_token, request.token);
  }

  // Catalogs and databases

  static constexpr Missing list_catalogs{"get_catalogs", "3.0 or later"};
  static constexpr Missing get_catalog{"get_catalog", "3.0 or later"};
  static constexpr Missing create_catalog{"create_catalog", "3.0 or later"};
  static constexpr Missing alter_catalog{"alter_catalog", "3.1 or later"};
  static constexpr Missing drop_catalog{"drop_catalog", "3.0 or later"};

  Names list_databases(const op::ListDatabases&) {
    if (this->catalog()) return this->read(&Rpc::get_databases, this->qualified(""));
    return this->read(&Rpc::get_all_databases);
  }

  Database get_database(const op::GetDatabase& request) {
    return this->template as<Database>(this->read(&Rpc::get_database, this->qualified(request.database)));
  }

  void create_database(op::CreateDatabase& request) {
    this->write(&Rpc::create_database, this->in_catalog(request.database));
  }

  /// From 4.0 a server shows a database's usual folder in place of any other in its managed warehouse. Written back,
  /// that would replace the stored location, which an absent one leaves as it is.
  void alter_database(op::AlterDatabase& request) {
    Database& database = this->in_catalog(request.database);
    std::optional<std::string> shown;
    if (this->session().server_is_at_least("4.0")) shown = this->self().get_database({database.name}).location;
    if (database.location == shown) database.location.reset();
    this->write(&Rpc::alter_database, this->qualified(database.name), database);
    if (!shown || !database.location || this->self().get_database({database.name}).location != shown) return;
    fail(ErrorCode::outcome_unknown,
         "the server took the location {} but still shows {}, as it does for any location in its managed warehouse",
         *database.location, *shown);
  }

  void drop_database(const op::DropDatabase& request) {
    this->write(&Rpc::drop_database, this->qualified(request.database), !request.keep_data, request.cascade);
  }

  // Tables

  Names list_tables(const op::ListTables& request) {
    if (request.type) return this->self().tables_of_type(request.database, *request.type);
    return this->read(&Rpc::get_all_tables, this->qualified(request.database));
  }

  Names tables_of_type(const std::string& database, const std::string& type) {
    Names names;
    for (TableSummary& table : this->self().summarize(database)) {
      if (table.type == type) names.push_back(std::move(table.name));
    }
    return names;
  }

  /// The host passes one database's name as the pattern.
  Emulated<std::vector<TableSummary>> list_table_summaries(const op::ListTableSummaries& request) {
    return {summarize(request.database_pattern)};
  }

  std::vector<TableSummary> summarize(const std::string& database) {
    constexpr std::ptrdiff_t tables_per_call = 100;
    const Names names = list_tables({database});
    std::vector<TableSummary> summaries;
    for (auto next = names.begin(); next != names.end();) {
      const auto first = std::exchange(next, next + std::min(tables_per_call, names.end() - next));
      for (Table& table : this->self().get_tables({database, {first, next}}).tables) {
        summaries.push_back({database, table.name, table.type});
        if (table.parameters.contains("comment")) summaries.back().comment = table.parameters["comment"];
      }
    }
    return summaries;
  }

  Table get_table(const op::GetTable& request) {
    return this->template as<Table>(this->read(&Rpc::get_table, this->qualified(request.database), request.table));
  }

  op::GetTables::Response get_tables(const op::GetTables& request) {
    return {this->template as<std::vector<Table>>(
        this->read(&Rpc::get_table_objects_by_name, this->qualified(request.database), request.tables))};
  }

  std::vector<Column> fetch_serde_columns(const op::FetchSerdeColumns& request) {
    return this->template as<std::vector<Column>>(
        this->read(&Rpc::get_fields, this->qualified(request.database), request.table));
  }

  void insert_table(op::InsertTable& request) { this->write(&Rpc::create_table, this->in_catalog(request.table)); }

  void store_table(op::StoreTable& request) {
    if (request.cascade) this->session().require_release("1.1", "alter_table_with_cascade");
    if (keeps_figures(request)) protect_figures(request);
    this->write(&Rpc::alter_table_with_environment_context, this->qualified(request.database), request.table,
                request.definition, environment(altering(request)));
  }

  static constexpr Missing truncate_table{"truncate_table", "3.0 or later"};

  void drop_table(const op::DropTable& request) {
    this->write(&Rpc::drop_table_with_environment_context, this->qualified(request.database), request.table,
                !request.keep_data, purging(request.purge, "0.14"));
  }

  // Partitions

  sdk::Encoded fetch_partition_names(const op::FetchPartitionNames& request) {
    const std::string database = this->qualified(request.database);
    const auto fetch = [&](const Names& values) {
      return values.empty()
                 ? this->read_names(&Rpc::get_partition_names, database, request.table, no_limit).cbor
                 : this->read_names(&Rpc::get_partition_names_ps, database, request.table, values, no_limit).cbor;
    };
    std::optional<std::string> chosen;
    if (request.choice) chosen = fetch_chosen_names(request.values, *request.choice, fetch);
    return {chosen ? *std::move(chosen) : fetch(request.values)};
  }

  arrow::Owned<ArrowArray> fetch_partitions(const op::FetchPartitions& request) {
    return this->read_partitions(request, &Rpc::get_partitions_by_names, this->qualified(request.database),
                                 request.table, request.names);
  }

  void add_partitions(const op::AddPartitions& request) {
    this->catalog();
    if (!request.if_not_exists) return void(this->write(&Rpc::add_partitions, request.partitions));
    for (const Partition& partition : request.partitions) {
      succeeds_unless(ErrorCode::already_exists, [&] { this->write(&Rpc::add_partitions, std::vector{partition}); });
    }
  }

  void alter_partitions(op::AlterPartitions& request) {
    const std::string database = this->qualified(request.database);
    if (!this->session().server_is_at_least("2.1")) {
      for (Partition& partition : request.partitions) {
        if (keeps_figures(request)) protect_figures(partition.parameters);
      }
      return this->write(&Rpc::alter_partitions, database, request.table, request.partitions);
    }
    // A later server leaves statistics alone only if the context says so, and this is the one call here that has one.
    for (const Partition& partition : request.partitions) {
      this->write(&Rpc::alter_partition_with_environment_context, database, request.table, partition,
                  environment(altering(request)));
    }
  }

  void move_partition(op::MovePartition& request) {
    this->write(&Rpc::rename_partition, this->qualified(request.database), request.table, request.values,
                this->in_catalog(request.definition));
  }

  void exchange_partitions(const op::ExchangePartitions& request) {
    this->write(&Rpc::exchange_partition, request.spec, this->qualified(request.database), request.table,
                this->qualified(request.target_database), request.target_table);
  }

  /// The host passes stored names only, and has dealt with those that are missing.
  Emulated<> drop_partitions(const op::DropPartitions& request) {
    for (const std::string& name : request.names) {
      succeeds_unless(ErrorCode::not_found, [&] {
        this->write(&Rpc::drop_partition_by_name_with_environment_context, this->qualified(request.database),
                    request.table, name, !request.keep_data, purging(request.purge, "1.2"));
      });
    }
    return {};
  }

  // Column statistics

  Emulated<op::FetchColumnStatistics::Response> fetch_column_statistics(const op::FetchColumnStatistics& request) {
    require_engine(request.engine);
    const std::string database = this->qualified(request.database);
    op::FetchColumnStatistics::Response found;
    for (const std::string& partition : request.partitions.empty() ? Names{""} : request.partitions) {
      for (const std::string& column : request.columns) {
        try {
          const auto stored =
              partition.empty()
                  ? this->read(&Rpc::get_table_column_statistics, database, request.table, column)
                  : this->read(&Rpc::get_partition_column_statistics, database, request.table, partition, column);
          for (const auto& one : stored.statsObj) found[partition].push_back(this->template as<ColumnStatistics>(one));
        } catch (const Failure& failure) {
          // From 0.13 a server says "none" with a null result.
          if (failure.code() != ErrorCode::not_found && failure.reason() != Reason::no_result) throw;
        }
      }
    }
    return {std::move(found)};
  }

  void store_column_statistics(op::StoreColumnStatistics& request) {
    for (ColumnStatistics& column : request.statistics.columns) {
      // 0.13 stores statistics of "decimal(10,2)", and then hangs up on everyone who reads them.
      if (column.data.decimal && !this->session().server_is_at_least("0.14")) column.type = "decimal";
    }
    const bool of_table = this->in_catalog(request.statistics.subject).is_table_level;
    this->expect_success(
        this->write(of_table ? &Rpc::update_table_column_statistics : &Rpc::update_partition_column_statistics,
                    request.statistics));
  }

  void erase_column_statistics(const op::EraseColumnStatistics& request) {
    require_engine(request.engine);
    erase_statistics(request);
  }

  // Functions, constraints and indexes

  static constexpr Missing list_functions{"get_functions", "0.13 or later"};
  static constexpr Missing get_function{"get_function", "0.13 or later"};
  static constexpr Missing create_function{"create_function", "0.13 or later"};
  static constexpr Missing alter_function{"alter_function", "0.13 or later"};
  static constexpr Missing drop_function{"drop_function", "0.13 or later"};
  static constexpr Missing get_constraints{"get_primary_keys", "2.1 or later"};
  static constexpr Missing add_constraint{"add_primary_key", "2.1 or later"};
  static constexpr Missing drop_constraint{"drop_constraint", "2.1 or later"};

  std::vector<Index> list_indexes(const op::ListIndexes& request) {
    return this->template as<std::vector<Index>>(
        this->read(&Rpc::get_indexes, this->qualified(request.database), request.table, no_limit));
  }

  // Roles and privileges

  Names list_roles(const op::ListRoles&) { return this->read(&Rpc::get_role_names); }

  void create_role(const op::CreateRole& request) {
    thrift::Role role;
    role.__set_roleName(request.role);
    role.__set_ownerName(this->context().user);
    this->expect_success(this->write(&Rpc::create_role, role));
  }

  void drop_role(const op::DropRole& request) { this->expect_success(this->write(&Rpc::drop_role, request.role)); }

  void grant_role(const op::GrantRole& request) {
    const Principal grantor = request.grantor.value_or(Principal{this->context().user});
    this->expect_success(this->write(&Rpc::grant_role, request.role, request.principal.name, request.principal.type,
                                     grantor.name, grantor.type, request.grant_option));
  }

  void revoke_role(const op::RevokeRole& request) {
    if (request.grant_option_only) this->session().require_release("0.14", "grant_revoke_role");
    this->expect_success(this->write(&Rpc::revoke_role, request.role, request.principal.name, request.principal.type));
  }

  static constexpr Missing list_role_grants{"get_role_grants_for_principal", "0.13 or later"};
  static constexpr Missing list_role_members{"get_principals_in_role", "0.13 or later"};

  void grant_privileges(op::GrantPrivileges& request) {
    this->expect_success(this->write(&Rpc::grant_privileges, bag(request.privileges)));
  }

  void revoke_privileges(op::RevokePrivileges& request) {
    if (request.grant_option_only) this->session().require_release("0.14", "grant_revoke_privileges");
    this->expect_success(this->write(&Rpc::revoke_privileges, bag(request.privileges)));
  }

  std::vector<Privilege> list_privileges(op::ListPrivileges& request) {
    const auto object = this->template as<thrift::HiveObjectRef>(this->in_catalog(request.object));
    if (!request.principal) {
      this->session().require_release("0.13", "listing everyone's privileges");
      this->session().exchange().omit_arguments({1, 2});  // A null principal is everyone.
    }
    const Principal principal = request.principal.value_or(Principal{});
    return this->template as<std::vector<Privilege>>(
        this->read(&Rpc::list_privileges, principal.name, principal.type, object));
  }

  // Locks and notifications

  static constexpr Missing lock{"lock", "0.13 or later"};
  static constexpr Missing check_lock{"check_lock", "0.13 or later"};
  static constexpr Missing heartbeat_lock{"heartbeat", "0.13 or later"};
  static constexpr Missing unlock{"unlock", "0.13 or later"};
  static constexpr Missing list_locks{"show_locks", "0.13 or later"};
  static constexpr Missing get_latest_notification_id{"get_current_notificationEventId", "1.1 or later"};
  static constexpr Missing get_notifications{"get_next_notification", "1.1 or later"};
  static constexpr Missing fire_insert_event{"fire_listener_event", "1.2 or later"};

 protected:
  /// Releases before `since` would move the data to the trash all the same.
  thrift::EnvironmentContext purging(bool purge, std::string_view since) {
    if (!purge) return environment({});
    this->session().require_release(since, "purging");
    return environment({{"ifPurge", "TRUE"}});
  }

  /// Whether the server recounts files and forgets the row count on an alteration, whatever the call's context says.
  bool recounts() {
    if (this->session().server_is_at_least("2.1") || !this->session().server_is_at_least("0.13")) return false;
    return equal_ignoring_case(this->read(&Rpc::get_config_value, "hive.stats.autogather", "true"), "true");
  }

  /// A server that recounts obeys markers among the parameters, and removes them. Before 1.2 the only marker also
  /// declares the figures accurate, and queries are answered from accurate figures, so stale ones are left to be
  /// forgotten.
  void protect_figures(op::StoreTable& request) {
    Table& table = request.definition;
    if (!table.partition_keys.empty() || table.type == table_type::view || !recounts()) return;
    const auto is_new = [&](const char* key) { return std::ranges::count(request.new_figures, key) > 0; };
    if (this->session().server_is_at_least("1.2")) {
      table.parameters["DO_NOT_UPDATE_STATS"] = "true";
    } else if (is_new("numFiles") || is_new("totalSize")) {
      this->session().require_release("1.2", "a table's file count and total size");
    } else if (const auto accurate = table.parameters.find("COLUMN_STATS_ACCURATE");
               !request.new_figures.empty() || (accurate != table.parameters.end() && accurate->second == "true")) {
      table.parameters[measured_marker] = "true";
    }
  }

  /// A partition is recounted only while it lacks a file count, and then a row count can only be the caller's own.
  void protect_figures(Parameters& parameters) {
    const bool counted = parameters.contains("numFiles") && parameters.contains("totalSize");
    const bool measured = parameters.contains("numRows") || parameters.contains("rawDataSize");
    if (!counted && measured && recounts()) parameters[measured_marker] = "true";
  }

  static constexpr const char* measured_marker = "STATS_GENERATED_VIA_STATS_TASK";

  void require_engine(const std::string& engine) {
    if (engine != "hive") this->session().require_release("4.0", "the statistics of another engine");
  }

  template <class... Engine>
  void erase_statistics(const op::EraseColumnStatistics& request, const Engine&... engine) {
    const std::string database = this->qualified(request.database);
    this->expect_success(request.partition ? this->write(&Rpc::delete_partition_column_statistics, database,
                                                         request.table, *request.partition, request.column, engine...)
                                           : this->write(&Rpc::delete_table_column_statistics, database, request.table,
                                                         request.column, engine...));
  }

  thrift::PrivilegeBag bag(std::vector<Privilege>& privileges) {
    for (Privilege& privilege : privileges) this->in_catalog(privilege.object);
    thrift::PrivilegeBag bag;
    bag.__set_privileges(this->template as<std::vector<thrift::HiveObjectPrivilege>>(privileges));
    return bag;
  }
};

}  // namespace polyhive::hive
