package bench.core.result;

import static java.util.Objects.requireNonNullElse;

import bench.core.sweep.Point;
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
        @Nullable Map<String, String> point,
        Map<String, Object> scenario,
        Map<String, Object> environment,
        Verdict verdict,
        @Nullable List<Judged> objectives,
        Counts counts,
        @Nullable OutputCounts outputs,
        @Nullable Matching matching,
        Throughput rate,
        @Nullable Yield throughput,
        @Nullable Capacity capacity,
        @Nullable Background background,
        Warmup warmup,
        @Nullable String headlineSpan,
        Map<String, SpanStats> spans,
        @Nullable Breakdown breakdown,
        @Nullable Clock clock,
        @Nullable List<RemoteClockOffset> remoteClocks,
        @Nullable String blockSpan,
        List<Block> blocks,
        List<PartitionLatency> partitions,
        @Nullable Cores cores,
        Map<String, JvmUsage> jvms,
        List<Interval> intervals) {

    public static final int FORMAT_VERSION = 1;
    public static final String LATENCY = "latency";
    public static final String THROUGHPUT = "throughput";
    public static final String CAPACITY = "capacity";

    /**
     * The second topic over the measurement, in messages a second.
     *
     * @param behind the messages that were due and not acknowledged at its end
     */
    public record Background(int partitions, long target, double achieved, long behind) {}

    /**
     * What became of a pipeline's outputs.
     *
     * @param pending those of messages that were read, but still on their way when a slow or failed run ended
     */
    public record OutputCounts(long seen, long pending, long missing, long wrong, long duplicate) {}

    /**
     * How an observed job's records were paired.
     *
     * @param outputsFromBeforeStart the unmatched outputs that came so early that their inputs must have preceded the start
     * @param earlyOutputs the unmatched outputs that were stamped before a waiting input of their key
     * @param crowded matched inputs that came within ten times their latency of the last of their key
     * @param repeated matched inputs that came within the timeout of the last of their key
     * @param unconfirmed the crowded ones after which their key always had an input waiting, as it would if one was dropped
     * @param waiting inputs whose outputs could still be expected at Ctrl-C
     */
    public record Matching(
            long matched,
            long unmatchedInputs,
            long unmatchedOutputs,
            long outputsFromBeforeStart,
            long unkeyedInputs,
            long unkeyedOutputs,
            long earlyOutputs,
            long crowded,
            long repeated,
            long unconfirmed,
            long waiting) {}

    /**
     * A throughput run's figures, beside its rate.
     *
     * @param megabytesPerSecond of keys and values, in millions of bytes
     * @param committedOffsets the sum over the partitions, as the broker has it; the warm-up's too
     */
    public record Yield(
            double seconds,
            double megabytesPerSecond,
            @Nullable Double millionsPerCent,
            @Nullable Long committedOffsets) {}

    /** Messages a second. There is no target where there is no schedule. */
    public record Throughput(@Nullable Long target, double achieved) {}

    /**
     * Shares of all the machine's cores over the measurement, where the system tells them.
     *
     * @param stolen the time for which a virtual machine's host kept a core from it
     */
    public record Cores(@Nullable Double busy, @Nullable Double stolen) {
        public static final Cores UNKNOWN = new Cores(null, null);

        public double busyOrNaN() {
            return busy == null ? Double.NaN : busy;
        }
    }

    public record Warmup(double seconds, boolean settled) {}

    /**
     * How far the broker's clock is ahead of the coordinator's.
     *
     * @param correction what was taken off {@code append}; 0 unless the bounds exclude zero
     * @param uncertainty the most by which the correction can be wrong
     */
    public record Clock(double lowerBound, double upperBound, double correction, double uncertainty) {}

    /**
     * How far another JVM's clock is ahead of the coordinator's, as measured over the link and taken off its times.
     *
     * @param uncertainty the most by which that was wrong, at any time of the measurement
     */
    public record RemoteClockOffset(String jvm, double offset, double uncertainty) {}

    /** The headline span of one partition. */
    public record PartitionLatency(int partition, SpanStats latency) {}

    /** An objective of {@code --expect}, and how the fork did. */
    public record Judged(
            String objective, boolean met, @Nullable Double value, String detail) {}

    /** Such as {@code flink-2 partitions=6}. */
    public String title() {
        return (framework + "-" + fork + " " + new Point(requireNonNullElse(point, Map.of())).label()).strip();
    }

    public List<Judged> judged() {
        return requireNonNullElse(objectives, List.of());
    }

    public Optional<SpanStats> headline() {
        return Optional.ofNullable(headlineSpan == null ? null : spans.get(headlineSpan));
    }
}
