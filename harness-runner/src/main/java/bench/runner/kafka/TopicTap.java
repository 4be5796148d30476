package bench.runner.kafka;

import bench.api.internal.Threads;
import bench.api.internal.WallClock;
import bench.core.result.Finding;
import bench.runner.process.Advice;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads committed records from the ends of topics, on a thread of its own. It has no group, and writes nothing. */
public final class TopicTap implements AutoCloseable {
    /** Called on the tap's thread, after every poll. */
    public interface Listener {
        void polled(ConsumerRecords<byte[], byte[]> records, long atMicros) throws InterruptedException;
    }

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final CompletableFuture<Boolean> positioned = new CompletableFuture<>();
    private final ReaderLag.Meter lag = new ReaderLag.Meter();
    private final Thread thread;
    private volatile @Nullable Throwable failure;
    private volatile long behindSinceMicros = Long.MAX_VALUE;

    public TopicTap(
            Map<String, String> properties, List<TopicPartition> partitions, Duration deadline, Listener listener) {
        Map<String, String> config = new HashMap<>(properties);
        // So that the throttling of one step is soon forgotten.
        config.put(ConsumerConfig.METRICS_SAMPLE_WINDOW_MS_CONFIG, "1000");
        consumer = consumer(config);
        lag.begin(WallClock.micros());
        thread = Threads.daemon("bench-tap", () -> read(partitions, deadline, listener));
    }

    static KafkaConsumer<byte[], byte[]> consumer(Map<String, String> properties) {
        Map<String, Object> config = new HashMap<>(Map.of(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed"));
        config.putAll(properties);
        config.remove(ConsumerConfig.GROUP_ID_CONFIG);
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    private void read(List<TopicPartition> partitions, Duration deadline, Listener listener) {
        try (consumer) {
            consumer.assign(partitions);
            consumer.endOffsets(partitions, deadline).forEach(consumer::seek);
            positioned.complete(true);
            Set<TopicPartition> lagging = new HashSet<>();
            Optional<? extends Metric> throttle = consumer.metrics().values().stream()
                    .filter(metric -> metric.metricName().name().equals("fetch-throttle-time-max"))
                    .findFirst();
            while (true) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(500));
                long nowMicros = WallClock.micros();
                lag.polled(nowMicros, !lagging.isEmpty(), !records.isEmpty());
                listener.polled(records, nowMicros);
                if (throttle.isPresent() && throttle.get().metricValue() instanceof Double millis && millis > 0) {
                    lag.wasThrottled();
                }
                // The lag comes with each fetch's response, so this asks the broker nothing.
                lagging.addAll(records.partitions());
                lagging.removeIf(partition -> consumer.currentLag(partition).orElse(0) <= 0);
                behindSinceMicros = lagging.isEmpty() ? Long.MAX_VALUE : Math.min(behindSinceMicros, nowMicros);
            }
        } catch (InterruptException | InterruptedException closed) {
            // Asked to stop.
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    /** Forgets the lag until now. */
    public void beginStep() {
        lag.begin(WallClock.micros());
    }

    public ReaderLag lag() {
        return lag.until(WallClock.micros());
    }

    /** Whether it has been at the end of every partition at this time, or since. */
    boolean hasReadUntil(long micros) {
        return behindSinceMicros > micros;
    }

    /** Returns once every record written from now on will be heard of. */
    public void awaitPosition(Supervisor supervisor) {
        supervisor.until(() -> {
            check(supervisor);
            return positioned.isDone();
        });
    }

    public void check(Supervisor supervisor) {
        Throwable cause = failure;
        if (cause != null) {
            throw supervisor.failure(Finding.Kind.FAILED, "Reading failed", ": " + Advice.explain(cause));
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        try {
            thread.join(2000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
