package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import bench.runner.kafka.TopicTap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The finding reader-behind, and what it rests on. A poll gives at most 500 records. */
@Tag("long")
class ReaderLagIT {
    private static final long PAUSE_MILLIS = 100;

    /** Writes one batch to a reader that pauses after each poll, and returns once that has polled again after the last. */
    private static long behindMillis(RunningKafka kafka, int records) throws Exception {
        String topic = "batch-" + records;
        kafka.admin
                .createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                .all()
                .get();
        AtomicInteger polls = new AtomicInteger();
        AtomicInteger read = new AtomicInteger();
        Map<String, Object> oneBatch =
                Map.of("bootstrap.servers", kafka.address(), "linger.ms", 60_000, "batch.size", 500_000);
        try (var producer = new KafkaProducer<>(oneBatch, new StringSerializer(), new StringSerializer());
                TopicTap tap = new TopicTap(
                        Map.of("bootstrap.servers", kafka.address()),
                        List.of(new TopicPartition(topic, 0)),
                        Duration.ofMinutes(1),
                        (polled, atMicros) -> {
                            read.addAndGet(polled.count());
                            polls.incrementAndGet();
                            Thread.sleep(PAUSE_MILLIS);
                        })) {
            await().atMost(Duration.ofMinutes(1)).until(() -> polls.get() > 0);
            var sends = IntStream.range(0, records)
                    .mapToObj(number -> producer.send(new ProducerRecord<>(topic, "record " + number)))
                    .toList();
            producer.flush();
            assertThat(sends.get(records - 1).get().offset()).isEqualTo(records - 1);
            await().atMost(Duration.ofMinutes(1)).until(() -> read.get() == records);
            int atTheEnd = polls.get();
            await().atMost(Duration.ofMinutes(1)).until(() -> polls.get() > atTheEnd);
            assertThat(tap.lag().share() > 0).isEqualTo(records > 500);
            return tap.lag().longestMicros() / 1000;
        }
    }

    @Test
    void readerIsBehindWhileRecordsAreLeftAndNotAfterAPollThatWasMerelyFull(@TempDir Path logs) throws Exception {
        try (RunningKafka kafka = new RunningKafka(logs, Map.of())) {
            assertThat(behindMillis(kafka, 500)).isZero();
            assertThat(behindMillis(kafka, 5000)).isGreaterThan(8 * PAUSE_MILLIS);
        }
    }

    /** Each client may fetch 20 kB a second. That is enough for the job, and not for its ten outputs of each input. */
    @ParameterizedTest
    @ValueSource(strings = {"", "--load-workers 1 "})
    void quickJobIsNotFailedForOurSlowReader(String workers, @TempDir Path folder) throws Exception {
        try (RunningKafka kafka =
                new RunningKafka(folder.resolve("kafka"), Map.of("broker-property", List.of("quota.window.num=2")))) {
            var everyClient = new ClientQuotaEntity(Collections.singletonMap(ClientQuotaEntity.CLIENT_ID, null));
            kafka.admin
                    .alterClientQuotas(List.of(new ClientQuotaAlteration(
                            everyClient, List.of(new ClientQuotaAlteration.Op("consumer_byte_rate", 20_000.0)))))
                    .all()
                    .get();
            kafka.admin
                    .createTopics(List.of(new NewTopic("in", 1, (short) 1), new NewTopic("out", 1, (short) 1)))
                    .all()
                    .get();

            Saved result = Bench.finish(
                            folder,
                            4,
                            "run --out out --topic in --output-topic out --message-size 200 --rate 25 --duration 3s --warmup 2s --expect due-seen.p50<500ms "
                                    + workers + "--bootstrap-server " + kafka.address() + " --job",
                            ServiceJob.command("copies in out" + ",out".repeat(9) + " 0"))
                    .result("job-1");

            assertThat(result.verdict().summary()).contains("reader-behind");
            assertThat(result.answers().answered()).isEqualTo(75);
        }
    }
}
