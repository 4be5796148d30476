package bench.client;

import bench.api.Codec;
import bench.api.Engine;
import bench.api.Feed;
import bench.api.Job;
import bench.api.Message;
import bench.api.OffsetCommit;
import bench.api.Probe;
import bench.api.Subscription;
import bench.api.Workload;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** One consumer and one poll loop for each reader, or one producer. */
public final class ClientEngine implements Engine {
    private static final ObjectMapper JSON = new ObjectMapper();
    static final Codec CODEC = new Codec(JSON.readerFor(Message.class)::readValue, JSON::writeValueAsBytes);

    private final Map<Thread, KafkaConsumer<byte[], byte[]>> readers = new ConcurrentHashMap<>();

    @Override
    public void start(Job job) {
        if (job.workload() == Workload.PRODUCE) {
            start(job, "writer", () -> produce(job));
            return;
        }
        CountWriter counts = job.workload().stateful() ? new CountWriter(job) : null;
        for (int reader = 0; reader < job.parallelism(); reader++) {
            var consumer =
                    new KafkaConsumer<>(config(job, reader), new ByteArrayDeserializer(), new ByteArrayDeserializer());
            takePartitions(job, reader, consumer);
            var handler = counts != null ? counts : handler(job, reader, consumer);
            readers.put(start(job, "reader-" + reader, () -> poll(consumer, handler)), consumer);
        }
    }

    private static Map<String, Object> config(Job job, int reader) {
        boolean autoCommit = (job.workload() == Workload.READ || job.workload().stateful())
                && job.offsetCommit() == OffsetCommit.DEFAULT;
        Map<String, Object> config = new HashMap<>();
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, autoCommit);
        config.putAll(job.consumerProperties(reader));
        config.put(ConsumerConfig.GROUP_ID_CONFIG, job.groupId());
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, job.offsetReset());
        return config;
    }

    private static Consumer<ConsumerRecords<byte[], byte[]>> handler(
            Job job, int reader, KafkaConsumer<byte[], byte[]> consumer) {
        if (job.workload() != Workload.PIPELINE) {
            return receiver(job, consumer);
        }
        return job.exactlyOnce() ? new TransactionalAgeWriter(job, reader, consumer) : new AgeWriter(job, consumer);
    }

    private static void takePartitions(Job job, int reader, KafkaConsumer<byte[], byte[]> consumer) {
        if (job.subscription() != Subscription.ASSIGN) {
            consumer.subscribe(job.topics());
            return;
        }
        consumer.assign(job.partitionsOf(reader, TopicPartition::new));
        if (job.startsAtEnd()) {
            consumer.seekToEnd(consumer.assignment());
        }
    }

    static Thread start(Job job, String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setUncaughtExceptionHandler((unused, cause) -> job.fail(cause));
        thread.start();
        return thread;
    }

    static KafkaProducer<byte[], byte[]> producer(Job job) {
        Map<String, Object> config = new HashMap<>(job.producerProperties());
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    static @Nullable Message receive(Probe probe, ConsumerRecord<byte[], byte[]> record) {
        return probe.receive(CODEC.parser(), record.value(), record.partition(), record.offset(), record.timestamp());
    }

    /** A send that fails ends the run. */
    static Callback endOnError(Job job) {
        return (metadata, cause) -> {
            if (cause != null) {
                job.fail(cause);
            }
        };
    }

    private static void poll(
            KafkaConsumer<byte[], byte[]> consumer, Consumer<ConsumerRecords<byte[], byte[]>> handler) {
        try (consumer) {
            while (true) {
                handler.accept(consumer.poll(Duration.ofSeconds(1)));
            }
        } catch (WakeupException closed) {
            // Asked to stop.
        }
    }

    private static Consumer<ConsumerRecords<byte[], byte[]>> receiver(Job job, KafkaConsumer<byte[], byte[]> consumer) {
        Probe probe = job.probes().open();
        OffsetCommit commit = job.offsetCommit();
        return records -> {
            for (ConsumerRecord<byte[], byte[]> record : records) {
                if (commit == OffsetCommit.EACH) {
                    consumer.commitSync(Map.of(
                            new TopicPartition(record.topic(), record.partition()),
                            new OffsetAndMetadata(record.offset() + 1)));
                }
                receive(probe, record);
            }
            if (commit == OffsetCommit.BATCH && !records.isEmpty()) {
                consumer.commitAsync();
            }
        };
    }

    private static void produce(Job job) {
        Feed feed = job.feed();
        String topic = job.topic();
        Semaphore room = new Semaphore(feed.inFlight());
        Callback answered = (metadata, cause) -> {
            if (cause == null) {
                feed.acked(metadata.partition());
                room.release();
            } else {
                job.fail(cause);
            }
        };
        try (var producer = producer(job)) {
            while (feed.hasNext()) {
                room.acquireUninterruptibly();
                Feed.Item item = feed.next();
                var unused = producer.send(
                        new ProducerRecord<>(topic, item.partition(), item.key(), item.value()), answered);
            }
        }
    }

    @Override
    public void close() throws InterruptedException {
        readers.values().forEach(KafkaConsumer::wakeup);
        for (Thread thread : readers.keySet()) {
            thread.join(4_000);
        }
    }
}
