package bench.core.result;

import java.util.List;

/** A fork of {@code bench run}. */
public record LatencyResult(
        Origin origin, Verdict verdict, List<Judged> objectives, Totals totals, Latencies latencies, Details details)
        implements Result {}
