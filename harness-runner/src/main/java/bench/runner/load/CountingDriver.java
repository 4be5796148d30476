package bench.runner.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.api.internal.ChildJob;
import bench.api.internal.Counting;
import bench.api.internal.Frame;
import bench.core.Text;
import bench.core.ledger.ProgressCurve;
import bench.core.result.Details;
import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.core.spec.PayloadSpec;
import bench.core.spec.ThroughputSpec;
import bench.core.spec.Timing;
import bench.core.summary.LoadAccount;
import bench.core.summary.SendTimes;
import bench.core.summary.Summary;
import bench.core.value.Durations;
import bench.producers.Keys;
import bench.runner.engine.EngineLaunch;
import bench.runner.kafka.Topics;
import bench.runner.plan.Plan;
import bench.runner.process.Node;
import bench.runner.process.Stall;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** An engine drains a preloaded topic, or fills a new one, as fast as it can. It is timed from inside. */
final class CountingDriver implements LoadDriver {
    /** Pekko commits its last batch when its ten-second interval ends. */
    private static final Duration COMMIT_DEADLINE = Duration.ofSeconds(20);

    private final ForkScope scope;
    private final Plan plan;
    private final ThroughputSpec spec;
    private final Optional<PreloadedTopic> preloaded;
    private final Counting counting;
    private final ProgressCurve curve;
    private final long expectedOffsets;
    private LongSupplier committedOffsets = () -> 0;
    private @Nullable Node engine;
    private @Nullable Long committed;

    CountingDriver(ForkScope scope, Plan plan, ThroughputSpec spec, Optional<PreloadedTopic> preloaded) {
        this.scope = scope;
        this.plan = plan;
        this.spec = spec;
        this.preloaded = preloaded;
        LongFunction<Counting> first = messages -> Keys.spread(
                plan.spec().payload(), messages, plan.spec().topics().partitions());
        this.counting = first.apply(spec.warmupMessages() + plan.load().messages());
        this.curve = new ProgressCurve(counting, first.apply(spec.warmupMessages()), preloaded.isPresent());
        this.expectedOffsets = spec.offsetCommit().orElse("none").equals("none") ? 0 : counting.messages();
    }

    @Override
    public LoadAccount account() {
        return curve;
    }

    @Override
    public List<StepListener> listeners() {
        return List.of(plan.framework().recording(scope, () -> requireNonNull(engine)));
    }

    @Override
    public void start(LoadLoop loop) {
        Topics topics = plan.framework().openTopics(scope);
        Topics.Topic topic = scope.adopt(preloaded.map(PreloadedTopic::topic).orElseGet(topics::input), false);
        Map<String, String> job = EngineLaunch.jobOn(
                topic, preloaded.map(PreloadedTopic::topics).orElse(topics).run());
        job.put(
                ChildJob.MESSAGES,
                counting.byPartition().stream().map(String::valueOf).collect(joining(" ")));
        if (preloaded.isEmpty()) {
            describeFeed(job);
            scope.watch(topics.trimmer(topic, plan.bytesOnDisk(), curve::reached));
        }
        committedOffsets = () -> topics.committedOffsets(topic);
        Consumer<Frame.Samples> reader = samples -> samples.forEach(
                (count, partition, offset, unused, atMicros) -> curve.add(partition, count, offset, atMicros));
        Node started = plan.framework().start(scope, topics.name(), job, reader).first();
        engine = started;
        loop.enter("warming up", Phase.WARMUP, () -> curve.reads() / Math.max(1.0, (double) spec.warmupMessages()));
        Timing timing = plan.spec().timing();
        if (!scope.supervisor().within(timing.startTimeout(), () -> curve.reads() > 0)) {
            throw started.failure(
                    Finding.Kind.HUNG, "had handled no message after " + Durations.format(timing.startTimeout()), "");
        }
        Stall stall = new Stall(scope.supervisor(), timing.stallLimit());
        scope.watch(() -> {
            if (stall.stalled(curve.reads(), !curve.done())) {
                throw started.failure(Finding.Kind.HUNG, "hung", "it handled nothing " + stall.forHowLong());
            }
        });
    }

    private void describeFeed(Map<String, String> job) {
        PayloadSpec payload = plan.spec().payload();
        job.put(ChildJob.MESSAGE_BYTES, payload.bytes().orElse(0).toString());
        job.put(ChildJob.KEY_BYTES, Integer.toString(payload.keyBytes()));
        job.put(ChildJob.SEED, Long.toString(payload.seed()));
        job.put(ChildJob.IN_FLIGHT, Integer.toString(spec.inFlight()));
        List<byte[]> documents = plan.framework().documents();
        for (int index = 0; index < documents.size(); index++) {
            job.put(ChildJob.DOCUMENT + Text.format("%09d", index), new String(documents.get(index), UTF_8));
        }
    }

    @Override
    public OptionalLong startMicros() {
        return curve.done() || curve.measured().messages() > 0
                ? OptionalLong.of(curve.measured().fromMicros())
                : OptionalLong.empty();
    }

    @Override
    public boolean hasEnded() {
        return curve.done();
    }

    @Override
    public void drained() {
        if (spec.offsetCommit().isPresent()) {
            scope.supervisor().within(COMMIT_DEADLINE, () -> {
                committed = committedOffsets.getAsLong();
                return committed >= expectedOffsets;
            });
        }
    }

    @Override
    public void addTo(Summary step) {
        double rate = SendTimes.rate(step.senders);
        step.details.add(new Details.Volume(
                curve.measured().seconds(),
                rate * (plan.subject().messageBytes() + plan.spec().payload().keyBytes()) / 1e6,
                curve.halves().stream()
                        .filter(half -> half.seconds() > 0)
                        .map(half -> Math.round(half.rate() * 10) / 10.0)
                        .toList(),
                spec.pricePerHour()
                        .map(price -> rate * 3600 / 1e6 / (price.doubleValue() * 100))
                        .orElse(null),
                committed));
        if (curve.done() && curve.measured().seconds() == 0) {
            step.findings.add(Finding.Kind.FAILED.saying(
                    "The messages were too few to be timed, so there is no rate. Raise --messages."));
        }
        if (committed != null && committed != expectedOffsets) {
            step.findings.add(Finding.Kind.FAILED.ofTheJob("The group has committed " + Text.count(committed)
                    + " offsets, and not " + Text.count(expectedOffsets) + ". Look at the engine's log."));
        }
    }
}
