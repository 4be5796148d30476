package bench.core.ledger;

import java.util.Arrays;
import java.util.OptionalLong;

/** The times for which an observed job had work and wrote nothing. Those of a job that works in batches are all alike. */
final class Silences {
    private static final long MIN_STALL_MICROS = 1_500_000;

    /** Fewer inputs without an answer may be a filter's, with a quiet topic between them. */
    private static final int MIN_UNANSWERED = 10;

    /** The three longest, from the shortest up. */
    private final long[] longest = new long[3];

    private long lastPairMicros = Long.MIN_VALUE;
    private long inputsSincePair;
    private long firstInputMicros;
    private long lastInputMicros;

    void input(long atMicros) {
        if (inputsSincePair++ == 0) {
            firstInputMicros = atMicros;
        }
        lastInputMicros = atMicros;
    }

    void pair(long inputMicros, long foundMicros) {
        note(Math.max(foundMicros - Math.max(lastPairMicros, inputMicros), unansweredMicros()));
        lastPairMicros = foundMicros;
    }

    void finish() {
        note(unansweredMicros());
    }

    private long unansweredMicros() {
        return inputsSincePair < MIN_UNANSWERED ? 0 : lastInputMicros - firstInputMicros;
    }

    private void note(long micros) {
        inputsSincePair = 0;
        if (micros > longest[0]) {
            longest[0] = micros;
            Arrays.sort(longest);
        }
    }

    OptionalLong stallMicros() {
        return longest[2] > Math.max(MIN_STALL_MICROS, 3 * longest[0])
                ? OptionalLong.of(longest[2])
                : OptionalLong.empty();
    }
}
