package bench.core.stats;

import static java.util.Objects.requireNonNull;

import bench.core.UsageError;
import bench.core.result.Span;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups side by side, each against its baseline.
 *
 * @param span null for results that have only a rate
 * @param blindSpot what a span that was not asked for leaves out; empty if nothing
 * @param metrics what was tested
 * @param differences for each setting, version or piece of hardware that differs: the groups by its value
 * @param forksNeeded on each side, for any test of this table to be able to show a difference
 */
public record Comparison(
        @Nullable String span,
        String blindSpot,
        List<Statistic> metrics,
        List<Row> rows,
        Map<String, Map<String, List<String>>> differences,
        List<SavedFork> leftOut,
        List<String> notes,
        int forksNeeded,
        int sides) {

    public enum Outcome {
        BETTER,
        WORSE,
        NO_DIFFERENCE_SHOWN,
        TOO_FEW_FORKS
    }

    /**
     * A group's metric against its baseline's.
     *
     * @param relative the change of the median, as a share; infinite from a baseline of zero
     * @param p after the correction for the number of tests
     */
    public record Change(double absolute, double relative, double p, Outcome outcome) {}

    /** A baseline's own row has no baseline and no changes. */
    public record Row(
            Group group,
            @Nullable Group baseline,
            Map<Statistic, Double> pooled,
            Map<Statistic, Median> medians,
            Map<Statistic, Change> changes) {
        /** A group that is saturated or leaves inputs out is shown, but never called better or worse. */
        public boolean ranked() {
            return group.rankable() && (baseline == null || (baseline.rankable() && !answersFewer()));
        }

        public boolean answersFewer() {
            return baseline != null && group.answersFewerThan(baseline);
        }
    }

    /** With no span it takes the finest that all inputs have; with no metrics, p99 if they all have that. */
    public static Comparison of(Inputs inputs, @Nullable String wantedSpan, List<Statistic> wantedMetrics) {
        List<Group> groups = Grouping.of(inputs.sides());
        List<SavedFork> forks =
                groups.stream().flatMap(group -> group.forks().stream()).toList();
        List<String> notes = new ArrayList<>(inputs.notes());
        String span = SpanChoice.of(forks, wantedSpan);
        List<Statistic> metrics = chooseMetrics(forks, span, wantedMetrics);
        String blindSpot = span == null || wantedSpan != null ? "" : SpanChoice.blindSpot(forks, span);
        if (!blindSpot.isEmpty()) {
            notes.add(blindSpot + ".");
        }
        forks.stream()
                .flatMap(fork ->
                        Stream.ofNullable(span == null ? null : fork.spans().get(span)))
                .map(Figures::caveat)
                .filter(caveat -> !caveat.isEmpty())
                .distinct()
                .forEach(notes::add);
        groups.stream()
                .filter(group -> !group.verdictOn(span, metrics).equals(group.verdict()))
                .forEach(group -> notes.add("The forks of " + group.label()
                        + " have enough samples for what is tested, but not for p99.9."));
        if (span != null && Span.named(span).map(Span::wholeMillis).orElse(false)) {
            notes.add(span
                    + " is in whole milliseconds: its mean is right, but its percentiles are coarse below a few ms.");
        }
        groups.stream()
                .filter(Group::mixesEnvironments)
                .forEach(group -> notes.add(
                        "The forks of " + group.label() + " differ among themselves in versions or hardware."));

        groups.forEach(group -> group.middleCapacity()
                .ifPresent(
                        result -> notes.add(group.label() + (group.forks().size() > 1 ? ", in its middle fork: " : ": ")
                                + result.capacity().describe() + ".")));
        Baselines baselines = new Baselines(groups, inputs.sides().size());
        List<Row> rows = groups.stream()
                .map(group -> new Row(
                        group,
                        baselines.of(group).orElse(null),
                        group.pooled(span),
                        metrics.stream()
                                .collect(Collectors.toMap(
                                        metric -> metric, metric -> Median.of(group.values(span, metric)))),
                        new EnumMap<>(Statistic.class)))
                .toList();
        int tests = test(rows.stream().filter(row -> row.baseline() != null).toList(), span, metrics);
        List<SavedFork> leftOut = inputs.sides().stream()
                .flatMap(side -> side.forks().stream())
                .filter(SavedFork::invalid)
                .toList();
        return new Comparison(
                span,
                blindSpot,
                metrics,
                rows,
                Differences.among(groups),
                leftOut,
                notes,
                RankTest.forksNeeded(Math.max(1, tests)),
                inputs.sides().size());
    }

    private static List<Statistic> chooseMetrics(List<SavedFork> forks, @Nullable String span, List<Statistic> wanted) {
        Function<Statistic, Optional<SavedFork>> lacking = metric -> forks.stream()
                .filter(fork -> fork.value(span, metric).isEmpty())
                .findFirst();
        List<Statistic> metrics = !wanted.isEmpty()
                ? wanted.stream().distinct().toList()
                : List.of(
                        span == null
                                ? Statistic.RATE
                                : lacking.apply(Statistic.P99).isEmpty() ? Statistic.P99 : Statistic.MEAN);
        metrics.forEach(metric -> lacking.apply(metric).ifPresent(fork -> {
            throw new UsageError(metric.label() + " cannot be tested: " + fork.file() + " does not have it");
        }));
        return metrics;
    }

    /** Fills in the rows' changes, and returns the number of tests. */
    private static int test(List<Row> rows, @Nullable String span, List<Statistic> metrics) {
        double[] adjusted = RankTest.holm(rows.stream()
                .flatMapToDouble(row -> metrics.stream()
                        .mapToDouble(metric -> RankTest.pValue(
                                requireNonNull(row.baseline()).values(span, metric),
                                row.group().values(span, metric))))
                .toArray());
        int index = 0;
        for (Row row : rows) {
            for (Statistic metric : metrics) {
                double[] before = requireNonNull(row.baseline()).values(span, metric);
                double[] after = row.group().values(span, metric);
                double from = Median.of(before).median();
                double absolute = Median.of(after).median() - from;
                double p = adjusted[index++];
                Outcome outcome = !RankTest.canTell(before.length, after.length, adjusted.length)
                        ? Outcome.TOO_FEW_FORKS
                        : p > RankTest.ALPHA || absolute == 0
                                ? Outcome.NO_DIFFERENCE_SHOWN
                                : (absolute > 0) == (metric == Statistic.RATE) ? Outcome.BETTER : Outcome.WORSE;
                row.changes()
                        .put(metric, new Change(absolute, absolute == 0 ? 0 : absolute / Math.abs(from), p, outcome));
            }
        }
        return adjusted.length;
    }

    /** Whether a group has a place in a ranking: it is not saturated, and no group that it is held against answered more. */
    public boolean ranks(Group group) {
        return group.rankable()
                && rows.stream()
                        .noneMatch(row -> row.baseline() != null
                                && (row.group().label().equals(group.label())
                                        ? row.answersFewer()
                                        : row.baseline().label().equals(group.label())
                                                && group.answersFewerThan(row.group())));
    }

    /** The verdict on the figures that were tested. */
    public Optional<Verdict> verdictOf(Group group) {
        return group.verdictOn(span, metrics);
    }
}
