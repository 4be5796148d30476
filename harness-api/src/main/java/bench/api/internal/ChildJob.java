package bench.api.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.api.Feed;
import bench.api.Job;
import bench.api.OffsetCommit;
import bench.api.ProbeHandle;
import bench.api.RemoteCluster;
import bench.api.Subscription;
import bench.api.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** A job as the coordinator described it. */
public final class ChildJob implements Job {
    public static final String ENGINE_CLASS = "engineClass";
    public static final String RUN = "run";
    /** Several have commas between them. */
    public static final String TOPIC = "topic";

    public static final String PARTITIONS = "partitions";
    public static final String PARALLELISM = "parallelism";
    public static final String GROUP = "group";
    public static final String RECOVERS = "recovers";
    public static final String GROUPS = "groups";
    public static final String SUBSCRIPTION = "subscription";
    public static final String PROCESSING_NANOS = "processingNanos";
    public static final String WAIT_NANOS = "waitNanos";
    public static final String CLIENT = "client.";
    public static final String CONSUMER = "consumer.";
    public static final String ENGINE = "engine.";
    public static final String PRODUCER = "producer.";
    /** Goes before the client settings that the coordinator's kafka-clients knows, and an older one may not. */
    public static final String KNOWN = "known.";

    public static final String WORKLOAD = "workload";
    public static final String NAME = "name";
    public static final String OUTPUT_TOPIC = "outputTopic";
    public static final String EXACTLY_ONCE = "exactlyOnce";
    public static final String OFFSET_COMMIT = "offsetCommit";
    public static final String STARTS_AT_END = "startsAtEnd";
    public static final String START_TIMEOUT = "startTimeout";
    public static final String CLUSTER = "cluster";
    public static final String PLUGIN_JAR = "pluginJar.";
    public static final String PARSES = "parses";
    public static final String STAMPS = "stamps";

    public static final String WINDOW = "window";
    public static final String STATE_BYTES = "stateBytes";
    public static final String ROCKS_DB = "rocksDb";
    public static final String REPLICAS = "replicas";
    /** Those of each partition, with spaces between. Set for throughput alone, as are the rest. */
    public static final String MESSAGES = "messages";

    public static final String MESSAGE_BYTES = "messageBytes";
    public static final String KEY_BYTES = "keyBytes";
    public static final String SEED = "seed";
    public static final String IN_FLIGHT = "inFlight";
    public static final String DOCUMENT = "document.";

    private final ChildSettings settings;
    private final int group;
    private final AtomicBoolean failed = new AtomicBoolean();

    ChildJob(ChildSettings settings, int group) {
        this.settings = settings;
        this.group = group;
    }

    /** The name that one of the groups makes of a name that they are all given. */
    public static String nameOfGroup(String name, int group, int groups) {
        return groups == 1 ? name : name + "-" + (group + 1);
    }

    @Override
    public boolean recovers() {
        return settings.has(RECOVERS);
    }

    @Override
    public Duration window() {
        return Duration.parse(settings.text(WINDOW));
    }

    @Override
    public int stateBytes() {
        return settings.number(STATE_BYTES);
    }

    @Override
    public boolean rocksDb() {
        return settings.has(ROCKS_DB);
    }

    @Override
    public int replicas() {
        return settings.number(REPLICAS);
    }

    @Override
    public Subscription subscription() {
        return Subscription.valueOf(settings.text(SUBSCRIPTION));
    }

    @Override
    public String topic() {
        return settings.text(TOPIC).split(",", 2)[0];
    }

    @Override
    public List<String> topics() {
        return List.of(settings.text(TOPIC).split(",", -1));
    }

    @Override
    public int partitions() {
        return settings.number(PARTITIONS);
    }

    @Override
    public int parallelism() {
        return settings.number(PARALLELISM);
    }

    @Override
    public String groupId() {
        return nameOfGroup(settings.text(GROUP), group, settings.number(GROUPS));
    }

    @Override
    public Map<String, String> clientProperties() {
        return settings.under(CLIENT);
    }

    @Override
    public Map<String, String> consumerProperties() {
        Map<String, String> properties = clientProperties();
        // Or a remote task that outlives its fork could bring the deleted topic back.
        properties.put("allow.auto.create.topics", "false");
        if (subscription() == Subscription.CLASSIC || subscription() == Subscription.CONSUMER) {
            properties.put("group.protocol", subscription().word());
        }
        properties.putAll(settings.under(CONSUMER));
        return properties;
    }

    @Override
    public Map<String, String> engineProperties() {
        return settings.under(ENGINE);
    }

    @Override
    public Path workDir() {
        return settings.workDir().resolve(nameOfGroup("job", group, settings.number(GROUPS)));
    }

    @Override
    public ProbeHandle probes() {
        return new LinkedProbes(
                settings.link(),
                settings.text(RUN),
                Long.parseLong(settings.text(PROCESSING_NANOS)),
                Long.parseLong(settings.text(WAIT_NANOS)),
                group,
                settings.number(GROUPS),
                settings.has(MESSAGES) ? counting() : null,
                settings.has(PARSES),
                settings.has(STAMPS),
                topics().size(),
                partitions());
    }

    @Override
    public Workload workload() {
        return Workload.valueOf(settings.text(WORKLOAD));
    }

    @Override
    public Duration startTimeout() {
        return Duration.parse(settings.text(START_TIMEOUT));
    }

    @Override
    public boolean startsAtEnd() {
        return settings.has(STARTS_AT_END);
    }

    @Override
    public Optional<RemoteCluster> cluster() {
        if (!settings.has(CLUSTER)) {
            return Optional.empty();
        }
        List<Path> jars =
                settings.under(PLUGIN_JAR).values().stream().map(Path::of).toList();
        return Optional.of(
                new RemoteCluster(settings.text(CLUSTER), settings.link().host(), jars));
    }

    @Override
    public String uniqueName() {
        return nameOfGroup(settings.text(NAME), group, settings.number(GROUPS));
    }

    @Override
    public String outputTopic() {
        return settings.text(OUTPUT_TOPIC);
    }

    @Override
    public boolean exactlyOnce() {
        return settings.has(EXACTLY_ONCE);
    }

    @Override
    public OffsetCommit offsetCommit() {
        return OffsetCommit.valueOf(settings.text(OFFSET_COMMIT));
    }

    @Override
    public Map<String, String> producerProperties() {
        Map<String, String> properties = clientProperties();
        properties.putAll(settings.under(PRODUCER));
        return properties;
    }

    @Override
    public Feed feed() {
        List<byte[]> documents = settings.under(DOCUMENT).values().stream()
                .map(document -> document.getBytes(UTF_8))
                .toList();
        Payloads payloads = new Payloads(
                settings.text(RUN),
                settings.number(MESSAGE_BYTES),
                documents,
                settings.number(KEY_BYTES),
                Long.parseLong(settings.text(SEED)));
        return new GeneratedFeed(payloads, counting(), Uplink.to(settings.link()), settings.number(IN_FLIGHT));
    }

    private Counting counting() {
        return new Counting(Stream.of(settings.text(MESSAGES).split(" ", -1))
                .map(Long::valueOf)
                .toList());
    }

    @Override
    public void fail(Throwable cause) {
        if (!failed.getAndSet(true)) {
            Child.report(Uplink.to(settings.link()), cause);
        }
    }
}
