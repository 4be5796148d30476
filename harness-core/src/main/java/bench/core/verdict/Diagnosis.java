package bench.core.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import bench.core.Text;
import bench.core.result.Cores;
import bench.core.result.Details;
import bench.core.result.FaultFigures;
import bench.core.result.Finding;
import bench.core.result.Finding.Kind;
import bench.core.result.Headline;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.StageFigures;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.result.WorkerFigures;
import bench.core.summary.Measurement;
import bench.core.value.Rate;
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

    private final Measurement measured;
    private final Settling warmUp;
    private final List<Finding> findings = new ArrayList<>();

    private Diagnosis(Measurement measured, Settling warmUp) {
        this.measured = measured;
        this.warmUp = warmUp;
    }

    /** The same rules hold for every command. Each is silent where the measurement lacks what it looks at. */
    public static List<Finding> of(Settling warmUp, Measurement measured) {
        // After a failure the other findings would only describe the wreck.
        return measured.failure().map(List::of).orElseGet(() -> new Diagnosis(measured, warmUp).all());
    }

    private List<Finding> all() {
        Details details = measured.details();
        if (measured.vitals().lostSamples() > 0) {
            add(
                    Kind.OVERFLOW,
                    Text.count(measured.vitals().lostSamples())
                            + " samples found their buffer full and were lost. Lower --rate.");
        }
        findings.addAll(DeliveryDiagnosis.of(measured));
        findings.addAll(measured.noticed());
        if (Verdict.of(measured.noticed()).invalid()) {
            return findings;
        }
        Saturation saturation = new Saturation(warmUp, measured);
        Optional<Finding> saturated = saturation.finding();
        // The queue of our own reader looks like one of the job.
        saturated
                .filter(any -> !Verdict.of(measured.noticed()).has(Kind.READER_BEHIND))
                .ifPresent(findings::add);
        if (warmUp.state() == Settling.State.UNSETTLED
                || (warmUp.state() == Settling.State.BEHIND && !saturation.queued())) {
            add(Kind.UNSETTLED, ("The warm-up did not settle: " + warmUp.reason() + ". " + warmUp.remedy()).strip());
        }
        // A fault is meant to stall the broker, and a burst or an overload to queue at the producer.
        if (saturated.isEmpty() && !details.has(FaultFigures.class) && !details.has(StageFigures.class)) {
            new OwnDelay(measured.spans()).finding().ifPresent(findings::add);
        }
        cores().ifPresent(findings::add);
        clock(details.find(Details.BrokerClock.class));
        details.find(Details.Volume.class)
                .map(ThroughputDiagnosis::length)
                .orElseGet(this::sampleSize)
                .ifPresent(findings::add);
        findings.addAll(remoteClocks(details.all(Details.RemoteClockOffset.class), measured.spans()));
        workerClocks(details.all(WorkerFigures.class), measured.spans()).ifPresent(findings::add);
        details.find(Details.Background.class).flatMap(Diagnosis::background).ifPresent(findings::add);
        return findings;
    }

    /** Stolen time counts as busy too, and is then the one to name. Busy cores are the purpose of a throughput run. */
    private Optional<Finding> cores() {
        Cores cores = measured.vitals().cores();
        double busy = requireNonNullElse(cores.busy(), 0.0);
        String remedy = measured.terms().rate().equals(Rate.EXTERNAL)
                ? "Stop other programs, or observe from another machine."
                : "Lower --rate, stop other programs, or use more cores.";
        String message = Text.format(
                "The machine's cores were %.0f%% busy, so the figures include waits for a core. %s",
                busy * 100, remedy);
        boolean exhausted = busy > MAX_CPU_LOAD && !measured.details().has(Details.Volume.class);
        return steal(cores).or(() -> exhausted ? Optional.of(Kind.CPU_EXHAUSTED.saying(message)) : Optional.empty());
    }

    public static Optional<Finding> steal(Cores cores) {
        return Optional.ofNullable(cores.stolen())
                .filter(share -> share > MAX_STOLEN_SHARE)
                .map(share -> Kind.CPU_STOLEN.saying(Text.format(
                        "This virtual machine's host gave %.0f%% of its cores' time to others, so the figures include waits for a core. Run again, or use dedicated cores.",
                        share * 100)));
    }

    /** A second's worth behind is more than batching explains. */
    public static Optional<Finding> background(Details.Background load) {
        return load.behind() <= load.target() + 1
                ? Optional.empty()
                : Optional.of(Kind.SATURATED.saying("The background topic was " + Text.count(load.behind())
                        + " messages behind at the end. Lower --background-rate."));
    }

    /** An error of a quarter of the median rivals the latency. */
    public static List<Finding> remoteClocks(List<Details.RemoteClockOffset> clocks, Map<String, SpanStats> spans) {
        SpanStats finest = spans.getOrDefault(Span.COMMIT_READ.label(), spans.get(Span.SENT_READ.label()));
        String remedy =
                "Run bench nearer to the cluster, or use --workload pipeline, whose seen spans need no remote clock.";
        return clocks.stream()
                .filter(clock -> finest != null && clock.uncertainty() > finest.p50() / 4)
                .map(clock -> Kind.CLOCK.saying(Text.format(
                        "The clock of %s is known to within %.3f ms, against a median of %.3f ms. %s",
                        clock.jvm(), clock.uncertainty(), requireNonNull(finest).p50(), remedy)))
                .toList();
    }

    static Optional<Finding> workerClocks(List<WorkerFigures> workers, Map<String, SpanStats> spans) {
        Optional<Span> whole = Headline.END_TO_END.in(spans);
        double error =
                whole.map(span -> WorkerFigures.clockError(workers, span)).orElse(0.0);
        return whole.map(span -> requireNonNull(spans.get(span.label())).p50())
                .filter(median -> error > 0 && error > median / 4)
                .map(median -> Kind.CLOCK.saying(Text.format(
                        "The workers' clocks are known to within %.3f ms of each other, against a median of %.3f ms. Rely on the tail or on sent-ack, and keep the workers near the brokers, on a topic with LogAppendTime.",
                        error, median)));
    }

    private void negatives(String label, SpanStats span) {
        if (span.negative() > span.count() * MAX_NEGATIVE_SHARE) {
            String cause = label.startsWith("commit")
                    ? "a clock stepped, or the broker lost its core between a commit and noting its time. Lower --rate, or rely on sent-read."
                    : "its two clocks disagree. Synchronise them.";
            String samples = Text.count(span.negative()) + " of " + Text.count(span.count()) + " samples of " + label;
            add(Kind.CLOCK, samples + " are negative, down to " + Text.millis(span.min()) + " ms: " + cause);
        }
    }

    private void clock(Optional<Details.BrokerClock> brokerClock) {
        if (measured.vitals().clockStepMicros() != 0) {
            add(
                    Kind.CLOCK,
                    "The clock stepped by " + Text.millis(measured.vitals().clockStepMicros() / 1000.0)
                            + " ms during the measurement. Run again, with the machine awake and its time settled.");
        }
        measured.spans().forEach(this::negatives);
        brokerClock.ifPresent(clock -> {
            double missedBy =
                    Math.max(clock.lowerBound() - clock.correction(), clock.correction() - clock.upperBound());
            if (missedBy > 0.1) {
                add(
                        Kind.CLOCK,
                        "The broker's clock drifted, or the brokers' clocks differ: append is off by at least "
                                + Text.millis(missedBy)
                                + " ms for some messages. Synchronise the clocks, or rely on sent-read.");
            }
        });
    }

    /** A job may write fewer outputs than it reads. Groups read at the same moments, and so add no samples to the tail. */
    private Optional<Finding> sampleSize() {
        long outputs = measured.details()
                .find(Details.OutputCounts.class)
                .map(own -> own.seen() + own.pending() + own.missing())
                .orElse(Long.MAX_VALUE);
        long samples = Math.min(outputs, measured.counts().read())
                / Math.max(1, measured.details().all(Details.GroupFigures.class).size());
        String unsupported = Arrays.stream(Statistic.values())
                .filter(statistic -> statistic.percentile().isPresent() && samples < statistic.samplesNeeded())
                .map(statistic -> statistic.label() + " needs " + Text.count(statistic.samplesNeeded()))
                .collect(joining(", "));
        return unsupported.isEmpty()
                ? Optional.empty()
                : Optional.of(Kind.FEW_SAMPLES.saying(
                        Text.count(samples) + " samples are too few: " + unsupported + ". Measure for longer."));
    }

    private void add(Kind kind, String message) {
        findings.add(kind.saying(message));
    }
}
