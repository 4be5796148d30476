package bench.runner.kafka;

import bench.core.Text;
import bench.core.UsageError;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** How much of the embedded broker's disk a run may take. */
public final class Disk {
    private static final long MAX_SEGMENT_BYTES = 1L << 30;
    private static final long MIN_SEGMENT_BYTES = 4L << 20;
    /** What a record takes beside its key and value, with its share of a batch's header and the indexes. */
    private static final int RECORD_OVERHEAD_BYTES = 12;

    private Disk() {}

    static Path dataParent(Scenario scenario) {
        return scenario.find(Settings.BROKER_DATA_DIR).orElse(Path.of(System.getProperty("java.io.tmpdir")));
    }

    /** Refuses a folder that cannot be written, and a preload that it cannot hold. */
    public static void check(Scenario scenario, long preloadedMessages, int messageBytes) {
        Path folder = dataParent(scenario);
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw UsageError.must("--broker-data-dir", "be a folder that can be written", folder);
        }
        double bytesEach = (double) recordBytes(scenario, messageBytes) * scenario.get(Settings.REPLICAS);
        long fitting = (long) (0.9 * folder.toFile().getUsableSpace() / bytesEach);
        if (preloadedMessages > fitting) {
            throw UsageError.must(
                    "--messages, with --warmup-messages,",
                    "be at most " + Text.count(fitting) + " to fit in " + folder + " (--broker-data-dir)",
                    Text.count(preloadedMessages));
        }
    }

    /**
     * Watches the free space, and says when sending must stop. A quarter of it stays free, up to a gigabyte, with
     * room for what the producers still hold and for two more of the last interval's writes.
     */
    public static Supplier<String> guard(Scenario scenario, int messageBytes, LongSupplier unanswered) {
        File folder = dataParent(scenario).toFile();
        AtomicLong before = new AtomicLong(folder.getUsableSpace());
        long reserve = Math.min(1L << 30, before.get() / 4);
        long bytesEach = recordBytes(scenario, messageBytes) * scenario.get(Settings.REPLICAS);
        return () -> {
            long free = folder.getUsableSpace();
            long coming = unanswered.getAsLong() * bytesEach + 2 * Math.max(0, before.getAndSet(free) - free);
            return free - coming > reserve
                    ? ""
                    : "the backlog had nearly filled the disk of " + folder + " (--broker-data-dir)";
        };
    }

    public static long recordBytes(Scenario scenario, int messageBytes) {
        return (long) messageBytes + scenario.get(Settings.KEY_SIZE) + RECORD_OVERHEAD_BYTES;
    }

    /**
     * Only whole segments can be deleted, and each new one costs a flush. So they stay at Kafka's 1 GB unless the
     * open ones, of the input, output and background topics, would take over a quarter of the free space.
     */
    public static long segmentBytes(Scenario scenario) {
        String asked = scenario.get(Settings.TOPIC_PROPERTY)
                .getOrDefault(
                        "segment.bytes", scenario.get(Settings.BROKER_PROPERTY).getOrDefault("log.segment.bytes", ""))
                .strip();
        if (asked.matches("\\d{1,10}")) {
            return Long.parseLong(asked);
        }
        long logs = (2L * scenario.get(Settings.PARTITIONS)
                        + scenario.find(Settings.BACKGROUND_PARTITIONS).orElse(0))
                * scenario.get(Settings.REPLICAS);
        return Math.max(
                MIN_SEGMENT_BYTES,
                Math.min(MAX_SEGMENT_BYTES, dataParent(scenario).toFile().getUsableSpace() / 4 / logs));
    }
}
