package bench.core.result;

import java.util.Map;

/**
 * About one second of a fork.
 *
 * @param start milliseconds since the first interval began
 * @param length less than 1000 where a phase ended
 * @param backlog messages sent and not yet read at its end
 * @param spans of the messages that were sent in it
 */
public record Interval(
        int second,
        String phase,
        double start,
        double length,
        long sent,
        long read,
        double rate,
        long backlog,
        Map<String, SpanStats> spans) {}
