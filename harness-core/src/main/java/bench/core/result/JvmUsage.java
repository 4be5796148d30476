package bench.core.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one JVM used while the measured messages were sent, or all the processes of a user's job, whose heap is not seen.
 *
 * @param cpuPerMessage CPU time over the messages that the engine read meanwhile
 * @param cores CPU time over elapsed time
 * @param peakHeapBytes garbage included
 * @param heapAfterGcBytes the most that a collection left
 * @param peakResidentBytes over the life of the process; Linux only
 * @param pauses in warm-up too, on the time axis of the intervals
 */
public record JvmUsage(
        double cpuTime,
        @Nullable Double cpuPerMessage,
        double cores,
        double compileTime,
        @Nullable Long gcCount,
        @Nullable Double gcTime,
        @Nullable Double gcMax,
        @Nullable Long peakHeapBytes,
        @Nullable Long heapAfterGcBytes,
        @Nullable Long peakResidentBytes,
        List<GcPause> pauses) {
    public record GcPause(double start, double length) {}

    public JvmUsage withoutHeap() {
        return new JvmUsage(
                cpuTime, cpuPerMessage, cores, compileTime, null, null, null, null, null, peakResidentBytes, List.of());
    }
}
