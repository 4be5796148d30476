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
import bench.core.scenario.Rate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns a measurement into findings, each with its evidence and a remedy. A healthy one has none. */
public final class Diagnosis {
    private static final double MAX_CPU_LOAD = 0.95;
    private static final double MAX_STOLEN_SHARE = 0.1;
    private static final double MAX_NEGATIVE_SHARE = 0.001;
    public static final double MAX_MEDIAN_SEND_LAG_MILLIS = 10;
    /** The fewest samples that can bound a percentile with 95% confidence: ln 0.05 / ln p. */
    private static final List<Map.Entry<String, Integer>> SAMPLES_NEEDED =
            List.of(Map.entry("p50", 5), Map.entry("p90", 29), Map.entry("p99", 299), Map.entry("p99.9", 2995));

    /**
     * What was seen beside the messages.
     *
     * @param cutShort whether sending was stopped before the end, because too much had piled up
     * @param cpuLoad the busy share of the machine's cores, or NaN if unknown
     */
    public record Circumstances(
            Rate rate, Settling warmup, boolean cutShort, double cpuLoad, long clockStepMicros, long lostSamples) {}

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
        if (outputs.pending() > 0) {
            add(
                    Finding.Kind.SATURATED,
                    Text.count(outputs.pending())
                            + " outputs had not come at the end, and the true figures are worse than these. Lower --rate, or raise --drain-timeout.");
        }
        if (outputs.duplicate() > 0) {
            add(
                    Finding.Kind.DUPLICATES,
                    Text.count(outputs.duplicate())
                            + " outputs came again; the first counts. Look for a retry in the engine's log.");
        }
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
                : Optional.of(Finding.Kind.SATURATED.saying("The background topic took " + Text.count(load.achieved())
                        + " of " + Text.count(load.target()) + " messages/s, and was " + Text.count(load.behind())
                        + " behind. Lower --background-rate."));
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

    private void saturation() {
        SpanStats sendLag = spans.get(Span.DUE_SENT.label());
        double target = (double) seen.rate().perSecond();
        if (sendLag != null
                && (sendLag.p50() > MAX_MEDIAN_SEND_LAG_MILLIS
                        || step.finalLagMicros() > Math.max(100_000, (step.endMicros() - step.startMicros()) / 20))) {
            add(
                    Finding.Kind.SATURATED,
                    "Reached " + Text.count(step.achievedRate()) + " of " + Text.count(target)
                            + " messages/s, with sends up to " + Text.count(sendLag.max())
                            + " ms late: the producer fell behind. Lower --rate.");
        }
        step.backlogGrowthMicros()
                .ifPresent(
                        growth -> add(
                                Finding.Kind.SATURATED,
                                "The backlog grew all along, adding " + Text.count(growth / 1000.0)
                                        + " ms even to the quickest messages: these figures measure a queue. Lower --rate, or add partitions."));
        if (seen.warmup().state() == Settling.State.OVERLOADED
                && findings.stream().noneMatch(finding -> finding.code().equals(Finding.Kind.SATURATED.code()))) {
            add(
                    Finding.Kind.SATURATED,
                    "In the warm-up " + seen.warmup().reason()
                            + ", so this load cannot be held for long. Lower --rate.");
        }
        if (seen.cutShort()) {
            add(
                    Finding.Kind.SATURATED,
                    "Sending stopped after " + Text.count(counts.sent())
                            + " messages, because too many had piled up. Lower --rate.");
        }
        if (counts.unread() > 0) {
            add(
                    Finding.Kind.SATURATED,
                    Text.count(counts.unread())
                            + " messages were still unread at the end, and the true figures are worse than these. Lower --rate, or raise --drain-timeout.");
        }
    }

    private void machine() {
        if (seen.warmup().state() == Settling.State.OVERLOADED) {
            add(
                    Finding.Kind.UNSETTLED,
                    "The warm-up did not settle: " + seen.warmup().reason() + ". Lower --rate.");
        } else if (!seen.warmup().settled()) {
            add(
                    Finding.Kind.UNSETTLED,
                    "The warm-up did not settle: " + seen.warmup().reason()
                            + ". Use --warmup auto, with a longer --max-warmup if need be.");
        }
        if (seen.cpuLoad() > MAX_CPU_LOAD) {
            add(
                    Finding.Kind.CPU_EXHAUSTED,
                    Text.format(
                            "The machine's cores were %.0f%% busy, so the figures include waits for a core. Lower --rate, stop other programs, or use more cores.",
                            seen.cpuLoad() * 100));
        }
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
        String unsupported = SAMPLES_NEEDED.stream()
                .filter(needed -> samples < needed.getValue())
                .map(needed -> needed.getKey() + " needs " + Text.count(needed.getValue()))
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
