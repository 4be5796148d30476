package bench.e2e;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Someone else's job, on kafka-clients alone: persons in, a record keyed "First Last" out, 150 ms after each person's timestamp. */
final class DelayJob implements AutoCloseable {
    static final int DELAY_MILLIS = 150;

    private final Thread thread;

    DelayJob(Map<String, Object> config, String input, String output, boolean copiesTimestamp) {
        thread = new Thread(() -> {
            try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
                    var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
                consumer.assign(List.of(new TopicPartition(input, 0)));
                consumer.seekToBeginning(consumer.assignment());
                producer.partitionsFor(output);
                while (true) {
                    for (ConsumerRecord<String, String> person : consumer.poll(Duration.ofSeconds(1))) {
                        Thread.sleep(Math.max(
                                0,
                                person.timestamp()
                                        + DELAY_MILLIS
                                        - Instant.now().toEpochMilli()));
                        String name =
                                person.value().replaceAll(".*firstName\":\"(\\w+)\",\"lastName\":\"(\\w+).*", "$1 $2");
                        if (!name.startsWith("Dropped")) {
                            var unused = producer.send(new ProducerRecord<>(
                                    output,
                                    null,
                                    copiesTimestamp ? person.timestamp() : null,
                                    name,
                                    "42",
                                    person.headers()));
                        }
                    }
                }
            } catch (InterruptedException | InterruptException closed) {
                // Asked to stop.
            }
        });
        thread.start();
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
