package bench.runner.kafka;

import bench.api.internal.BrokerProtocol;
import bench.api.internal.ChildSettings;
import bench.core.spec.ClusterSettings;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.runner.process.Installation;
import bench.runner.process.Jvm;
import bench.runner.process.Node;
import bench.runner.process.Nodes;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Apache Kafka in a child JVM. */
final class EmbeddedCluster implements Cluster {
    private static final int START_ATTEMPTS = 3;

    private final Scenario scenario;
    private final Node process;
    private final Jvm jvm;

    private final ChildSettings started;
    private int watchId;

    private EmbeddedCluster(Scenario scenario, Node process, Jvm jvm, Map<String, String> started) {
        this.scenario = scenario;
        this.process = process;
        this.jvm = jvm;

        this.started = new ChildSettings(started);
    }

    static Cluster start(Scenario scenario, Nodes nodes, Path log) {
        Map<String, String> settings = new HashMap<>();
        settings.put(
                BrokerProtocol.SECURITY, scenario.find(ClusterSettings.SECURITY).orElse("plaintext"));
        settings.put(BrokerProtocol.COUNT, scenario.get(Settings.BROKER_COUNT).toString());

        scenario.get(Settings.BROKER_PROPERTY)
                .forEach((key, value) -> settings.put(BrokerProtocol.PROPERTY + key, value));
        Jvm jvm = Jvm.of(scenario.find(Settings.BROKER_JAVA_HOME), List.of(), scenario.get(Settings.BROKER_JVM_ARG));
        var launch = new Nodes.Launch(
                "The broker",
                jvm,
                Installation.current().brokerClassPath(),
                BrokerProtocol.MAIN_CLASS,
                Map.of(),
                settings,
                Disk.dataParent(scenario),
                log);
        for (int attempt = 1; ; attempt++) {
            Node process = nodes.start(launch, scenario.get(Settings.STALL_TIMEOUT));
            try {
                return new EmbeddedCluster(
                        scenario, process, jvm, process.awaitStart(scenario.get(Settings.START_TIMEOUT)));
            } catch (RuntimeException e) {
                process.close();
                // Another process took a port between our finding it free and Kafka's binding it.
                if (attempt == START_ATTEMPTS || !String.valueOf(e.getMessage()).contains("BindException")) {
                    throw e;
                }
            }
        }
    }

    @Override
    public Map<String, String> clientProperties() {
        return started.under(BrokerProtocol.CLIENT);
    }

    @Override
    public Map<String, Object> facts() {
        return Map.of(
                "broker",
                "Apache Kafka " + started.text(BrokerProtocol.VERSION),
                "brokerJava",
                started.text(BrokerProtocol.JAVA),
                "brokerJvmFlags",
                jvm.tuning());
    }

    @Override
    public Optional<Node> process() {
        return Optional.of(process);
    }

    @Override
    public void watchCommits(Topics.Topic topic, CommitListener listener) {
        int id = ++watchId;
        process.onSamples(samples -> samples.forEach((watch, partition, highWatermark, unused, atMicros) -> {
            if (watch == id) {
                listener.committed(partition, highWatermark, atMicros);
            }
        }));
        process.ask(
                BrokerProtocol.WATCH,
                Map.of(
                        BrokerProtocol.WATCH_ID,
                        Integer.toString(id),
                        BrokerProtocol.TOPIC,
                        topic.name(),
                        BrokerProtocol.PARTITIONS,
                        Integer.toString(topic.partitions()),
                        BrokerProtocol.REPLICAS,
                        Integer.toString(topic.replicas())),
                scenario.get(Settings.START_TIMEOUT));
    }

    @Override
    public boolean healthy() {
        return process.healthy();
    }

    @Override
    public void close() {
        process.close();
    }
}
