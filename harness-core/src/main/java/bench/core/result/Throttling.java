package bench.core.result;

import bench.core.Text;
import java.math.BigDecimal;

/**
 * What a CPU limit did during the measurement, over all instances.
 *
 * @param periods of 100 ms, in which there was anything to run
 * @param throttledTime in milliseconds, added up over the cores on which a thread waited
 */
@Detail.Saved(as = "throttling")
public record Throttling(double cpuLimit, long periods, long throttledPeriods, double throttledTime) implements Detail {
    public String describe() {
        return Text.format(
                "at %s cores, in %,d of %,d periods of 100 ms, for %,.0f ms in all",
                BigDecimal.valueOf(cpuLimit).stripTrailingZeros().toPlainString(),
                throttledPeriods,
                periods,
                throttledTime);
    }
}
