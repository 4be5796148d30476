package bench.runner;

import bench.core.format.ForkFiles;
import bench.core.result.Result;
import bench.core.scenario.ClusterSettings;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.cluster.Cluster;
import bench.runner.cluster.ClusterView;
import org.jspecify.annotations.Nullable;

/** Runs forks one after another, keeping the cluster up between them for as long as it is healthy. */
public final class Study implements AutoCloseable {
    private final Workshop workshop;
    private @Nullable Cluster cluster;
    private @Nullable PreloadedTopic preloaded;

    public Study(Workshop workshop) {
        this.workshop = workshop;
    }

    /** Forks are interleaved across frameworks, so that a machine that drifts does so for all alike. */
    public void run(Plan asked) {
        Plan plan = fitToCluster(asked);
        for (int round = 0; round < plan.scenario().get(Settings.FORKS); round++) {
            for (EngineDescriptor engine : plan.engines()) {
                if (!workshop.supervisor().interrupted()) {
                    fork(plan, engine);
                }
            }
        }
    }

    private Plan fitToCluster(Plan plan) {
        Scenario scenario = plan.scenario();
        if (!scenario.has(ClusterSettings.TOPIC) && !scenario.has(ClusterSettings.GROUP_ID)) {
            return plan;
        }
        try (ClusterView view = new ClusterView(healthyCluster(scenario), workshop)) {
            scenario.find(ClusterSettings.GROUP_ID).ifPresent(view::refuseIfInUse);
            return scenario.find(ClusterSettings.TOPIC)
                    .map(topic ->
                            plan.onTopicOf(view.partitionsOf("--topic", topic).size(), workshop.installation()))
                    .orElse(plan);
        }
    }

    private void fork(Plan plan, EngineDescriptor engine) {
        Cluster running = healthyCluster(plan.scenario());
        if (plan.preloads() && preloaded == null) {
            preloaded = PreloadedTopic.fill(workshop, running, plan);
        }
        try (ForkFiles files =
                        workshop.folder().newFork(engine.name(), plan.scenario().get(Settings.RAW));
                Fork fork = new Fork(workshop, running, plan, engine, files)) {
            Result result = plan.throughput() ? ThroughputRun.on(fork, preloaded) : LatencyRun.on(fork);
            files.save(result);
            workshop.progress().finished(result, files);
        }
    }

    private Cluster healthyCluster(Scenario scenario) {
        if (cluster == null || !cluster.healthy()) {
            close();
            cluster = Cluster.start(scenario, workshop);
        }
        return cluster;
    }

    @Override
    public void close() {
        if (preloaded != null) {
            preloaded.close();
            preloaded = null;
        }
        if (cluster != null) {
            cluster.close();
            cluster = null;
        }
    }
}
