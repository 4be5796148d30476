package bench.overhead;

import bench.core.Text;
import bench.relay.Link;
import bench.relay.Relay;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** What the relay adds to a message's way. Two consumers of one partition take turns, one direct and one through the relay. */
final class RelayCost {
    private static final int PER_SECOND = 2000;
    private static final int TURN_MESSAGES = 200;
    private static final int TURNS = 300;

    private RelayCost() {}

    static void print(Rig rig) throws IOException, InterruptedException {
        Link link = Link.direct();
        rig.withBroker(direct -> {
            try (Relay relay = new Relay(event -> {}, (broker, client) -> link);
                    Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", direct))) {
                admin.createTopics(Stream.of("direct", "relayed")
                                .map(name -> new NewTopic(name, 1, (short) 1))
                                .toList())
                        .all()
                        .get();
                measure(direct, relay.open(direct, 0));
            } catch (ExecutionException e) {
                throw new IOException(e);
            }
        });
    }

    /** The second half of the turns counts. */
    private static void measure(String direct, String relayed) {
        Map<String, Object> writing = Map.of("bootstrap.servers", direct, "linger.ms", 0);
        List<Double> added = new ArrayList<>();
        List<Double> alone = new ArrayList<>();
        try (var producer = new KafkaProducer<>(writing, new ByteArraySerializer(), new ByteArraySerializer());
                var first = consumer(direct, "direct");
                var second = consumer(relayed, "relayed")) {
            for (int turn = 0; turn < TURNS; turn += 2) {
                double without = medianMillis(producer, first, "direct");
                double with = medianMillis(producer, second, "relayed");
                if (turn >= TURNS / 2) {
                    alone.add(without);
                    added.add(with - without);
                }
            }
        }
        System.out.println(Text.format(
                "relay: it adds %.3f ms to a median of %.3f ms from send to read, at up to %,d/s (target under 0.1)",
                Rig.median(added), Rig.median(alone), PER_SECOND));
    }

    private static KafkaConsumer<byte[], byte[]> consumer(String servers, String topic) {
        Map<String, Object> config = Map.of("bootstrap.servers", servers, "auto.offset.reset", "earliest");
        var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(List.of(new TopicPartition(topic, 0)));
        return consumer;
    }

    /** Each message is sent when it is due, or once the one before it has been read. */
    private static double medianMillis(
            KafkaProducer<byte[], byte[]> producer, KafkaConsumer<byte[], byte[]> consumer, String topic) {
        List<Double> millis = new ArrayList<>();
        for (int message = 0; message < TURN_MESSAGES; message++) {
            long sentNanos = System.nanoTime();
            var unused = producer.send(new ProducerRecord<>(topic, new byte[100]));
            if (consumer.poll(Duration.ofSeconds(30)).isEmpty()) {
                throw new IllegalStateException("a message did not come");
            }
            millis.add((System.nanoTime() - sentNanos) / 1e6);
            LockSupport.parkNanos(sentNanos + 1_000_000_000 / PER_SECOND - System.nanoTime());
        }
        return Rig.median(millis);
    }
}
