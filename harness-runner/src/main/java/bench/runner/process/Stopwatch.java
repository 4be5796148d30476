package bench.runner.process;

import bench.core.Clock;
import java.time.Duration;

/** Elapsed time on the monotonic clock. */
public final class Stopwatch {
    private final Clock clock;
    private long startNanos;

    public Stopwatch(Clock clock) {
        this.clock = clock;
        this.startNanos = clock.nanos();
    }

    public void restart() {
        startNanos = clock.nanos();
    }

    public double seconds() {
        return (clock.nanos() - startNanos) / 1e9;
    }

    public boolean passed(Duration limit) {
        return clock.nanos() - startNanos >= limit.toNanos();
    }
}
