package bench.producers;

import bench.api.internal.Payloads;
import bench.api.internal.Threads;
import bench.api.internal.WallClock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Fills a topic as fast as it can, on a thread of its own. */
public final class Preload implements AutoCloseable {
    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicLong acked = new AtomicLong();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Thread thread;

    public Preload(Sender.Target target, Payloads payloads, long messages) {
        producer = new KafkaProducer<>(
                new HashMap<String, Object>(target.config()), new ByteArraySerializer(), new ByteArraySerializer());
        thread = Threads.daemon("bench-preload", () -> {
            try {
                send(target, payloads, messages);
            } catch (RuntimeException e) {
                failure.compareAndSet(null, e);
            }
        });
    }

    private void send(Sender.Target target, Payloads payloads, long messages) {
        Callback answered = (metadata, cause) -> {
            if (cause == null) {
                acked.incrementAndGet();
            } else {
                failure.compareAndSet(null, cause);
            }
        };
        for (long seq = 0; seq < messages && failure.get() == null; seq++) {
            byte[] value = payloads.value(seq);
            payloads.stamp(value, WallClock.micros());
            var unused = producer.send(
                    new ProducerRecord<>(target.topic(), (int) (seq % target.partitions()), payloads.key(), value),
                    answered);
        }
    }

    public long acked() {
        return acked.get();
    }

    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure.get());
    }

    @Override
    public void close() {
        thread.interrupt();
        producer.close(Duration.ZERO);
    }
}
