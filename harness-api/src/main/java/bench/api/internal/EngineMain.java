package bench.api.internal;

import static java.util.Objects.requireNonNull;

import bench.api.Engine;
import bench.api.Job;
import bench.api.RefusedSetting;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/** Hosts one engine. */
public final class EngineMain implements Child.Service {
    public static final String START_RECORDING = "start-recording";
    public static final String SAVE_RECORDING = "save-recording";
    public static final String FILE = "file";
    public static final String JAVA = "java";
    public static final String KAFKA_CLIENTS = "kafkaClients";

    private final ChildSettings settings;
    private volatile @Nullable Engine engine;
    private volatile @Nullable Recording recording;

    private EngineMain(ChildSettings settings) {
        this.settings = settings;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Child.run(EngineMain::new);
    }

    @Override
    public Map<String, String> start() throws Exception {
        String kafkaClients = kafkaClientsVersion();
        refuseUnknownKeys(ChildJob.CONSUMER, "consumer.ConsumerConfig", kafkaClients);
        refuseUnknownKeys(ChildJob.PRODUCER, "producer.ProducerConfig", kafkaClients);
        Job job = new ChildJob(settings);
        Files.createDirectories(job.workDir());
        Engine created = Class.forName(settings.text(ChildJob.ENGINE_CLASS))
                .asSubclass(Engine.class)
                .getConstructor()
                .newInstance();
        engine = created;
        created.start(job);
        return Map.of(JAVA, JvmMeter.javaVersion(), KAFKA_CLIENTS, kafkaClients);
    }

    @Override
    public Map<String, String> obey(Frame.Note command) throws Exception {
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
        Engine started = engine;
        if (started != null) {
            started.close();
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
