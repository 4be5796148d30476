package bench.broker;

import static java.util.stream.Collectors.joining;

import bench.api.RefusedSetting;
import bench.api.internal.BrokerProtocol;
import bench.api.internal.ChildSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import kafka.server.KafkaConfig;

/**
 * The settings of a cluster's nodes, on free loopback ports. The first broker is also the controller, unless the nodes run
 * apart: the controller is then node 0, and outlives every broker.
 */
final class Layout {
    /** Keys that a listener or the standard authorizer reads, and that the broker's own list lacks. */
    private static final String READ_ELSEWHERE =
            "listener\\.name\\..+|super\\.users|allow\\.everyone\\.if\\.no\\.acl\\.found";

    private static final String HOST = "127.0.0.1";

    private final int count;
    private final boolean apart;
    private final List<Integer> ports;
    private final Map<String, String> overrides;
    private final ListenerSecurity security;
    private ChildSettings zones = new ChildSettings(Map.of());

    Layout(int count, int firstPort, boolean apart, Map<String, String> overrides, ListenerSecurity security)
            throws IOException {
        this.count = count;
        this.apart = apart;
        this.ports = ports(count + 1, firstPort);
        this.overrides = overrides;
        this.security = security;
    }

    /** Takes the settings of the JVM, which may place the brokers in zones. */
    Layout inZones(ChildSettings settings) {
        zones = settings;
        return this;
    }

    /** All but its folder. */
    Map<String, String> node(int node) {
        Map<String, String> wiring = wiring(node, security.protocol());
        wiring.putAll(security.broker());
        overrides.keySet().forEach(key -> refuseUnlessSettable(key, wiring));
        Map<String, String> settings = defaults(count);
        settings.putAll(overrides);
        settings.putAll(wiring);
        return settings;
    }

    List<Map<String, String>> brokers() {
        return IntStream.rangeClosed(1, count).mapToObj(this::node).toList();
    }

    String bootstrapServers() {
        return ports.stream().limit(count).map(port -> HOST + ":" + port).collect(joining(","));
    }

    private Map<String, String> wiring(int node, String protocol) {
        int controllerId = apart ? 0 : 1;
        String controller = HOST + ":" + ports.get(count);
        Map<String, String> listeners = new LinkedHashMap<>();
        Map<String, String> wiring = new HashMap<>();
        if (node > 0) {
            listeners.put("broker", protocol + "://" + HOST + ":" + ports.get(node - 1));
            wiring.put("advertised.listeners", listeners.get("broker"));
        }
        if (node == controllerId) {
            listeners.put("controller", "CONTROLLER://" + controller);
        }
        wiring.put("node.id", Integer.toString(node));
        wiring.put("process.roles", String.join(",", listeners.keySet()));
        wiring.put("controller.quorum.voters", controllerId + "@" + controller);
        wiring.put("controller.listener.names", "CONTROLLER");
        wiring.put("listeners", String.join(",", listeners.values()));
        wiring.put("inter.broker.listener.name", protocol);
        wiring.put("listener.security.protocol.map", protocol + ":" + protocol + ",CONTROLLER:PLAINTEXT");
        if (zones.has(BrokerProtocol.RACK + node)) {
            // The other brokers are told an address at which a relay delays them.
            BinaryOperator<String> both = (first, second) -> first + "," + second;
            wiring.merge(
                    "listeners",
                    "REPLICATION://" + HOST + ":" + zones.text(BrokerProtocol.REPLICATION_PORT + node),
                    both);
            wiring.merge(
                    "advertised.listeners",
                    "REPLICATION://" + zones.text(BrokerProtocol.REPLICATION_ADDRESS + node),
                    both);
            wiring.merge("listener.security.protocol.map", "REPLICATION:PLAINTEXT", both);
            wiring.put("inter.broker.listener.name", "REPLICATION");
            wiring.put("broker.rack", zones.text(BrokerProtocol.RACK + node));
            wiring.put("replica.selector.class", "org.apache.kafka.common.replica.RackAwareReplicaSelector");
        }
        return wiring;
    }

    /** Only settings that make a broker small and quick to start; none lies on the path of a message. */
    private static Map<String, String> defaults(int count) {
        String internalReplicas = Integer.toString(Math.min(count, 3));
        Map<String, String> properties = new HashMap<>();
        properties.put("offsets.topic.replication.factor", internalReplicas);
        properties.put("offsets.topic.num.partitions", "1");
        properties.put("transaction.state.log.replication.factor", internalReplicas);
        properties.put("transaction.state.log.min.isr", "1");
        properties.put("transaction.state.log.num.partitions", "1");
        properties.put("share.coordinator.state.topic.replication.factor", internalReplicas);
        properties.put("share.coordinator.state.topic.min.isr", "1");
        properties.put("share.coordinator.state.topic.num.partitions", "1");
        properties.put("group.initial.rebalance.delay.ms", "0");
        properties.put("log.cleaner.dedupe.buffer.size", "2097152");
        properties.put("log.segment.delete.delay.ms", "0");
        properties.put("log.initial.task.delay.ms", "1000");
        properties.put("log.retention.check.interval.ms", "1000");
        properties.put("auto.create.topics.enable", "false");
        return properties;
    }

    private static void refuseUnlessSettable(String key, Map<String, String> wiring) {
        if (wiring.containsKey(key) || key.matches("log\\.dirs?")) {
            throw new RefusedSetting("--broker-property cannot change how bench wires the broker, got " + key);
        }
        if (!KafkaConfig.configDef().names().contains(key) && !key.matches(READ_ELSEWHERE)) {
            throw new RefusedSetting("--broker-property must be a broker setting, got " + key);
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
