package bench.runner.kafka;

import bench.core.Secrets;
import bench.core.io.ResultFolder;
import bench.core.spec.ClusterSettings;
import bench.core.spec.Fault;
import bench.core.spec.FaultSettings;
import bench.core.spec.JobSettings;
import bench.core.spec.Scenario;
import bench.core.spec.ScenarioRules;
import bench.core.spec.Setting;
import bench.core.spec.Settings;
import bench.core.spec.WorkerSettings;
import bench.runner.process.Nodes;
import bench.runner.process.Supervisor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts the cluster that a scenario asks for, and keeps it up while it is healthy and the next scenario can use it. */
public final class Clusters implements AutoCloseable {
    private final Supervisor supervisor;
    private final Nodes nodes;
    private final Secrets secrets;
    private final ResultFolder logs;
    private final Map<List<?>, Cluster> running = new HashMap<>();

    public Clusters(Supervisor supervisor, Nodes nodes, Secrets secrets, ResultFolder logs) {
        this.supervisor = supervisor;
        this.nodes = nodes;
        this.secrets = secrets;
        this.logs = logs;
    }

    /** Scenarios with the same key can share a cluster. Two jobs whose topics have fixed names cannot. */
    public static List<?> key(Scenario scenario) {
        Stream<Setting<?>> owner =
                JobSettings.namesTopics(scenario) ? Stream.of(JobSettings.JOB, Settings.POINT) : Stream.of();
        return Stream.concat(
                        Stream.concat(Settings.CLUSTER.stream(), owner),
                        Stream.of(
                                ClusterSettings.CONNECTION,
                                WorkerSettings.KUBERNETES,
                                Settings.START_TIMEOUT,
                                Settings.STALL_TIMEOUT))
                .filter(setting -> !setting.equals(ClusterSettings.NAME_PREFIX))
                .<Object>map(scenario::find)
                .collect(Collectors.toCollection(() -> new ArrayList<>(
                        List.of(FaultSettings.hits(scenario, Fault.Target.BROKER), FaultSettings.outage(scenario)))));
    }

    /** Whether the scenario's cluster is up and healthy. */
    public boolean serves(Scenario scenario) {
        return Optional.ofNullable(running.get(key(scenario)))
                .filter(Cluster::healthy)
                .isPresent();
    }

    /** Stops the clusters that are of no use to any of these. */
    public void keepFor(List<Scenario> scenarios) {
        List<?> wanted =
                scenarios.stream().filter(this::serves).map(Clusters::key).toList();
        List.copyOf(running.keySet()).stream()
                .filter(key -> !wanted.contains(key))
                .map(running::remove)
                .forEach(Cluster::close);
    }

    public Cluster of(Scenario scenario) {
        return running.computeIfAbsent(key(scenario), key -> start(scenario));
    }

    private Cluster start(Scenario scenario) {
        CommandConfig.loadPlugins(scenario);
        if (scenario.has(WorkerSettings.KUBERNETES)) {
            // Only the pods need to reach it.
            return UsersCluster.of(scenario);
        } else if (scenario.has(Settings.BOOTSTRAP_SERVER)) {
            supervisor.enter("kafka", "connecting");
            return UsersCluster.connect(scenario, supervisor);
        }
        supervisor.enter("kafka", "starting the broker");
        Path log = logs.newLog(FaultSettings.hits(scenario, Fault.Target.BROKER) ? "controller" : "broker");
        Cluster started = FaultSettings.hits(scenario, Fault.Target.BROKER)
                ? SplitCluster.start(scenario, nodes, supervisor, log, () -> logs.newLog("broker"))
                : ScenarioRules.embedded(scenario)
                        ? EmbeddedCluster.start(scenario, nodes, log)
                        : ContainerCluster.start(scenario, supervisor, secrets, log);
        secrets.learn(started.clientProperties());
        Optional.ofNullable(started.facts().get(Cluster.NO_COMMITS))
                .ifPresent(why -> supervisor
                        .progress()
                        .warn("The commit hook does not fit this broker: " + why
                                + ". There are no commit spans, and the headline begins at append."));
        return started;
    }

    @Override
    public void close() {
        keepFor(List.of());
    }
}
