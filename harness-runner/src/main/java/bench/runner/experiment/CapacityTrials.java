package bench.runner.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import bench.core.Text;
import bench.core.result.Answers;
import bench.core.result.Capacity;
import bench.core.result.Finding;
import bench.core.result.Origin;
import bench.core.result.Result;
import bench.core.result.SpanStats;
import bench.core.result.Verdict;
import bench.core.spec.CapacitySpec;
import bench.core.spec.Load;
import bench.core.spec.LoadSpec;
import bench.core.spec.Objective;
import bench.core.spec.RunSpec;
import bench.core.stats.CapacitySearch;
import bench.core.summary.Measurement;
import bench.core.verdict.Diagnosis;
import bench.core.verdict.Results;
import bench.core.verdict.Settling;
import bench.core.verdict.TrialJudge;
import bench.runner.process.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tries on a warm fork the rates that a capacity search asks for. */
final class CapacityTrials implements CapacitySearch.Trials {
    /** Such as {@link Fork#step}. */
    interface Steps {
        Measurement take(String description, Duration leadIn, Load load);
    }

    /** The first moments at a new rate are not its steady state. */
    private static final Duration MAX_LEAD_IN = Duration.ofSeconds(2);

    /** Micro-batches have levelled off by then, and a true overload must not build a backlog for a whole long hold. */
    private static final Duration MAX_LEVELLING = Duration.ofSeconds(20);

    private static final int LOWER_BY = 4;

    /** A batch takes twice as long to fill at half the rate. */
    private static final double SLOWER = 1.6;

    private final Steps steps;
    private final LoadSpec load;
    private final CapacitySpec spec;
    private final Settling warmUp;
    private final Progress progress;
    private final List<Objective> objectives;
    private final List<Capacity.Trial> trials = new ArrayList<>();
    private final SortedMap<Long, Answers> answers = new TreeMap<>();

    /** The rates whose share of answers has been held against that at a lower one. */
    private final Set<Long> compared = new HashSet<>();

    private final Duration stallLimit;
    private @Nullable Measurement last;

    /** The last hold that was met, and until there is one the last step. */
    private @Nullable Measurement shown;

    private boolean held;

    /** The first of each kind that may have sent the search astray, in whichever step. */
    private final Map<String, Finding> misleading = new LinkedHashMap<>();

    /** The rate of the last step, if its latency was rising but still met the objectives. */
    private long risingRate;

    CapacityTrials(Steps steps, RunSpec run, Settling warmUp, Progress progress) {
        this.steps = steps;
        this.load = run.load();
        this.spec = run.capacity().orElseThrow();
        // An overloaded warm-up says nothing against the lower rate that the search will find.
        this.warmUp = warmUp.state() == Settling.State.OVERLOADED || warmUp.state() == Settling.State.BEHIND
                ? new Settling(Settling.State.UNSETTLED, warmUp.reason() + " at the starting rate", "Lower --rate.")
                : warmUp;
        this.progress = progress;
        this.stallLimit = run.timing().stallLimit();
        this.objectives = run.output().onLatency();
    }

    Function<Origin, Result> search() {
        Capacity capacity = CapacitySearch.find(load.rate().perSecond(), spec.maxPerSecond(), this)
                .map(found -> found.noise()
                        ? Capacity.untestable(found.lowestMissed(), trials)
                        : Capacity.of(found.rate(), found.lowestMissed(), trials))
                .orElseGet(() -> Capacity.unfinished(trials));
        Measurement latest = requireNonNull(last);
        return origin -> Results.capacity(
                origin, warmUp, capacity, requireNonNullElse(shown, latest), latest, misleading.values());
    }

    @Override
    public boolean missedByMore(long lowerRate) {
        return new TrialJudge(requireNonNull(last), objectives)
                .worseThan(trials.stream()
                        .filter(trial -> trial.rate() <= lowerRate && !trial.overloaded())
                        .toList());
    }

    @Override
    public boolean slowerThanAtHigherRates() {
        Capacity.Trial latest = trials.get(trials.size() - 1);
        List<Capacity.Trial> higher =
                trials.stream().filter(trial -> trial.rate() > latest.rate()).toList();
        // A median far within the limit is not why the step missed, however it has changed.
        return !higher.isEmpty()
                && objectives.stream()
                        .filter(objective -> 2 * median(latest, objective) > objective.bound())
                        .anyMatch(objective -> higher.stream()
                                .allMatch(trial -> median(latest, objective) > SLOWER * median(trial, objective)));
    }

    private static double median(Capacity.Trial trial, Objective objective) {
        return Optional.ofNullable(
                        trial.spans().get(requireNonNull(objective.span()).label()))
                .map(SpanStats::p50)
                .orElse(Double.NaN);
    }

    @Override
    public CapacitySearch.Outcome attempt(long rate, boolean hold) {
        Load step = load.measured().at(rate, hold ? spec.hold() : spec.step());
        Measurement measured =
                steps.take((hold ? "holding " : "trying ") + Text.count(rate) + "/s", leadIn(rate), step);
        last = measured;
        remember(measured, Finding.Kind.REBALANCED);
        if (measured.failure().isPresent() || !learnUsualShare(rate, measured)) {
            return CapacitySearch.Outcome.FAILED;
        }
        TrialJudge judge = new TrialJudge(measured, objectives);
        Capacity.Trial trial = judge.judge(
                hold, answers.headMap(rate).values().stream().limit(1).toList());
        measured.details().find(Answers.class).ifPresent(own -> answers.put(rate, own));
        if (!trial.met() && !trial.overloaded()) {
            remember(measured, Finding.Kind.COARSE);
        }
        risingRate = judge.onlyRose() ? rate : 0;
        trials.add(trial);
        progress.note("  " + trial.outcome());
        Optional<Finding> fatal =
                Verdict.of(Diagnosis.of(warmUp, measured)).firstInvalidating().or(() -> absentSpan(measured));
        if (fatal.isPresent() || !held || (hold && trial.met())) {
            shown = measured;
            held = hold && trial.met();
        }
        if (fatal.isPresent()) {
            last = measured.withFailure(fatal);
            return CapacitySearch.Outcome.FAILED;
        }
        return trial.met()
                ? CapacitySearch.Outcome.MET
                : trial.overloaded()
                        ? CapacitySearch.Outcome.OVERLOADED
                        : judge.disturbed() ? CapacitySearch.Outcome.DISTURBED : CapacitySearch.Outcome.MISSED;
    }

    private void remember(Measurement measured, Finding.Kind kind) {
        measured.noticed().stream()
                .filter(finding -> finding.is(kind))
                .forEach(finding -> misleading.putIfAbsent(finding.code(), finding));
    }

    /**
     * A job that leaves inputs unanswered at the lowest rate so far may already be shedding load, which only a still lower
     * one can show. Returns false if that step failed.
     */
    private boolean learnUsualShare(long rate, Measurement measured) {
        Answers own = measured.details().find(Answers.class).orElse(null);
        long lower = rate / LOWER_BY;
        if (own == null
                || own.unanswered() == 0
                || lower == 0
                || !answers.headMap(rate).isEmpty()
                || wouldSeemHungAtALowerRate(measured, own)
                || !new TrialJudge(measured, objectives).judge(false, List.of()).met()
                || !compared.add(rate)) {
            return true;
        }
        Measurement light = steps.take(
                "counting its answers at " + Text.count(lower) + "/s",
                Duration.ZERO,
                load.measured().at(lower, spec.step()));
        light.details().find(Answers.class).filter(own::clearlyFewerThan).ifPresent(usual -> answers.put(lower, usual));
        last = light.failure().isPresent() ? light : measured;
        return light.failure().isEmpty();
    }

    /** A batch takes longer to fill there, and the answers of a filter lie further apart. */
    private boolean wouldSeemHungAtALowerRate(Measurement measured, Answers own) {
        double longestMillis = measured.spans().values().stream()
                .mapToDouble(SpanStats::max)
                .reduce(10.0 * spec.step().toMillis() / Math.max(1, own.answered()), Math::max);
        return LOWER_BY * longestMillis > (double) stallLimit.toMillis();
    }

    private Optional<Finding> absentSpan(Measurement measured) {
        return objectives.stream()
                .filter(objective -> measured.counts().sent() > 0
                        && !measured.spans()
                                .containsKey(requireNonNull(objective.span()).label()))
                .findFirst()
                .map(objective -> Finding.Kind.FAILED.saying(
                        "This cluster does not give the span of " + objective.text() + ". Use due-read."));
    }

    /** Micro-batches lengthen for a while after a rate begins, and then level off. A second try gives them the time. */
    private Duration leadIn(long rate) {
        return rate == risingRate
                ? Collections.min(List.of(MAX_LEVELLING, spec.hold()))
                : Collections.min(List.of(MAX_LEAD_IN, spec.step().dividedBy(2)));
    }
}
