package bench.core.result;

import java.util.List;

/** What {@code bench observe} saw of someone else's job. */
public record ObservedResult(
        Origin origin, Verdict verdict, List<Judged> objectives, Totals totals, Latencies latencies, Matching matching)
        implements Result {}
