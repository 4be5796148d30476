package bench.producers;

import bench.core.result.Phase;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Hears what becomes of each send: on the sender's thread, and the answers on the producers'. */
public interface Sends {
    default void step(Phase phase, long startMicros) {}

    default void sent(long seq, int partition, long dueMicros, long sentMicros) {}

    void acked(long seq, RecordMetadata written, long ackMicros);

    default void failed(long seq) {}

    default void markerAcked(long sentMicros, RecordMetadata written, long ackMicros) {}

    /** At the end of a step: how long its batches waited in the producers, in all. */
    default void queued(double millis, long batches) {}

    /** Nobody is listening any more, so no call may wait. */
    default void close() {}
}
