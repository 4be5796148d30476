package bench.producers;

import bench.api.internal.Payloads;
import bench.api.internal.Threads;
import bench.api.internal.WallClock;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Keeps a second topic busy, on a thread of its own: first a message to each partition, then a steady rate over them all. */
public final class BackgroundLoad implements AutoCloseable {
    /** Kafka's default linger. Waking more often would only take the measured sender's core. */
    private static final long TICK_NANOS = 5_000_000;

    private final KafkaProducer<byte[], byte[]> producer;
    private final Sender.Target target;
    private final Payloads payloads;
    private final long perSecond;
    private final AtomicLong acked = new AtomicLong();
    private final java.util.concurrent.atomic.AtomicLongArray ackedOffsets;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Thread thread;
    private volatile long startNanos;
    private volatile boolean started;

    public BackgroundLoad(Sender.Target target, Payloads payloads, long perSecond) {
        this.target = target;
        this.payloads = payloads;
        this.perSecond = perSecond;
        ackedOffsets = new java.util.concurrent.atomic.AtomicLongArray(target.partitions());
        producer = new KafkaProducer<>(
                new HashMap<String, Object>(target.config()), new ByteArraySerializer(), new ByteArraySerializer());
        thread = Threads.daemon("bench-background", this::work);
    }

    private void work() {
        try {
            long seq = 0;
            while (seq < target.partitions()) {
                send(seq++);
            }
            producer.flush();
            startNanos = System.nanoTime();
            started = true;
            while (perSecond > 0
                    && failure.get() == null
                    && !Thread.currentThread().isInterrupted()) {
                for (long due = due(); seq < due; seq++) {
                    send(seq);
                }
                LockSupport.parkNanos(TICK_NANOS);
            }
        } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
        }
    }

    private void send(long seq) {
        byte[] value = payloads.value(seq);
        payloads.stamp(value, WallClock.micros());
        int partition = (int) (seq % target.partitions());
        var unused = producer.send(
                new ProducerRecord<>(target.topic(), partition, payloads.key(), value), (metadata, cause) -> {
                    if (cause == null) {
                        ackedOffsets.set(partition, metadata.offset());
                        acked.incrementAndGet();
                    } else {
                        failure.compareAndSet(null, cause);
                    }
                });
    }

    /** Whether every partition has taken a message, and the rate has begun. */
    public boolean started() {
        return started;
    }

    /** The messages that should have been sent by now. */
    public long due() {
        return target.partitions() + (started ? (long) ((System.nanoTime() - startNanos) / 1e9 * perSecond) : 0);
    }

    public long acked() {
        return acked.get();
    }

    public long ackedOffset(int partition) {
        return ackedOffsets.get(partition);
    }

    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure.get());
    }

    @Override
    public void close() {
        thread.interrupt();
        Sender.closeAll(List.of(producer));
    }
}
