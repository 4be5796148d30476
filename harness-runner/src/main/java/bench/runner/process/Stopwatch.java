package bench.runner.process;

import java.time.Duration;

/** Elapsed time on the monotonic clock. */
public final class Stopwatch {
    private long startNanos = System.nanoTime();

    public void restart() {
        startNanos = System.nanoTime();
    }

    public double seconds() {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    public boolean passed(Duration limit) {
        return System.nanoTime() - startNanos >= limit.toNanos();
    }
}
