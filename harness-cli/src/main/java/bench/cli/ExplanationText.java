package bench.cli;

import static java.util.stream.Collectors.joining;

import bench.core.Table;
import bench.core.Text;
import bench.core.result.Explanation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An explanation as a person reads it: the answer, the parts, and the evidence for each cause. */
final class ExplanationText {
    private ExplanationText() {}

    static List<String> of(Explanation explanation) {
        List<String> lines = new ArrayList<>(List.of(explanation.conclusion()));
        explanation.causes().stream().limit(1).forEach(first -> lines.add(first.advice()));
        Table parts = new Table(List.of("<" + explanation.span() + ", in ms", "mean", "slowest 1%"));
        explanation
                .parts()
                .forEach(
                        part -> parts.add(List.of(part.meaning(), Text.millis(part.mean()), Text.millis(part.tail()))));
        parts.add(List.of("in all", Text.millis(explanation.mean()), Text.millis(explanation.tail())));
        lines.add("");
        lines.addAll(parts.lines());
        lines.addAll(explanation.notes());
        for (Explanation.Cause cause : explanation.causes()) {
            lines.add("");
            lines.add(cause.code() + ": " + Explanation.rounded(cause.cost()) + " ms of the mean, and "
                    + Explanation.rounded(cause.tailCost()) + " ms of the slowest 1%");
            lines.add("  " + cause.evidence());
            if (!cause.equals(explanation.causes().get(0))) {
                lines.add("  " + cause.advice());
            }
        }
        lines.add("");
        lines.add("Clients:   "
                + explanation.clients().stream()
                        .map(Explanation.Client::describe)
                        .collect(joining(", ")));
        return lines;
    }

    /** What a job has that its baseline has not: the parts that grew by a fifth of the whole growth or more, and the cause that grew most. */
    static List<String> growth(String baseline, Explanation before, String name, Explanation after) {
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
