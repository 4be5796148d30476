package bench.runner.load;

import bench.core.result.Details;
import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.spec.LoadSpec;
import bench.core.summary.Summary;
import bench.core.value.Rate;
import bench.producers.Acks;
import bench.producers.Sender;
import bench.runner.kafka.Senders;
import bench.runner.kafka.Topics;
import bench.runner.plan.Plan;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.util.Optional;

/** A second, busy topic on the fork's brokers. Nobody reads it. */
public final class BackgroundTopic implements StepListener {
    private final ForkScope scope;
    private final Plan plan;
    private final LoadSpec.Background load;
    private final Acks acks;
    private final Stopwatch sending;
    private final Stopwatch measured;
    private long ackedBefore;
    private Optional<Details.Background> figures = Optional.empty();

    public BackgroundTopic(ForkScope scope, Plan plan, LoadSpec.Background load) {
        this.scope = scope;
        this.plan = plan;
        this.load = load;
        this.acks = new Acks(load.partitions());
        this.sending = scope.supervisor().stopwatch();
        this.measured = scope.supervisor().stopwatch();
    }

    /** Returns once every partition has taken a message, and the rate has begun. */
    @Override
    public void prepare() {
        Supervisor supervisor = scope.supervisor();
        int partitions = load.partitions();
        scope.enter("preparing the background topic");
        Topics topics = scope.openTopics(plan.spec());
        Topics.Topic topic = topics.createTopic("-background", partitions);
        // Without --producer-property, so that a sweep over one of those leaves the background as it is.
        Sender sender = Senders.open(
                new Sender.Target(scope.cluster().clientProperties(), 1, topic.name(), partitions, 0),
                plan.subject().backgroundRecords(topics.run()),
                acks);
        scope.onClose(sender::close);
        scope.watch(() -> Senders.check(sender, supervisor, "A send to the background topic failed"));
        scope.watch(topics.trimmer(topic, plan.bytesOnDisk(), acks::offset));
        sender.apply(Load.burst(partitions));
        if (!supervisor.within(plan.spec().timing().startTimeout(), () -> acks.count() == partitions)) {
            throw supervisor.failure(
                    Finding.Kind.HUNG,
                    "The broker hung",
                    ": " + acks.count() + " of " + partitions + " partitions took a message within --start-timeout.");
        }
        sending.restart();
        if (load.perSecond() > 0) {
            sender.apply(Load.endless(Phase.WARMUP, Rate.of(load.perSecond()), Load.Arrivals.BATCHED));
        }
    }

    @Override
    public void stepStarted(long startMicros) {
        ackedBefore = acks.count();
        measured.restart();
    }

    @Override
    public void stepEnded() {
        long acked = acks.count();
        figures = Optional.of(new Details.Background(
                load.partitions(),
                load.perSecond(),
                Math.round((acked - ackedBefore) * 10 / Math.max(0.001, measured.seconds())) / 10.0,
                Math.max(0, load.partitions() + (long) (sending.seconds() * load.perSecond()) - acked)));
    }

    @Override
    public void addTo(Summary step) {
        figures.ifPresent(step.details::add);
    }
}
