package bench.core.result;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One fork. docs/result.schema.json describes the JSON form. */
public record Result(
        int formatVersion,
        String kind,
        String id,
        String framework,
        int fork,
        String startedAt,
        Map<String, Object> scenario,
        Map<String, Object> environment,
        Verdict verdict,
        @Nullable List<Judged> objectives,
        Counts counts,
        Throughput rate,
        Warmup warmup,
        @Nullable String headlineSpan,
        Map<String, SpanStats> spans,
        @Nullable Breakdown breakdown,
        @Nullable Clock clock,
        List<Block> blocks,
        List<PartitionLatency> partitions,
        Map<String, JvmUsage> jvms,
        List<Interval> intervals) {

    public static final int FORMAT_VERSION = 1;
    public static final String LATENCY = "latency";

    /** Messages a second. There is no target where there is no schedule. */
    public record Throughput(@Nullable Long target, double achieved) {}

    public record Warmup(double seconds, boolean settled) {}

    /**
     * How far the broker's clock is ahead of the coordinator's.
     *
     * @param correction what was taken off {@code append}; 0 unless the bounds exclude zero
     * @param uncertainty the most by which the correction can be wrong
     */
    public record Clock(double lowerBound, double upperBound, double correction, double uncertainty) {}

    /** The headline span of one partition. */
    public record PartitionLatency(int partition, SpanStats latency) {}

    /** An objective of {@code --expect}, and how the fork did. */
    public record Judged(
            String objective, boolean met, @Nullable Double value, String detail) {}

    public List<Judged> judged() {
        return requireNonNullElse(objectives, List.of());
    }

    public Optional<SpanStats> headline() {
        return Optional.ofNullable(headlineSpan == null ? null : spans.get(headlineSpan));
    }
}
