package bench.producers;

import bench.core.ledger.Phase;
import java.util.SplittableRandom;

/** When each message is due. It depends on the seed alone, never on how sending goes, so it is never reset. */
public final class Schedule {
    private static final double TICK_MICROS = 1000;

    private final double periodMicros;
    private final boolean poisson;
    private final SplittableRandom random;
    private long index;
    private double elapsedMicros;

    public Schedule(long perSecond, boolean poisson, long seed) {
        this.periodMicros = 1e6 / perSecond;
        this.poisson = poisson;
        this.random = new SplittableRandom(seed);
    }

    /** A seed for each step, so that the measurement does not replay the gaps that its warm-up had. */
    static long seedOf(long runSeed, Phase phase, int earlierOfPhase) {
        return new SplittableRandom(runSeed).nextLong() + phase.label().hashCode() * (1L << 32) + earlierOfPhase;
    }

    /** Microseconds from the start to the next message; never less than the answer before. */
    public long nextOffsetMicros() {
        if (poisson) {
            elapsedMicros += random.nextExponential() * periodMicros;
            return (long) elapsedMicros;
        }
        // Without jitter, sends lock to the broker's millisecond tick and bias append-read.
        return (long) (index++ * periodMicros + random.nextDouble() * Math.min(periodMicros, TICK_MICROS));
    }
}
