package bench.core.compare;

import bench.core.UsageError;
import bench.core.input.SavedFork;
import bench.core.result.Span;
import bench.core.scenario.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which span some forks are compared on. Two different spans are never set side by side. */
public final class SpanChoice {
    /** A pipeline's spans, then those that end at the read, then the producer's; each from the finest to the coarsest. */
    private static final List<Span> FINEST_FIRST = List.of(
            Span.COMMIT_SEEN,
            Span.DUE_SEEN,
            Span.APPEND_SEEN,
            Span.APPEND_OUTPUT,
            Span.SENT_SEEN,
            Span.COMMIT_READ,
            Span.SENT_READ,
            Span.DUE_READ,
            Span.APPEND_READ,
            Span.SENT_ACK);

    private SpanChoice() {}

    /** Null for forks that have only a rate. */
    public static @Nullable String of(List<SavedFork> forks, @Nullable String wanted) {
        if (wanted != null) {
            forks.stream()
                    .filter(fork -> !fork.spans().containsKey(wanted))
                    .findFirst()
                    .ifPresent(fork -> {
                        throw UsageError.must("--span", "be one that every input has", wanted + "; " + describe(fork));
                    });
            return wanted;
        } else if (forks.stream().allMatch(fork -> fork.spans().isEmpty())) {
            if (forks.stream().map(SavedFork::kind).distinct().count() > 1) {
                throw new UsageError(
                        "The rates of throughput and of capacity are different things, and are not comparable");
            }
            return null;
        }
        // For an observed job, append-seen compares two machines' clocks, and append-output does not.
        boolean observed = forks.stream().anyMatch(fork -> fork.command().equals("observe"));
        return firstCommon(forks, observed ? List.of(Span.APPEND_OUTPUT) : List.of())
                .or(() -> firstCommon(forks, FINEST_FIRST))
                .orElseThrow(() ->
                        new UsageError("These results have no span in common, and different spans are not comparable: "
                                + String.join(
                                        "; ",
                                        forks.stream()
                                                .collect(Collectors.toMap(
                                                        fork -> fork.spans().keySet(),
                                                        SpanChoice::describe,
                                                        (first, next) -> first,
                                                        LinkedHashMap::new))
                                                .values())));
    }

    /** Says what the span leaves out, if it was the finest in common only because some fork lacks a fuller one. */
    static String blindSpot(List<SavedFork> forks, String label) {
        Span span = Span.named(label).orElseThrow();
        if (!span.endsAtOutput()
                && forks.stream()
                        .allMatch(fork -> "pipeline".equals(fork.scenario().get(Settings.WORKLOAD.jsonField())))) {
            return label + " leaves out the job, and these pipelines have no fuller span in common";
        }
        return !span.endsAtReader()
                        && forks.stream().anyMatch(fork -> fork.spans().containsKey(Span.SENT_READ.label()))
                ? label + " leaves out the consumer, which not every input has measured"
                : "";
    }

    /** The span, and the one that a user of the system feels: a producer's setting shows only there. */
    public static List<String> withEndToEnd(List<SavedFork> forks, String span) {
        return Stream.concat(
                        Stream.of(span),
                        firstCommon(forks, List.of(Span.DUE_SEEN, Span.SENT_SEEN, Span.DUE_READ, Span.SENT_READ))
                                .stream())
                .distinct()
                .toList();
    }

    private static Optional<String> firstCommon(List<SavedFork> forks, List<Span> spans) {
        return spans.stream()
                .map(Span::label)
                .filter(span -> forks.stream().allMatch(fork -> fork.spans().containsKey(span)))
                .findFirst();
    }

    private static String describe(SavedFork fork) {
        return fork.file() + " has "
                + (fork.spans().isEmpty()
                        ? "only a rate"
                        : String.join(", ", fork.spans().keySet()));
    }
}
