package bench.runner.fork;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.api.internal.ChildJob;
import bench.core.Text;
import bench.core.ledger.ProgressCurve;
import bench.core.ledger.Stretch;
import bench.core.ledger.Tally;
import bench.core.result.Cores;
import bench.core.result.Finding;
import bench.core.spec.Durations;
import bench.core.spec.Settings;
import bench.core.spec.ThroughputSettings;
import bench.runner.kafka.Topics;
import bench.runner.process.Node;
import bench.runner.process.Stall;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One engine in a fresh JVM that drains a preloaded topic, or fills a new one. It is timed from inside. */
public final class CountingFork extends Stage {
    /** Pekko commits its last batch when its ten-second interval ends. */
    private static final Duration COMMIT_DEADLINE = Duration.ofSeconds(20);

    private final Plan plan;
    private final @Nullable PreloadedTopic preloaded;
    private final ProgressCurve curve;
    private final long messages;
    private final long expectedOffsets;
    private @Nullable Long committed;

    CountingFork(Site site, Plan plan, @Nullable PreloadedTopic preloaded) {
        super(site, plan.scenario());
        this.plan = plan;
        this.preloaded = preloaded;
        this.curve =
                new ProgressCurve(plan.counting(), scenario.get(ThroughputSettings.WARMUP_MESSAGES), preloaded != null);
        this.messages = plan.counting().messages();
        this.expectedOffsets =
                scenario.find(ThroughputSettings.OFFSET_COMMIT).orElse("none").equals("none") ? 0 : messages;
    }

    public Tally run() {
        attempt(this::work);
        Stretch measured = curve.measured();
        return new Tally(
                curve,
                vitals.over(measured.fromMicros(), measured),
                vitals.compileShares(measured.fromMicros(), measured.toMicros()),
                expectedOffsets,
                committed,
                failure);
    }

    private void work() {
        Topics topics = newTopics(plan.engine());
        Topics.Topic topic = adopt(preloaded == null ? topics.createTopic("") : preloaded.topic());
        Map<String, String> job = new HashMap<>(Map.of(
                ChildJob.RUN,
                (preloaded == null ? topics : preloaded.topics()).run(),
                ChildJob.TOPIC,
                topic.name(),
                ChildJob.MESSAGES,
                Long.toString(messages)));
        if (preloaded == null) {
            describeFeed(job);
            watch(topics.trimmer(topic, plan.bytesOnDisk(), curve::reached));
        }
        Node engine = startEngine(
                        plan.engine(),
                        topics,
                        job,
                        samples -> samples.forEach((count, partition, offset, unused, atMicros) ->
                                curve.add(partition, count, offset, atMicros)))
                .first();
        enter(preloaded == null ? "producing" : "consuming");
        awaitEnd(engine);
        if (scenario.has(ThroughputSettings.OFFSET_COMMIT)) {
            supervisor.within(COMMIT_DEADLINE, () -> {
                committed = topics.committedOffsets(topic);
                return committed >= expectedOffsets;
            });
        }
    }

    private void awaitEnd(Node engine) {
        Duration startLimit = scenario.get(Settings.START_TIMEOUT);
        if (!supervisor.within(startLimit, () -> curve.total() > 0)) {
            throw engine.failure(Finding.Kind.HUNG, "had handled no message after " + Durations.format(startLimit), "");
        }
        Stall stall = new Stall(supervisor, scenario.get(Settings.STALL_TIMEOUT));
        StatusLine status = new StatusLine(supervisor);
        BooleanSupplier done = () -> {
            if (stall.stalled(curve.total(), true)) {
                throw engine.failure(Finding.Kind.HUNG, "hung", "it handled nothing " + stall.forHowLong());
            }
            status.show(curve.total(), messages);
            return curve.done();
        };
        supervisor.until(() -> done.getAsBoolean() || curve.measured().messages() > 0);
        vitals.start();
        Supplier<Cores> cores = spinners.watchCores();
        supervisor.until(done);
        vitals.stop(cores.get());
        vitals.awaitReports(supervisor);
    }

    private void describeFeed(Map<String, String> job) {
        job.put(
                ChildJob.MESSAGE_BYTES,
                scenario.find(Settings.MESSAGE_SIZE).orElse(0).toString());
        job.put(ChildJob.KEY_BYTES, scenario.get(Settings.KEY_SIZE).toString());
        job.put(ChildJob.SEED, scenario.get(Settings.SEED).toString());
        job.put(ChildJob.IN_FLIGHT, scenario.get(ThroughputSettings.IN_FLIGHT).toString());
        for (int index = 0; index < plan.documents().size(); index++) {
            job.put(
                    ChildJob.DOCUMENT + Text.format("%09d", index),
                    new String(plan.documents().get(index), UTF_8));
        }
    }
}
