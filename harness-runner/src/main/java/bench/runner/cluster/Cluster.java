package bench.runner.cluster;

import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.Workshop;
import bench.runner.process.ChildProcess;
import java.util.Map;
import java.util.Optional;

/** A Kafka that is up. It stays up, and warm, across forks. */
public interface Cluster extends AutoCloseable {
    /** Hears that a partition's high watermark has moved. */
    interface CommitListener {
        void committed(int partition, long highWatermark, long atMicros);
    }

    static Cluster start(Scenario scenario, Workshop workshop) {
        if (scenario.has(Settings.BOOTSTRAP_SERVER)) {
            workshop.enter("kafka", "connecting");
            return UsersCluster.connect(scenario, workshop.supervisor(), workshop.progress()::warn);
        }
        workshop.enter("kafka", "starting the broker");
        return scenario.get(Settings.KAFKA).equals("embedded")
                ? EmbeddedCluster.start(scenario, workshop)
                : ContainerCluster.start(scenario, workshop);
    }

    /** What any client needs in order to connect. */
    Map<String, String> clientProperties();

    /** For the result's environment. */
    Map<String, Object> facts();

    /** The broker's JVM, if it is our child. Only then are there commit times. */
    default Optional<ChildProcess> process() {
        return Optional.empty();
    }

    /** Reports this topic's commits from now on, in place of the last topic's. */
    default void watchCommits(Lease.Topic topic, CommitListener listener) {}

    /** Whether another fork can use it. */
    default boolean healthy() {
        return true;
    }

    /** Whether it outlives the run, so that what cannot be removed is worth a warning. */
    default boolean shared() {
        return false;
    }

    @Override
    void close();
}
