package bench.core.scenario;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The settings that only {@code throughput} or {@code observe} has, and the lists of those two commands. */
public final class WorkloadSettings {
    public static final int DEFAULT_IN_FLIGHT = 10_000;

    public static final Setting<String> SIDE = new Setting<>(
            "side",
            "SIDE",
            Types.oneOf("consume", "produce"),
            "consume",
            "consume: drain a preloaded topic. produce: send, to the last ack.");
    public static final Setting<Long> WARMUP_MESSAGES = new Setting<>(
            "warmup-messages",
            "N",
            Types.longs(0, 100_000_000_000L),
            null,
            "Messages before the measured ones. Default: as many again.");
    public static final Setting<String> OFFSET_COMMIT = new Setting<>(
            "offset-commit",
            "WHEN",
            Types.oneOf("none", "batch", "each"),
            null,
            "For client and pekko: none, batch (at least once) or each (at most once). Default: none; other frameworks do as they always do.");
    public static final Setting<String> PARSE = new Setting<>(
            "parse", "HOW", Types.oneOf("json", "none"), null, "json, or none to only count records. Default: json.");
    public static final Setting<Integer> IN_FLIGHT = new Setting<>(
            "in-flight",
            "N",
            Types.ints(1, 10_000_000),
            null,
            "The most unanswered sends, at most 10M. Default: 10,000; 1 for --rate sync.");
    public static final Setting<BigDecimal> PRICE_PER_HOUR = new Setting<>(
            "price-per-hour",
            "PRICE",
            Types.PRICE,
            null,
            "The machine's price, such as 0.208; adds millions of messages per cent.");

    public static final Setting<String> INPUT_TOPIC =
            new Setting<>("input-topic", "TOPIC", Types.KAFKA_NAME, null, "The topic that the job reads. Required.");
    public static final Setting<String> OUTPUT_TOPIC =
            ClusterSettings.OUTPUT_TOPIC.described(null, "The topic that the job writes. Required.");
    public static final Setting<String> INPUT_KEY = new Setting<>(
            "input-key",
            "WHAT",
            Types.TEXT,
            "key",
            "key, header:NAME, or JSON fields (firstName,lastName or order.id), whose values are joined by spaces.");
    public static final Setting<String> OUTPUT_KEY =
            new Setting<>("output-key", "WHAT", Types.TEXT, "key", "The same, for the output.");
    public static final Setting<String> OUTPUT_TIME = new Setting<>(
            "output-time",
            "WHICH",
            Types.oneOf("timestamp", "arrival"),
            "timestamp",
            "timestamp: the output record's own. arrival: when bench sees it.");
    public static final Setting<Duration> MATCH_TIMEOUT = new Setting<>(
            "match-timeout", "TIME", Types.durations("100ms", "1h"), "30s", "How long a record waits for its partner.");
    public static final Setting<String> NAME =
            new Setting<>("name", "NAME", Types.FILE_NAME, "observed", "What the result is called.");

    public static final List<Setting<?>> THROUGHPUT = Stream.of(
                    List.<Setting<?>>of(
                            Settings.FRAMEWORK,
                            SIDE,
                            Settings.MESSAGES.described(
                                    null,
                                    "Messages to measure. Default: 5M; 20,000 with --offset-commit each or --rate sync."),
                            WARMUP_MESSAGES,
                            OFFSET_COMMIT,
                            PARSE,
                            Settings.RATE.described(null, "For --side produce: sync or max. Default: max."),
                            IN_FLIGHT,
                            PRICE_PER_HOUR,
                            Settings.FORKS,
                            Settings.PARALLELISM,
                            Settings.PROCESSING_TIME),
                    Settings.DATA,
                    Settings.CLUSTER,
                    Settings.PROCESSES,
                    List.<Setting<?>>of(
                            Settings.EXPECT.described(null, "Such as 'rate>500k'. Exit 3 if a fork misses it.")),
                    Settings.OUTPUT)
            .flatMap(List::stream)
            .toList();

    public static final List<Setting<?>> OBSERVE = Stream.concat(
                    Stream.of(
                            Settings.BOOTSTRAP_SERVER.described(null, "The job's cluster. Required."),
                            ClusterSettings.COMMAND_CONFIG,
                            ClusterSettings.CLIENT_JAR,
                            INPUT_TOPIC,
                            OUTPUT_TOPIC,
                            INPUT_KEY,
                            OUTPUT_KEY,
                            OUTPUT_TIME,
                            MATCH_TIMEOUT,
                            Settings.DURATION.described(null, "How long to observe. Default: until Ctrl-C."),
                            NAME,
                            Settings.START_TIMEOUT.described(
                                    "120s", "How long the cluster may take to answer at the start."),
                            Settings.BLOCK_SIZE,
                            Settings.CONSUMER_PROPERTY.described(null, "A setting of the observing consumer."),
                            Settings.EXPECT.described(
                                    null, "Such as 'append-output.p99<50ms'. Exit 3 if it is missed.")),
                    Settings.OUTPUT.stream())
            .toList();

    private WorkloadSettings() {}
}
