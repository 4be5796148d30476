package bench.core.result;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What every kind of result has: the messages, their rate, and what they cost. */
public record Totals(Counts counts, Throughput rate, Warmup warmup, Cores cores, Map<String, JvmUsage> jvms) {
    /** Messages a second. There is no target where there is no schedule. */
    public record Throughput(@Nullable Long target, double achieved) {}

    public record Warmup(double seconds, boolean settled) {}
}
