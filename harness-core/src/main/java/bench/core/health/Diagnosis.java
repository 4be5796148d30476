package bench.core.health;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.core.Text;
import bench.core.ledger.Step;
import bench.core.result.Counts;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.Statistic;
import bench.core.scenario.Rate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns a measurement into findings, each with its evidence and a remedy. A healthy one has none. */
public final class Diagnosis {
    private static final double MAX_CPU_LOAD = 0.95;
    private static final double MAX_STOLEN_SHARE = 0.1;
    private static final double MAX_NEGATIVE_SHARE = 0.001;
    private static final double MAX_MEDIAN_SEND_LAG_MILLIS = 10;

    /**
     * What was seen beside the messages.
     *
     * @param cutShort why sending was stopped before the end; empty if it was not
     */
    public record Circumstances(
            Rate rate, Settling warmup, String cutShort, Result.Cores cores, long clockStepMicros, long lostSamples) {}

    private final Step step;
    private final Counts counts;
    private final Map<String, SpanStats> spans;
    private final Circumstances seen;
    private final List<Finding> findings = new ArrayList<>();

    private Diagnosis(Step step, Circumstances seen) {
        this.step = step;
        this.counts = step.counts();
        this.spans = step.spans();
        this.seen = seen;
    }

    public static List<Finding> of(Step step, Optional<Result.Clock> brokerClock, Circumstances seen) {
        Diagnosis diagnosis = new Diagnosis(step, seen);
        if (seen.lostSamples() > 0) {
            diagnosis.add(
                    Finding.Kind.OVERFLOW,
                    Text.count(seen.lostSamples()) + " samples found their buffer full and were lost. Lower --rate.");
        }
        diagnosis.findings.addAll(delivery(diagnosis.counts));
        step.outputCounts().ifPresent(diagnosis::outputs);
        diagnosis.saturation();
        diagnosis.machine();
        diagnosis.clock(brokerClock);
        sampleSize(diagnosis.counts.read()).ifPresent(diagnosis.findings::add);
        return diagnosis.findings;
    }

    static List<Finding> delivery(Counts counts) {
        List<Finding> found = new ArrayList<>();
        if (counts.missing() > 0) {
            found.add(Finding.Kind.MISSING.saying(Text.count(counts.missing()) + " of " + Text.count(counts.sent())
                    + " messages were passed over by the engine. Look at its log, and at the topic's retention."));
        }
        if (counts.duplicate() > 0) {
            found.add(
                    Finding.Kind.DUPLICATES.saying(
                            Text.count(counts.duplicate())
                                    + " reads were of a message read before; the first read counts. Look for a rebalance or a retried task in the engine's log."));
        }
        if (counts.reordered() > 0) {
            found.add(
                    Finding.Kind.REORDERED.saying(
                            Text.count(counts.reordered())
                                    + " messages were read after a later one of their partition, so catchUp is unreliable. Use one task for each partition."));
        }
        return found;
    }

    private void outputs(Result.OutputCounts outputs) {
        if (outputs.wrong() > 0) {
            add(
                    Finding.Kind.WRONG_OUTPUT,
                    Text.count(outputs.wrong()) + " outputs had the wrong name or age. Check the job.");
        }
        if (outputs.missing() > 0) {
            add(
                    Finding.Kind.MISSING,
                    Text.count(outputs.missing())
                            + " messages were read, but their outputs never came. Look at the engine's log.");
        }

        if (outputs.duplicate() > 0) {
            add(
                    Finding.Kind.DUPLICATES,
                    Text.count(outputs.duplicate())
                            + " outputs came again; the first counts. Look for a retry in the engine's log.");
        }
    }

    /** Takes what to do about busy cores. Stolen time counts as busy too, and is then the one to name. */
    public static List<Finding> cores(Result.Cores cores, String remedy) {
        return steal(cores)
                .or(() -> Optional.ofNullable(cores.busy())
                        .filter(busy -> busy > MAX_CPU_LOAD)
                        .map(busy -> Finding.Kind.CPU_EXHAUSTED.saying(Text.format(
                                "The machine's cores were %.0f%% busy, so the figures include waits for a core. %s",
                                busy * 100, remedy))))
                .stream()
                .toList();
    }

    public static Optional<Finding> steal(Result.Cores cores) {
        return Optional.ofNullable(cores.stolen())
                .filter(share -> share > MAX_STOLEN_SHARE)
                .map(share -> Finding.Kind.CPU_EXHAUSTED.saying(Text.format(
                        "This virtual machine's host gave %.0f%% of its cores' time to others, so the figures include waits for a core. Run again, or use dedicated cores.",
                        share * 100)));
    }

    /** A second's worth behind is more than batching explains. */
    public static Optional<Finding> background(Result.Background load) {
        return load.behind() <= load.target() + 1
                ? Optional.empty()
                : Optional.of(Finding.Kind.SATURATED.saying("The background topic was " + Text.count(load.behind())
                        + " messages behind at the end. Lower --background-rate."));
    }

    /** An error of a quarter of the median rivals the latency. */
    public static List<Finding> remoteClocks(List<Result.RemoteClockOffset> clocks, Map<String, SpanStats> spans) {
        SpanStats finest = spans.getOrDefault(Span.COMMIT_READ.label(), spans.get(Span.SENT_READ.label()));
        return clocks.stream()
                .filter(clock -> finest != null && clock.uncertainty() > finest.p50() / 4)
                .map(
                        clock -> Finding.Kind.CLOCK.saying(
                                "The clock of " + clock.jvm() + " is known to within "
                                        + Text.millis(clock.uncertainty()) + " ms, against a median of "
                                        + Text.millis(requireNonNull(finest).p50())
                                        + " ms. Run bench nearer to the cluster, or use --workload pipeline, whose seen spans need no remote clock."))
                .toList();
    }

    static List<Finding> negatives(Map<String, SpanStats> spans) {
        return spans.entrySet().stream()
                .filter(span -> span.getValue().negative() > span.getValue().count() * MAX_NEGATIVE_SHARE)
                .map(span ->
                        Finding.Kind.CLOCK.saying(Text.count(span.getValue().negative()) + " of "
                                + Text.count(span.getValue().count()) + " samples of " + span.getKey()
                                + " are negative, down to "
                                + Text.millis(span.getValue().min()) + " ms: "
                                + (span.getKey().startsWith("commit")
                                        ? "a clock stepped, or the broker lost its core between a commit and noting its time. Lower --rate, or rely on sent-read."
                                        : "its two clocks disagree. Synchronise them.")))
                .toList();
    }

    /** How the producer missed its schedule, if its last send was later than allowed or half of them were late. */
    public static Optional<String> lateSends(Step step, long target, long allowedMicros) {
        double medianMillis = Optional.ofNullable(step.spans().get(Span.DUE_SENT.label()))
                .map(SpanStats::p50)
                .orElse(0.0);
        String late;
        if (step.finalLagMicros() > allowedMicros) {
            late = "the last send was " + Text.count(step.finalLagMicros() / 1000.0) + " ms late";
        } else if (medianMillis > MAX_MEDIAN_SEND_LAG_MILLIS) {
            late = "half of the sends were over " + Text.count(Math.floor(medianMillis)) + " ms late";
        } else {
            return Optional.empty();
        }
        return Optional.of(
                step.achievedRate() < 0.99 * target
                        ? "reached " + Text.count(step.achievedRate()) + " of " + Text.count(target)
                                + " messages/s, and " + late
                        : late);
    }

    /** One finding, with each sign of it once. */
    private void saturation() {
        List<String> signs = new ArrayList<>();
        lateSends(step, seen.rate().perSecond(), Math.max(100_000, (step.endMicros() - step.startMicros()) / 20))
                .ifPresent(late -> signs.add(late + ": the producer fell behind"));
        step.growth().ifPresent(growth -> signs.add("the " + growth.describe() + ", so these figures measure a queue"));
        if (seen.warmup().state() == Settling.State.OVERLOADED
                && !seen.warmup().reason().equals(seen.cutShort())) {
            signs.add("in the warm-up " + seen.warmup().reason());
        }
        if (!seen.cutShort().isEmpty()) {
            signs.add("sending stopped after " + Text.count(counts.sent()) + " messages, because " + seen.cutShort());
        }
        long leftOut = counts.unread()
                + step.outputCounts().map(Result.OutputCounts::pending).orElse(0L);
        if (leftOut > 0) {
            signs.add(
                    Text.count(leftOut)
                            + " messages had not come through within --drain-timeout, so the true figures are worse than these");
        }
        if (!signs.isEmpty()) {
            add(
                    Finding.Kind.SATURATED,
                    signs.stream()
                                    .map(sign -> Character.toUpperCase(sign.charAt(0)) + sign.substring(1) + ". ")
                                    .collect(joining())
                            + "Lower --rate.");
        }
    }

    private void machine() {
        if (seen.warmup().state() == Settling.State.UNSETTLED) {
            add(
                    Finding.Kind.UNSETTLED,
                    "The warm-up did not settle: " + seen.warmup().reason()
                            + ". Use --warmup auto, with a longer --max-warmup if need be.");
        }
        findings.addAll(cores(seen.cores(), "Lower --rate, stop other programs, or use more cores."));
    }

    private void clock(Optional<Result.Clock> brokerClock) {
        if (seen.clockStepMicros() != 0) {
            add(
                    Finding.Kind.CLOCK,
                    "The clock stepped by " + Text.millis(seen.clockStepMicros() / 1000.0)
                            + " ms during the measurement. Run again, with the machine awake and its time settled.");
        }
        findings.addAll(negatives(spans));
        brokerClock.ifPresent(clock -> {
            double missedBy =
                    Math.max(clock.lowerBound() - clock.correction(), clock.correction() - clock.upperBound());
            if (missedBy > 0.1) {
                add(
                        Finding.Kind.CLOCK,
                        "The broker's clock drifted, or the brokers' clocks differ: append is off by at least "
                                + Text.millis(missedBy)
                                + " ms for some messages. Synchronise the clocks, or rely on sent-read.");
            }
        });
    }

    static Optional<Finding> sampleSize(long samples) {
        String unsupported = Arrays.stream(Statistic.values())
                .filter(statistic -> statistic.percentile().isPresent() && samples < statistic.samplesNeeded())
                .map(statistic -> statistic.label() + " needs " + Text.count(statistic.samplesNeeded()))
                .collect(joining(", "));
        return unsupported.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.Kind.FEW_SAMPLES.saying(
                        Text.count(samples) + " samples are too few: " + unsupported + ". Measure for longer."));
    }

    private void add(Finding.Kind kind, String message) {
        findings.add(kind.saying(message));
    }
}
