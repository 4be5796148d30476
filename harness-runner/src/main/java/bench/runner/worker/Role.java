package bench.runner.worker;

import bench.core.spec.WorkerSpec;
import java.util.Locale;

/** What a worker is for. */
public enum Role {
    /** Makes the topic, watches the group and removes both, so that the coordinator need not reach the brokers. */
    ADMIN,
    /** Sends a part of the load, and reads a part of the outputs if there are any. */
    LOAD,
    /** Hosts one instance of the engine. */
    READER;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Such as {@code load-3}, from an index that counts from 0. */
    public String nameOf(int index) {
        return this == ADMIN ? word() : word() + "-" + (index + 1);
    }

    public int count(WorkerSpec workers) {
        return switch (this) {
            case ADMIN -> 1;
            case LOAD -> workers.loadWorkers();
            case READER -> workers.readers();
        };
    }
}
