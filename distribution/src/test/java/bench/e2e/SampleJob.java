package bench.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.api.internal.WallClock;
import bench.core.Text;
import java.io.FileReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A user's job on kafka-clients alone. Its argument chooses how it behaves, well or badly. */
final class SampleJob {
    static final int HOLD_MILLIS = 20;
    static final int STALL_MILLIS = 700;

    private SampleJob() {}

    /** The value of {@code --job}, under the name of the behaviour. */
    static String named(String behaviour) {
        return behaviour + ":" + command(behaviour);
    }

    static String command(String behaviour) {
        return String.join(
                " ",
                Text.quoted(Path.of(System.getProperty("java.home"), "bin/java").toString()),
                Text.quoted(ClassArchive.flag()),
                "-Xmx128m -Dorg.slf4j.simpleLogger.defaultLogLevel=error -cp",
                Text.quoted(Bench.HOME.resolve("lib/harness-cli/*") + ":" + Bench.HOME.resolveSibling("test-classes")),
                SampleJob.class.getName(),
                behaviour);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        String behaviour = args[0];
        Properties config = new Properties();
        try (var file = new FileReader(System.getenv("BENCH_CLIENT_CONFIG"), UTF_8)) {
            config.load(file);
        }
        if (behaviour.equals("makes")) {
            try (Admin admin = Admin.create(config)) {
                admin.createTopics(List.of(new NewTopic(args[1], 5, (short) 1)))
                        .all()
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join();
            }
            return;
        }
        boolean fixed = behaviour.equals("fixed");
        if (fixed) {
            config.put("bootstrap.servers", "localhost:" + System.getenv("PORT"));
        }
        config.put("group.id", fixed || behaviour.equals("own-group") ? "enricher" : System.getenv("BENCH_GROUP_ID"));
        config.put("auto.offset.reset", "earliest");
        config.put("linger.ms", "0");
        boolean hasty = behaviour.equals("commits-first");
        if (hasty || behaviour.equals("rejoins")) {
            config.put("session.timeout.ms", "6000");
            config.put("heartbeat.interval.ms", "500");
        }
        String output = fixed ? "orders.enriched" : System.getenv("BENCH_OUTPUT_TOPIC");
        if (behaviour.equals("spins")) {
            new Thread(() -> {
                        while (true) {
                            Thread.onSpinWait();
                        }
                    })
                    .start();
        }
        String pipe = System.getenv("BENCH_PROBE");
        try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
                var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
                var probe = pipe == null ? null : new PrintStream(pipe, UTF_8)) {
            consumer.subscribe(List.of(fixed ? "orders" : System.getenv("BENCH_INPUT_TOPIC")));
            ConsumerRecords<byte[], byte[]> held = ConsumerRecords.empty();
            while (true) {
                var records = consumer.poll(Duration.ofSeconds(1));
                if (behaviour.equals("lags") && !records.isEmpty()) {
                    // Unlike a wait for each record, this sets no limit to its rate.
                    Thread.sleep(100);
                }
                if (hasty) {
                    // It works one poll behind its commits, so a death at any moment loses records.
                    consumer.commitSync();
                    var committed = records;
                    records = held;
                    held = committed;
                }
                for (ConsumerRecord<byte[], byte[]> record : records) {
                    for (byte[] key : keysOfOutputs(behaviour, record)) {
                        if (probe == null) {
                            var unused = producer.send(new ProducerRecord<>(
                                    output,
                                    null,
                                    key,
                                    behaviour.equals("empties") ? "{}".getBytes(UTF_8) : record.value(),
                                    record.headers()));
                        } else {
                            probe.println(record.partition() + " " + record.offset() + " " + WallClock.micros());
                        }
                    }
                }
            }
        }
    }

    private static List<byte[]> keysOfOutputs(String behaviour, ConsumerRecord<byte[], byte[]> record)
            throws InterruptedException {
        String key = new String(record.key(), UTF_8);
        switch (behaviour) {
            case "holds" -> Thread.sleep(HOLD_MILLIS);
            case "stalls" -> {
                // Even a sleep of 0 ms gives up the core, which on a busy machine costs milliseconds for each record.
                if (record.offset() % 400 == 399) {
                    Thread.sleep(STALL_MILLIS);
                }
            }
            case "crashes" -> {
                if (record.offset() > 150) {
                    System.exit(7);
                }
            }
            case "fixed" ->
                System.out.println(key + " " + record.partition() + " " + new String(record.value(), UTF_8));
            case "binary" ->
                System.out.println("got " + key + " "
                        + (record.value() == null ? null : HexFormat.of().formatHex(record.value())) + " "
                        + Stream.of(record.headers().toArray()).map(Header::key).toList());
            default -> {}
        }
        return switch (behaviour) {
            case "drops" -> key.endsWith("999") ? List.of() : List.of(record.key());
            case "halves" -> Long.parseLong(key) % 2 == 0 ? List.of() : List.of(record.key());
            case "tires" -> record.partition() == 0 && record.offset() > 500 ? List.of() : List.of(record.key());
            case "doubles" -> List.of(record.key(), record.key());
            case "mute" -> List.of();
            case "rekeys", "fixed" -> List.of(("new-" + key).getBytes(UTF_8));
            default -> List.of(record.key());
        };
    }
}
