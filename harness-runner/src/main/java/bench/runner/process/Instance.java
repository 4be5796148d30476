package bench.runner.process;

import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A process that a fault can be done to. */
public interface Instance {
    /** Whether it is up, as far as can be told. */
    boolean hasStarted();

    /** What {@code kill} takes to reach all of it: a process, or with a minus a process group. */
    String signalTarget();

    /** The process that does its work, if that is one that this machine can see. */
    default Optional<Long> mainPid() {
        return Optional.empty();
    }

    /** SIGKILL. Returns once it is dead and has been heard out. Its death is no failure. */
    void kill();

    /** SIGTERM, as in a deployment. Returns what tells whether it has ended, after which it is to be killed in any case. */
    BooleanSupplier terminate();

    /** Asks it to end, and does not wait. Its end is no failure. */
    void retire();
}
