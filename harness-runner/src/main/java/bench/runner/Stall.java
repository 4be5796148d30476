package bench.runner;

import bench.core.scenario.Durations;
import bench.runner.process.Stopwatch;
import java.time.Duration;

/** Notices a count that has stopped growing while there is work for it. */
final class Stall {
    private final Duration limit;
    private final Stopwatch sinceProgress = new Stopwatch();
    private long before;

    Stall(Duration limit) {
        this.limit = limit;
    }

    /** To be asked often. */
    boolean stalled(long count, boolean workWaits) {
        if (!workWaits || count > before) {
            sinceProgress.restart();
        }
        before = count;
        return sinceProgress.passed(limit);
    }

    /** Such as {@code for 30s (--stall-timeout)}. */
    String forHowLong() {
        return "for " + Durations.format(limit) + " (--stall-timeout)";
    }
}
