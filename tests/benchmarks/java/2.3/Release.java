import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;

/** What Worker.java does differently with the jars of Hive 2.3. */
final class Release {
  static HiveMetaStoreClient connect(String uri) throws Exception {
    HiveConf settings = new HiveConf();
    settings.set("hive.metastore.uris", uri);
    return new HiveMetaStoreClient(settings);
  }

  static List<PartitionSpec> project(HiveMetaStoreClient client, String database, String table, List<String> fields) {
    throw new UnsupportedOperationException("Hive 2.3 sends only whole partitions");
  }
}
