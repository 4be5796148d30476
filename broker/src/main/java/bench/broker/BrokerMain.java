package bench.broker;

import static java.util.Objects.requireNonNull;

import bench.api.internal.BrokerProtocol;
import bench.api.internal.Causes;
import bench.api.internal.Child;
import bench.api.internal.ChildSettings;
import bench.api.internal.Frame;
import bench.api.internal.JvmMeter;
import bench.api.internal.Uplink;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Hosts the embedded cluster, or one node of it, and reports the commits of the topics that it is told to watch. */
public final class BrokerMain implements Child.Service {
    private final ChildSettings settings;
    private volatile @Nullable EmbeddedKafka kafka;
    private volatile @Nullable CommitHook hook;

    private BrokerMain(ChildSettings settings) {
        this.settings = settings;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Child.run(BrokerMain::new);
    }

    @Override
    public Map<String, String> start() throws Exception {
        return settings.has(BrokerProtocol.CLUSTER_ID) ? joinCluster() : foundCluster();
    }

    private Map<String, String> joinCluster() throws IOException, ReflectiveOperationException {
        EmbeddedKafka started = startNodes(
                List.of(settings.under(BrokerProtocol.NODE)), settings.text(BrokerProtocol.CLUSTER_ID), List.of());
        if (!settings.has(BrokerProtocol.TRY_HOOK)) {
            hook = new CommitHook(started.servers());
        }
        return Map.of();
    }

    private Map<String, String> foundCluster() throws IOException, GeneralSecurityException, InterruptedException {
        boolean apart = settings.has(BrokerProtocol.APART);
        ListenerSecurity security = ListenerSecurity.of(settings.text(BrokerProtocol.SECURITY), settings.workDir());
        Layout layout = new Layout(
                        settings.number(BrokerProtocol.COUNT),
                        settings.number(BrokerProtocol.PORT),
                        apart,
                        settings.under(BrokerProtocol.PROPERTY),
                        security)
                .inZones(settings);
        String clusterId = Uuid.randomUuid().toString();
        EmbeddedKafka started =
                startNodes(apart ? List.of(layout.node(0)) : layout.brokers(), clusterId, security.formatArguments());
        Map<String, String> facts = versions();
        facts.put(BrokerProtocol.CLIENT + "bootstrap.servers", layout.bootstrapServers());
        security.client().forEach((key, value) -> facts.put(BrokerProtocol.CLIENT + key, value));
        if (!apart) {
            Map<String, Object> client = new HashMap<>(new ChildSettings(facts).under(BrokerProtocol.CLIENT));
            attachHook(started, client).ifPresent(why -> facts.put(BrokerProtocol.HOOK_MISFIT, why));
            return facts;
        } else if (settings.has(BrokerProtocol.TRY_HOOK)) {
            facts.put(
                    BrokerProtocol.HOOK_MISFIT,
                    "it is not the bundled one, and the hook cannot be tried where each broker has its own process");
        }
        facts.put(BrokerProtocol.CLUSTER_ID, clusterId);
        for (Map<String, String> node : layout.brokers()) {
            node.forEach((key, value) -> facts.put(BrokerProtocol.NODE + node.get("node.id") + "." + key, value));
        }
        return facts;
    }

    private EmbeddedKafka startNodes(List<Map<String, String>> nodes, String clusterId, List<String> formatArguments)
            throws IOException {
        EmbeddedKafka started = new EmbeddedKafka(nodes, settings.workDir(), clusterId, formatArguments);
        started.start();
        kafka = started;
        return started;
    }

    private static Map<String, String> versions() throws IOException {
        Properties version = new Properties();
        try (InputStream in = ClassLoader.getSystemResourceAsStream("kafka/kafka-version.properties")) {
            version.load(in);
        }
        return new HashMap<>(Map.of(
                BrokerProtocol.VERSION, version.getProperty("version"),
                BrokerProtocol.COMMIT_ID, version.getProperty("commitId", "unknown"),
                BrokerProtocol.JAVA, JvmMeter.javaVersion()));
    }

    /** Returns why there can be no commit times, if there cannot. */
    private Optional<String> attachHook(EmbeddedKafka kafka, Map<String, Object> client) throws InterruptedException {
        try {
            CommitHook attached = new CommitHook(kafka.servers());
            hook = attached;
            return settings.has(BrokerProtocol.TRY_HOOK)
                    ? HookTrial.misfit(attached, client, kafka.servers().size())
                    : Optional.empty();
        } catch (ReflectiveOperationException | LinkageError | ClassCastException e) {
            return Optional.of("its insides differ (" + Causes.describe(e) + ")");
        } catch (ExecutionException | TimeoutException e) {
            return Optional.of("it could not be tried (" + Causes.describe(e) + ")");
        }
    }

    @Override
    public Map<String, String> obey(Frame.Note command)
            throws InterruptedException, TimeoutException, JMException, ReflectiveOperationException {
        if (command.kind().equals(BrokerProtocol.SHUT_DOWN)) {
            requireNonNull(kafka).servers().forEach(KafkaRaftServer::shutdown);
            return Map.of();
        }
        ChildSettings values = new ChildSettings(command.values());
        return command.kind().equals(BrokerProtocol.SERVED)
                ? Map.of(BrokerProtocol.SERVED, Boolean.toString(hasServed(values.text(BrokerProtocol.TOPIC))))
                : watch(values);
    }

    /** The metric leaves out what the followers fetch. */
    private static boolean hasServed(String topic) throws JMException {
        MBeanServer metrics = ManagementFactory.getPlatformMBeanServer();
        ObjectName bytes = new ObjectName("kafka.server:type=BrokerTopicMetrics,name=BytesOutPerSec,topic=" + topic);
        return metrics.isRegistered(bytes) && (Long) metrics.getAttribute(bytes, "Count") > 0;
    }

    private Map<String, String> watch(ChildSettings values)
            throws InterruptedException, TimeoutException, ReflectiveOperationException {
        int id = values.number(BrokerProtocol.WATCH_ID);
        Uplink uplink = Uplink.to(settings.link());
        String[] numbers = values.text(BrokerProtocol.PARTITIONS).split(" ", -1);
        List<Integer> partitions = Stream.of(numbers)
                .filter(number -> !number.isEmpty())
                .map(Integer::valueOf)
                .toList();
        int replicas = values.number(BrokerProtocol.REPLICAS);
        CommitHook.Listener listener =
                (partition, highWatermark, atMicros) -> uplink.sample(id, partition, highWatermark, 0, atMicros);
        requireNonNull(hook).watch(values.text(BrokerProtocol.TOPIC), partitions, replicas, listener);
        return Map.of();
    }

    @Override
    public void stop() {
        // The logs are about to be deleted, so an orderly shutdown would only flush them to disk for nothing.
    }
}
