package bench.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import bench.core.result.Explanation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a job has that its baseline has not, in words. */
final class GrowthText {
    private GrowthText() {}

    /** The explanation of a chain is of its slowest hop, which need not be the one that grew. */
    static List<String> of(String baseline, Explanation earlier, String name, Explanation later) {
        Map<String, Double> was = requireNonNullElse(earlier.hops(), Map.of());
        Map<String, Double> is = requireNonNullElse(later.hops(), Map.of());
        String grown = is.keySet().stream()
                .filter(was::containsKey)
                .max(Comparator.comparingDouble(hop -> is.getOrDefault(hop, 0.0) - was.getOrDefault(hop, 0.0)))
                .orElse(null);
        if (Objects.equals(grown, later.hop()) && Objects.equals(grown, earlier.hop())) {
            return parts(baseline, earlier, name, later);
        } else if (grown == null) {
            return List.of(
                    "There is no explanation of " + name + ", since its hops are not those of " + baseline + ".");
        }
        List<String> lines = new ArrayList<>(List.of("In a run of each under explain, the hop that reads " + grown
                + " grew most, from " + Explanation.rounded(was.getOrDefault(grown, 0.0)) + " ms in " + baseline
                + " to "
                + Explanation.rounded(is.getOrDefault(grown, 0.0)) + " ms in " + name + "."));
        lines.add(
                grown.equals(later.hop())
                        ? later.conclusion()
                        : "Another hop is slower still, so run bench explain on that service alone for its parts.");
        return lines;
    }

    /** The parts that grew by a fifth of the whole growth or more, and the cause that grew most. */
    private static List<String> parts(String baseline, Explanation before, String name, Explanation after) {
        String waits = "In a run of each under explain, an input waits " + Explanation.rounded(after.mean()) + " ms in "
                + name + hop(after) + " and " + Explanation.rounded(before.mean()) + " ms in " + baseline + hop(before)
                + ".";
        Map<String, Double> earlier =
                before.parts().stream().collect(Collectors.toMap(Explanation.Part::part, Explanation.Part::mean));
        double grown = after.mean() - before.mean();
        String parts = after.parts().stream()
                .filter(part -> grown > 0
                        && earlier.containsKey(part.part())
                        && part.mean() - earlier.get(part.part()) >= grown / 5)
                .map(part -> part.meaning() + ", from " + Explanation.rounded(earlier.getOrDefault(part.part(), 0.0))
                        + " to " + Explanation.rounded(part.mean()) + " ms")
                .collect(joining("; "));
        ToDoubleFunction<Explanation.Cause> rise = cause -> cause.cost()
                - before.causes().stream()
                        .filter(own -> own.code().equals(cause.code()))
                        .mapToDouble(Explanation.Cause::cost)
                        .sum();
        return Stream.concat(
                        Stream.of(waits + (parts.isEmpty() ? "" : " What grew: " + parts + ".")),
                        after.causes().stream()
                                .filter(cause -> grown > 0 && rise.applyAsDouble(cause) >= grown / 5)
                                .max(Comparator.comparingDouble(rise))
                                .map(cause -> "In " + name + ", " + Explanation.rounded(cause.cost()) + " ms is "
                                        + cause.what() + ". " + cause.evidence() + " " + cause.advice())
                                .stream())
                .toList();
    }

    private static String hop(Explanation explanation) {
        return explanation.hop() == null ? "" : " (the hop that reads " + explanation.hop() + ")";
    }
}
