package bench.core.result;

import bench.core.Text;
import org.jspecify.annotations.Nullable;

/**
 * The measured inputs of a job that went through one of its topics.
 *
 * @param role {@code input}, {@code via}, {@code output} or {@code dead-letter}
 * @param span what the latency is of. For an input topic it ends at the output, and for the others in this topic
 * @param hop from the topic before it, in a chain
 */
@Detail.Saved(as = "topics", several = true)
public record TopicFigures(
        String topic,
        String role,
        long count,
        String span,
        @Nullable SpanStats latency,
        @Nullable SpanStats hop) implements Detail {
    public static final String INPUT = "input";
    public static final String VIA = "via";
    public static final String OUTPUT = "output";
    public static final String DEAD_LETTER = "dead-letter";

    public static long deadLetters(Details details) {
        return details.all(TopicFigures.class).stream()
                .filter(own -> own.role.equals(DEAD_LETTER))
                .mapToLong(TopicFigures::count)
                .sum();
    }

    public String describe() {
        return topic + " (" + role + "), " + Text.count(count) + " records"
                + (latency == null ? "" : "; " + span + " " + percentiles(latency))
                + (hop == null ? "" : "; its hop " + percentiles(hop));
    }

    private static String percentiles(SpanStats stats) {
        return "p50 " + Text.millis(stats.p50()) + " ms, p99 " + Text.millis(stats.p99()) + " ms";
    }
}
