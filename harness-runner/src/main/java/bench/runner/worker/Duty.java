package bench.runner.worker;

import java.io.IOException;

/** What a worker does for its role. All on the worker's main thread. */
interface Duty {
    /** Returns the answer to the brief. */
    Letter start() throws IOException;

    Letter obey(Letter order);

    static IllegalArgumentException unknown(Letter order) {
        return new IllegalArgumentException(
                "an order for another role: " + order.getClass().getSimpleName());
    }
}
