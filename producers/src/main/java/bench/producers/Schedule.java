package bench.producers;

import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.value.Replay;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;

/** When each message is due. It depends on the seed alone, never on how sending goes, so it is never reset. */
public final class Schedule {
    private static final double TICK_MICROS = 1000;

    /** Kafka's default linger. Waking more often would only take the measured sender's core. */
    private static final long BATCH_MICROS = 5000;

    /** The time by which a number of messages is planned. */
    private final DoubleUnaryOperator microsAt;

    private final Load.Arrivals arrivals;
    private final SplittableRandom random;

    private double position;
    private long taken;
    private WorkerSlots slots = WorkerSlots.ALL;

    public Schedule(long perSecond, Load.Arrivals arrivals, long seed) {
        this(messages -> messages * (1e6 / perSecond), arrivals, seed);
    }

    /** For a load with a scheduled rate. */
    static Schedule of(Load load, long seed) {
        Replay replay = load.replay().orElse(null);
        if (replay != null) {
            return new Schedule(index -> (double) replay.microsAt((long) index), Load.Arrivals.STEADY, seed);
        }
        return load.profile()
                .map(profile -> new Schedule(profile::microsAt, load.arrivals(), seed))
                .orElseGet(() -> new Schedule(load.rate().perSecond(), load.arrivals(), seed));
    }

    private Schedule(DoubleUnaryOperator microsAt, Load.Arrivals arrivals, long seed) {
        this.microsAt = microsAt;
        this.arrivals = arrivals;
        this.random = new SplittableRandom(seed);
    }

    /** Leaves one worker its part, before the first message: every so many of a steady schedule, or a thinner random one. */
    Schedule forWorker(WorkerSlots part) {
        slots = part;
        return this;
    }

    /** A seed for each step, so that the measurement does not replay the gaps that its warm-up had. */
    static long seedOf(long runSeed, Phase phase, int earlierOfPhase) {
        return new SplittableRandom(runSeed).nextLong() + phase.label().hashCode() * (1L << 32) + earlierOfPhase;
    }

    /** Microseconds from the start to the next message; never less than the answer before. */
    public long nextOffsetMicros() {
        return switch (arrivals) {
            case POISSON -> {
                position += slots.workers * random.nextExponential();
                yield (long) microsAt.applyAsDouble(position);
            }
            case BATCHED -> (long) Math.ceil(microsAt.applyAsDouble(advance()) / BATCH_MICROS) * BATCH_MICROS;
            // Without jitter, sends lock to the broker's millisecond tick and bias append-read.
            case STEADY -> {
                double own = advance();
                double planned = microsAt.applyAsDouble(own);
                yield (long) (planned
                        + random.nextDouble() * Math.min(microsAt.applyAsDouble(own + 1) - planned, TICK_MICROS));
            }
        };
    }

    private double advance() {
        return (double) slots.slot(taken++);
    }
}
