package bench.runner.load;

import bench.core.spec.Load;
import bench.core.stats.OutputFields;
import bench.core.summary.LoadAccount;
import bench.core.summary.Summary;
import bench.core.summary.Vitals;
import bench.runner.scope.StepListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** Applies loads, and keeps their account. It hears of each measured step before any other listener. */
public interface LoadDriver extends StepListener {
    LoadAccount account();

    /** Starts the subject, and returns once it is at work. */
    void start(LoadLoop loop);

    /** Returns once the subject is at work on every partition again. */
    default void awaitReady() {}

    /** In place of what is being sent. A load that this driver does not send stays as it is. */
    default void apply(Load load) {}

    /** Has the load follow a lead-in at its rate, and a cool-down follow the load. */
    default void begin(Duration leadIn, Load load) {}

    /** Of the load that was begun last; nothing until it has started. */
    OptionalLong startMicros();

    boolean hasEnded();

    /** The load stays on after the last measured message, or an engine that waits for the next would be late with it. */
    default void coolDown() {}

    /** Stops sending. Returns what tells, when asked often, whether the subject has reached the end. */
    default BooleanSupplier stop() {
        return () -> true;
    }

    /** Whether a subject that had read this many when its time was up is only slow. One that is not has hung, which a check will say. */
    default boolean isSlow(long readsAtLimit) {
        return account().reads() > readsAtLimit;
    }

    /** The wait that followed {@link #stop} is over. */
    default void stopped(boolean reachedEnd) {}

    /** Why no more can be sent; empty while there is room. */
    default String noRoom() {
        return "";
    }

    /** Of the last measured step, as things stand. */
    default Summary summary() {
        return account().summary();
    }

    /** Some of the subject's latest outputs, by a hash of their inputs' payloads. */
    default Map<Integer, List<OutputFields>> outputSample() {
        return Map.of();
    }

    default List<StepListener> listeners() {
        return List.of();
    }

    /** Takes those of the JVMs that this process watches, over so many seconds until now. */
    default Map<String, Double> compileShares(Map<String, Double> watched, int seconds) {
        return watched;
    }

    /** Takes those of this machine. */
    default Vitals vitals(Vitals watched) {
        return watched;
    }
}
