package bench.core.stats;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.core.Text;
import bench.core.result.Capacity;
import bench.core.result.FaultFigures;
import bench.core.result.Finding;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A comparison in one sentence, for a ticket. */
public final class Conclusion {
    private Conclusion() {}

    public static String of(Comparison comparison) {
        Statistic metric = comparison.metrics().get(0);
        List<Comparison.Row> rows = comparison.rows();
        if (comparison.versus() != null) {
            return comparison.versus().conclusion();
        } else if (rows.isEmpty()) {
            return comparison.leftOut().stream().allMatch(SavedFork::invalid)
                    ? "Every fork is invalid, so nothing is known."
                    : "No measured message came through in a valid fork, so the latency is not known.";
        } else if (rows.size() == 1) {
            return alone(comparison, rows.get(0)) + leftOut(comparison) + ".";
        }
        List<String> clauses = new ArrayList<>();
        List<List<Comparison.Row>> tiers = comparison.tiers();
        List<Comparison.Row> ranked = tiers.stream().flatMap(List::stream).toList();
        List<Comparison.Row> tested = rows.stream()
                .filter(row -> row.baseline() != null && row.ranked())
                .toList();
        if (tiers.size() > 1
                && tiers.get(0).size() == 1
                && ranked.get(0).group().outlasts(ranked.get(1).group())) {
            clauses.add(ranked.get(0).group().label() + " is the best: " + figure(comparison, ranked.get(0)) + ", and "
                    + figure(comparison, ranked.get(1)));
        } else if (ranked.size() == 1) {
            clauses.add(figure(comparison, ranked.get(0)));
        } else if (!tested.isEmpty() && (rows.size() == 2 || comparison.hasSeveralBaselines())) {
            clauses.add(againstBaselines(comparison, tested));
        } else if (tiers.size() == 1 && !RankTest.canTell(fewest(ranked), fewest(ranked), ranked.size() - 1)) {
            clauses.add(figure(comparison, ranked.get(0)) + " and " + figure(comparison, ranked.get(ranked.size() - 1))
                    + ", but it takes " + evidence(comparison, RankTest.forksNeeded(ranked.size() - 1), "each")
                    + " to rank these " + ranked.size());
        } else if (!ranked.isEmpty()) {
            Map<String, Double> medians = ranked.stream()
                    .collect(Collectors.toMap(row -> row.group().label(), comparison::median, (first, again) -> first));
            clauses.add(Wording.ranking(
                    tiers.stream().map(Conclusion::labels).toList(),
                    metric,
                    (one, other) -> requireNonNull(medians.get(one)) / requireNonNull(medians.get(other))));
        }
        rows.stream()
                .filter(row -> !comparison.ranks(row.group()))
                .collect(
                        Collectors.groupingBy(row -> whyUnranked(row.group()), LinkedHashMap::new, Collectors.toList()))
                .forEach((why, some) -> clauses.add(Wording.names(labels(some)) + " " + why + ", and "
                        + (some.size() == 1 ? "is" : "are") + " not ranked"));
        List<String> suspect = labels(ranked.stream()
                .filter(row -> comparison.doubtsOn(row.group()).isPresent())
                .toList());
        if (!suspect.isEmpty()) {
            clauses.add("the figures of " + Wording.names(suspect) + " are suspect");
        }
        return Wording.opening(comparison.span(), metric) + ", " + String.join("; ", clauses) + leftOut(comparison)
                + ".";
    }

    private static String whyUnranked(ForkSet group) {
        Verdict verdict = group.verdict().orElse(Verdict.of(List.of()));
        return verdict.has(Finding.Kind.UNTESTABLE)
                ? "cannot be tested on this machine"
                : verdict.rankable()
                        ? "left inputs out"
                        : verdict.jobSaturated()
                                ? "could not keep up"
                                : verdict.has(Finding.Kind.SATURATED)
                                        ? "had a producer or a broker that fell behind"
                                        : verdict.queued()
                                                ? "had outputs that bench read too slowly"
                                                : "ran too briefly";
    }

    /** A versus compares only latencies under a steady load. */
    private static String evidence(Comparison comparison, int forks, String where) {
        return forks + " forks " + where
                + (comparison.versusApplies() ? ", or bench versus," : ", as with --forks " + forks + ",");
    }

    private static String leftOut(Comparison comparison) {
        int count = comparison.leftOut().size();
        return count == 0 ? "" : "; " + count + (count == 1 ? " fork is" : " forks are") + " left out";
    }

    private static String alone(Comparison comparison, Comparison.Row row) {
        ForkSet group = row.group();
        String span = comparison.span();
        Optional<String> rate = Optional.ofNullable(row.pooled().get(Statistic.RATE))
                .map(value -> Wording.figure(value, Statistic.RATE));
        String latencies = Stream.concat(Stream.of(Statistic.P50, Statistic.P99), comparison.metrics().stream())
                .distinct()
                .filter(metric -> metric != Statistic.RATE && group.values(span, metric).length > 0)
                .map(metric -> metric.label()
                        + (metric.isCount() ? " count of " : " of ")
                        + Wording.figure(pooledOrMedian(row, span, metric), metric))
                .collect(joining(" and a "));
        String figures;
        if (group.values(null, Statistic.STALL).length > 0) {
            figures = throughFaults(group, row.pooled());
        } else if (span != null) {
            figures = rate.map(value -> "At " + value + ", ").orElse("") + group.label()
                    + (span.startsWith("append") ? " has an " : " has a ") + span + " " + latencies;
        } else {
            figures = rateAlone(group, rate);
        }
        Optional<Verdict> doubts = comparison.doubtsOn(group).filter(verdict -> !verdict.has(Finding.Kind.UNTESTABLE));
        return figures
                + doubts.map(verdict -> ", but the result is " + verdict.summary())
                        .orElse("");
    }

    private static double pooledOrMedian(Comparison.Row row, @Nullable String span, Statistic metric) {
        double median = Median.of(row.group().values(span, metric)).median();
        return row.pooled().getOrDefault(metric, median);
    }

    private static String rateAlone(ForkSet group, Optional<String> rate) {
        Capacity found = group.middleCapacity().orElse(null);
        if (found == null) {
            return group.label() + " reaches " + rate.orElseThrow();
        } else if (found.limit().equals(Capacity.NOISE)) {
            return "The objective of " + group.label() + " cannot be tested on this machine";
        }
        return group.label() + " meets the objective "
                + (found.rate() == 0
                        ? "at no rate"
                        : "up to " + (found.atLeast() ? "at least " : "") + rate.orElseThrow());
    }

    /** Its percentiles say more about how long the run was than about the job. */
    private static String throughFaults(ForkSet group, Map<Statistic, Double> figures) {
        Function<Statistic, String> seconds =
                metric -> Text.format("%.1f s", requireNonNull(figures.get(metric)) / 1000);
        List<FaultFigures> faults = group.results()
                .flatMap(result -> result.all(FaultFigures.class).stream())
                .toList();
        List<String> kinds = faults.stream().map(FaultFigures::kind).distinct().toList();
        return "Through " + Wording.names(kinds) + ", " + group.label()
                + " stalls for " + seconds.apply(Statistic.STALL) + " and "
                + (figures.containsKey(Statistic.RECOVERY)
                        ? "recovers in " + seconds.apply(Statistic.RECOVERY)
                        : "is not seen to recover")
                + ", with " + Text.count(requireNonNull(figures.get(Statistic.LOST))) + " lost and "
                + (faults.stream().anyMatch(FaultFigures::duplicatesUncertain) ? "at most " : "")
                + Text.count(requireNonNull(figures.get(Statistic.DUPLICATES))) + " duplicates";
    }

    /** The worst change that was shown, or else the best, in any metric. */
    private static String againstBaselines(Comparison comparison, List<Comparison.Row> tested) {
        Statistic first = comparison.metrics().get(0);
        for (Comparison.Significance outcome : List.of(Comparison.Significance.WORSE, Comparison.Significance.BETTER)) {
            for (Statistic metric : comparison.metrics()) {
                List<Comparison.Row> found = tested.stream()
                        .filter(row -> change(row, metric).outcome() == outcome)
                        .sorted(Comparator.comparingDouble(
                                row -> -Math.abs(change(row, metric).relative())))
                        .toList();
                if (!found.isEmpty()) {
                    Comparison.Row row = found.get(0);
                    String word = Text.label(outcome);
                    String aside = "nothing is shown to be " + word + ", but at "
                            + Wording.subject(comparison.span(), metric) + " ";
                    String share = ", and " + found.size() + " of " + tested.size() + " groups "
                            + (found.size() == 1 ? "is " : "are ") + word + " than the baseline";
                    return (metric == first ? "" : aside) + row.group().label() + " is "
                            + Wording.change(1 + change(row, metric).relative(), metric) + " than "
                            + requireNonNull(row.baseline()).label() + (tested.size() == 1 ? "" : share);
                }
            }
        }
        if (tested.stream().anyMatch(row -> change(row, first).outcome() == Comparison.Significance.TOO_FEW_FORKS)) {
            String needed = "it takes " + evidence(comparison, comparison.forksNeeded(), "on each side")
                    + " to show a difference";
            List<Comparison.Row> rows = comparison.rows();
            return tested.size() > 1
                    ? needed
                    : figure(comparison, rows.get(0)) + " and " + figure(comparison, rows.get(1)) + ", but " + needed;
        }
        Comparison.Row row = tested.get(0);
        return "no difference is shown between "
                + (tested.size() == 1
                        ? row.group().label() + " and "
                                + requireNonNull(row.baseline()).label()
                        : "any of " + tested.size() + " groups and its baseline");
    }

    private static Comparison.Change change(Comparison.Row row, Statistic metric) {
        return requireNonNull(row.changes().get(metric));
    }

    private static String figure(Comparison comparison, Comparison.Row row) {
        return row.group().label() + " has " + (row.group().searches().anyMatch(Capacity::atLeast) ? "at least " : "")
                + Wording.figure(comparison.median(row), comparison.metrics().get(0));
    }

    private static int fewest(List<Comparison.Row> rows) {
        return rows.stream().mapToInt(row -> row.group().forks().size()).min().orElseThrow();
    }

    private static List<String> labels(List<Comparison.Row> rows) {
        return rows.stream().map(row -> row.group().label()).toList();
    }
}
