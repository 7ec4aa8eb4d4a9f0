import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.*;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;

/** What Worker.java does differently with the jars of Hive 4.2. */
final class Release {
  static HiveMetaStoreClient connect(String uri) throws Exception {
    Configuration settings = MetastoreConf.newMetastoreConf();
    settings.set("metastore.thrift.uris", uri);
    return new HiveMetaStoreClient(settings);
  }

  /** All partitions of a table, with the given fields, or with every field if none is given. */
  static List<PartitionSpec> project(HiveMetaStoreClient client, String database, String table, List<String> fields)
      throws Exception {
    GetProjectionsSpec projection = new GetProjectionsSpec();
    projection.setFieldList(fields);
    GetPartitionsRequest request = new GetPartitionsRequest();
    request.setCatName("hive");
    request.setDbName(database);
    request.setTblName(table);
    request.setProjectionSpec(projection);
    request.setFilterSpec(new GetPartitionsFilterSpec());
    return client.getPartitionsWithSpecs(request).getPartitionSpec();
  }
}
