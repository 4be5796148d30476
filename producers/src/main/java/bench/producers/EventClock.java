package bench.producers;

import java.time.Duration;
import java.util.SplittableRandom;

/** Event time, which follows the times of the sends and never falls. For one thread. */
final class EventClock {
    /** A longer pause counts as this long, or the windows of a versus arm would mostly end while it had no turn. */
    private static final long MAX_STEP_MICROS = 100_000;

    private final long windowMillis;
    private final SplittableRandom random;
    private long lastSentMicros;
    private long runningMicros;
    private long shiftMillis;
    private long nowMillis;

    /** Takes the length of the job's windows, or zero. */
    EventClock(Duration window, long seed) {
        this.windowMillis = window.toMillis();
        this.random = new SplittableRandom(seed);
    }

    long millisAt(long sentMicros) {
        runningMicros +=
                lastSentMicros == 0 ? sentMicros : Math.max(0, Math.min(MAX_STEP_MICROS, sentMicros - lastSentMicros));
        lastSentMicros = sentMicros;
        long before = nowMillis;
        nowMillis = Math.max(before, runningMicros / 1000 - shiftMillis);
        // Windows of one length would all end at the same point of the engine's timers, and have the same luck.
        if (windowMillis > 0 && nowMillis / windowMillis > before / windowMillis) {
            shiftMillis = random.nextLong(windowMillis / 2);
        }
        return nowMillis;
    }
}
