package bench.core.result;

import java.util.Locale;

/** What a step's messages are for. */
public enum Phase {
    WARMUP,
    MEASURE,
    /** Keeps the load on until the last measured message is read. */
    COOLDOWN,
    /** A piece of a measurement. All of a fork's slices make one measured step. */
    SLICE,
    /** Sent just before and after each slice, so that its messages meet an engine in full flow. */
    FILLER;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
