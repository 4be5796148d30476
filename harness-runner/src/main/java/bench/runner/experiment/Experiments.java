package bench.runner.experiment;

import bench.core.ledger.Measurement;
import bench.core.ledger.Tally;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.core.spec.ThroughputSettings;
import bench.core.verdict.Results;
import bench.core.verdict.Settling;
import bench.runner.fork.CountingFork;
import bench.runner.fork.Fork;
import bench.runner.fork.Forks;
import bench.runner.fork.Observer;
import bench.runner.fork.Plan;
import bench.runner.process.Progress;
import bench.runner.process.Supervisor;

/** What each command does with a fork. */
public final class Experiments {
    private Experiments() {}

    static void conduct(Supervisor supervisor, Forks forks, Plan plan) {
        switch (plan.scenario().command()) {
            case RUN -> run(forks, plan);
            case THROUGHPUT -> throughput(forks, plan);
            case CAPACITY -> capacity(forks, plan, supervisor.progress());
            default ->
                throw new IllegalArgumentException(plan.scenario().command().word() + " has no plans");
        }
    }

    private static void run(Forks forks, Plan plan) {
        try (Fork fork = forks.open(plan)) {
            Settling warmUp = fork.warmUp(plan.load());
            Measurement measured = fork.run(plan.load());
            fork.save(Results.latency(fork.origin(), warmUp, measured));
        }
    }

    private static void throughput(Forks forks, Plan plan) {
        try (CountingFork fork = forks.openCounting(plan)) {
            Tally tally = fork.run();
            int recordBytes = plan.messageBytes() + plan.scenario().get(Settings.KEY_SIZE);
            fork.save(Results.throughput(
                    fork.origin(), tally, recordBytes, plan.scenario().find(ThroughputSettings.PRICE_PER_HOUR)));
        }
    }

    private static void capacity(Forks forks, Plan plan, Progress progress) {
        try (Fork fork = forks.open(plan)) {
            Settling warmUp = fork.warmUp(plan.load());
            fork.save(new CapacityTrials(fork::step, plan.scenario(), warmUp, progress).search(fork::origin));
        }
    }

    public static void observe(Forks forks, Scenario scenario) {
        try (Observer observer = forks.observe(scenario)) {
            observer.save(observer.watch());
        }
    }
}
