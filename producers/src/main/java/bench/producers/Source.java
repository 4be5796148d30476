package bench.producers;

import bench.core.spec.Load;

/** Takes loads, and sends them while its caller goes on. */
public interface Source {
    /** Ends what is being sent and applies these loads in turn, with no gap. With none, sending pauses. */
    void apply(Load... loads);

    /** Whether the last loads given have been sent to their end. */
    boolean finished();
}
