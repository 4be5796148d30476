package bench.runner.kafka;

import bench.core.Secrets;
import bench.core.io.ResultFolder;
import bench.core.spec.ClusterSettings;
import bench.core.spec.Scenario;
import bench.core.spec.ScenarioRules;
import bench.core.spec.Settings;
import bench.runner.process.Nodes;
import bench.runner.process.Supervisor;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts the cluster that a scenario asks for, and keeps it up while it is healthy and the next scenario can use it. */
public final class Clusters implements AutoCloseable {
    private final Supervisor supervisor;
    private final Nodes nodes;
    private final Secrets secrets;
    private final ResultFolder logs;
    private @Nullable Cluster cluster;
    private List<?> key = List.of();

    public Clusters(Supervisor supervisor, Nodes nodes, Secrets secrets, ResultFolder logs) {
        this.supervisor = supervisor;
        this.nodes = nodes;
        this.secrets = secrets;
        this.logs = logs;
    }

    /** Scenarios with the same key can share a cluster. */
    public static List<?> key(Scenario scenario) {
        return Stream.concat(
                        Settings.CLUSTER.stream(),
                        Stream.of(ClusterSettings.CONNECTION, Settings.START_TIMEOUT, Settings.STALL_TIMEOUT))
                .filter(setting -> !setting.equals(ClusterSettings.NAME_PREFIX))
                .map(scenario::find)
                .toList();
    }

    /** Whether {@link #of} would give the cluster that is up. */
    public boolean serves(Scenario scenario) {
        return cluster != null && cluster.healthy() && key.equals(key(scenario));
    }

    public Cluster of(Scenario scenario) {
        if (cluster == null || !serves(scenario)) {
            close();
            CommandConfig.loadPlugins(scenario);
            cluster = start(scenario);
            key = key(scenario);
        }
        return cluster;
    }

    private Cluster start(Scenario scenario) {
        if (scenario.has(Settings.BOOTSTRAP_SERVER)) {
            supervisor.enter("kafka", "connecting");
            return UsersCluster.connect(scenario, supervisor);
        }
        supervisor.enter("kafka", "starting the broker");
        Path log = logs.newLog("broker");
        Cluster started = ScenarioRules.embedded(scenario)
                ? EmbeddedCluster.start(scenario, nodes, log)
                : ContainerCluster.start(scenario, supervisor, secrets, log);
        secrets.learn(started.clientProperties());
        return started;
    }

    @Override
    public void close() {
        if (cluster != null) {
            cluster.close();
            cluster = null;
        }
    }
}
