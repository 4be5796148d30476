package bench.core.capacity;

import static java.util.Objects.requireNonNull;

import bench.core.health.Diagnosis;
import bench.core.ledger.Growth;
import bench.core.ledger.Step;
import bench.core.result.Capacity;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.scenario.Objective;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether one step of a search met its objectives with no growing backlog, and if not, what held it back. */
public final class TrialJudge {
    private static final double MACHINE_FULL = 0.9;
    private static final long MIN_SEND_LAG_MICROS = 50_000;

    private final Step step;
    private final Map<String, SpanStats> spans;
    private final Result.Cores cores;

    /** Takes a closed step. */
    public TrialJudge(Step step, Result.Cores cores) {
        this.step = step;
        this.spans = step.spans();
        this.cores = cores;
    }

    public Capacity.Trial judge(long rate, boolean hold, String cutShort, List<Objective> objectives) {
        long lengthMicros = step.endMicros() - step.startMicros();
        boolean late = lateSends(rate).isPresent();
        Optional<Growth> growth = step.creep();
        Optional<Objective> missed = firstMissed(objectives);
        String why = null;
        boolean producer = late;
        if (late) {
            why = "the producer fell behind: " + lateSends(rate).orElseThrow();
        } else if (growth.isPresent() || !cutShort.isEmpty()) {
            why = growth.map(grown -> "the " + grown.describe()).orElse(cutShort);
            producer = mostlyBeforeKafka(
                    spans.containsKey(Span.DUE_SEEN.label()) ? Span.DUE_SEEN : Span.DUE_READ, Statistic.P50);
        } else if (missed.isPresent()) {
            why = missed.get().text() + " missed: " + judged(missed.get()).detail();
            producer = mostlyBeforeKafka(
                    requireNonNull(missed.get().span()), missed.get().statistic());
        }
        if (producer && !late) {
            why += ", mostly before the framework could read it";
        }
        Map<String, SpanStats> figures = new LinkedHashMap<>();
        spans.forEach((label, stats) -> figures.put(label, stats.withoutHistogram()));
        return new Capacity.Trial(
                rate,
                step.achievedRate(),
                Math.round(lengthMicros / 1e5) / 10.0,
                hold,
                why == null,
                late || !cutShort.isEmpty() || growth.isPresent(),
                why,
                why == null
                        ? null
                        : cores.busyOrNaN() > MACHINE_FULL
                                        || Diagnosis.steal(cores).isPresent()
                                ? Capacity.MACHINE
                                : producer ? Capacity.PRODUCER : Capacity.FRAMEWORK,
                cores.busy(),
                cores.stolen(),
                figures);
    }

    /** Near a full machine one stall decides a step, so two such capacities differ mostly by chance. */
    public static Optional<Finding> lowerBound(Capacity capacity) {
        return capacity.limit().equals(Capacity.MACHINE)
                ? Optional.of(
                        Finding.Kind.CPU_EXHAUSTED.saying(
                                "The machine ended the search, so this is a lower bound for the framework, and may differ severalfold in the next fork. Use more cores, or dedicated ones."))
                : Optional.empty();
    }

    /** Whether a growing backlog was all that the step had against it. */
    public boolean onlyRose(long rate, List<Objective> objectives) {
        return step.creep().isPresent()
                && lateSends(rate).isEmpty()
                && firstMissed(objectives).isEmpty();
    }

    private Optional<String> lateSends(long rate) {
        return Diagnosis.lateSends(
                step, rate, Math.max(MIN_SEND_LAG_MICROS, (step.endMicros() - step.startMicros()) / 100));
    }

    private Optional<Objective> firstMissed(List<Objective> objectives) {
        return objectives.stream().filter(objective -> !judged(objective).met()).findFirst();
    }

    private Result.Judged judged(Objective objective) {
        return objective.judge(spans, step.achievedRate(), step.counts().unread(), Verdict.of(List.of()));
    }

    /** Whether over half of a span passed before the message could be read. */
    private boolean mostlyBeforeKafka(Span span, Statistic statistic) {
        if (!span.endsAtReader()) {
            return true;
        }
        double sending =
                figure(spans.containsKey(Span.SENT_COMMIT.label()) ? Span.SENT_COMMIT : Span.SENT_ACK, statistic);
        double before = span.label().startsWith("due")
                ? sending + figure(Span.DUE_SENT, statistic)
                : span.label().startsWith("sent") ? sending : 0;
        return before > figure(span, statistic) / 2;
    }

    private double figure(Span span, Statistic statistic) {
        return Optional.ofNullable(spans.get(span.label()))
                .map(stats -> Statistic.of(stats).get(statistic))
                .orElse(0.0);
    }
}
