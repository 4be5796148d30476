package bench.runner;

import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.producers.BackgroundLoad;
import bench.producers.Sender;
import bench.runner.cluster.Advice;
import bench.runner.cluster.Disk;
import bench.runner.cluster.Lease;
import bench.runner.process.Stopwatch;
import java.util.Optional;

/** A second, busy topic on the fork's brokers. Nobody reads it. */
final class BackgroundTopic {
    private final BackgroundLoad load;
    private final int partitions;
    private final long perSecond;
    private final Stopwatch measured = new Stopwatch();
    private long ackedBefore;

    /** Returns once every partition has taken a message; nothing if the scenario has no such topic. */
    static Optional<BackgroundTopic> open(Fork fork, Lease lease) {
        return fork.scenario()
                .find(Settings.BACKGROUND_PARTITIONS)
                .filter(count -> count > 0)
                .map(count -> new BackgroundTopic(fork, lease, count));
    }

    private BackgroundTopic(Fork fork, Lease lease, int partitions) {
        Scenario scenario = fork.scenario();
        this.partitions = partitions;
        this.perSecond = scenario.get(Settings.BACKGROUND_RATE);
        fork.enter("preparing the background topic");
        Lease.Topic topic = lease.createTopic("-background", partitions);
        // Without --producer-property, so that a sweep over one of those leaves the background as it is.
        BackgroundLoad opened = new BackgroundLoad(
                new Sender.Target(fork.cluster.clientProperties(), 1, topic.name(), partitions),
                fork.plan.payloads(lease.run()),
                perSecond);
        load = opened;
        fork.onClose(opened::close);
        fork.watch(() -> opened.failure().ifPresent(cause -> {
            throw fork.supervisor()
                    .failure(
                            Finding.Kind.SEND_FAILED,
                            "A send to the background topic failed",
                            ": " + Advice.explain(cause));
        }));
        lease.trimmer(topic, Disk.recordBytes(scenario, fork.plan.messageBytes()), opened::ackedOffset)
                .ifPresent(fork::watch);
        if (!fork.supervisor().within(scenario.get(Settings.START_TIMEOUT), opened::started)) {
            throw fork.supervisor()
                    .failure(
                            Finding.Kind.HUNG,
                            "The broker hung",
                            ": " + opened.acked() + " of " + partitions
                                    + " partitions took a message within --start-timeout.");
        }
    }

    void beginMeasurement() {
        ackedBefore = load.acked();
        measured.restart();
    }

    Result.Background endMeasurement() {
        long acked = load.acked();
        return new Result.Background(
                partitions,
                perSecond,
                Math.round((acked - ackedBefore) * 10 / measured.seconds()) / 10.0,
                Math.max(0, load.due() - acked));
    }
}
