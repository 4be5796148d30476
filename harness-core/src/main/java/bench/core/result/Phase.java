package bench.core.result;

import java.util.Locale;

/** What a step's messages are for. */
public enum Phase {
    WARMUP,
    MEASURE,
    /** Keeps the load on until the last measured message is read. */
    COOLDOWN;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
