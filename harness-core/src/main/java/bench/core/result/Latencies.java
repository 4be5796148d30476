package bench.core.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The spans of the measured messages: in all, in blocks, by partition and by second. */
public record Latencies(
        @Nullable String headlineSpan,
        Map<String, SpanStats> spans,
        @Nullable String blockSpan,
        List<Block> blocks,
        List<PartitionLatency> partitions,
        List<Interval> intervals) {
    public static final Latencies NONE = new Latencies(null, Map.of(), null, List.of(), List.of(), List.of());

    /** The headline span of one partition. */
    public record PartitionLatency(int partition, SpanStats latency) {}

    /** A span with no sample is not named. */
    public Latencies {
        headlineSpan = headlineSpan != null && spans.containsKey(headlineSpan) ? headlineSpan : null;
        blockSpan = blocks.isEmpty() ? null : blockSpan;
    }

    public Latencies with(List<Interval> otherIntervals) {
        return new Latencies(headlineSpan, spans, blockSpan, blocks, partitions, otherIntervals);
    }
}
