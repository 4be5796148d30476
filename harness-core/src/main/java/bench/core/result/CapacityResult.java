package bench.core.result;

import java.util.List;

/** A search. Its figures are of the last hold that was met, and without one, of the last step. */
public record CapacityResult(
        Origin origin,
        Verdict verdict,
        List<Judged> objectives,
        Totals totals,
        Latencies latencies,
        Details details,
        Capacity capacity)
        implements Result {
    @Override
    public String kind() {
        return CAPACITY;
    }
}
