package bench.core.ledger;

import bench.core.result.Phase;

/** Takes what became of a sender's messages. A message's send comes first, and {@code seq} counts from 0 without gaps. */
public interface SendBook {
    void beginStep(Phase phase, long startMicros);

    /** Takes what the sender's records said was to be noted of the message. */
    void sent(long seq, int partition, long dueMicros, long sentMicros, long note);

    /** With {@code acks=0} the offset is negative. */
    void acked(long seq, long offset, long appendMillis, long ackMicros);

    void failed(long seq);

    default void markerAcked(long sentMicros, long appendMillis, long ackMicros) {}

    default void queued(double millis, long batches) {}
}
