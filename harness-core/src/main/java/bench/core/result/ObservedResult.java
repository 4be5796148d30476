package bench.core.result;

import java.util.List;

/** What {@code bench observe} saw of someone else's job. */
public record ObservedResult(
        Origin origin,
        Verdict verdict,
        List<Judged> objectives,
        Totals totals,
        Latencies latencies,
        Matching matching,
        List<Stall> stalls)
        implements Result {
    /** A time for which inputs waited and no output came, in milliseconds from the start of the observation. */
    public record Stall(double at, double length) {}
}
