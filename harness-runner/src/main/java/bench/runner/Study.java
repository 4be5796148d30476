package bench.runner;

import bench.core.format.ForkFiles;
import bench.core.format.ResultFolder;
import bench.core.result.Result;
import bench.core.scenario.CapacitySettings;
import bench.core.scenario.ClusterSettings;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.cluster.Cluster;
import bench.runner.cluster.ClusterView;
import bench.runner.cluster.CommandConfig;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs forks one after another, keeping the cluster up between them while it is healthy and its settings allow. */
public final class Study implements AutoCloseable {
    private final Workshop workshop;
    private @Nullable Cluster cluster;
    private List<?> clusterKey = List.of();
    private @Nullable PreloadedTopic preloaded;
    private List<?> preloadKey = List.of();

    public Study(Workshop workshop) {
        this.workshop = workshop;
    }

    /** Forks are interleaved across frameworks, so that a machine that drifts does so for all alike. */
    public void run(Plan asked) {
        for (int round = 0; round < asked.scenario().get(Settings.FORKS); round++) {
            for (EngineDescriptor engine : asked.engines()) {
                if (!workshop.supervisor().interrupted()) {
                    fork(prepare(asked), engine, workshop.folder());
                }
            }
        }
    }

    /** Scenarios with the same key can share a cluster. */
    static List<?> clusterKey(Scenario scenario) {
        return Stream.concat(
                        Settings.CLUSTER.stream(),
                        Stream.of(ClusterSettings.CONNECTION, Settings.START_TIMEOUT, Settings.STALL_TIMEOUT))
                .filter(setting -> !setting.equals(ClusterSettings.NAME_PREFIX))
                .map(scenario::find)
                .toList();
    }

    /** Brings the plan's cluster up, and returns the plan as it fits that cluster. Before each fork, since the user's group may have come into use. */
    Plan prepare(Plan plan) {
        Scenario scenario = plan.scenario();
        Cluster running = clusterFor(scenario);
        if (!scenario.has(ClusterSettings.TOPIC) && !scenario.has(ClusterSettings.GROUP_ID)) {
            return plan;
        }
        try (ClusterView view = new ClusterView(running, workshop, scenario)) {
            scenario.find(ClusterSettings.GROUP_ID).ifPresent(view::refuseIfInUse);
            return scenario.find(ClusterSettings.TOPIC)
                    .map(topic ->
                            plan.onTopicOf(view.partitionsOf("--topic", topic).size(), workshop.installation()))
                    .orElse(plan);
        }
    }

    void fork(Plan plan, EngineDescriptor engine, ResultFolder folder) {
        Cluster running = clusterFor(plan.scenario());
        PreloadedTopic topic = preloadFor(plan, running);
        try (ForkFiles files = folder.newFork(engine.name(), plan.scenario().get(Settings.RAW));
                Fork fork = new Fork(workshop, running, plan, engine, files)) {
            Result result = plan.throughput()
                    ? ThroughputRun.on(fork, topic)
                    : plan.scenario().offers(CapacitySettings.HOLD) ? CapacityRun.on(fork) : LatencyRun.on(fork);
            files.save(result);
            workshop.progress().finished(result, files);
        }
    }

    private Cluster clusterFor(Scenario scenario) {
        if (cluster == null || !cluster.healthy() || !clusterKey.equals(clusterKey(scenario))) {
            close();
            CommandConfig.loadPlugins(scenario);
            cluster = Cluster.start(scenario, workshop);
            clusterKey = clusterKey(scenario);
        }
        return cluster;
    }

    private @Nullable PreloadedTopic preloadFor(Plan plan, Cluster running) {
        List<?> key = plan.preloads() ? PreloadedTopic.key(plan) : List.of();
        // In the user's one group, a fork would start where the last one had committed.
        if (!key.equals(preloadKey) || plan.scenario().has(ClusterSettings.GROUP_ID)) {
            dropPreload();
            preloaded = plan.preloads() ? PreloadedTopic.fill(workshop, running, plan) : null;
            preloadKey = key;
        }
        return preloaded;
    }

    private void dropPreload() {
        if (preloaded != null) {
            preloaded.close();
        }
        preloaded = null;
        preloadKey = List.of();
    }

    @Override
    public void close() {
        dropPreload();
        if (cluster != null) {
            cluster.close();
            cluster = null;
        }
    }
}
