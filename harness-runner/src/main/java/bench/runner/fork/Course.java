package bench.runner.fork;

import bench.core.ledger.Measurement;
import bench.core.spec.Load;
import bench.core.spec.Rate;
import java.time.Duration;
import java.util.Map;

/** The way of a fork's messages: through this process in a {@link Circuit}, or through the workers of a {@link Fleet}. */
interface Course {
    Flow flow();

    /** Before the first load. */
    default void prepare() {
        awaitReady();
    }

    /** Returns once the subject is at work on every partition. */
    void awaitReady();

    /** By JVM, the share of the time until now for which its JIT worked. */
    Map<String, Double> compileShares(long fromMicros, long toMicros);

    /** Applies the load after a lead-in at its rate, and leaves the cool-down running. */
    void measure(String description, Duration leadIn, Load load);

    /** Returns whether the engine reached the end, once every process has told what it saw until then. */
    boolean drain();

    Measurement account(Rate rate);
}
