package bench.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import bench.api.RefusedSetting;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Time;

/** KRaft brokers on free loopback ports, all in this JVM. The first is also the controller. */
final class EmbeddedKafka {
    /** Keys that a listener or the standard authorizer reads, and that the broker's own list lacks. */
    private static final String READ_ELSEWHERE =
            "listener\\.name\\..+|super\\.users|allow\\.everyone\\.if\\.no\\.acl\\.found";

    private static final String HOST = "127.0.0.1";

    private final List<KafkaRaftServer> servers = new ArrayList<>();
    private final List<Integer> ports;

    EmbeddedKafka(int count, int firstPort, Path dataDir, Map<String, String> overrides, ListenerSecurity security)
            throws IOException {
        ports = ports(count + 1, firstPort);
        String clusterId = Uuid.randomUuid().toString();
        for (int node = 1; node <= count; node++) {
            Properties properties = defaults(count);
            Map<String, String> wiring = new HashMap<>(wiring(node, dataDir, security.protocol()));
            wiring.putAll(security.broker());
            overrides.keySet().forEach(key -> refuseUnlessSettable(key, wiring));
            properties.putAll(overrides);
            properties.putAll(wiring);
            KafkaConfig config = checked(properties);
            format(properties, dataDir.resolve("node-" + node + ".properties"), clusterId, security.formatArguments());
            servers.add(new KafkaRaftServer(config, Time.SYSTEM));
        }
    }

    void start() {
        servers.forEach(KafkaRaftServer::startup);
    }

    List<KafkaRaftServer> servers() {
        return servers;
    }

    String bootstrapServers() {
        return ports.stream()
                .limit(ports.size() - 1)
                .map(port -> HOST + ":" + port)
                .collect(joining(","));
    }

    private Map<String, String> wiring(int node, Path dataDir, String protocol) {
        String controller = HOST + ":" + ports.get(ports.size() - 1);
        String listener = protocol + "://" + HOST + ":" + ports.get(node - 1);
        return Map.of(
                "node.id",
                Integer.toString(node),
                "process.roles",
                node == 1 ? "broker,controller" : "broker",
                "controller.quorum.voters",
                "1@" + controller,
                "controller.listener.names",
                "CONTROLLER",
                "listeners",
                node == 1 ? listener + ",CONTROLLER://" + controller : listener,
                "advertised.listeners",
                listener,
                "inter.broker.listener.name",
                protocol,
                "listener.security.protocol.map",
                protocol + ":" + protocol + ",CONTROLLER:PLAINTEXT",
                "log.dir",
                dataDir.resolve("node-" + node).toString(),
                "log.dirs",
                dataDir.resolve("node-" + node).toString());
    }

    /** Only settings that make a broker small and quick to start; none lies on the path of a message. */
    private static Properties defaults(int count) {
        String internalReplicas = Integer.toString(Math.min(count, 3));
        Properties properties = new Properties();
        properties.setProperty("offsets.topic.replication.factor", internalReplicas);
        properties.setProperty("offsets.topic.num.partitions", "1");
        properties.setProperty("transaction.state.log.replication.factor", internalReplicas);
        properties.setProperty("transaction.state.log.min.isr", "1");
        properties.setProperty("transaction.state.log.num.partitions", "1");
        properties.setProperty("share.coordinator.state.topic.replication.factor", internalReplicas);
        properties.setProperty("share.coordinator.state.topic.min.isr", "1");
        properties.setProperty("share.coordinator.state.topic.num.partitions", "1");
        properties.setProperty("group.initial.rebalance.delay.ms", "0");
        properties.setProperty("log.cleaner.dedupe.buffer.size", "2097152");
        properties.setProperty("log.segment.delete.delay.ms", "0");
        properties.setProperty("log.initial.task.delay.ms", "1000");
        properties.setProperty("log.retention.check.interval.ms", "1000");
        properties.setProperty("auto.create.topics.enable", "false");
        return properties;
    }

    private static void refuseUnlessSettable(String key, Map<String, String> wiring) {
        if (wiring.containsKey(key)) {
            throw new RefusedSetting("--broker-property cannot change how bench wires the broker, got " + key);
        }
        if (!KafkaConfig.configDef().names().contains(key) && !key.matches(READ_ELSEWHERE)) {
            throw new RefusedSetting("--broker-property must be a broker setting, got " + key);
        }
    }

    private static KafkaConfig checked(Properties properties) {
        try {
            return KafkaConfig.fromProps(properties);
        } catch (ConfigException | IllegalArgumentException e) {
            throw new RefusedSetting("--broker-property was refused by Kafka: " + e.getMessage());
        }
    }

    private static void format(Properties properties, Path file, String clusterId, List<String> more)
            throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            properties.store(out, null);
        }
        int exitCode = StorageTool.execute(
                Stream.concat(
                                Stream.of("format", "--cluster-id=" + clusterId, "--config", file.toString()),
                                more.stream())
                        .toArray(String[]::new),
                // It prints the records that it writes, and those hold the user's credentials.
                new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        Files.delete(file);
        if (exitCode != 0) {
            throw new IOException("Kafka's storage tool ended with exit code " + exitCode);
        }
    }

    /** The brokers' and then the controller's. Another process may take one before Kafka binds it; the coordinator then starts us again. */
    private static List<Integer> ports(int count, int firstPort) throws IOException {
        Set<Integer> ports = new LinkedHashSet<>(firstPort == 0 ? List.of() : List.of(firstPort));
        while (ports.size() < count) {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                ports.add(socket.getLocalPort());
            }
        }
        return List.copyOf(ports);
    }
}
