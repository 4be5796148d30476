package bench.producers;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Counts the acks of a load that is not timed. */
public final class Acks implements Sends {
    private final AtomicLong count = new AtomicLong();
    private final AtomicLongArray offsets;

    public Acks(int partitions) {
        offsets = new AtomicLongArray(partitions);
    }

    @Override
    public void acked(long seq, RecordMetadata written, long ackMicros) {
        offsets.setRelease(written.partition(), written.offset());
        count.incrementAndGet();
    }

    public long count() {
        return count.get();
    }

    public long offset(int partition) {
        return offsets.get(partition);
    }
}
