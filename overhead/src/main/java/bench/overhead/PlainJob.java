package bench.overhead;

import static java.nio.charset.StandardCharsets.US_ASCII;

import bench.api.Age;
import bench.api.Message;
import bench.api.internal.WallClock;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Does what the {@code client} engine does on one partition, but as a user's job. What it seems to take longer is the cost of measuring from outside. */
public final class PlainJob {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ObjectReader PERSONS =
            JSON.readerFor(Message.class).without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private PlainJob() {}

    public static void main(String[] args) throws IOException {
        String pipe = System.getenv("BENCH_PROBE");
        Map<String, Object> config = Map.of(
                "bootstrap.servers", System.getenv("BENCH_BOOTSTRAP_SERVERS"),
                "group.id", System.getenv("BENCH_GROUP_ID"),
                "linger.ms", 0);
        try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(new TopicPartition(System.getenv("BENCH_INPUT_TOPIC"), 0)));
            if (pipe == null) {
                writeAges(consumer, config);
            } else {
                tellReads(consumer, pipe);
            }
        }
    }

    private static void writeAges(KafkaConsumer<byte[], byte[]> consumer, Map<String, Object> config)
            throws IOException {
        String topic = System.getenv("BENCH_OUTPUT_TOPIC");
        try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            while (true) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
                    Age age = Age.of(PERSONS.readValue(record.value()));
                    var unused = producer.send(new ProducerRecord<>(topic, record.key(), JSON.writeValueAsBytes(age)));
                }
            }
        }
    }

    /** A write for each record, which is the dearest way that a user would choose. */
    private static void tellReads(KafkaConsumer<byte[], byte[]> consumer, String pipe) throws IOException {
        try (OutputStream probe = new FileOutputStream(pipe)) {
            while (true) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
                    Message unused = PERSONS.readValue(record.value());
                    probe.write((record.partition() + " " + record.offset() + " " + WallClock.micros() + "\n")
                            .getBytes(US_ASCII));
                }
            }
        }
    }
}
