package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.io.ResultJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Options that act beside the load, with each way of driving it. */
@Tag("long")
class CombinationsIT {
    private static final String BESIDE = " --background-partitions 4 --background-rate 200 --jfr ";

    @TempDir
    Path folder;

    private Bench bench(String line) throws IOException {
        return Bench.finish(folder, 0, line + " --out out");
    }

    /** Which rate that is depends on what else runs. */
    private static void assertHeld(Saved result) {
        assertThat(result.counts().read())
                .isPositive()
                .isEqualTo(2 * result.capacity().rate());
    }

    private void assertRecorded() {
        assertThat(folder.resolve("out")).isDirectoryRecursivelyContaining("glob:**.jfr");
    }

    @Test
    void workersTakeABackgroundLoadARecordingAndANamedTopic() throws IOException {
        Saved result = bench("run --load-workers 2 --rate 500 --messages 1000 --warmup 0s --topic orders" + BESIDE)
                .result("client-1");

        assertThat(result.counts()).extracting("sent", "read", "missing").containsExactly(1000L, 1000L, 0L);
        assertThat(result.background().achieved()).isPositive();
        assertRecorded();
    }

    @Test
    void workersUseAnExistingTopicAndLeaveIt(@TempDir Path logs) throws Exception {
        try (RunningKafka kafka = new RunningKafka(logs, Map.of())) {
            kafka.admin
                    .createTopics(List.of(new NewTopic("orders", 2, (short) 1)))
                    .all()
                    .get();
            try (var producer = new KafkaProducer<>(kafka.config(), new StringSerializer(), new StringSerializer())) {
                producer.send(new ProducerRecord<>("orders", "somebody else's")).get();
            }
            Saved result = bench(
                            "run --load-workers 2 --rate 500 --messages 1000 --warmup 0s --topic orders --bootstrap-server "
                                    + kafka.address())
                    .result("client-1");

            assertThat(result.counts())
                    .extracting("read", "missing", "duplicate")
                    .containsExactly(1000L, 0L, 0L);
            assertThat(result.counts().perPartition()).hasSize(2);
            assertThat(kafka.topics()).containsExactly("orders");
        }
    }

    @Test
    void throughputTakesKeysABackgroundLoadAndARecording() throws IOException {
        Saved result = bench("throughput --messages 30000 --warmup-messages 3000 --keys 50 --key-distribution zipf:1.2"
                        + BESIDE)
                .result("client-1");

        assertThat(result.counts()).extracting("read", "missing").containsExactly(30_000L, 0L);
        assertThat(result.counts().perPartition()).as("hot keys").doesNotContain(10_000L);
        assertThat(result.background().partitions()).isEqualTo(4);
        assertRecorded();
    }

    @Test
    void capacityKeepsARecordingAndRawTimes() throws IOException {
        Bench bench = bench(
                "capacity --rate 200 --max-rate 200 --warmup 1s --duration 2s --hold 2s --expect due-read.p50<5s --jfr --raw"
                        + SharedKafka.option());

        assertHeld(bench.result("client-1"));
        assertThat(folder.resolve("out")).isDirectoryContaining("glob:**/client-1.csv*");
        assertRecorded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"count --keys 100", "window --keys 100", "join"})
    void eachGroupKeepsItsOwnState(String workload) throws IOException {
        Saved result = bench("run --framework kstreams --groups 2 --rate 200 --duration 4s --warmup 0s --workload "
                        + workload)
                .result("kstreams-1");

        assertThat(result.groups()).extracting(Saved.GroupFigures::read).containsExactly(800L, 800L);
        assertThat(result.outputs().seen()).isPositive();
        assertThat(result.outputs()).extracting("missing", "wrong", "duplicate").containsOnly(0L);
    }

    @Test
    void versusTakesAMessageCountAndNamedTopics() throws IOException {
        Bench bench = bench(
                "versus --framework client,kstreams --workload pipeline --topic in --output-topic out --rate 200 --messages 200 --warmup 1s --metric p50 --max-time 1s");

        assertThat(ResultJson.MAPPER
                        .readTree(folder.resolve("out/versus.json").toFile())
                        .get("rounds")
                        .asInt())
                .isOne();
        for (String arm : List.of("client-1", "kstreams-1")) {
            Saved result = bench.result(arm);
            assertThat(result.counts().read())
                    .isGreaterThanOrEqualTo(200)
                    .isEqualTo(result.outputs().seen());
        }
    }

    @Test
    void sweepSearchesTheCapacityOfEachPoint() throws IOException {
        Files.writeString(folder.resolve("search.yaml"), "command: capacity\n");
        Bench bench = bench(
                "sweep search.yaml --vary partitions=1,2 --rate 200 --max-rate 200 --warmup 1s --duration 1s --hold 2s --expect due-read.p50<5s"
                        + SharedKafka.option());

        for (String point : List.of("partitions=1", "partitions=2")) {
            assertHeld(bench.result(point + "/client-1"));
        }
    }
}
