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
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Hosts the embedded cluster and reports the commits of the topics that it is told to watch. */
public final class BrokerMain implements Child.Service {
    private final ChildSettings settings;
    private volatile @Nullable CommitHook hook;

    private BrokerMain(ChildSettings settings) {
        this.settings = settings;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Child.run(BrokerMain::new);
    }

    @Override
    public Map<String, String> start() throws Exception {
        ListenerSecurity security = ListenerSecurity.of(settings.text(BrokerProtocol.SECURITY), settings.workDir());
        EmbeddedKafka kafka = new EmbeddedKafka(
                settings.number(BrokerProtocol.COUNT),
                settings.number(BrokerProtocol.PORT),
                settings.workDir(),
                settings.under(BrokerProtocol.PROPERTY),
                security);
        kafka.start();

        Properties version = new Properties();
        try (InputStream in = ClassLoader.getSystemResourceAsStream("kafka/kafka-version.properties")) {
            version.load(in);
        }
        Map<String, String> facts = new HashMap<>(Map.of(
                BrokerProtocol.CLIENT + "bootstrap.servers",
                kafka.bootstrapServers(),
                BrokerProtocol.VERSION,
                version.getProperty("version"),
                BrokerProtocol.COMMIT_ID,
                version.getProperty("commitId", "unknown"),
                BrokerProtocol.JAVA,
                JvmMeter.javaVersion()));
        security.client().forEach((key, value) -> facts.put(BrokerProtocol.CLIENT + key, value));
        Map<String, Object> client = new HashMap<>(new ChildSettings(facts).under(BrokerProtocol.CLIENT));
        attachHook(kafka, client).ifPresent(why -> facts.put(BrokerProtocol.HOOK_MISFIT, why));
        return facts;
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
        requireNonNull(hook)
                .watch(
                        values.text(BrokerProtocol.TOPIC),
                        values.number(BrokerProtocol.PARTITIONS),
                        values.number(BrokerProtocol.REPLICAS),
                        (partition, highWatermark, atMicros) ->
                                uplink.sample(id, partition, highWatermark, 0, atMicros));
        return Map.of();
    }

    @Override
    public void stop() {
        // The logs are about to be deleted, so an orderly shutdown would only flush them to disk for nothing.
    }
}
