package bench.core.ledger;

import bench.core.result.Finding;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a throughput job came to.
 *
 * @param compileShares the share of the measurement for which each JVM's JIT worked
 * @param committedOffsets null unless the job was told whether to commit
 */
public record Tally(
        ProgressCurve curve,
        Vitals vitals,
        Map<String, Double> compileShares,
        long expectedOffsets,
        @Nullable Long committedOffsets,
        @Nullable Finding failure) {}
