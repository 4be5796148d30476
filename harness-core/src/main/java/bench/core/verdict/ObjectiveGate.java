package bench.core.verdict;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.gate.Evidence;
import bench.core.gate.Fitness;
import bench.core.gate.Gate;
import bench.core.result.Capacity;
import bench.core.result.Details;
import bench.core.result.FaultFigures;
import bench.core.result.Finding;
import bench.core.result.Latencies;
import bench.core.result.Moment;
import bench.core.result.Origin;
import bench.core.result.Phase;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.StageFigures;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.result.WorkerFigures;
import bench.core.setting.RunSettings;
import bench.core.spec.Objective;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The evidence that one fork gives for the objectives of {@code --expect}. docs/ci.md has the rules. */
final class ObjectiveGate {
    private final Latencies latencies;
    private final Details details;
    private final Verdict verdict;
    private final long leftOut;

    /** Takes the number of messages that had not come through. They are the slowest, and in no figure. */
    ObjectiveGate(Latencies latencies, Details details, Verdict verdict, long leftOut) {
        this.latencies = latencies;
        this.details = details;
        this.verdict = verdict;
        this.leftOut = leftOut;
    }

    /** Takes the evidence for the rate, on the scale on which more is worse. */
    List<Result.Judged> judge(Origin origin, double rate, Evidence ofRate) {
        List<Objective> objectives = Objective.of(origin.scenario());
        // One failure fails the command, so they share the chance of a wrong one.
        int tests = objectives.size()
                * (origin.scenario().get(RunSettings.FORKS.jsonField()) instanceof Number forks ? forks.intValue() : 1);
        return objectives.stream()
                .map(objective -> objective.statistic() == Statistic.RATE
                        ? rule(objective, rate, ofRate, objective.bound())
                        : objective.span() == null ? ofRecovery(objective) : ofSpan(objective, Gate.ALPHA / tests))
                .toList();
    }

    /**
     * The latency objectives define a search, and a hold has met them. That no rate does is an answer, and not a miss. The
     * true capacity lies between the rate that held and the lowest that the job itself did not hold.
     */
    List<Result.Judged> judge(Origin origin, Capacity capacity) {
        double low = capacity.beyondTheJob()
                .map(missed -> capacity.rate() == 0 && !capacity.atLeast() ? 0.0 : 1.0 - missed)
                .orElse(Double.NEGATIVE_INFINITY);
        String remedy = capacity.limit().equals(Capacity.MAX_RATE)
                ? "no higher rate was tried; raise --max-rate"
                : capacity.atLeast()
                        ? "the " + capacity.limit() + " ended the search; use more cores"
                        : "the search is only exact to 5%; choose a limit with more room";
        boolean overloaded = capacity.steps().stream()
                .anyMatch(trial -> trial.overloaded() && Objects.equals(trial.rate(), capacity.lowestMissed()));
        Evidence ofRate = Evidence.between(low, (double) -capacity.rate(), capacity.figure(), remedy)
                .orBetter(Optional.of(
                                "the search may have ended on the wait for its next commit; have it commit more often")
                        .filter(why -> verdict.has(Finding.Kind.COARSE) && !overloaded));
        return Objective.of(origin.scenario()).stream()
                .filter(objective -> objective.span() == null || capacity.rate() > 0 || !verdict.rankable())
                .map(objective -> objective.span() == null
                        ? rule(objective, (double) capacity.rate(), ofRate, objective.bound())
                        : ofHold(objective))
                .toList();
    }

    private Result.Judged ofHold(Objective objective) {
        Double value = value(objective).orElse(null);
        Evidence evidence = value == null ? unmeasured() : Evidence.exactly(value, Text.millis(value) + " ms");
        return rule(objective, value, evidence, objective.bound());
    }

    private Result.Judged rule(Objective objective, @Nullable Double value, Evidence evidence, double limit) {
        // The harness's stalls cannot flatter a figure, nor can a producer that fell behind flatter its own rate.
        Verdict bearing = objective.statistic() == Statistic.RATE && !verdict.jobSaturated()
                ? verdict.without(Finding.Kind.SATURATED)
                : verdict;
        String span = objective.span() == null ? null : objective.span().label();
        Fitness fitness =
                Fitness.of(List.of(bearing.without(Finding.Kind.DISTURBED).without(Finding.Kind.COARSE)), span);
        String late = Text.count(leftOut)
                + " messages had not come through, and are not in the figures; raise --match-timeout if they are only late";
        // An upper bound can show that a limit holds, and not that it is broken.
        Optional<String> coarse = Optional.of(
                        "most of that may be the wait for its next commit; have it commit more often")
                .filter(why -> span != null && verdict.has(Finding.Kind.COARSE));
        Gate.Ruling ruling =
                Gate.rule(fitness, evidence.orWorseIf(leftOut > 0, late).orBetter(coarse), limit);
        return Result.Judged.of(objective.text(), ruling.decision(), value, ruling.detail());
    }

    private Result.Judged ofRecovery(Objective objective) {
        Statistic statistic = objective.statistic();
        Double value = details.recoveries().get(statistic);
        Double stall = details.recoveries().get(Statistic.STALL);
        Evidence evidence = unmeasured();
        if (value != null) {
            double excess = statistic == Statistic.STALL ? outputSpacingOfWorkers() : 0;
            evidence = Evidence.between(
                    value - excess,
                    value,
                    statistic.isTime() ? Text.millis(value) + " ms" : Text.count(value),
                    "with several load workers a stall can read " + Text.millis(excess)
                            + " ms too long; use fewer of them, or a higher --rate");
        } else if (statistic == Statistic.RECOVERY && stall != null) {
            String figure = "it took over " + Text.millis(stall) + " ms";
            evidence =
                    Evidence.between(stall, Double.POSITIVE_INFINITY, figure, "no recovery was seen; raise --duration");
        }
        if (statistic == Statistic.DUPLICATES
                && details.all(FaultFigures.class).stream().anyMatch(FaultFigures::duplicatesUncertain)) {
            String why =
                    "the job writes a varying number of outputs for an input, and only one with a fixed number can be held to this";
            evidence = evidence.orBetter(Optional.of(why));
        }
        return rule(objective, value, evidence, objective.bound());
    }

    /** Only one of its own outputs ends a worker's stall in a partition. Those are so many milliseconds apart. */
    private double outputSpacingOfWorkers() {
        List<WorkerFigures> senders = details.all(WorkerFigures.class).stream()
                .filter(WorkerFigures::sends)
                .toList();
        long seconds = latencies.intervals().stream()
                .filter(second -> second.phase().equals(Phase.MEASURE.label()))
                .count();
        long fewest = senders.stream().mapToLong(WorkerFigures::read).min().orElse(0);
        return senders.size() < 2
                ? 0
                : 1000.0 * seconds * latencies.partitions().size() / Math.max(1, fewest);
    }

    private static Evidence unmeasured() {
        return Evidence.none("it was asked for", "not measured; name a span that the result has, or raise --duration");
    }

    private Result.Judged ofSpan(Objective objective, double alphaToFail) {
        SpanStats stats = statsOf(objective).orElse(null);
        if (stats == null) {
            return rule(objective, null, unmeasured(), 0);
        }
        Statistic statistic = objective.statistic();
        double value = stats.figure(statistic);
        double error = error(objective);
        double bound = objective.bound();
        String figure = Text.millis(value) + " ms";
        String remedy = Math.abs(value - objective.limit()) <= error && error > 0
                ? "its clocks are only exact to " + Text.millis(error)
                        + " ms; use a span in microseconds on one machine, or another limit"
                : stats.count() < statistic.samplesNeeded()
                        ? Text.count(stats.count()) + " samples are too few to show it; raise --duration"
                        : "that is too near the limit for a measurement this short and uneven; raise --duration";
        Exceedance late = new Exceedance(stats, seconds(objective));
        Evidence evidence;
        double slack = 0;
        if (statistic.percentile().isPresent()) {
            evidence = Evidence.between(
                    late.atLeast(bound + error, alphaToFail), late.atMost(bound - error, Gate.ALPHA), figure, remedy);
            bound = statistic.shareAbove();
        } else {
            Exceedance.Range range = statistic == Statistic.MEAN
                    ? late.mean(alphaToFail, Gate.ALPHA)
                    : new Exceedance.Range(value, value);
            evidence = Evidence.between(range.low() - error, range.high() + error, figure, remedy);
            slack = range.low() > bound ? value - range.low() : 0;
        }
        String advice = " may be the only reason; stop other programs, use a quieter machine, or a lower percentile";
        return rule(objective, value, evidence.orBetter(excuse(objective, slack).map(delay -> delay + advice)), bound);
    }

    /** Whether the figure itself is within the limit, as a step of a search needs. */
    boolean holds(Objective objective) {
        return leftOut == 0
                && value(objective)
                        .filter(value -> value + clockError(objective) <= objective.bound())
                        .isPresent();
    }

    Optional<Double> value(Objective objective) {
        return statsOf(objective).map(stats -> stats.figure(objective.statistic()));
    }

    /** The harness's own delay, if the figure is beyond the limit and that may be the only reason. */
    Optional<String> excuse(Objective objective) {
        return excuse(objective, 0);
    }

    /** Takes the milliseconds by which the figure may be too high by chance. */
    private Optional<String> excuse(Objective objective, double slack) {
        OwnDelay own = new OwnDelay(latencies.spans());
        Span span = requireNonNull(objective.span());
        return statsOf(objective)
                .filter(stats -> !details.has(FaultFigures.class)
                        && stats.figure(objective.statistic()) > objective.bound()
                        && own.in(span, Statistic.MAX) > 0
                        && own.explains(
                                stats, span, objective.statistic(), objective.bound() + slack, latencies.intervals()))
                .map(stats -> own.describe(span, objective.statistic()));
    }

    /** An objective must hold for every group, so it is judged on the one that did worst. */
    private Optional<SpanStats> statsOf(Objective objective) {
        String label = requireNonNull(objective.span()).label();
        return details.all(Details.GroupFigures.class).stream()
                .flatMap(group -> Stream.ofNullable(group.spans().get(label)))
                .max(Comparator.comparingDouble(own -> own.figure(objective.statistic())))
                .or(() -> Optional.ofNullable(latencies.spans().get(label)));
    }

    /** Faults and rate profiles make a measurement uneven by design, and not by chance. */
    private List<SpanStats> seconds(Objective objective) {
        return latencies.intervals().stream()
                .filter(second -> !details.has(FaultFigures.class) && !details.has(StageFigures.class))
                .filter(second -> second.phase().equals(Phase.MEASURE.label()))
                .flatMap(second -> Stream.ofNullable(
                        second.spans().get(requireNonNull(objective.span()).label())))
                .toList();
    }

    /** A difference of two whole milliseconds is up to one off, which evens out only in the mean. */
    private double error(Objective objective) {
        boolean rounded = requireNonNull(objective.span()).wholeMillis() && objective.statistic() != Statistic.MEAN;
        return clockError(objective) + (rounded ? 1 : 0);
    }

    /** Of a span whose ends are on two machines. */
    private double clockError(Objective objective) {
        Span span = requireNonNull(objective.span());
        return WorkerFigures.clockError(details.all(WorkerFigures.class), span)
                + details.all(Details.RemoteClockOffset.class).stream()
                        .filter(clock -> span.needs(Moment.READ))
                        .mapToDouble(Details.RemoteClockOffset::uncertainty)
                        .max()
                        .orElse(0);
    }
}
