package bench.runner.fork;

import bench.core.result.Details;
import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.spec.Rate;
import bench.core.spec.Settings;
import bench.producers.Acks;
import bench.producers.Sender;
import bench.runner.kafka.Senders;
import bench.runner.kafka.Topics;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import org.jspecify.annotations.Nullable;

/** A second, busy topic on the fork's brokers. Nobody reads it. */
final class BackgroundTopic {
    private final Acks acks;
    private final int partitions;
    private final long perSecond;
    private final Stopwatch sending;
    private final Stopwatch measured;
    private long ackedBefore;
    private Details.@Nullable Background figures;

    /** Returns once every partition has taken a message, and the rate has begun. */
    BackgroundTopic(Stage stage, Plan plan, Topics topics, int partitions) {
        Supervisor supervisor = stage.supervisor;
        Acks acked = new Acks(partitions);
        this.acks = acked;
        this.partitions = partitions;
        this.perSecond = stage.scenario.get(Settings.BACKGROUND_RATE);
        stage.enter("preparing the background topic");
        Topics.Topic topic = topics.createTopic("-background", partitions);
        // Without --producer-property, so that a sweep over one of those leaves the background as it is.
        Sender sender = Senders.open(
                new Sender.Target(stage.cluster.clientProperties(), 1, topic.name(), partitions, 0),
                Subject.Pending.of(stage, plan, topics).records(),
                acked);
        stage.onClose(sender::close);
        stage.watch(() -> Senders.check(sender, supervisor, "A send to the background topic failed"));
        stage.watch(topics.trimmer(topic, plan.bytesOnDisk(), acked::offset));
        sender.apply(Load.burst(partitions));
        if (!supervisor.within(stage.scenario.get(Settings.START_TIMEOUT), () -> acked.count() == partitions)) {
            throw supervisor.failure(
                    Finding.Kind.HUNG,
                    "The broker hung",
                    ": " + acked.count() + " of " + partitions + " partitions took a message within --start-timeout.");
        }
        this.sending = supervisor.stopwatch();
        this.measured = supervisor.stopwatch();
        if (perSecond > 0) {
            sender.apply(Load.endless(Phase.WARMUP, Rate.of(perSecond), Load.Arrivals.BATCHED));
        }
    }

    void start() {
        ackedBefore = acks.count();
        measured.restart();
    }

    void stop() {
        long acked = acks.count();
        figures = new Details.Background(
                partitions,
                perSecond,
                Math.round((acked - ackedBefore) * 10 / measured.seconds()) / 10.0,
                Math.max(0, partitions + (long) (sending.seconds() * perSecond) - acked));
    }

    Details.@Nullable Background figures() {
        return figures;
    }
}
