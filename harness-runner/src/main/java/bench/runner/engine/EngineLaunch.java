package bench.runner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.api.Subscription;
import bench.api.internal.ChildJob;
import bench.api.internal.ChildSettings;
import bench.api.internal.EngineMain;
import bench.core.spec.EngineSpec;
import bench.core.spec.RunSpec;
import bench.core.spec.ThroughputSpec;
import bench.runner.kafka.Topics;
import bench.runner.process.Jvm;
import bench.runner.process.Node;
import bench.runner.process.Nodes;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Describes an engine's JVM and the job that it is to run. */
public final class EngineLaunch {
    /** An engine property that begins so is for the job's own producer. */
    static final String SINK_PREFIX = "producer.";

    private EngineLaunch() {}

    /** What a fork's topics tell every engine. Takes the mark on its records. */
    public static Map<String, String> jobOn(Topics.Topic topic, String run) {
        return new HashMap<>(Map.of(
                ChildJob.RUN, run,
                ChildJob.TOPIC, topic.name(),
                ChildJob.PARTITIONS, Integer.toString(topic.partitions()),
                ChildJob.REPLICAS, Integer.toString(topic.replicas())));
    }

    /** Takes what only the caller knows: the fork's unique name, {@link #jobOn its topic}, and for throughput the counts. */
    public static Nodes.Launch of(
            EngineDescriptor engine,
            RunSpec spec,
            Map<String, String> client,
            String name,
            Map<String, String> job,
            int instance,
            Path log) {
        EngineSpec own = spec.engine();
        Map<String, String> settings = new HashMap<>(job);
        settings.put(ChildJob.ENGINE_CLASS, engine.value("class"));
        settings.put(ChildJob.NAME, name + (instance == 0 ? "" : "-i" + (instance + 1)));
        settings.put(ChildJob.GROUP, spec.topics().group().orElse(name));
        Subscription subscription = Subscriptions.of(spec, engine).orElse(Subscription.ASSIGN);
        settings.put(ChildJob.SUBSCRIPTION, subscription.name());
        putWork(settings, spec);
        engine.remote(own).ifPresent(address -> settings.put(ChildJob.CLUSTER, address));
        List<String> plugins = spec.cluster().pluginJars().stream()
                .map(jar -> Path.of(jar).toAbsolutePath().toString())
                .toList();
        plugins.forEach(jar -> settings.put(ChildJob.PLUGIN_JAR + plugins.indexOf(jar), jar));
        client.forEach((key, value) -> settings.put(ChildJob.CLIENT + key, value));
        Map<String, String> producer =
                spec.workload().reads() ? sinkProperties(own) : spec.load().producerProperties();
        putClientSettings(settings, ChildJob.PRODUCER, producer, ProducerConfig.configNames());
        Map<String, String> consumer = new HashMap<>(StaticMembers.ofInstance(own.consumerProperties(), instance));
        spec.clientRack().ifPresent(rack -> consumer.putIfAbsent(ConsumerConfig.CLIENT_RACK_CONFIG, rack));
        putClientSettings(settings, ChildJob.CONSUMER, consumer, ConsumerConfig.configNames());
        own.engineProperties().forEach((key, value) -> {
            if (!key.startsWith(SINK_PREFIX)) {
                settings.put(ChildJob.ENGINE + key, value);
            }
        });
        String title = "The " + engine.name() + " engine" + (instance == 0 ? "" : " " + (instance + 1));
        Jvm jvm = Jvm.of(own.jvm(), engine.list("jvm.flags"));
        String classPath = Stream.concat(ClientJars.classPath(own, engine), plugins.stream())
                .collect(joining(File.pathSeparator));
        String main = EngineMain.class.getName();
        return new Nodes.Launch(
                title, jvm, classPath, main, engine.environment(), settings, Nodes.TEMPORARY, log, List.of());
    }

    private static void putWork(Map<String, String> settings, RunSpec spec) {
        EngineSpec own = spec.engine();
        BiConsumer<String, Object> put = (key, value) -> settings.put(key, value.toString());
        put.accept(ChildJob.WORKLOAD, spec.workload().kind());
        put.accept(ChildJob.PARALLELISM, own.parallelism());
        put.accept(ChildJob.GROUPS, spec.topics().groups());
        put.accept(ChildJob.PROCESSING_NANOS, own.processingTime().toNanos());
        put.accept(ChildJob.WAIT_NANOS, own.processingWait().toNanos());
        put.accept(ChildJob.WINDOW, own.window());
        put.accept(ChildJob.STATE_BYTES, own.stateBytes());
        put.accept(ChildJob.START_TIMEOUT, spec.timing().startTimeout());
        Optional<ThroughputSpec> throughput = spec.throughput();
        String commit = throughput.flatMap(ThroughputSpec::offsetCommit).orElse("default");
        put.accept(ChildJob.OFFSET_COMMIT, commit.toUpperCase(Locale.ROOT));
        Map<String, Boolean> switches = new HashMap<>();
        switches.put(ChildJob.EXACTLY_ONCE, own.exactlyOnce());
        switches.put(ChildJob.ROCKS_DB, own.rocksDb());
        switches.put(ChildJob.PARSES, throughput.map(ThroughputSpec::parses).orElse(true));
        switches.put(ChildJob.STARTS_AT_END, spec.topics().borrowed().isPresent());
        switches.put(ChildJob.RECOVERS, spec.faults().any() || spec.faults().instances() > 1);
        switches.put(EngineMain.JOURNAL, spec.faults().restartsEngine());
        switches.keySet().stream().filter(switches::get).forEach(key -> put.accept(key, ""));
    }

    public static Map<String, String> sinkProperties(EngineSpec spec) {
        return new ChildSettings(spec.engineProperties()).under(SINK_PREFIX);
    }

    private static void putClientSettings(
            Map<String, String> settings, String prefix, Map<String, String> properties, Set<String> known) {
        properties.forEach((key, value) -> {
            settings.put(prefix + key, value);
            if (known.contains(key)) {
                settings.put(ChildJob.KNOWN + prefix + key, "");
            }
        });
    }

    /** For a result's environment, from what an engine said when it had started. */
    public static Map<String, Object> facts(Nodes.Launch launch, ChildSettings started) {
        return Map.of(
                "engineJava", started.text(EngineMain.JAVA),
                "engineKafkaClients", started.text(EngineMain.KAFKA_CLIENTS),
                "engineJvmFlags", launch.jvm().tuning());
    }

    /** How often the consumers of a running engine have rebalanced, by their own count. */
    public static String rebalancesOf(Node engine, Duration limit) {
        return requireNonNull(engine.ask(EngineMain.REBALANCES, Map.of(), limit).get(EngineMain.REBALANCES));
    }
}
