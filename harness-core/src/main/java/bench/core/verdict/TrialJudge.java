package bench.core.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import bench.core.Text;
import bench.core.ledger.Growth;
import bench.core.ledger.Measurement;
import bench.core.result.Answers;
import bench.core.result.Capacity;
import bench.core.result.Cores;
import bench.core.result.Finding;
import bench.core.result.Headline;
import bench.core.result.Moment;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.spec.Objective;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether one step of a search met its objectives with no growing backlog, and if not, what held it back. */
public final class TrialJudge {
    private static final double MACHINE_FULL = 0.9;
    private static final long MIN_SEND_LAG_MICROS = 50_000;

    private final Measurement step;
    private final Map<String, SpanStats> spans;
    private final Cores cores;
    private final List<Objective> objectives;

    public TrialJudge(Measurement step, List<Objective> objectives) {
        this.step = step;
        this.spans = step.spans();
        this.cores = step.vitals().cores();
        this.objectives = objectives;
    }

    public Capacity.Trial judge(boolean hold) {
        return judge(hold, List.of());
    }

    /** Takes what the user's job answered at lower rates, since a filter could keep its latency by shedding load. */
    public Capacity.Trial judge(boolean hold, List<Answers> atLowerRates) {
        List<Answers> answers = Stream.ofNullable(step.details().answers()).toList();
        String cutShort = step.conditions().cutShort();
        boolean late = lateSends().isPresent();
        Optional<Growth> growth = step.strain().creep();
        Optional<Objective> missed = firstMissed();
        String why = null;
        boolean producer = late;
        if (late) {
            why = "the producer fell behind: " + lateSends().orElseThrow();
        } else if (growth.isPresent() || !cutShort.isEmpty()) {
            why = growth.map(grown -> "the " + grown.describe()).orElse(cutShort);
            producer = mostlyBeforeKafka(
                    Headline.END_TO_END
                            .among(span -> spans.containsKey(span.label()))
                            .orElse(Span.DUE_READ),
                    Statistic.P50);
        } else if (missed.isPresent()) {
            why = missed.get().text() + " missed: " + judged(missed.get()).detail();
            producer = mostlyBeforeKafka(
                    requireNonNull(missed.get().span()), missed.get().statistic());
        } else if (Answers.fewer(answers, atLowerRates)) {
            why = "it answered " + Text.percent(answers.get(0).share()) + " of its inputs, and more at a lower rate";
        }
        if (producer && !late) {
            why += ", mostly before the framework could read it";
        }
        Map<String, SpanStats> figures = new LinkedHashMap<>();
        spans.forEach((label, stats) -> figures.put(label, stats.withoutHistogram()));
        return new Capacity.Trial(
                step.conditions().rate().perSecond(),
                step.achievedRate(),
                Math.round(step.strain().lengthMicros() / 1e5) / 10.0,
                hold,
                why == null,
                late || !cutShort.isEmpty() || growth.isPresent(),
                why,
                why == null
                        ? null
                        : requireNonNullElse(cores.busy(), 0.0) > MACHINE_FULL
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
    public boolean onlyRose() {
        return step.conditions().cutShort().isEmpty()
                && step.strain().creep().isPresent()
                && lateSends().isEmpty()
                && firstMissed().isEmpty();
    }

    private Optional<String> lateSends() {
        return Diagnosis.lateSends(
                step, Math.max(MIN_SEND_LAG_MICROS, step.strain().lengthMicros() / 100));
    }

    private Optional<Objective> firstMissed() {
        return objectives.stream().filter(objective -> !judged(objective).met()).findFirst();
    }

    private Result.Judged judged(Objective objective) {
        return step.judge(
                objective,
                Map.of(Statistic.RATE, step.achievedRate()),
                step.counts().unread(),
                Verdict.of(List.of()));
    }

    /** Whether over half of a span passed before the message could be read. */
    private boolean mostlyBeforeKafka(Span span, Statistic statistic) {
        if (!span.endsAtReader()) {
            return true;
        }
        double sending =
                figure(spans.containsKey(Span.SENT_COMMIT.label()) ? Span.SENT_COMMIT : Span.SENT_ACK, statistic);
        double before = span.needs(Moment.DUE)
                ? sending + figure(Span.DUE_SENT, statistic)
                : span.needs(Moment.SENT) ? sending : 0;
        return before > figure(span, statistic) / 2;
    }

    private double figure(Span span, Statistic statistic) {
        return Optional.ofNullable(spans.get(span.label()))
                .map(stats -> Statistic.of(stats).get(statistic))
                .orElse(0.0);
    }
}
