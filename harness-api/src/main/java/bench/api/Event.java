package bench.api;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.ThreadLocalRandom;

/**
 * The input of a stateful workload. A marker, whose {@code seq} and {@code key} are negative, is treated like any other.
 *
 * @param time event time, in milliseconds since the epoch; it never falls within a partition
 * @param sides bit 0 if it is in the left stream of a join, and bit 1 if it is in the right
 * @param ballast what a join keeps beside it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Event(String run, long seq, long key, long time, int sides, byte[] ballast) {
    public static final int LEFT = 1;
    public static final int RIGHT = 2;

    /** Takes {@link Job#stateBytes} in a join, and else 0. */
    public static Event of(Message message, int ballastBytes) {
        return new Event(
                message.run(),
                message.seq(),
                field(message, "key"),
                field(message, "time"),
                (int) field(message, "sides"),
                newBallast(ballastBytes));
    }

    private static long field(Message message, String name) {
        return ((Number) requireNonNull(requireNonNull(message.document()).get(name))).longValue();
    }

    /** Bytes that no store can compress. */
    public static byte[] newBallast(int bytes) {
        byte[] ballast = new byte[bytes];
        ThreadLocalRandom.current().nextBytes(ballast);
        return ballast;
    }

    public boolean onTheLeft() {
        return (sides & LEFT) != 0;
    }

    public boolean onTheRight() {
        return (sides & RIGHT) != 0;
    }
}
