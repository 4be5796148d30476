package bench.core.stats;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.core.result.Statistic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
        if (ranked.size() == 1) {
            clauses.add(figure(comparison, ranked.get(0)));
        } else if (!tested.isEmpty()
                && (rows.size() == 2
                        || rows.stream().filter(row -> row.baseline() == null).count() > 1)) {
            clauses.add(againstBaselines(comparison, tested));
        } else if (tiers.size() == 1 && !RankTest.canTell(fewest(ranked), fewest(ranked), ranked.size() - 1)) {
            clauses.add(figure(comparison, ranked.get(0)) + " and " + figure(comparison, ranked.get(ranked.size() - 1))
                    + ", but it takes " + RankTest.forksNeeded(ranked.size() - 1)
                    + " forks each, or bench versus, to rank these " + ranked.size());
        } else if (!ranked.isEmpty()) {
            Map<String, Double> medians = ranked.stream()
                    .collect(Collectors.toMap(row -> row.group().label(), comparison::median, (first, again) -> first));
            clauses.add(Wording.ranking(
                    tiers.stream().map(Conclusion::labels).toList(),
                    metric,
                    (one, other) -> requireNonNull(medians.get(one)) / requireNonNull(medians.get(other))));
        }
        List<String> unranked = labels(
                rows.stream().filter(row -> !comparison.ranks(row.group())).toList());
        if (!unranked.isEmpty()) {
            clauses.add(Wording.names(unranked) + " could not keep up or left inputs out, and "
                    + (unranked.size() == 1 ? "is" : "are") + " not ranked");
        }
        List<String> suspect = labels(ranked.stream()
                .filter(row -> comparison
                        .verdictOf(row.group())
                        .filter(verdict -> !verdict.passes(true))
                        .isPresent())
                .toList());
        if (!suspect.isEmpty()) {
            clauses.add("the figures of " + Wording.names(suspect) + " are suspect");
        }
        return Wording.opening(comparison.span(), metric) + ", " + String.join("; ", clauses) + leftOut(comparison)
                + ".";
    }

    private static String leftOut(Comparison comparison) {
        int count = comparison.leftOut().size();
        return count == 0 ? "" : "; " + count + (count == 1 ? " fork is" : " forks are") + " left out";
    }

    private static String alone(Comparison comparison, Comparison.Row row) {
        Group group = row.group();
        Optional<String> rate = Optional.ofNullable(row.pooled().get(Statistic.RATE))
                .map(value -> Wording.figure(value, Statistic.RATE));
        String latencies = Stream.concat(Stream.of(Statistic.P50, Statistic.P99), comparison.metrics().stream())
                .distinct()
                .filter(metric -> metric != Statistic.RATE && group.values(comparison.span(), metric).length > 0)
                .map(metric -> metric.label()
                        + (metric.isCount() ? " count of " : " of ")
                        + Wording.figure(
                                row.pooled()
                                        .getOrDefault(
                                                metric,
                                                Median.of(group.values(comparison.span(), metric))
                                                        .median()),
                                metric))
                .collect(joining(" and a "));
        String figures = comparison.span() != null
                ? rate.map(value -> "At " + value + ", ").orElse("") + group.label()
                        + (comparison.span().startsWith("append") ? " has an " : " has a ") + comparison.span() + " "
                        + latencies
                : group.middleCapacity()
                        .map(search -> search.capacity().rate() == 0
                                ? group.label() + " meets the objective at no rate"
                                : group.label() + " meets the objective up to " + rate.orElseThrow())
                        .orElseGet(() -> group.label() + " reaches " + rate.orElseThrow());
        return figures
                + comparison
                        .verdictOf(group)
                        .filter(verdict -> !verdict.passes(true))
                        .map(verdict -> ", but the result is " + verdict.summary())
                        .orElse("");
    }

    /** The worst change that was shown, or else the best, in any metric. */
    private static String againstBaselines(Comparison comparison, List<Comparison.Row> tested) {
        for (Comparison.Outcome outcome : List.of(Comparison.Outcome.WORSE, Comparison.Outcome.BETTER)) {
            for (Statistic metric : comparison.metrics()) {
                List<Comparison.Row> found = tested.stream()
                        .filter(row -> change(row, metric).outcome() == outcome)
                        .sorted(Comparator.comparingDouble(
                                row -> -Math.abs(change(row, metric).relative())))
                        .toList();
                if (!found.isEmpty()) {
                    Comparison.Row row = found.get(0);
                    return (metric == comparison.metrics().get(0)
                                    ? ""
                                    : "nothing is shown to be " + outcome.name().toLowerCase(Locale.ROOT) + ", but at "
                                            + Wording.subject(comparison.span(), metric) + " ")
                            + row.group().label() + " is "
                            + Wording.change(1 + change(row, metric).relative(), metric) + " than "
                            + requireNonNull(row.baseline()).label()
                            + (tested.size() == 1
                                    ? ""
                                    : ", and " + found.size() + " of " + tested.size() + " groups "
                                            + (found.size() == 1 ? "is " : "are ")
                                            + outcome.name().toLowerCase(Locale.ROOT) + " than the baseline");
                }
            }
        }
        Comparison.Row first = tested.get(0);
        String between = tested.size() == 1
                ? first.group().label() + " and "
                        + requireNonNull(first.baseline()).label()
                : "any of " + tested.size() + " groups and its baseline";
        return tested.stream()
                        .anyMatch(row ->
                                change(row, comparison.metrics().get(0)).outcome() == Comparison.Outcome.TOO_FEW_FORKS)
                ? (tested.size() == 1
                                ? comparison.rows().stream()
                                        .limit(2)
                                        .map(row -> figure(comparison, row))
                                        .collect(joining(" and ", "", ", but "))
                                : "")
                        + "it takes " + comparison.forksNeeded()
                        + " forks on each side, or bench versus, to show a difference"
                : "no difference is shown between " + between;
    }

    private static Comparison.Change change(Comparison.Row row, Statistic metric) {
        return requireNonNull(row.changes().get(metric));
    }

    private static String figure(Comparison comparison, Comparison.Row row) {
        return row.group().label() + " has "
                + Wording.figure(comparison.median(row), comparison.metrics().get(0));
    }

    private static int fewest(List<Comparison.Row> rows) {
        return rows.stream().mapToInt(row -> row.group().forks().size()).min().orElseThrow();
    }

    private static List<String> labels(List<Comparison.Row> rows) {
        return rows.stream().map(row -> row.group().label()).toList();
    }
}
