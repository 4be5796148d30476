package bench.core.spec;

import bench.core.Subcommand;
import bench.core.setting.ClusterSettings;
import bench.core.setting.FaultSettings;
import bench.core.setting.Scenario;
import bench.core.setting.WorkerSettings;
import bench.core.value.Fault;
import bench.core.value.KafkaVersion;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Which Kafka a fork runs on. Forks whose specs are equal can share one.
 *
 * @param connection what a client needs beside the address
 * @param reachable false where only the pods need to reach it
 * @param stallLimit how long a broker may do nothing before it counts as hung
 */
public record ClusterSpec(
        Optional<String> bootstrap,
        Map<String, String> connection,
        List<String> pluginJars,
        boolean reachable,
        Optional<String> image,
        Brokers brokers,
        Duration startTimeout,
        Duration stallLimit) {
    /**
     * Those that bench starts.
     *
     * @param jars those that take the place of the bundled ones
     * @param apart whether each has a JVM of its own, as faults need
     * @param quickJit whether a short warm-up matters more than the brokers' own throughput
     */
    public record Brokers(
            int count,
            Map<String, String> properties,
            String security,
            Optional<KafkaVersion> version,
            Optional<Path> home,
            List<String> jars,
            Optional<Integer> port,
            Path dataParent,
            JvmSpec jvm,
            boolean apart,
            boolean quickJit,
            Optional<ZoneSpec> zones) {}

    public static ClusterSpec of(Scenario scenario) {
        Timing timing = Timing.of(scenario);
        return new ClusterSpec(
                scenario.find(ClusterSettings.BOOTSTRAP_SERVER),
                scenario.get(ClusterSettings.CONNECTION),
                scenario.get(ClusterSettings.CLIENT_JAR),
                !scenario.has(WorkerSettings.KUBERNETES),
                scenario.find(ClusterSettings.KAFKA_IMAGE),
                new Brokers(
                        scenario.find(ClusterSettings.BROKER_COUNT).orElse(0),
                        scenario.get(ClusterSettings.BROKER_PROPERTY),
                        scenario.find(ClusterSettings.SECURITY).orElse("plaintext"),
                        scenario.find(ClusterSettings.KAFKA_VERSION),
                        scenario.find(ClusterSettings.KAFKA_HOME),
                        scenario.get(ClusterSettings.BROKER_JARS),
                        scenario.find(ClusterSettings.BROKER_PORT)
                                .filter(port -> RelaySpec.of(scenario).isEmpty()),
                        scenario.find(ClusterSettings.BROKER_DATA_DIR)
                                .orElse(Path.of(System.getProperty("java.io.tmpdir"))),
                        new JvmSpec(
                                scenario.find(ClusterSettings.BROKER_JAVA_HOME),
                                scenario.get(ClusterSettings.BROKER_JVM_ARG)),
                        FaultSettings.plan(scenario).hits(Fault.Target.BROKER),
                        scenario.command() != Subcommand.THROUGHPUT,
                        ZoneSpec.of(scenario)),
                timing.startTimeout(),
                timing.stallLimit());
    }

    /** Whether it runs in JVMs that bench starts. */
    public boolean embedded() {
        return bootstrap.isEmpty() && image.isEmpty();
    }

    /** Whether its clients use TLS or Kerberos, which both tie a connection to the broker's own name. */
    public boolean checksHostNames() {
        String protocol =
                connection.getOrDefault("security.protocol", "").strip().toUpperCase(Locale.ROOT);
        return !brokers.security().equals("plaintext")
                || protocol.endsWith("SSL")
                || (protocol.startsWith("SASL")
                        && connection
                                .getOrDefault("sasl.mechanism", "GSSAPI")
                                .strip()
                                .equals("GSSAPI"));
    }

    /** Its connection holds the secrets. */
    @Override
    public String toString() {
        return bootstrap.or(() -> image).orElse("the embedded broker");
    }
}
