package bench.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.api.internal.ChildJob;
import bench.api.internal.Counting;
import bench.api.internal.SampleRing;
import bench.core.Text;
import bench.core.health.Diagnosis;
import bench.core.health.ThroughputDiagnosis;
import bench.core.ledger.ProgressCurve;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.scenario.Durations;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.core.scenario.WorkloadSettings;
import bench.runner.cluster.Disk;
import bench.runner.cluster.Lease;
import bench.runner.process.ChildProcess;
import bench.runner.process.RunFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What {@code bench throughput} does with a fork: one drain or one fill, timed from inside the engine. */
final class ThroughputRun {
    /** Pekko commits its last batch when its ten-second interval ends. */
    private static final Duration COMMIT_DEADLINE = Duration.ofSeconds(20);

    private final Fork fork;
    private final @Nullable PreloadedTopic preloaded;
    private final Counting counting;
    private final ProgressCurve curve;
    private long firstMicros;
    private Result.Cores cores = Result.Cores.UNKNOWN;
    private @Nullable Long committed;

    private ThroughputRun(Fork fork, @Nullable PreloadedTopic preloaded) {
        this.fork = fork;
        this.preloaded = preloaded;
        this.counting = fork.plan.counting();
        this.curve =
                new ProgressCurve(counting, fork.scenario().get(WorkloadSettings.WARMUP_MESSAGES), preloaded != null);
    }

    /** Without a preloaded topic, the engine produces. */
    static Result on(Fork fork, @Nullable PreloadedTopic preloaded) {
        ThroughputRun run = new ThroughputRun(fork, preloaded);
        try {
            run.steps();
            return run.result(null);
        } catch (RunFailure failure) {
            return run.result(failure.finding());
        }
    }

    private void steps() {
        Lease lease = fork.newLease();
        Lease.Topic topic = fork.adopt(preloaded == null ? lease.createTopic("") : preloaded.topic());
        Map<String, String> job = new HashMap<>(Map.of(
                ChildJob.RUN,
                preloaded == null ? lease.run() : preloaded.lease().run(),
                ChildJob.TOPIC,
                topic.name(),
                ChildJob.MESSAGES,
                Long.toString(counting.messages())));
        if (preloaded == null) {
            describeFeed(job);
            lease.trimmer(topic, Disk.recordBytes(fork.scenario(), fork.plan.messageBytes()), curve::reached)
                    .ifPresent(fork::watch);
        }
        ChildProcess engine = fork.startEngine(lease, job, this::takeCounts);
        fork.enter(preloaded == null ? "producing" : "consuming");
        Duration startLimit = fork.scenario().get(Settings.START_TIMEOUT);
        if (!fork.supervisor().within(startLimit, () -> curve.total() > 0)) {
            throw engine.failure(Finding.Kind.HUNG, "had handled no message after " + Durations.format(startLimit), "");
        }
        Stall progress = new Stall(fork.scenario().get(Settings.STALL_TIMEOUT));
        Pace pace = new Pace(fork.workshop.progress(), counting.messages());
        BooleanSupplier done = () -> {
            if (progress.stalled(curve.total(), true)) {
                throw engine.failure(Finding.Kind.HUNG, "hung", "it handled nothing " + progress.forHowLong());
            }
            pace.show(curve.total());
            return curve.done();
        };
        fork.supervisor().until(() -> done.getAsBoolean() || curve.measured().messages() > 0);
        Supplier<Result.Cores> watch = Machine.watchCores();
        fork.supervisor().until(done);
        cores = watch.get();
        fork.supervisor().within(Duration.ofMillis(250), () -> false);
        if (fork.scenario().has(WorkloadSettings.OFFSET_COMMIT)) {
            fork.supervisor().within(COMMIT_DEADLINE, () -> {
                committed = lease.committedOffsets(topic);
                return committed >= expectedOffsets();
            });
        }
    }

    private long expectedOffsets() {
        return fork.scenario()
                        .find(WorkloadSettings.OFFSET_COMMIT)
                        .orElse("none")
                        .equals("none")
                ? 0
                : counting.messages();
    }

    private void describeFeed(Map<String, String> job) {
        Scenario scenario = fork.scenario();
        job.put(
                ChildJob.MESSAGE_BYTES,
                scenario.find(Settings.MESSAGE_SIZE).orElse(0).toString());
        job.put(ChildJob.KEY_BYTES, scenario.get(Settings.KEY_SIZE).toString());
        job.put(ChildJob.SEED, scenario.get(Settings.SEED).toString());
        job.put(ChildJob.IN_FLIGHT, scenario.get(WorkloadSettings.IN_FLIGHT).toString());
        scenario.find(Settings.PAYLOAD_FILE)
                .ifPresent(file -> IntStream.range(0, fork.plan.documents().size())
                        .forEach(index -> job.put(
                                ChildJob.DOCUMENT + Text.format("%09d", index),
                                new String(fork.plan.documents().get(index), UTF_8))));
    }

    private void takeCounts(long[] rows) {
        for (int at = 0; at < rows.length; at += SampleRing.WIDTH) {
            firstMicros = firstMicros == 0 ? rows[at + 4] : firstMicros;
            curve.add((int) rows[at + 1], rows[at], rows[at + 2], rows[at + 4]);
        }
    }

    private Result result(@Nullable Finding failure) {
        ResultBuilder result = fork.result(Result.THROUGHPUT);
        ProgressCurve.Stretch measured = curve.measured();
        double rate = Math.round(measured.rate() * 10) / 10.0;
        Map<String, Double> compileShares = fork.jvms.compileShares(measured.fromMicros(), measured.toMicros());
        result.counts = curve.counts();
        result.cores = cores.stolen() == null ? null : cores;
        result.rate = new Result.Throughput(null, rate);
        result.warmup = new Result.Warmup(
                Math.round(Math.max(0, measured.fromMicros() - firstMicros) / 1e5) / 10.0,
                ThroughputDiagnosis.unsettled(curve, compileShares).isEmpty());
        result.jvms =
                fork.jvms.usage(measured.fromMicros(), measured.fromMicros(), measured.toMicros(), measured.messages());
        result.throughput = new Result.Yield(
                measured.seconds(),
                rate * (fork.plan.messageBytes() + fork.scenario().get(Settings.KEY_SIZE)) / 1e6,
                fork.scenario()
                        .find(WorkloadSettings.PRICE_PER_HOUR)
                        .map(price -> rate * 3600 / 1e6 / (price.doubleValue() * 100))
                        .orElse(null),
                committed);
        result.findings.addAll(
                failure == null
                        ? ThroughputDiagnosis.of(curve, compileShares, result.counts, expectedOffsets(), committed)
                        : List.of(failure));
        Diagnosis.steal(cores).ifPresent(result.findings::add);
        return result.build();
    }
}
