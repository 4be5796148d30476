package bench.core.spec;

import bench.core.UsageError;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The settings for running on someone else's Kafka, Flink or Spark, and the checks between them. */
public final class ClusterSettings {
    public static final Setting<Path> COMMAND_CONFIG = new Setting<>(
            "command-config",
            "FILE",
            Types.PATH,
            null,
            "Client properties for your cluster, such as TLS and SASL, as Kafka's own tools take them.");
    public static final Setting<List<String>> CLIENT_JAR = new Setting<>(
            "client-jar", "JAR", Types.TEXTS, null, "A login plug-in, such as MSK IAM's, for every client.");
    public static final Setting<String> SECURITY = new Setting<>(
            "security",
            "KIND",
            Types.oneOf("plaintext", "ssl", "sasl-ssl"),
            null,
            "The embedded broker's listener: plaintext, ssl or sasl-ssl, with generated certificates and users. Default: plaintext.");
    public static final Setting<String> NAME_PREFIX = new Setting<>(
            "name-prefix",
            "TEXT",
            Types.matching("[A-Za-z0-9._-]{1,150}", "be up to 150 letters, digits, dots, dashes and underscores"),
            "bench-",
            "How the names of topics, groups and transactions begin.");
    public static final Setting<String> TOPIC = new Setting<>(
            "topic",
            "TOPIC",
            Types.KAFKA_NAME,
            null,
            "Write to this existing topic, and create none. It is never altered or deleted. For a --job, a broker that bench starts gets a topic of this name.");
    public static final Setting<String> OUTPUT_TOPIC = new Setting<>(
            "output-topic", "TOPIC", Types.KAFKA_NAME, null, "The same as --topic, for a pipeline's output.");
    public static final Setting<String> FLINK_CLUSTER = new Setting<>(
            "flink-cluster",
            "HOST:PORT",
            Types.matching("(?:[\\w.-]+|\\[[\\w:.]+]):\\d{1,5}", "be HOST:PORT"),
            null,
            "Submit the Flink job to the session cluster with this REST address.");
    public static final Setting<String> SPARK_MASTER = new Setting<>(
            "spark-master",
            "URL",
            Types.matching("spark://([\\w.-]+:\\d{1,5})(,[\\w.-]+:\\d{1,5})*", "be spark://HOST:PORT"),
            null,
            "Submit the Spark jobs to this standalone cluster.");
    public static final Setting<String> ADVERTISE_HOST = new Setting<>(
            "advertise-host",
            "HOST",
            Types.TEXT,
            null,
            "This machine's address, at which remote executors connect back. Without it, bench listens on loopback only.");

    /** No option, and in no result: what {@code --command-config} says about connecting. */
    public static final Setting<Map<String, String>> CONNECTION =
            new Setting<>("connection", "", Types.PROPERTIES, null, "");
    /** No option either: the {@code group.id} of {@code --command-config}. */
    public static final Setting<String> GROUP_ID = new Setting<>("group-id", "", Types.TEXT, null, "");

    /** An engine's descriptor names the one that is for it. */
    public static final List<Setting<String>> REMOTE = List.of(FLINK_CLUSTER, SPARK_MASTER);

    private ClusterSettings() {}

    /** Whether the input topic is one that the user's cluster has already. */
    public static boolean borrowsTopic(Scenario scenario) {
        return scenario.has(TOPIC) && scenario.has(Settings.BOOTSTRAP_SERVER);
    }

    static void check(Scenario scenario) {
        if (!scenario.has(Settings.BOOTSTRAP_SERVER)) {
            scenario.onlyWith("--bootstrap-server", COMMAND_CONFIG, ADVERTISE_HOST);
            if (!JobSettings.hasJobs(scenario)) {
                scenario.onlyWith("--bootstrap-server or --job", TOPIC, OUTPUT_TOPIC);
            }
        }
        for (Setting<?> setting : List.of(Settings.REPLICAS, Settings.TOPIC_PROPERTY)) {
            if (scenario.has(setting) && borrowsTopic(scenario)) {
                throw UsageError.must(setting.flag(), "not be given with --topic, which is never altered", "both");
            }
        }
        if (scenario.has(OUTPUT_TOPIC)
                && (!scenario.workload().hasOutputs() || scenario.find(TOPIC).equals(scenario.find(OUTPUT_TOPIC)))) {
            throw UsageError.must(
                    "--output-topic",
                    "go with --workload pipeline, and differ from --topic",
                    scenario.get(OUTPUT_TOPIC));
        }
        for (Setting<String> remote : REMOTE) {
            if (!scenario.has(ADVERTISE_HOST)
                    && scenario.find(remote)
                            .filter(address -> !address.matches("(spark://)?(localhost|127\\.[\\d.]+|\\[::1]):.*"))
                            .isPresent()) {
                throw UsageError.must(
                        remote.flag(), "go with --advertise-host unless it is on loopback", scenario.get(remote));
            }
        }
    }
}
