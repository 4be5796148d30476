package bench.client;

import bench.api.Engine;
import bench.api.Job;
import bench.api.Message;
import bench.api.Parser;
import bench.api.Probe;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** One consumer and one poll loop for each reader. */
public final class ClientEngine implements Engine {
    private static final ObjectReader JSON = new ObjectMapper().readerFor(Message.class);
    private static final Parser PARSER = JSON::readValue;

    private final Map<Thread, KafkaConsumer<byte[], byte[]>> readers = new ConcurrentHashMap<>();

    @Override
    public void start(Job job) {
        Map<String, Object> config = new HashMap<>(job.consumerProperties());
        config.put(ConsumerConfig.GROUP_ID_CONFIG, job.groupId());
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        for (int reader = 0; reader < job.parallelism(); reader++) {
            var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            consumer.assign(job.partitionsOf(reader).stream()
                    .map(p -> new TopicPartition(job.topic(), p))
                    .toList());
            Thread thread = new Thread(() -> poll(consumer, job.probes().open()), "reader-" + reader);
            thread.setUncaughtExceptionHandler((unused, cause) -> job.fail(cause));
            readers.put(thread, consumer);
            thread.start();
        }
    }

    private static void poll(KafkaConsumer<byte[], byte[]> consumer, Probe probe) {
        try (consumer) {
            while (true) {
                handle(consumer.poll(Duration.ofSeconds(1)), probe);
            }
        } catch (WakeupException closed) {
            // Asked to stop.
        }
    }

    private static void handle(ConsumerRecords<byte[], byte[]> records, Probe probe) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            probe.receive(PARSER, record.value(), record.partition(), record.offset(), record.timestamp());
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
