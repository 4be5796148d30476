package bench.core.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fork of {@code bench throughput}. */
public record ThroughputResult(Origin origin, Verdict verdict, List<Judged> objectives, Totals totals, Yield throughput)
        implements Result {
    /**
     * Its figures, beside the rate.
     *
     * @param megabytesPerSecond of keys and values, in millions of bytes
     * @param committedOffsets the sum over the partitions, as the broker has it; the warm-up's too
     */
    public record Yield(
            double seconds,
            double megabytesPerSecond,
            @Nullable Double millionsPerCent,
            @Nullable Long committedOffsets) {}

    @Override
    public String kind() {
        return THROUGHPUT;
    }
}
