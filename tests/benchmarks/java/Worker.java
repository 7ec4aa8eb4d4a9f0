import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.*;

/**
 * Hive's own client as a worker; see clients/worker.hpp.
 *
 * <p>The works are {@code table}, each way to list, and {@code keep:WAY}. A filter is {@code KEY = 'VALUE'} on the
 * second key, or {@code KEY >= 'FIRST' and KEY < 'END'} on the first. Each release has a Release.java in its folder.
 */
public final class Worker {
  private static final short NO_LIMIT = -1;
  private static final int NAMES_PER_CALL = 1000;
  private static final String KEEP = "keep:";
  private static final String AT = "at ";

  private final Map<String, HiveMetaStoreClient> connected = new HashMap<>();
  private final String database;
  private final String table;
  private final List<Partition> kept = new ArrayList<>();
  private HiveMetaStoreClient client;
  private long checksum;

  private Worker(String uri, String database, String table) throws Exception {
    this.database = database;
    this.table = table;
    moveTo(uri);
  }

  private void moveTo(String uri) throws Exception {
    if (!connected.containsKey(uri)) {
      connected.put(uri, Release.connect(uri));
    }
    client = connected.get(uri);
  }

  public static void main(String[] arguments) {
    PrintStream answers = System.out;
    // Hive logs to standard output.
    System.setOut(System.err);
    try {
      Worker worker = new Worker(arguments[0], arguments[1], arguments[2]);
      BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
      for (String line; (line = lines.readLine()) != null; ) {
        if (line.startsWith(AT)) {
          worker.moveTo(line.substring(AT.length()));
          answers.println();
          continue;
        }
        String[] words = (line + " ").split(" ", 3);
        answers.println(worker.obey(words[0], Integer.parseInt(words[1]), words[2].trim()));
      }
    } catch (Throwable failure) {
      failure.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  private String obey(String work, int runs, String filter) throws Exception {
    StringBuilder samples = new StringBuilder();
    for (int run = 0; run < runs; run++) {
      long previous = checksum;
      samples.append(' ').append(work.startsWith(KEEP) ? bytes(work.substring(KEEP.length())) : seconds(work, filter));
      if (run > 0 && checksum != previous) {
        throw new IllegalStateException("two runs read different answers");
      }
    }
    return Long.toUnsignedString(checksum) + samples;
  }

  private double seconds(String work, String filter) throws Exception {
    long start = System.nanoTime();
    checksum = work.equals("table") ? hash(client.getTable(database, table)) : hash(list(work, filter));
    return (System.nanoTime() - start) / 1e9;
  }

  private double bytes(String way) throws Exception {
    long before = heapInUse();
    kept.addAll(list(way, ""));
    checksum = hash(kept);
    long after = heapInUse();
    kept.clear();
    return after - before;
  }

  private static long heapInUse() {
    System.gc();
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private List<Partition> list(String way, String filter) throws Exception {
    switch (way) {
      case "listPartitions":
        return filter.isEmpty()
            ? client.listPartitions(database, table, NO_LIMIT)
            : client.listPartitions(database, table, partialValues(filter), NO_LIMIT);
      case "listPartitionsByFilter":
        return client.listPartitionsByFilter(database, table, filter, NO_LIMIT);
      case "listPartitionSpecs":
        return unwrap(
            (filter.isEmpty()
                    ? client.listPartitionSpecs(database, table, NO_LIMIT)
                    : client.listPartitionSpecsByFilter(database, table, filter, NO_LIMIT))
                .toPartitionSpec());
      case "getPartitionsWithSpecs":
        return unwrap(Release.project(client, database, table, Arrays.asList()));
      case "project":
        return unwrap(Release.project(client, database, table, Arrays.asList("values", "parameters", "sd.location")));
      case "getPartitionsByNames":
        return byNames(names(filter));
      default:
        throw new IllegalArgumentException(way);
    }
  }

  /** Copies less than the client's own iterator: no descriptor, and only what the checksum reads. */
  private static List<Partition> unwrap(List<PartitionSpec> specs) {
    List<Partition> partitions = new ArrayList<>();
    for (PartitionSpec spec : specs) {
      if (spec.isSetPartitionList()) {
        partitions.addAll(spec.getPartitionList().getPartitions());
        continue;
      }
      for (PartitionWithoutSD shared : spec.getSharedSDPartitionSpec().getPartitions()) {
        Partition partition = new Partition();
        partition.setValues(shared.getValues());
        partition.setParameters(shared.getParameters());
        partition.setSd(new StorageDescriptor());
        partition.getSd().setLocation(spec.getRootPath() + shared.getRelativePath());
        partitions.add(partition);
      }
    }
    return partitions;
  }

  private static List<String> partialValues(String equality) {
    return Arrays.asList("", equality.split("'")[1]);
  }

  private List<String> names(String filter) throws Exception {
    if (filter.contains(" = ")) {
      return client.listPartitionNames(database, table, partialValues(filter), NO_LIMIT);
    }
    List<String> names = client.listPartitionNames(database, table, NO_LIMIT);
    if (!filter.isEmpty()) {
      names.removeIf(inRange(filter).negate());
    }
    return names;
  }

  private static Predicate<String> inRange(String range) {
    String[] pieces = range.split("'");
    return name -> {
      String value = name.substring(name.indexOf('=') + 1, name.indexOf('/'));
      return value.compareTo(pieces[1]) >= 0 && value.compareTo(pieces[3]) < 0;
    };
  }

  private List<Partition> byNames(List<String> names) throws Exception {
    List<Partition> partitions = new ArrayList<>();
    for (int first = 0; first < names.size(); first += NAMES_PER_CALL) {
      List<String> batch = names.subList(first, Math.min(first + NAMES_PER_CALL, names.size()));
      partitions.addAll(client.getPartitionsByNames(database, table, batch));
    }
    return partitions;
  }

  private static long hash(List<Partition> partitions) {
    long sum = 0;
    for (Partition partition : partitions) {
      long chain = hash(0, partition.getSd().getLocation());
      for (String value : partition.getValues()) {
        chain = hash(chain, value);
      }
      sum += hash(chain + hash(partition.getParameters()), "");
    }
    return sum;
  }

  private static long hash(Table table) {
    long sum = hash(0, table.getSd().getLocation()) + hash(table.getParameters());
    for (FieldSchema column : table.getSd().getCols()) {
      sum += hash(hash(0, column.getName()), column.getType());
    }
    return sum;
  }

  private static long hash(Map<String, String> parameters) {
    long sum = 0;
    for (Map.Entry<String, String> entry : parameters.entrySet()) {
      sum += hash(hash(0, entry.getKey()), entry.getValue());
    }
    return sum;
  }

  /** That of clients/checksum.hpp, for ASCII. */
  private static long hash(long seed, String text) {
    int size = text.length();
    seed += size;
    if (size < 8) {
      long word = 0;
      for (int at = 0; at < size; at++) {
        word = word << 8 | text.charAt(at);
      }
      return mix(seed, word);
    }
    for (int at = 0; at + 8 < size; at += 8) {
      seed = mix(seed, wordAt(text, at));
    }
    return mix(seed, wordAt(text, size - 8));
  }

  private static long wordAt(String text, int at) {
    long word = 0;
    for (int offset = 7; offset >= 0; offset--) {
      word = word << 8 | text.charAt(at + offset);
    }
    return word;
  }

  private static long mix(long seed, long word) {
    long product = (seed ^ word) * 0x9e3779b97f4a7c15L;
    return product ^ product >>> 32;
  }
}
