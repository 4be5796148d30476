package bench.api;

import java.io.Serializable;

/** Travels with the framework's tasks, each of which opens its own probe. */
public interface ProbeHandle extends Serializable {
    /** Cheap after the first call in a JVM. A probe holds nothing that needs closing. */
    Probe open();
}
