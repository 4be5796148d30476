package bench.api;

import java.io.Serializable;

/** Travels with the framework's tasks, each of which opens its own probe. */
public interface ProbeHandle extends Serializable {
    /** Cheap after the first call in a JVM. A probe holds nothing that needs closing. */
    Probe open();

    /**
     * Runs the action once the coordinator has let go of this JVM, so that a task on a cluster can end a job that
     * nobody is left to cancel. It runs on another thread, also after a cancellation, and what it throws is ignored.
     */
    void whenAbandoned(Runnable action);
}
