package bench.api;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The messages of a producing job, each made when it is asked for. Iterate on one thread at a time. */
public interface Feed extends Iterator<Feed.Item> {
    /** A record to send. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Item(int partition, byte @Nullable [] key, byte[] value) {}

    /** The most sends that may be unanswered at once. */
    int inFlight();

    /** Call once for each message that the broker has acknowledged. Thread-safe. */
    void acked(int partition);
}
