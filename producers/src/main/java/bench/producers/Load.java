package bench.producers;

import bench.core.ledger.Phase;
import bench.core.scenario.Rate;

/**
 * What to send in one step. It ends at the first of its two limits, or when it is replaced.
 *
 * @param durationMicros wall-clock time from its start
 */
public record Load(Phase phase, Rate rate, boolean poisson, long messages, long durationMicros) {
    public static final long UNLIMITED = Long.MAX_VALUE;

    public static Load endless(Phase phase, Rate rate, boolean poisson) {
        return new Load(phase, rate, poisson, UNLIMITED, UNLIMITED);
    }
}
