package bench.runner.fork;

import bench.core.result.Phase;
import bench.core.result.SpanStats;
import bench.core.spec.Load;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;

/** Loads, as a warm-up meets them: sent by this process, or by workers. */
interface Flow {
    /**
     * How the latest step of a warm-up is going.
     *
     * @param seconds the spans of each second that is accounted for
     * @param lagMicros how late the last send was
     */
    record Pace(List<Map<String, SpanStats>> seconds, double achievedRate, long unfinished, long lagMicros) {}

    String name();

    /** Names a phase, and from now on shows this step's figures and this share as done. */
    void enter(String description, Phase phase, DoubleSupplier done);

    /** In place of what is being sent. */
    void apply(Load load);

    /** Nothing until a warm-up has begun. */
    Optional<Pace> pace();

    /** Why no more can be sent; empty while there is room. */
    String noRoom();

    default boolean piledUp() {
        return !noRoom().isEmpty();
    }

    /** Stops sending, and waits until the engine has read everything or has been reading for the drain timeout. Returns whether it reached the end. */
    boolean drain();
}
