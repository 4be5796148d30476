package bench.core.verdict;

import java.util.ArrayDeque;
import java.util.Deque;

/** How far another JVM's clock is ahead of ours, from pings: its answer was read between our question and its arrival. Thread-safe. */
public final class RemoteClock {
    /** Older pings are forgotten, so that a clock that drifts is followed. */
    private static final long WINDOW_MICROS = 10_000_000;

    /** Two clocks are taken to drift apart by at most one part in this many. */
    private static final long DRIFT_ONE_IN = 10_000;

    /**
     * What to take off the other JVM's times.
     *
     * @param errorMicros the most by which that can be wrong
     */
    public record Offset(long micros, long errorMicros) {}

    private record Ping(long atMicros, long lowerMicros, long upperMicros) {}

    private final Deque<Ping> pings = new ArrayDeque<>();
    private Offset offset = new Offset(0, 0);

    public synchronized void observe(long askedMicros, long theirMicros, long answeredMicros) {
        pings.addFirst(new Ping(answeredMicros, theirMicros - answeredMicros, theirMicros - askedMicros));
        pings.removeIf(ping -> ping.atMicros() < answeredMicros - WINDOW_MICROS);
        long lower = Long.MIN_VALUE;
        long upper = Long.MAX_VALUE;
        for (Ping ping : pings) {
            long drift = (answeredMicros - ping.atMicros()) / DRIFT_ONE_IN;
            // A ping that contradicts the newer ones is from before a step.
            if (ping.lowerMicros() - drift > upper || ping.upperMicros() + drift < lower) {
                break;
            }
            lower = Math.max(lower, ping.lowerMicros() - drift);
            upper = Math.min(upper, ping.upperMicros() + drift);
        }
        // A JVM on this machine has this very clock, and any correction would only add error.
        long correction = lower <= 0 && 0 <= upper ? 0 : (lower + upper) / 2;
        offset = new Offset(correction, Math.max(correction - lower, upper - correction));
    }

    public synchronized Offset offset() {
        return offset;
    }
}
