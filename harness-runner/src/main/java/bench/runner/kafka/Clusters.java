package bench.runner.kafka;

import static java.util.Objects.requireNonNull;

import bench.api.internal.BrokerProtocol;
import bench.core.Secrets;
import bench.core.Text;
import bench.core.io.ResultFolder;
import bench.core.spec.ClusterSpec;
import bench.core.spec.JobSpec;
import bench.core.spec.RunSpec;
import bench.core.value.JobVariables;
import bench.core.value.UsersJob;
import bench.runner.process.Nodes;
import bench.runner.process.Progress;
import bench.runner.process.Supervisor;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Starts the cluster that a scenario asks for, and keeps it up while it is healthy and the next scenario can use it. */
public final class Clusters implements AutoCloseable {
    /** Forks with the same key can share a cluster. */
    public record Key(ClusterSpec cluster, List<Object> owner) {}

    private static final Map<String, String> NOTING_TOPICS =
            Map.of(BrokerProtocol.PROPERTY + "authorizer.class.name", BrokerProtocol.TOPIC_NOTER);

    private final Supervisor supervisor;
    private final Progress progress;
    private final Nodes nodes;
    private final Secrets secrets;
    private final ResultFolder logs;
    private final Map<Key, Cluster> running = new HashMap<>();

    /** The jobs that were seen to ignore the group that they are given. */
    private final Set<UsersJob> withFixedGroup = new HashSet<>();

    public Clusters(Supervisor supervisor, Nodes nodes, Secrets secrets, ResultFolder logs) {
        this.supervisor = supervisor;
        this.progress = supervisor.progress();
        this.nodes = nodes;
        this.secrets = secrets;
        this.logs = logs;
    }

    /** Two subjects whose topics have fixed names cannot share a cluster, unless a fixed port makes them take turns on it. */
    public static Key key(RunSpec spec) {
        return key(spec, spec.topics().fixedNames());
    }

    /** The same, with what is known of the jobs that have run. */
    public Key keyOf(RunSpec spec) {
        return key(spec, needsItsOwn(spec));
    }

    /** A job with fixed names would meet the groups and state topics of its last fork, or of another arm. */
    private boolean needsItsOwn(RunSpec spec) {
        return spec.topics().fixedNames()
                || spec.job().map(JobSpec::job).filter(withFixedGroup::contains).isPresent();
    }

    /** Whether no other fork can be up beside one of this spec. */
    public boolean takesTurns(RunSpec spec) {
        return spec.listensOnAFixedPort() || (spec.hasAFixedPort() && needsItsOwn(spec));
    }

    /** Sees to it that a job with fixed names meets nothing of an earlier fork. A broker that forks take turns on is emptied, and so stays warm. */
    public void clearFor(RunSpec spec) {
        if (!needsItsOwn(spec)) {
            return;
        } else if (!spec.hasAFixedPort() || !serves(spec)) {
            keepFor(List.of());
            return;
        }
        try (ClusterView view =
                new ClusterView(of(spec), supervisor, spec.cluster().startTimeout())) {
            if (!new ClusterCleanup(view.admin, leftOver -> {}).removeEverything()) {
                keepFor(List.of());
            }
        }
    }

    /** For when a job has begun to read. If it has a group of a fixed name, its broker becomes its own, and it gets one from then on. */
    public void reserveIfGroupIsFixed(RunSpec spec) {
        if (spec.job().isEmpty() || spec.cluster().bootstrap().isPresent() || needsItsOwn(spec) || !serves(spec)) {
            return;
        }
        try (ClusterView view =
                new ClusterView(of(spec), supervisor, spec.cluster().startTimeout())) {
            view.foreignGroup(spec.topics().namePrefix()).ifPresent(group -> {
                Cluster used = requireNonNull(running.remove(keyOf(spec)));
                withFixedGroup.add(spec.job().orElseThrow().job());
                running.put(keyOf(spec), used);
                String shown = Text.oneLine(secrets.hideInOutput(group));
                progress.note(spec.engine().name() + " has its own consumer group, " + shown
                        + ", so it gets a broker to itself. It could share one if it took $" + JobVariables.GROUP_ID
                        + ".");
            });
        }
    }

    private static Key key(RunSpec spec, boolean owned) {
        return new Key(
                spec.cluster(),
                owned && !spec.hasAFixedPort() ? List.of(spec.engine().name(), spec.point()) : List.of());
    }

    /** Whether the scenario's cluster is up and healthy. */
    public boolean serves(RunSpec spec) {
        Cluster cluster = running.get(keyOf(spec));
        return cluster != null && cluster.healthy();
    }

    /** Stops the clusters that are of no use to any of these. */
    public void keepFor(List<RunSpec> specs) {
        List<?> wanted = specs.stream().filter(this::serves).map(this::keyOf).toList();
        List.copyOf(running.keySet()).stream()
                .filter(key -> !wanted.contains(key))
                .map(running::remove)
                .forEach(Cluster::close);
    }

    public Cluster of(RunSpec spec) {
        return running.computeIfAbsent(
                keyOf(spec), key -> start(spec.cluster(), spec.job().isPresent()));
    }

    private Cluster start(ClusterSpec spec, boolean forJob) {
        CommandConfig.loadPlugins(spec.pluginJars());
        if (!spec.reachable()) {

            return UsersCluster.of(spec);
        } else if (spec.bootstrap().isPresent()) {
            supervisor.enter("kafka", "connecting");
            return UsersCluster.connect(spec, supervisor);
        }
        supervisor.enter("kafka", "starting the broker");
        Path log = logs.newLog(spec.brokers().apart() ? "controller" : "broker");
        Cluster started = spec.brokers().apart()
                ? SplitCluster.start(spec, nodes, supervisor, log, () -> logs.newLog("broker"))
                : spec.embedded()
                        ? EmbeddedCluster.start(spec, nodes, "The broker", forJob ? NOTING_TOPICS : Map.of(), log)
                        : ContainerCluster.start(spec, supervisor, secrets, log);
        secrets.learn(started.clientProperties());
        Object why = started.facts().get(Cluster.NO_COMMITS);
        if (why != null) {
            progress.warn("The commit hook does not fit this broker: " + why
                    + ". There are no commit spans, and the headline begins at append.");
        }
        return started;
    }

    @Override
    public void close() {
        keepFor(List.of());
    }
}
