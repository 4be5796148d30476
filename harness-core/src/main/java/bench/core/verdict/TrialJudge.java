package bench.core.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import bench.core.Text;
import bench.core.result.Answers;
import bench.core.result.Capacity;
import bench.core.result.Cores;
import bench.core.result.Finding;
import bench.core.result.Finding.Kind;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.Verdict;
import bench.core.spec.Objective;
import bench.core.summary.Growth;
import bench.core.summary.Measurement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private final ObjectiveGate gate;
    private final OwnDelay ownDelay;

    public TrialJudge(Measurement step, List<Objective> objectives) {
        this.step = step;
        this.spans = step.spans();
        this.cores = step.vitals().cores();
        this.objectives = objectives;
        long unread = step.counts().unread();
        this.gate = new ObjectiveGate(step.latencies(), step.details(), Verdict.of(List.of()), unread);
        this.ownDelay = new OwnDelay(spans);
    }

    /** Takes what the user's job answered at lower rates, since a filter could keep its latency by shedding load. */
    public Capacity.Trial judge(boolean hold, List<Answers> atLowerRates) {
        List<Answers> answers = step.details().all(Answers.class);
        String cutShort = step.strain().cutShort();
        boolean late = lateSends().isPresent();
        Optional<Growth> growth = step.strain().creep();
        Optional<Objective> missed = firstMissed();
        String why = null;
        boolean producer = late;
        if (late) {
            why = "the producer fell behind: " + lateSends().orElseThrow();
        } else if (growth.isPresent() || !cutShort.isEmpty()) {
            why = growth.map(grown -> "the " + grown.describe()).orElse(cutShort);
            producer = ownDelay.mostlyBeforeKafka();
        } else if (missed.isPresent()) {
            Objective objective = missed.get();
            Optional<String> figure = gate.value(objective).map(value -> Text.millis(value) + " ms");
            why = objective.text() + " missed: " + figure.orElse("it was not measured")
                    + gate.excuse(objective).map(delay -> ", through " + delay).orElse("");
            producer =
                    disturbed() || ownDelay.mostlyBeforeKafka(requireNonNull(objective.span()), objective.statistic());
        } else if (Answers.fewer(answers, atLowerRates)) {
            why = "it answered " + Text.percent(answers.get(0).share()) + " of its inputs, and more at a lower rate";
        }
        if (producer && !late && !disturbed()) {
            why += ", mostly before the framework could read it";
        }
        Map<String, SpanStats> figures = new LinkedHashMap<>();
        spans.forEach((label, stats) -> figures.put(label, stats.withoutHistogram()));

        Optional<Finding> ours = step.noticed().stream()
                .filter(finding -> finding.is(Kind.READER_BEHIND))
                .findFirst();
        if (ours.isPresent()) {
            why = ours.get().message().replaceFirst("\\.$", "");
            producer = true;
        }
        boolean machine = requireNonNullElse(cores.busy(), 0.0) > MACHINE_FULL
                || Diagnosis.steal(cores).isPresent();
        String limit = machine ? Capacity.MACHINE : producer ? Capacity.PRODUCER : Capacity.FRAMEWORK;
        return new Capacity.Trial(
                step.terms().rate().perSecond(),
                step.achievedRate(),
                Math.round(step.strain().lengthMicros() / 1e5) / 10.0,
                hold,
                why == null,
                late || !cutShort.isEmpty() || growth.isPresent(),
                why,
                why == null ? null : limit,
                cores.busy(),
                cores.stolen(),
                figures);
    }

    /** Near a full machine one stall decides a step, so two such capacities differ mostly by chance. */
    static Optional<Finding> finding(Capacity capacity) {
        String bound =
                " ended the search, so this is a lower bound for the framework, and may differ severalfold in the next fork. ";
        boolean stolen = capacity.steps().stream()
                .filter(trial -> !trial.met() && Objects.equals(trial.rate(), capacity.lowestMissed()))
                .anyMatch(trial -> Diagnosis.steal(new Cores(trial.cpuLoad(), trial.stolen()))
                        .isPresent());
        if (capacity.limit().equals(Capacity.NOISE)) {
            return Optional.of(
                    Kind.UNTESTABLE.saying(
                            "The misses do not grow with the rate, so stalls decide them, and not the load. Use a lower percentile, a higher limit, or a quieter machine."));
        }
        Finding full = stolen
                ? Kind.CPU_STOLEN.saying("This virtual machine's host" + bound + "Run again, or use dedicated cores.")
                : Kind.CPU_EXHAUSTED.saying("The machine" + bound + "Use more cores.");
        return capacity.limit().equals(Capacity.MACHINE) ? Optional.of(full) : Optional.empty();
    }

    /** Whether stalls of the sender, the broker or the host may be the only reason for each objective that it missed. */
    public boolean disturbed() {
        return firstMissed().isPresent()
                && objectives.stream()
                        .allMatch(objective ->
                                gate.holds(objective) || gate.excuse(objective).isPresent());
    }

    /** Whether it missed by clearly more than any of these steps: by a fifth without the harness's stalls, or twofold with them. */
    public boolean worseThan(List<Capacity.Trial> lower) {
        return objectives.stream().filter(objective -> !gate.holds(objective)).anyMatch(objective -> {
                    Span span = requireNonNull(objective.span());
                    double worst = lower.stream()
                            .flatMap(trial -> Stream.ofNullable(trial.spans().get(span.label())))
                            .mapToDouble(stats -> stats.figure(objective.statistic()))
                            .max()
                            .orElse(0);
                    double value = gate.value(objective).orElse(Double.POSITIVE_INFINITY);
                    return value - ownDelay.in(span, objective.statistic()) > 1.2 * worst || value > 2 * worst;
                })
                || firstMissed().isEmpty();
    }

    /** Whether a growing backlog was all that the step had against it. */
    public boolean onlyRose() {
        return step.strain().cutShort().isEmpty()
                && step.strain().creep().isPresent()
                && lateSends().isEmpty()
                && firstMissed().isEmpty();
    }

    private Optional<String> lateSends() {
        return Saturation.lateSends(
                step, Math.max(MIN_SEND_LAG_MICROS, step.strain().lengthMicros() / 100));
    }

    private Optional<Objective> firstMissed() {
        return objectives.stream().filter(objective -> !gate.holds(objective)).findFirst();
    }
}
