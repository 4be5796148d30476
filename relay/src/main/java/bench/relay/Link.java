package bench.relay;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;

/** One kind of path to a broker. Any number of connections share it, and it keeps the account of what it did to them. Thread-safe. */
public final class Link {
    /**
     * What it has carried so far.
     *
     * @param delays of each direction, in microseconds, without any wait for bandwidth
     * @param errors the same less what was planned, plus {@link #MAX_EARLY_MICROS}
     */
    public record Account(long bytes, List<Histogram> delays, Histogram errors) {
        public Account since(Account before) {
            return new Account(
                    bytes - before.bytes,
                    List.of(less(delays.get(0), before.delays.get(0)), less(delays.get(1), before.delays.get(1))),
                    less(errors, before.errors));
        }

        private static Histogram less(Histogram all, Histogram earlier) {
            Histogram rest = all.copy();
            rest.subtract(earlier);
            return rest;
        }

        public double roundTripMillis() {
            return delays.stream()
                            .mapToLong(way -> way.getValueAtPercentile(50))
                            .sum()
                    / 1000.0;
        }

        /** By how much one direction was late, at a percentile. */
        public double lateMillis(double percentile) {
            return errors.getTotalCount() == 0
                    ? 0
                    : (errors.getValueAtPercentile(percentile) - MAX_EARLY_MICROS) / 1000.0;
        }
    }

    /** The bandwidth of a machine, which all its links share. */
    public static final class Interface {
        private final long bitsPerSecond;
        private final long[] freeAtNanos = {Long.MIN_VALUE, Long.MIN_VALUE};

        /** Zero is no limit. */
        public Interface(long bitsPerSecond) {
            this.bitsPerSecond = bitsPerSecond;
        }

        int bytesIn(long nanos) {
            return bitsPerSecond == 0 ? Integer.MAX_VALUE : (int) Math.max(1, bitsPerSecond / 8e9 * nanos);
        }

        /** Returns how long it is until the last of these bytes has left. */
        synchronized long send(int direction, long nowNanos, int bytes) {
            if (bitsPerSecond == 0) {
                return 0;
            }
            freeAtNanos[direction] =
                    Math.max(freeAtNanos[direction], nowNanos) + bytes * 8_000_000_000L / bitsPerSecond;
            return freeAtNanos[direction] - nowNanos;
        }
    }

    static final int TO_BROKER = 0;
    static final int TO_CLIENT = 1;

    /** A parked thread wakes late by about its timer's slack. It is woken early by as much, but never by more than this. */
    private static final long MAX_EARLY_MICROS = 150;

    public final String name;
    public final Duration rtt;
    public final boolean crossesZones;
    final Interface machine;

    private final long jitterNanos;
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Histogram> delays = List.of(new Histogram(3), new Histogram(3));
    private final Histogram errors = new Histogram(3);
    private long bytes;
    private long earlyNanos = 60_000;

    public Link(String name, Duration rtt, Duration jitter, Interface machine, boolean crossesZones) {
        this.name = name;
        this.rtt = rtt;
        this.jitterNanos = jitter.toNanos();
        this.machine = machine;
        this.crossesZones = crossesZones;
    }

    /** One that does nothing to the bytes. */
    public static Link direct() {
        return new Link("direct", Duration.ZERO, Duration.ZERO, new Interface(0), false);
    }

    /** Returns the delay of these bytes in one direction. */
    synchronized long carry(int count) {
        bytes += count;
        return (rtt.toNanos() + random.nextLong(-jitterNanos, jitterNanos + 1)) / 2;
    }

    synchronized long earlyNanos() {
        return earlyNanos;
    }

    /** Small steps towards each error bring the median of the errors to zero. */
    synchronized void delivered(int direction, long delayNanos, long errorNanos) {
        earlyNanos = Math.max(0, Math.min(1000 * MAX_EARLY_MICROS, earlyNanos + 1000L * Long.signum(errorNanos)));
        delays.get(direction).recordValue(Math.max(0, delayNanos / 1000));
        errors.recordValue(Math.max(0, errorNanos / 1000 + MAX_EARLY_MICROS));
    }

    public synchronized Account account() {
        return new Account(bytes, delays.stream().map(Histogram::copy).toList(), errors.copy());
    }
}
