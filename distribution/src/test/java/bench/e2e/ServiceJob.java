package bench.e2e;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Services as people build them, on kafka-clients alone. Their topics and their group have fixed names. */
final class ServiceJob {
    static final int HOLD_MILLIS = 20;

    private final KafkaConsumer<String, String> consumer;
    private final KafkaProducer<String, String> producer;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile boolean stopped;

    private ServiceJob(String group, Map<String, Object> more) {
        Map<String, Object> config = new HashMap<>(more);
        config.put(
                "bootstrap.servers", System.getenv().getOrDefault("BROKERS", System.getenv("BENCH_BOOTSTRAP_SERVERS")));
        config.putAll(Map.of(
                "group.id", group, "auto.offset.reset", "earliest", "linger.ms", "0", "heartbeat.interval.ms", "500"));
        consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
        producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    }

    /** Takes its behaviour, and that one's arguments. */
    static String command(String arguments) {
        return SampleJob.command(arguments).replace(SampleJob.class.getName(), ServiceJob.class.getName());
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "routes" -> new ServiceJob("router", Map.of()).route(args[1]);
            case "copies" -> new ServiceJob(args[1], Map.of()).copy(args[1], args[2], Integer.parseInt(args[3]));
            case "computes" -> new ServiceJob("computer", Map.of()).compute(Integer.parseInt(args[1]));
            case "batches" -> new ServiceJob("batcher", Map.of()).batch(Integer.parseInt(args[1]));
            case "stores" ->
                new ServiceJob("sink", Map.of("enable.auto.commit", false)).store(true, Integer.parseInt(args[1]));
            default -> new ServiceJob("sink", Map.of("auto.commit.interval.ms", 1000)).store(false, 0);
        }
    }

    private interface Handler {
        void handle(ConsumerRecord<String, String> record) throws InterruptedException;
    }

    private void each(List<String> topics, Handler handler) throws InterruptedException {
        consumer.subscribe(topics);
        try (consumer) {
            while (!stopped) {
                for (var record : consumer.poll(Duration.ofMillis(100))) {
                    handler.handle(record);
                }
            }
            producer.flush();
        } finally {
            closed.countDown();
        }
    }

    private void stop() {
        System.out.println("stopping");
        stopped = true;
        try {
            var unused = closed.await(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void send(String topic, String key, String value) {
        var unused = producer.send(new ProducerRecord<>(topic, key, value));
    }

    /** A payload is a customer and the input's number. Its table says which topic each customer's records go to. */
    private void route(String build) throws InterruptedException {
        List<TopicPartition> table = consumer.partitionsFor("customers").stream()
                .map(own -> new TopicPartition("customers", own.partition()))
                .toList();
        Map<String, String> regions = new HashMap<>();
        consumer.assign(table);
        consumer.seekToBeginning(table);
        for (var ends = consumer.endOffsets(table);
                table.stream().anyMatch(own -> consumer.position(own) < ends.get(own)); ) {
            consumer.poll(Duration.ofMillis(50)).forEach(row -> regions.put(row.key(), row.value()));
        }
        consumer.unsubscribe();
        each(List.of("orders", "refunds"), record -> {
            String customer = record.value().split(" ", -1)[0];
            String region = build.equals("strict") && customer.equals("bob") ? null : regions.get(customer);
            if (region == null) {
                send("failed", null, "{\"error\":\"no customer\",\"input\":\"" + record.value() + "\"}");
            } else if (build.equals("errs")) {
                send(region, record.key(), "{\"error\":\"no database\"}");
            } else {
                if (build.equals("slow")) {
                    Thread.sleep(5);
                }
                send(
                        region,
                        record.key(),
                        "{\"customer\":\"%s\",\"from\":\"%s\",\"build\":\"%s\",\"at\":%d,\"pid\":%d}"
                                .formatted(
                                        customer,
                                        record.topic(),
                                        build,
                                        System.currentTimeMillis(),
                                        ProcessHandle.current().pid()));
            }
        });
    }

    private void copy(String from, String to, int holdMillis) throws InterruptedException {
        each(List.of(from), record -> {
            if (holdMillis > 0) {
                Thread.sleep(holdMillis);
            }
            Stream.of(to.split(",", -1)).forEach(topic -> send(topic, record.key(), record.value()));
        });
    }

    /** By the thread's own CPU time. The trials at the start cost nothing, or it would never catch up with them. */
    private void compute(int cpuMillis) throws InterruptedException {
        each(List.of(System.getenv("BENCH_INPUT_TOPIC")), record -> {
            var threads = ManagementFactory.getThreadMXBean();
            long end = threads.getCurrentThreadCpuTime() + (record.key().charAt(4) == '0' ? cpuMillis * 1_000_000L : 0);
            while (threads.getCurrentThreadCpuTime() < end) {
                Thread.onSpinWait();
            }
            send(System.getenv("BENCH_OUTPUT_TOPIC"), record.key(), record.value());
        });
    }

    private void batch(int size) throws InterruptedException {
        List<ConsumerRecord<String, String>> batch = new ArrayList<>();
        each(List.of(System.getenv("BENCH_INPUT_TOPIC")), record -> {
            batch.add(record);
            if (batch.size() == size) {
                batch.forEach(held -> send(System.getenv("BENCH_OUTPUT_TOPIC"), held.key(), held.value()));
                batch.clear();
            }
        });
    }

    private void store(boolean commitsEach, int holdMillis) throws InterruptedException {
        each(List.of(System.getenv("BENCH_INPUT_TOPIC")), record -> {
            if (commitsEach) {
                if (holdMillis > 0) {
                    Thread.sleep(holdMillis);
                }
                consumer.commitSync(Map.of(
                        new TopicPartition(record.topic(), record.partition()),
                        new OffsetAndMetadata(record.offset() + 1)));
            }
        });
    }
}
