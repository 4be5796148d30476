package bench.api.internal;

import static java.util.Objects.requireNonNull;

import bench.api.Engine;
import bench.api.Job;
import bench.api.RefusedSetting;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import javax.management.AttributeNotFoundException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/** Hosts one engine, with an instance of it for each group. */
public final class EngineMain implements Child.Service {
    public static final String START_RECORDING = "start-recording";
    public static final String SAVE_RECORDING = "save-recording";
    /** Asks how often the consumers in this JVM have rebalanced. */
    public static final String REBALANCES = "rebalances";

    /** Set for a JVM that a fault may kill. */
    public static final String JOURNAL = "journal";

    public static final String FILE = "file";
    public static final String JAVA = "java";
    public static final String KAFKA_CLIENTS = "kafkaClients";

    /** Goes before each of the engine's decisive settings. */
    public static final String DECISIVE = "decisive.";

    private final ChildSettings settings;
    private final List<Engine> engines = new CopyOnWriteArrayList<>();
    private volatile @Nullable Recording recording;

    private EngineMain(ChildSettings settings) {
        this.settings = settings;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Child.run(EngineMain::new);
    }

    @Override
    public Map<String, String> start() throws Exception {
        if (settings.has(JOURNAL)) {
            Uplink.to(settings.link()).keepJournal(settings.workDir());
        }
        String kafkaClients = kafkaClientsVersion();
        refuseUnknownKeys(ChildJob.CONSUMER, "consumer.ConsumerConfig", kafkaClients);
        refuseUnknownKeys(ChildJob.PRODUCER, "producer.ProducerConfig", kafkaClients);
        for (int group = 0; group < settings.number(ChildJob.GROUPS); group++) {
            Job job = new ChildJob(settings, group);
            Files.createDirectories(job.workDir());
            Engine created = Class.forName(settings.text(ChildJob.ENGINE_CLASS))
                    .asSubclass(Engine.class)
                    .getConstructor()
                    .newInstance();
            engines.add(created);
            created.start(job);
        }
        Map<String, String> facts = new HashMap<>(Map.of(JAVA, JvmMeter.javaVersion(), KAFKA_CLIENTS, kafkaClients));
        engines.get(0).decisiveSettings().forEach((key, value) -> facts.put(DECISIVE + key, value));
        return facts;
    }

    @Override
    public Map<String, String> obey(Frame.Note command) throws Exception {
        return command.kind().equals(REBALANCES) ? Map.of(REBALANCES, Long.toString(rebalances())) : record(command);
    }

    /** By the clients' own metrics, which are the same under every framework and protocol. */
    private static long rebalances() throws JMException {
        MBeanServer metrics = ManagementFactory.getPlatformMBeanServer();
        long total = 0;
        for (ObjectName consumer :
                metrics.queryNames(new ObjectName("kafka.consumer:type=consumer*coordinator-metrics,*"), null)) {
            try {
                total += ((Number) metrics.getAttribute(consumer, "rebalance-total")).longValue();
            } catch (InstanceNotFoundException | AttributeNotFoundException inNoGroup) {
                // It has closed meanwhile, or never joins one.
            }
        }
        return total;
    }

    private Map<String, String> record(Frame.Note command) throws IOException, java.text.ParseException {
        Recording previous = recording;
        if (command.kind().equals(START_RECORDING)) {
            Recording next = new Recording(Configuration.getConfiguration("profile"));
            // These events would copy secrets from the environment into the file.
            next.disable("jdk.InitialEnvironmentVariable");
            next.disable("jdk.InitialSystemProperty");
            next.disable("jdk.SystemProcess");
            next.disable("jdk.JVMInformation");
            next.start();
            recording = next;
        } else {
            requireNonNull(previous).dump(Path.of(new ChildSettings(command.values()).text(FILE)));
        }
        if (previous != null) {
            previous.close();
        }
        return Map.of();
    }

    @Override
    public void stop() throws Exception {
        // All at once, since each may need most of the time that there is.
        List<FutureTask<Boolean>> closing = engines.stream()
                .map(engine -> new FutureTask<>(() -> {
                    engine.close();
                    return true;
                }))
                .toList();
        closing.forEach(task -> Threads.daemon("bench-close", task));
        for (FutureTask<Boolean> task : closing) {
            task.get();
        }
    }

    private void refuseUnknownKeys(String prefix, String configClass, String kafkaClients)
            throws ReflectiveOperationException {
        for (String key : settings.under(ChildJob.KNOWN + prefix).keySet()) {
            Object known = Class.forName("org.apache.kafka.clients." + configClass)
                    .getMethod("configNames")
                    .invoke(null);
            if (!((Set<?>) known).contains(key)) {
                throw new RefusedSetting("A " + prefix.replace(".", "")
                        + " property must be a setting of this framework's kafka-clients " + kafkaClients + ", got "
                        + key);
            }
        }
    }

    private static String kafkaClientsVersion() throws IOException {
        Properties properties = new Properties();
        try (InputStream in = ClassLoader.getSystemResourceAsStream("kafka/kafka-version.properties")) {
            if (in != null) {
                properties.load(in);
            }
        }
        return properties.getProperty("version", "unknown");
    }
}
