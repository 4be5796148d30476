package bench.cli;

import static java.util.stream.Collectors.joining;

import bench.core.result.Details;
import bench.core.result.Explanation;
import bench.core.result.TopicFigures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a job has that its baseline has not, in words. */
final class GrowthText {
    private GrowthText() {}

    /** Takes the details of two results that have explanations. That of a chain is of its slowest hop, which need not be the one that grew. */
    static List<String> of(String baseline, Details before, String name, Details after) {
        Explanation earlier = before.find(Explanation.class).orElseThrow();
        Explanation later = after.find(Explanation.class).orElseThrow();
        Map<String, Double> was = hops(before);
        Map<String, Double> is = hops(after);
        String grown = is.keySet().stream()
                .filter(hop -> later.hop() != null && was.containsKey(hop))
                .max(Comparator.comparingDouble(hop -> is.getOrDefault(hop, 0.0) - was.getOrDefault(hop, 0.0)))
                .orElse(null);
        if (Objects.equals(grown, later.hop()) && Objects.equals(grown, earlier.hop())) {
            return parts(baseline, earlier, name, later);
        } else if (grown == null) {
            return List.of("There is no explanation of " + name + ", since its hops are not those of " + baseline + ".");
        }
        List<String> lines = new ArrayList<>(List.of("In a run of each under explain, the hop that reads " + grown
                + " grew most, from " + Explanation.rounded(was.getOrDefault(grown, 0.0)) + " ms in " + baseline + " to "
                + Explanation.rounded(is.getOrDefault(grown, 0.0)) + " ms in " + name + "."));
        lines.add(
                grown.equals(later.hop())
                        ? later.conclusion()
                        : "Another hop is slower still, so run bench explain on that service alone for its parts.");
        return lines;
    }

    /** The mean of each, by the topics that it reads. The last is that of the output with the most records. */
    private static Map<String, Double> hops(Details details) {
        List<TopicFigures> topics = details.all(TopicFigures.class);
        String reads = inRole(topics, TopicFigures.INPUT).map(TopicFigures::topic).collect(joining(","));
        Map<String, Double> means = new LinkedHashMap<>();
        for (TopicFigures end : Stream.concat(
                        inRole(topics, TopicFigures.VIA),
                        inRole(topics, TopicFigures.OUTPUT).max(Comparator.comparingLong(TopicFigures::count)).stream())
                .toList()) {
            if (end.hop() != null) {
                means.put(reads, end.hop().mean());
            }
            reads = end.topic();
        }
        return means;
    }

    private static Stream<TopicFigures> inRole(List<TopicFigures> topics, String role) {
        return topics.stream().filter(topic -> topic.role().equals(role));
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
