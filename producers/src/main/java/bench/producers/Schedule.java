package bench.producers;

import bench.core.result.Phase;
import bench.core.spec.Load;
import java.util.SplittableRandom;

/** When each message is due. It depends on the seed alone, never on how sending goes, so it is never reset. */
public final class Schedule {
    private static final double TICK_MICROS = 1000;

    /** Kafka's default linger. Waking more often would only take the measured sender's core. */
    private static final long BATCH_MICROS = 5000;

    private final double periodMicros;
    private final Load.Arrivals arrivals;
    private final SplittableRandom random;
    private long index;
    private double elapsedMicros;

    public Schedule(long perSecond, Load.Arrivals arrivals, long seed) {
        this.periodMicros = 1e6 / perSecond;
        this.arrivals = arrivals;
        this.random = new SplittableRandom(seed);
    }

    /** A seed for each step, so that the measurement does not replay the gaps that its warm-up had. */
    static long seedOf(long runSeed, Phase phase, int earlierOfPhase) {
        return new SplittableRandom(runSeed).nextLong() + phase.label().hashCode() * (1L << 32) + earlierOfPhase;
    }

    /** Microseconds from the start to the next message; never less than the answer before. */
    public long nextOffsetMicros() {
        return switch (arrivals) {
            case POISSON -> {
                elapsedMicros += random.nextExponential() * periodMicros;
                yield (long) elapsedMicros;
            }
            case BATCHED -> (long) Math.ceil(index++ * periodMicros / BATCH_MICROS) * BATCH_MICROS;
            // Without jitter, sends lock to the broker's millisecond tick and bias append-read.
            case STEADY -> (long) (index++ * periodMicros + random.nextDouble() * Math.min(periodMicros, TICK_MICROS));
        };
    }
}
