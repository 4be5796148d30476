package bench.core;

import bench.api.internal.WallClock;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Time, for code that waits. A test gives it a clock that moves only when someone pauses.
 *
 * @param wall microseconds since the epoch
 * @param monotonic nanoseconds
 * @param sleeper takes nanoseconds, and may return early
 */
public record Clock(LongSupplier wall, LongSupplier monotonic, LongConsumer sleeper) {
    public static final Clock SYSTEM = new Clock(WallClock::micros, System::nanoTime, LockSupport::parkNanos);

    /** One that reads its nanoseconds from a counter, and adds each pause to it. */
    public static Clock driven(AtomicLong nanos) {
        return new Clock(() -> nanos.get() / 1000, nanos::get, nanos::addAndGet);
    }

    public long micros() {
        return wall.getAsLong();
    }

    public long nanos() {
        return monotonic.getAsLong();
    }

    public void pause(long nanos) {
        sleeper.accept(nanos);
    }
}
