package bench.api;

import static java.nio.charset.StandardCharsets.US_ASCII;

/**
 * The JSON value of a stateful job's output. The outputs of one key must reach one partition, in order.
 *
 * @param seq that of the last event that went into it
 * @param window the start of its window in event time; 0 if it has none
 * @param value the count, or for a join the {@code seq} of the earlier event
 */
public record Answer(String run, long seq, long key, long window, long value) {
    public static Answer ofPair(Event left, Event right) {
        return new Answer(
                left.run(), Math.max(left.seq(), right.seq()), left.key(), 0, Math.min(left.seq(), right.seq()));
    }

    public byte[] recordKey() {
        return Long.toString(key).getBytes(US_ASCII);
    }

    /** A run's mark needs no escapes, so no library is needed. */
    public byte[] json() {
        return ("{\"run\":\"" + run + "\",\"seq\":" + seq + ",\"key\":" + key + ",\"window\":" + window + ",\"value\":"
                        + value + "}")
                .getBytes(US_ASCII);
    }
}
