package bench.runner.versus;

import bench.core.result.Result;
import java.time.Duration;
import java.util.Optional;

/**
 * How an arm did in a round.
 *
 * @param measured how long its slices were in all
 * @param runsAlone why it slows the other arms while it waits
 * @param wrongedBySlices how its slices differed from a run of its own
 * @param biasChecked whether both were looked into to the end
 */
record ArmResult(
        Result result,
        Pace pace,
        Duration measured,
        double sliceMillis,
        boolean warmedInFull,
        Cpu cpu,
        Optional<String> runsAlone,
        Optional<String> wrongedBySlices,
        boolean biasChecked) {
    /**
     * What its processes used. What was not measured is NaN.
     *
     * @param micros for each message, while the arms were measured
     * @param waitedMicros the turns of the other arms, for each message
     * @param idleCores with nothing to read
     */
    record Cpu(double micros, double waitedMicros, double idleCores) {}
}
