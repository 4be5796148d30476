package bench.runner.kafka;

import static java.util.stream.Collectors.joining;

import bench.api.internal.BrokerProtocol;
import bench.api.internal.ChildSettings;
import bench.core.UsageError;
import bench.core.ledger.CommitBook;
import bench.core.spec.ClusterSpec;
import bench.runner.process.Jvm;
import bench.runner.process.Node;
import bench.runner.process.Nodes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Apache Kafka in a child JVM. */
final class EmbeddedCluster implements Cluster {
    private static final int START_ATTEMPTS = 3;
    /** Less inlining and earlier compiling halve the JIT's work, which on few cores is most of a warm-up. */
    private static final List<String> QUICK_JIT = List.of(
            "-XX:FreqInlineSize=60",
            "-XX:MaxInlineLevel=6",
            "-XX:InlineSmallCode=600",
            "-XX:Tier4LoadFeedback=100",
            "-XX:Tier4InvocationThreshold=2500");

    private static final CommitBook NOBODY = (partition, highWatermark, atMicros) -> {};

    private final ClusterSpec spec;
    private final Node process;
    private final Jvm jvm;
    private final Optional<Zones> zones;

    final ChildSettings started;
    private final Map<Long, CommitBook> watches = new HashMap<>();
    private long watchId;

    private EmbeddedCluster(
            ClusterSpec spec, Node process, Jvm jvm, Optional<Zones> zones, Map<String, String> started) {
        this.spec = spec;
        this.process = process;
        this.jvm = jvm;

        this.started = new ChildSettings(started);
        this.zones = zones;
        zones.ifPresent(own -> own.serve(this.started.text(BrokerProtocol.CLIENT + "bootstrap.servers")));
        process.onSamples(samples -> samples.forEach((watch, partition, highWatermark, unused, atMicros) ->
                watches.getOrDefault(watch, NOBODY).committed(partition, highWatermark, atMicros)));
    }

    static EmbeddedCluster start(ClusterSpec spec, Nodes nodes, String title, Map<String, String> more, Path log) {
        Map<String, String> settings = new HashMap<>(more);
        settings.put(BrokerProtocol.SECURITY, spec.brokers().security());
        settings.put(BrokerProtocol.COUNT, Integer.toString(spec.brokers().count()));
        spec.brokers().port().ifPresent(EmbeddedCluster::refuseIfTaken);
        settings.put(BrokerProtocol.PORT, spec.brokers().port().orElse(0).toString());

        spec.brokers().properties().forEach((key, value) -> settings.put(BrokerProtocol.PROPERTY + key, value));

        for (int attempt = 1; ; attempt++) {
            Optional<Zones> zones = spec.brokers()
                    .zones()
                    .map(own -> new Zones(own, spec.brokers().count()));
            zones.ifPresent(own -> settings.putAll(own.settings));
            Nodes.Launch launch = launch(spec, title, settings, log);
            Node process = nodes.start(launch, spec.stallLimit());
            try {
                return new EmbeddedCluster(spec, process, launch.jvm(), zones, process.awaitStart(spec.startTimeout()));
            } catch (RuntimeException e) {
                process.close();
                zones.ifPresent(Zones::close);
                // Another process took a port between our finding it free and Kafka's binding it.
                if (attempt == START_ATTEMPTS || !String.valueOf(e.getMessage()).contains("BindException")) {
                    throw e;
                }
            }
        }
    }

    static Nodes.Launch launch(ClusterSpec spec, String title, Map<String, String> given, Path log) {
        Map<String, String> settings = new HashMap<>(given);
        if (!spec.brokers().jars().isEmpty()) {
            settings.put(BrokerProtocol.TRY_HOOK, "");
        }
        Jvm jvm = Jvm.of(spec.brokers().jvm(), spec.brokers().quickJit() ? QUICK_JIT : List.of());
        String classPath = BrokerJars.classPath(spec.brokers());
        Path dataParent = spec.brokers().dataParent();
        return new Nodes.Launch(
                title, jvm, classPath, BrokerProtocol.MAIN_CLASS, Map.of(), settings, dataParent, log, List.of());
    }

    private static void refuseIfTaken(int port) {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        } catch (IOException e) {
            throw UsageError.must("--broker-port", "be free on 127.0.0.1", port + " (" + e.getMessage() + ")");
        }
    }

    @Override
    public Optional<Boolean> hasServed(Topics.Topic topic) {
        return Optional.of(hasServed(process, topic));
    }

    @Override
    public List<String> askedTopics() {
        try {
            return Files.readAllLines(process.folder().resolve(BrokerProtocol.ASKED_TOPICS));
        } catch (IOException noneYet) {
            return List.of();
        }
    }

    boolean hasServed(Node broker, Topics.Topic topic) {
        var answer = broker.ask(BrokerProtocol.SERVED, Map.of(BrokerProtocol.TOPIC, topic.name()), spec.startTimeout());
        return Boolean.parseBoolean(answer.get(BrokerProtocol.SERVED));
    }

    @Override
    public Map<String, String> clientProperties() {
        return started.under(BrokerProtocol.CLIENT);
    }

    @Override
    public Map<String, Object> facts() {
        Map<String, Object> facts = new HashMap<>();
        facts.put("broker", "Apache Kafka " + started.text(BrokerProtocol.VERSION));
        facts.put("brokerJava", started.text(BrokerProtocol.JAVA));
        facts.put("brokerJvmFlags", jvm.tuning());
        // Two builds of a checkout have the same version.
        spec.brokers().home().ifPresent(home -> facts.put("brokerCommit", started.text(BrokerProtocol.COMMIT_ID)));
        if (!reportsCommits()) {
            facts.put(NO_COMMITS, started.text(BrokerProtocol.HOOK_MISFIT));
        }
        return facts;
    }

    @Override
    public Optional<Zones> zones() {
        return zones;
    }

    @Override
    public boolean reportsCommits() {
        return !started.has(BrokerProtocol.HOOK_MISFIT);
    }

    @Override
    public Optional<Node> process() {
        return Optional.of(process);
    }

    @Override
    public Runnable watchCommits(Topics.Topic topic, CommitBook listener) {
        if (!reportsCommits()) {
            return () -> {};
        }
        long id = ++watchId;
        watches.put(id, listener);
        watch(process, id, topic.name(), IntStream.range(0, topic.partitions()), topic.replicas());
        return () -> watches.remove(id);
    }

    /** Has a JVM report the commits of these partitions. Takes how many replicas of each it holds. */
    void watch(Node broker, long id, String topic, IntStream partitions, int replicas) {
        Map<String, String> request = Map.of(
                BrokerProtocol.WATCH_ID, Long.toString(id),
                BrokerProtocol.TOPIC, topic,
                BrokerProtocol.PARTITIONS,
                        partitions.mapToObj(Integer::toString).collect(joining(" ")),
                BrokerProtocol.REPLICAS, Integer.toString(replicas));
        broker.ask(BrokerProtocol.WATCH, request, spec.startTimeout());
    }

    @Override
    public boolean healthy() {
        return process.healthy();
    }

    @Override
    public void close() {
        process.close();
        zones.ifPresent(Zones::close);
    }
}
