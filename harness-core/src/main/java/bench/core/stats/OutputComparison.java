package bench.core.stats;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import bench.core.Text;
import bench.core.gate.Fitness;
import bench.core.result.Answers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Holds a build's outputs against the baseline's for the same payloads. A field that varies among the baseline's own need only be there. */
public final class OutputComparison {
    /** Fewer may be the odd failure, which the baseline could have had outside its sample. */
    private static final double MAX_EMPTIED_SHARE = 0.05;

    private static final double MAX_DEAD_LETTER_SHARE = 0.01;
    private static final int MAX_NAMED = 8;

    /** A round may end before the last records of a via are written, so a little less than the baseline's says nothing. */
    private static final double MIN_VIA_SHARE = 0.9;

    /** Of the baseline's outputs for a payload. */
    private static final int KEPT = 24;

    /**
     * How a sample differs.
     *
     * @param whyUnanswered reads on from the name of the arm, if too many of its outputs are no answers
     */
    public record Difference(
            NavigableSet<String> lacking,
            NavigableSet<String> changed,
            NavigableSet<String> added,
            Optional<String> whyUnanswered) {
        public List<String> fields() {
            return Stream.of(lacking, changed, added)
                    .flatMap(Set::stream)
                    .distinct()
                    .sorted()
                    .toList();
        }

        /** Empty if they are alike. */
        public String describe() {
            return Stream.of(listed("lack ", lacking), listed("differ in ", changed), listed("add ", added))
                    .flatMap(Optional::stream)
                    .collect(joining("; they "));
        }

        private static Optional<String> listed(String verb, Set<String> names) {
            String more = names.size() > MAX_NAMED ? " and " + (names.size() - MAX_NAMED) + " more" : "";
            return Optional.of(names.stream().limit(MAX_NAMED).collect(joining(", ", verb, more)))
                    .filter(any -> !names.isEmpty());
        }
    }

    /** What every usual output of the baseline for one payload has had. */
    private static final class Expected {
        final Map<String, Integer> values;
        final Set<String> content;
        final Set<String> ever;

        Expected(OutputFields first) {
            values = first.all();
            content = new HashSet<>(first.content().keySet());
            ever = new HashSet<>(values.keySet());
        }
    }

    private final Map<Integer, List<OutputFields>> baseline = new HashMap<>();
    private final Map<Integer, Expected> byPayload = new HashMap<>();
    private final Set<String> varying = new HashSet<>();
    private final Set<String> comeAndGo = new HashSet<>();
    private int rounds;

    /** Takes one round of the baseline, by a hash of each payload. */
    public void learn(Map<Integer, List<OutputFields>> sample) {
        rounds++;
        sample.forEach((payload, outputs) -> {
            List<OutputFields> latest = baseline.computeIfAbsent(payload, any -> new ArrayList<>());
            latest.addAll(outputs);
            latest.subList(0, Math.max(0, latest.size() - KEPT)).clear();
        });
        byPayload.clear();
        baseline.forEach((payload, outputs) -> usual(outputs)
                .forEach(output -> learn(byPayload.computeIfAbsent(payload, any -> new Expected(output)), output)));
    }

    /** Without the odd failure, which would otherwise excuse every failure of another build. None if most are dead letters. */
    private static List<OutputFields> usual(List<OutputFields> outputs) {
        List<OutputFields> answers =
                outputs.stream().filter(output -> !output.deadLetter()).toList();
        Map<String, Long> counts = answers.stream()
                .flatMap(output -> output.content().keySet().stream())
                .collect(groupingBy(field -> field, counting()));
        counts.values().removeIf(count -> 2 * count < answers.size());
        return answers.stream()
                .filter(output -> 2 * answers.size() > outputs.size()
                        && 2
                                        * counts.keySet().stream()
                                                .filter(output.content()::containsKey)
                                                .count()
                                >= counts.size())
                .toList();
    }

    private void learn(Expected expected, OutputFields output) {
        Map<String, Integer> own = output.all();
        expected.values.forEach((field, value) -> {
            if (!own.containsKey(field)) {
                comeAndGo.add(nameOf(field));
            } else if (!value.equals(own.get(field))) {
                varying.add(field);
            }
        });
        own.keySet().stream().filter(expected.ever::add).forEach(field -> comeAndGo.add(nameOf(field)));
        expected.values.keySet().retainAll(own.keySet());
        expected.content.retainAll(own.keySet());
    }

    /** Nothing if the baseline has answered none of its payloads. */
    public Optional<Difference> compare(Map<Integer, List<OutputFields>> sample) {
        Tally own = new Tally(sample);
        Tally usual = new Tally(baseline);
        Stream.of(own.lacking, own.added).forEach(names -> names.removeAll(comeAndGo));
        own.lacking.removeAll(usual.lacking);
        own.added.removeAll(usual.added);
        String share = " of " + own.compared + " that were compared";
        Optional<String> why = Optional.of("lost most of what the baseline's outputs hold, in " + own.emptied + share)
                .filter(any -> exceeds(own.emptied, own.compared, usual.emptied, usual.compared, MAX_EMPTIED_SHARE))
                .or(() -> Optional.of("sends payloads to the dead-letter topic that the baseline answers, in "
                                + own.deadLetters + share)
                        .filter(any -> own.deadLetters > 1
                                && exceeds(
                                        own.deadLetters,
                                        own.compared,
                                        usual.deadLetters,
                                        usual.compared,
                                        MAX_DEAD_LETTER_SHARE)));
        return Optional.of(new Difference(own.lacking, own.changed, own.added, why))
                .filter(any -> own.compared > 0);
    }

    /** Allows for three standard errors, which is nothing where the baseline has no such outputs. */
    private static boolean exceeds(int count, int of, int usualCount, int usualOf, double allowed) {
        double usual = (double) usualCount / Math.max(1, usualOf);
        return count
                > of
                        * (usual
                                + allowed
                                + 3
                                        * Math.sqrt(usual
                                                * (1 - usual)
                                                * (1.0 / Math.max(1, of) + 1.0 / Math.max(1, usualOf))));
    }

    /** How the outputs of a sample depart from the usual ones. */
    private final class Tally {
        final NavigableSet<String> lacking = new TreeSet<>();
        final NavigableSet<String> changed = new TreeSet<>();
        final NavigableSet<String> added = new TreeSet<>();
        int compared;
        int emptied;
        int deadLetters;

        Tally(Map<Integer, List<OutputFields>> sample) {
            sample.forEach((payload, outputs) -> Optional.ofNullable(byPayload.get(payload))
                    .ifPresent(expected -> outputs.forEach(output -> add(expected, output))));
        }

        private void add(Expected expected, OutputFields output) {
            compared++;
            if (output.deadLetter()) {
                deadLetters++;
                return;
            }
            Map<String, Integer> own = output.all();
            int lost = 0;
            for (Map.Entry<String, Integer> field : expected.values.entrySet()) {
                String name = field.getKey();
                // In one round, what is constant only within a process cannot be told from what is constant.
                if (!own.containsKey(name)
                        || (rounds > 1
                                && !varying.contains(name)
                                && !field.getValue().equals(own.get(name)))) {
                    (own.containsKey(name) ? changed : lacking).add(nameOf(name));
                    lost += expected.content.contains(name) && !renamed(field.getValue(), expected, output) ? 1 : 0;
                }
            }
            own.keySet().stream()
                    .filter(field -> !expected.ever.contains(field))
                    .map(OutputComparison::nameOf)
                    .forEach(added::add);
            emptied += 2 * lost > expected.content.size() ? 1 : 0;
        }
    }

    /** Whether the value is in a field that did not have it before. */
    private static boolean renamed(int value, Expected expected, OutputFields output) {
        return output.content().entrySet().stream()
                .anyMatch(field ->
                        field.getValue() == value && !field.getValue().equals(expected.values.get(field.getKey())));
    }

    /** The elements of an array go by one name. */
    private static String nameOf(String field) {
        return field.replaceAll("\\[\\d+]", "[]");
    }

    /** Takes, by topic, the inputs that were seen in each via. Those may be further outputs, which are in no sample. */
    public static Optional<Fitness> ofVias(Map<String, Answers> arm, Map<String, Answers> baseline) {
        return baseline.entrySet().stream()
                .flatMap(via -> Stream.ofNullable(arm.get(via.getKey()))
                        .filter(own -> own.clearlyFewerThan(via.getValue())
                                && own.share() < MIN_VIA_SHARE * via.getValue().share())
                        .map(own -> new Fitness(
                                2 * own.share() < via.getValue().share()
                                        ? Fitness.State.BROKEN
                                        : Fitness.State.DOUBTFUL,
                                "wrote to " + via.getKey() + " for " + Text.percent(own.share())
                                        + " of its inputs, against the baseline's "
                                        + Text.percent(via.getValue().share()))))
                .max(Comparator.comparing(Fitness::state));
    }
}
