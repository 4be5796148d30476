package bench.producers;

import bench.api.internal.SampleRing;
import bench.core.ledger.SendBook;
import bench.core.result.Phase;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Carries events from the sending threads to the ledger's, in order, without a lock between them. */
public final class SendLog implements Sends {
    private static final long STEP = -1;
    private static final long ACK = -2;
    private static final long FAILURE = -3;
    private static final long MARKER_ACK = -4;
    private static final long QUEUED = -5;
    private static final List<Phase> PHASES = List.of(Phase.values());

    private final SampleRing ring = new SampleRing(1 << 19);
    private final long[] rows = new long[4096 * SampleRing.WIDTH];
    private final LongUnaryOperator expectedAnswer;
    private final Offsets offsets;
    private volatile boolean closed;

    /** Hears where each record was written, on the producers' threads, and once its ack has been logged. */
    public interface Offsets {
        Offsets NOBODY = new Offsets() {};

        default void add(RecordMetadata written, long seq) {}

        default void addMarker(RecordMetadata written) {}
    }

    /** Takes what the output of the message that was just made must say, by the time of its send. */
    public SendLog(LongUnaryOperator expectedAnswer, Offsets offsets) {
        this.offsets = offsets;
        this.expectedAnswer = expectedAnswer;
    }

    @Override
    public void step(Phase phase, long startMicros) {
        put(STEP, PHASES.indexOf(phase), startMicros, 0, 0);
    }

    @Override
    public void sent(long seq, int partition, long dueMicros, long sentMicros) {
        put(partition, seq, dueMicros, sentMicros, expectedAnswer.applyAsLong(sentMicros));
    }

    @Override
    public void acked(long seq, RecordMetadata written, long ackMicros) {
        put(ACK, seq, written.offset(), written.timestamp(), ackMicros);
        offsets.add(written, seq);
    }

    @Override
    public void failed(long seq) {
        put(FAILURE, seq, 0, 0, 0);
    }

    @Override
    public void markerAcked(long sentMicros, RecordMetadata written, long ackMicros) {
        put(MARKER_ACK, sentMicros, written.timestamp(), ackMicros, 0);
        offsets.addMarker(written);
    }

    @Override
    public void queued(double millis, long batches) {
        put(QUEUED, Math.round(millis), batches, 0, 0);
    }

    @Override
    public void close() {
        closed = true;
    }

    private void put(long kind, long a, long b, long c, long d) {
        while (!closed && ring.offer(kind, a, b, c, d) < 0) {
            LockSupport.parkNanos(100_000);
        }
    }

    /** Gives the ledger every event that was logged before this call. */
    public void drainTo(SendBook ledger) {
        for (int left = ring.size(); left > 0; ) {
            int count = ring.drainTo(rows);
            left -= count;
            for (int row = 0; row < count; row++) {
                apply(ledger, row * SampleRing.WIDTH);
            }
        }
    }

    private void apply(SendBook ledger, int at) {
        long kind = rows[at];
        if (kind >= 0) {
            ledger.sent(rows[at + 1], (int) kind, rows[at + 2], rows[at + 3], rows[at + 4]);
        } else if (kind == ACK) {
            ledger.acked(rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4]);
        } else if (kind == FAILURE) {
            ledger.failed(rows[at + 1]);
        } else if (kind == QUEUED) {
            ledger.queued((double) rows[at + 1], rows[at + 2]);
        } else if (kind == STEP) {
            ledger.beginStep(PHASES.get((int) rows[at + 1]), rows[at + 2]);
        } else {
            ledger.markerAcked(rows[at + 1], rows[at + 2], rows[at + 3]);
        }
    }
}
