package bench.runner.cluster;

import bench.api.internal.BrokerProtocol;
import bench.api.internal.ChildSettings;
import bench.api.internal.SampleRing;
import bench.core.scenario.ClusterSettings;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.Workshop;
import bench.runner.process.ChildProcess;
import bench.runner.process.Children;
import bench.runner.process.Jvm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Apache Kafka in a child JVM. */
final class EmbeddedCluster implements Cluster {
    private static final int START_ATTEMPTS = 3;

    private final Scenario scenario;
    private final ChildProcess process;
    private final Jvm jvm;

    private final ChildSettings started;
    private int watchId;

    private EmbeddedCluster(Scenario scenario, ChildProcess process, Jvm jvm, Map<String, String> started) {
        this.scenario = scenario;
        this.process = process;
        this.jvm = jvm;

        this.started = new ChildSettings(started);
    }

    static Cluster start(Scenario scenario, Workshop workshop) {
        Map<String, String> settings = new HashMap<>();
        settings.put(
                BrokerProtocol.SECURITY, scenario.find(ClusterSettings.SECURITY).orElse("plaintext"));
        settings.put(BrokerProtocol.COUNT, scenario.get(Settings.BROKER_COUNT).toString());

        scenario.get(Settings.BROKER_PROPERTY)
                .forEach((key, value) -> settings.put(BrokerProtocol.PROPERTY + key, value));
        Jvm jvm = Jvm.of(scenario.find(Settings.BROKER_JAVA_HOME), List.of(), scenario.get(Settings.BROKER_JVM_ARG));
        var launch = new Children.Launch(
                "The broker",
                jvm,
                workshop.installation().brokerClassPath(),
                BrokerProtocol.MAIN_CLASS,
                Map.of(),
                settings,
                Disk.dataParent(scenario),
                workshop.folder().newLog("broker"));
        for (int attempt = 1; ; attempt++) {
            ChildProcess process = workshop.children().start(launch, scenario.get(Settings.STALL_TIMEOUT));
            try {
                Cluster cluster = new EmbeddedCluster(
                        scenario, process, jvm, process.awaitStart(scenario.get(Settings.START_TIMEOUT)));
                workshop.secrets().learn(cluster.clientProperties());
                return cluster;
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
    public Optional<ChildProcess> process() {
        return Optional.of(process);
    }

    @Override
    public void watchCommits(Lease.Topic topic, CommitListener listener) {
        int id = ++watchId;
        process.onSamples(rows -> {
            for (int at = 0; at < rows.length; at += SampleRing.WIDTH) {
                if (rows[at] == id) {
                    listener.committed((int) rows[at + 1], rows[at + 2], rows[at + 4]);
                }
            }
        });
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
