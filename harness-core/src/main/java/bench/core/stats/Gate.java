package bench.core.stats;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.UsageError;
import bench.core.result.Finding;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.spec.Durations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A limit for {@code --fail-if-worse}, such as {@code p99>10%} or {@code p50>0.2ms}.
 *
 * @param limit a share of the baseline, milliseconds, or a count
 */
public record Gate(String text, Statistic metric, double limit, boolean relative) {
    private static final Pattern FORM =
            Pattern.compile("\\s*([a-z0-9.-]+)\\s*>\\s*(?:(\\d+(?:\\.\\d+)?)\\s*%|(\\S+))\\s*");

    /**
     * What the gates found.
     *
     * @param doubts why a regression could have gone unseen
     */
    public record Ruling(List<String> regressions, List<String> doubts) {}

    public static Gate parse(String text) {
        Matcher match = FORM.matcher(text);
        Optional<Statistic> metric = match.matches() ? Statistic.named(match.group(1)) : Optional.empty();
        if (metric.isPresent() && match.group(2) != null) {
            double share = Double.parseDouble(match.group(2)) / 100;
            if (metric.get() == Statistic.RATE && share >= 1) {
                throw UsageError.must("--fail-if-worse", "be under 100% for the rate, which cannot fall by more", text);
            }
            return new Gate(text, metric.get(), share, true);
        }
        if (metric.filter(Statistic::isCount).isPresent() && match.group(3).matches("\\d{1,15}")) {
            return new Gate(text, metric.orElseThrow(), Double.parseDouble(match.group(3)), false);
        }
        return metric.filter(Statistic::isTime)
                .flatMap(found -> Durations.parse(match.group(3))
                        .map(limit -> new Gate(text, found, Durations.micros(limit) / 1000.0, false)))
                .orElseThrow(() -> UsageError.must(
                        "--fail-if-worse",
                        "be like 'p99>10%' or 'p50>0.2ms', in quotes, with one of " + Statistic.labels(),
                        text));
    }

    public static Ruling rule(List<Gate> gates, Comparison comparison) {
        List<String> regressions = new ArrayList<>();
        Set<String> doubts = new LinkedHashSet<>();
        List<Comparison.Row> candidates = comparison.rows().stream()
                .filter(row -> row.baseline() != null
                        && (comparison.sides() == 1 || row.group().side() > 0))
                .toList();
        Set<String> compared = candidates.stream()
                .flatMap(row -> Stream.of(row.group(), requireNonNull(row.baseline())))
                .map(Group::label)
                .collect(Collectors.toSet());
        comparison.rows().stream()
                .map(row -> row.group().label())
                .filter(label -> !compared.contains(label))
                .forEach(label -> doubts.add(label + " has no valid counterpart"));
        Set<String> names =
                comparison.rows().stream().map(row -> row.group().name()).collect(Collectors.toSet());
        comparison.leftOut().stream()
                .filter(fork -> !names.contains(fork.name()))
                .forEach(fork -> doubts.add("every fork of " + fork.name() + " is invalid"));
        comparison.leftOut().stream()
                .filter(fork -> !fork.invalid())
                .forEach(fork -> doubts.add(fork.file() + " has no figures, and is "
                        + requireNonNull(fork.verdict()).summary()));
        if (!comparison.blindSpot().isEmpty()) {
            doubts.add(comparison.blindSpot() + "; give --span to test it all the same");
        }
        for (Comparison.Row row : candidates) {
            if (row.answersFewer()) {
                regressions.add(row.group().label() + " answered " + percent(row.group()) + " of its inputs, and "
                        + requireNonNull(row.baseline()).label() + " " + percent(row.baseline()));
                continue;
            }
            comparison.leftOut().stream()
                    .filter(fork ->
                            fork.name().equals(row.group().name()) && lostMessages(requireNonNull(fork.verdict())))
                    .forEach(fork -> doubts.add(fork.file() + " lost or garbled messages, and is not in the figures"));
            comparison.leftOut().stream()
                    .filter(fork -> fork.name().equals(row.group().name())
                            && fork.hasFaults()
                            && !lostMessages(requireNonNull(fork.verdict())))
                    .forEach(fork ->
                            doubts.add(fork.file() + " did not come through its faults, and is not in the figures"));
            for (Gate gate : gates) {
                Comparison.Change change = requireNonNull(row.changes().get(gate.metric));
                if (change.outcome() == Comparison.Outcome.WORSE
                        && Math.abs(gate.relative ? change.relative() : change.absolute()) > gate.limit) {
                    regressions.add(row.group().label() + " is worse than "
                            + requireNonNull(row.baseline()).label() + " by " + gate.text.strip());
                } else if (change.outcome() == Comparison.Outcome.TOO_FEW_FORKS) {
                    doubts.add("too few forks to tell: " + comparison.forksNeeded() + " are needed on each side");
                } else if (gate.newInSomeFork(row)) {
                    doubts.add("some forks of " + row.group().label() + " have " + gate.metric.label()
                            + ", and its baseline has none");
                } else if (!row.ranked()) {
                    doubts.add(row.group().label() + " or its baseline is saturated");
                }
            }
        }
        return new Ruling(regressions, List.copyOf(doubts));
    }

    /** A test of ranks overlooks a count that only some forks have. */
    private boolean newInSomeFork(Comparison.Row row) {
        return metric.isCount()
                && Arrays.stream(requireNonNull(row.baseline()).values(null, metric))
                        .allMatch(count -> count == 0)
                && Arrays.stream(row.group().values(null, metric)).anyMatch(count -> count > (relative ? 0 : limit));
    }

    public static boolean lostMessages(Verdict verdict) {
        return Stream.of(
                        Finding.Kind.MISSING,
                        Finding.Kind.WRONG_OUTPUT,
                        Finding.Kind.NOT_EXACTLY_ONCE,
                        Finding.Kind.NO_MATCHES)
                .anyMatch(verdict::has);
    }

    private static String percent(Group group) {
        return Text.percent(group.answers().orElseThrow().share());
    }
}
