package bench.core.health;

import bench.core.Text;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Whether a warm-up has done its work. docs/method.md gives the rules and why they are what they are.
 *
 * @param reason what has not settled; empty once everything has
 */
public record Settling(State state, String reason) {
    public enum State {
        SETTLED,
        UNSETTLED,
        OVERLOADED
    }

    public static final int WINDOW_SECONDS = 4;
    private static final double MAX_COMPILE_SHARE = 0.05;
    private static final double MAX_TREND = 0.10;
    /** Below this, a change is less than the machine's own jitter. */
    private static final double MIN_TREND_MILLIS = 0.01;

    /**
     * What the warm-up has shown so far.
     *
     * @param seconds the spans of each second that is accounted for
     * @param backlogs messages due and not yet read, at the end of each second
     * @param compileShares by JVM, over the last window
     */
    public record Signs(
            List<Map<String, SpanStats>> seconds,
            List<Long> backlogs,
            double messagesPerSecond,
            Map<String, Double> compileShares) {}

    public static Settling judge(Signs signs) {
        if (overloaded(signs)) {
            return new Settling(State.OVERLOADED, "the backlog kept growing");
        }
        return backlog(signs)
                .or(() -> compilation(signs))
                .or(() -> trend(signs))
                .map(reason -> new Settling(State.UNSETTLED, reason))
                .orElse(new Settling(State.SETTLED, ""));
    }

    public boolean settled() {
        return state == State.SETTLED;
    }

    /** The backlog grew by a tenth of the load in each of three windows, and no slower in the last than in the first. */
    private static boolean overloaded(Signs signs) {
        List<Long> backlogs = signs.backlogs();
        if (backlogs.size() < 4 * WINDOW_SECONDS) {
            return false;
        }
        double[] floors = IntStream.range(0, 4)
                .mapToDouble(age -> Collections.min(window(backlogs, age)))
                .toArray();
        double load = signs.messagesPerSecond() * WINDOW_SECONDS;
        return IntStream.range(0, 3).allMatch(age -> floors[age] - floors[age + 1] > Math.max(1, load / 10))
                && floors[0] - floors[1] > 0.8 * (floors[2] - floors[3]);
    }

    private static Optional<String> backlog(Signs signs) {
        int behindSeconds = signs.backlogs().size() - signs.seconds().size();
        if (signs.backlogs().size() < 2 * WINDOW_SECONDS) {
            return Optional.of("it was too short to tell");
        }
        double floor = Collections.min(window(signs.backlogs(), 0));
        if (signs.seconds().size() < 2 * WINDOW_SECONDS
                || (behindSeconds > 2 && floor > 2 * Math.max(1, signs.messagesPerSecond()))) {
            return Optional.of(Text.count(floor) + " messages were still waiting to be read");
        }
        return Optional.empty();
    }

    private static Optional<String> compilation(Signs signs) {
        return signs.compileShares().entrySet().stream()
                .filter(jvm -> jvm.getValue() > MAX_COMPILE_SHARE)
                .max(Map.Entry.comparingByValue())
                .map(jvm -> Text.format(
                        "the %s's JIT was still compiling, %.0f%% of the time", jvm.getKey(), jvm.getValue() * 100));
    }

    /** A trend is a change of over a tenth between two windows that also stands out from their own scatter. */
    private static Optional<String> trend(Signs signs) {
        for (Span span : List.of(Span.DUE_READ, Span.SENT_READ, Span.COMMIT_READ)) {
            double[] earlier = medians(window(signs.seconds(), 1), span);
            double[] later = medians(window(signs.seconds(), 0), span);
            if (earlier.length < WINDOW_SECONDS || later.length < WINDOW_SECONDS) {
                continue;
            }
            double from = earlier[WINDOW_SECONDS / 2];
            double to = later[WINDOW_SECONDS / 2];
            boolean apart = earlier[1] > later[WINDOW_SECONDS - 2] || later[1] > earlier[WINDOW_SECONDS - 2];
            if (apart && Math.abs(to - from) > Math.max(MIN_TREND_MILLIS, MAX_TREND * Math.min(from, to))) {
                return Optional.of("the median " + span.label() + " was still moving, from " + Text.millis(from)
                        + " to " + Text.millis(to) + " ms");
            }
        }
        return Optional.empty();
    }

    private static double[] medians(List<Map<String, SpanStats>> seconds, Span span) {
        return seconds.stream()
                .map(spans -> spans.get(span.label()))
                .filter(Objects::nonNull)
                .mapToDouble(SpanStats::p50)
                .sorted()
                .toArray();
    }

    private static <T> List<T> window(List<T> seconds, int age) {
        return seconds.subList(seconds.size() - (age + 1) * WINDOW_SECONDS, seconds.size() - age * WINDOW_SECONDS);
    }
}
