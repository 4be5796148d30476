package bench.core.setting;

import static bench.core.Subcommand.OBSERVE;
import static bench.core.setting.Trait.ADDRESS;
import static bench.core.setting.Trait.ANNOUNCED;
import static bench.core.setting.Trait.BEFORE_COMMIT;
import static bench.core.setting.Trait.COMMON;
import static bench.core.setting.Trait.INCIDENTAL;
import static bench.core.setting.Trait.INPUT_FILE;

import bench.core.value.KafkaVersion;
import bench.core.value.Types;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Which Kafka is used, and how bench starts or reaches it. */
public final class ClusterSettings {
    private static final String DEFAULT_IMAGE = "apache/kafka:4.4.0";

    public static final Setting<String> BOOTSTRAP_SERVER = Setting.option(
                    "bootstrap-server", "HOST:PORT", Types.ADDRESSES)
            .help("Use this running cluster and start none.")
            .is(COMMON, BEFORE_COMMIT, ANNOUNCED, ADDRESS)
            .in(OBSERVE, "The job's cluster. Required.");

    public static final Setting<Path> COMMAND_CONFIG = Setting.option("command-config", "FILE", Types.PATH)
            .help("Client properties for your cluster, such as TLS and SASL, as Kafka's own tools take them.")
            .is(ANNOUNCED, INCIDENTAL, INPUT_FILE)
            .observed();

    public static final Setting<List<String>> CLIENT_JAR = Setting.option("client-jar", "JAR", Types.TEXTS)
            .help("A login plug-in, such as MSK IAM's, for every client.")
            .is(ANNOUNCED, INPUT_FILE)
            .observed();

    public static final Setting<String> SECURITY = Setting.kind("security", "plaintext", "ssl", "sasl-ssl")
            .help(
                    "The embedded broker's listener: plaintext, ssl or sasl-ssl, with generated certificates and users. Default: plaintext.")
            .is(BEFORE_COMMIT);

    public static final Setting<String> KAFKA = Setting.kind("kafka", "embedded", "testcontainers")
            .help("The broker that bench starts: embedded or testcontainers. Default: embedded.")
            .is(BEFORE_COMMIT)
            .unsetIf(scenario -> !startedByBench(scenario))
            .initially(scenario -> scenario.has(ClusterSettings.KAFKA_IMAGE), "testcontainers")
            .when(always -> true, "embedded");

    public static final Setting<KafkaVersion> KAFKA_VERSION = Setting.option(
                    "kafka-version", "VERSION", KafkaVersion::parse)
            .help(
                    "The embedded broker's version, such as 4.0.1, fetched with your Maven settings. Default: the bundled one.")
            .is(BEFORE_COMMIT, ANNOUNCED);

    public static final Setting<Path> KAFKA_HOME = Setting.option("kafka-home", "DIR", Types.PATH)
            .help("Run the embedded broker from this unpacked Kafka, or from this built checkout of it.")
            .is(BEFORE_COMMIT, ANNOUNCED, INPUT_FILE);

    public static final Setting<String> KAFKA_IMAGE = Setting.option("kafka-image", "IMAGE", Types.TEXT)
            .help("The image for --kafka testcontainers, which it implies. Default: " + DEFAULT_IMAGE + ".")
            .is(BEFORE_COMMIT, ANNOUNCED)
            .initially(scenario -> scenario.is(KAFKA, "testcontainers"), DEFAULT_IMAGE);

    public static final Setting<Integer> BROKER_COUNT = Setting.number("broker-count", 1, 16)
            .help("Embedded brokers, at most 16. Default: as many as replicas, or as zones.")
            .or("brokers")
            .is(BEFORE_COMMIT)
            .when(
                    ClusterSettings::startedByBench,
                    scenario -> Math.max(
                            scenario.get(TopicSettings.REPLICAS),
                            scenario.find(ConditionSettings.ZONES).orElse(1)));

    public static final Setting<Map<String, String>> BROKER_PROPERTY = Setting.properties("broker")
            .help("A setting of the broker that bench starts.")
            .is(BEFORE_COMMIT);

    public static final Setting<Integer> BROKER_PORT = Setting.option("broker-port", "PORT", Types.ints(1, 65_535))
            .help("The port of the first embedded broker, on 127.0.0.1. Default: a free one.")
            .is(BEFORE_COMMIT, INCIDENTAL);

    public static final Setting<Path> BROKER_DATA_DIR = Setting.option("broker-data-dir", "DIR", Types.PATH)
            .help("Where the embedded broker makes its data folder, such as a tmpfs. Default: the temporary folder.")
            .is(BEFORE_COMMIT, ANNOUNCED);

    public static final Setting<Path> BROKER_JAVA_HOME = Setting.option("broker-java-home", "DIR", Types.PATH)
            .help("The embedded broker's JDK. Default: bench's own.")
            .is(BEFORE_COMMIT, ANNOUNCED);

    public static final Setting<List<String>> BROKER_JVM_ARG = Setting.option("broker-jvm-arg", "FLAG", Types.TEXTS)
            .help("A flag for the embedded broker's JVM.")
            .is(BEFORE_COMMIT, ANNOUNCED)
            .secret(Setting.Secrecy.JVM_FLAG);

    /** What {@code --command-config} says about connecting. */
    public static final Setting<Map<String, String>> CONNECTION = Setting.internal("connection", Types.PROPERTIES);

    /** The jars that take the place of the bundled ones. */
    public static final Setting<List<String>> BROKER_JARS = Setting.internal("broker-jars", Types.TEXTS);

    private ClusterSettings() {}

    static boolean startedByBench(Scenario scenario) {
        return !scenario.has(BOOTSTRAP_SERVER);
    }
}
