package bench.api.internal;

import java.time.Instant;

/** The one clock that every process reads. */
public final class WallClock {
    private WallClock() {}

    public static long micros() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
    }
}
