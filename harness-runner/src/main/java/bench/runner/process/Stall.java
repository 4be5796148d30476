package bench.runner.process;

import bench.core.value.Durations;
import java.time.Duration;

/** Notices a count that has stopped growing while there is work for it. */
public final class Stall {
    private final Duration limit;
    private final Stopwatch sinceProgress;

    /** Below any count, so that the time begins when it is first asked. */
    private long before = Long.MIN_VALUE;

    public Stall(Supervisor supervisor, Duration limit) {
        this.limit = limit;
        this.sinceProgress = supervisor.stopwatch();
    }

    /** To be asked often. */
    public boolean stalled(long count, boolean workWaits) {
        if (!workWaits || count > before) {
            sinceProgress.restart();
        }
        before = count;
        return sinceProgress.passed(limit);
    }

    /** Such as {@code for 30s (--stall-timeout)}. */
    public String forHowLong() {
        return "for " + Durations.format(limit) + " (--stall-timeout)";
    }
}
