package bench.cli;

import static java.util.stream.Collectors.joining;

import bench.core.Table;
import bench.core.Text;
import bench.core.result.Explanation;
import java.util.ArrayList;
import java.util.List;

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
}
