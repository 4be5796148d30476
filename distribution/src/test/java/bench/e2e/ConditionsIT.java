package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import bench.core.result.LinkFigures;
import bench.core.result.TopicFigures;
import bench.core.value.Recording;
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

/** Counts and bytes under narrow links, zones, recordings and many topics. */
@Tag("long")
class ConditionsIT {
    @TempDir
    Path folder;

    static LinkFigures link(Saved result, String name) {
        return result.links().stream()
                .filter(link -> link.link().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** 500 messages of 1,000 bytes a second are 4 Mbit. */
    @Test
    void linkThatIsTooNarrowSaturates() throws IOException {
        Bench bench = Bench.finish(
                folder,
                0,
                "sweep --out out --vary bandwidth=2Mbit,20Mbit --message-size 1000 --rate 500 --duration 4s --warmup 1s"
                        + SharedKafka.option());

        assertThat(bench.result("bandwidth=2Mbit/client-1").verdict().summary()).contains("saturated");
        assertThat(bench.result("bandwidth=20Mbit/client-1").verdict().jobSaturated())
                .isFalse();
    }

    /** Each message is copied to two other zones, and two of three leaders are in another zone than the clients. */
    @Test
    void zonesCountTheBytesThatCrossAndAFollowerSavesThoseOfTheJob() throws IOException {
        Bench bench = Bench.finish(
                folder,
                0,
                "sweep --out out --brokers 3 --zones 3 --zone-rtt 10ms --vary fetch-from=leader,closest --message-size 20000 --rate 30 --messages 150 --warmup 3s");

        Saved leader = bench.result("fetch-from=leader/client-1");
        assertThat(link(leader, "replication").bytesPerMessage()).isBetween(39_000.0, 45_000.0);
        assertThat(link(leader, "the producer, across zones").bytesPerMessage()).isBetween(12_500.0, 14_500.0);
        assertThat(link(leader, "the job, across zones").bytesPerMessage()).isBetween(12_500.0, 14_500.0);
        assertThat(leader.spans().get("sent-commit").min()).isGreaterThan(9.5);
        Saved closest = bench.result("fetch-from=closest/client-1");
        assertThat(closest.counts().read()).isEqualTo(150);
        assertThat(closest.links())
                .filteredOn(link -> link.link().startsWith("the job"))
                .allMatch(link -> link.bytesPerMessage() < 500);
    }

    @Test
    void recordingIsReplayedWithItsCountInEachSecondAndItsHotKey() throws Exception {
        try (RunningKafka kafka = new RunningKafka(folder.resolve("kafka"), Map.of());
                var producer = new KafkaProducer<>(kafka.config(), new StringSerializer(), new StringSerializer())) {
            kafka.admin
                    .createTopics(List.of(new NewTopic("clicks", 4, (short) 1)))
                    .all()
                    .get();
            try (Bench record = Bench.start(
                            folder,
                            "record --topic clicks --duration 9s --out clicks.jsonl --bootstrap-server "
                                    + kafka.address())
                    .awaitLine("recording")) {
                for (int burst : List.of(100, 2000, 300, 0, 700)) {
                    for (int index = 0; index < burst; index++) {
                        var unused = producer.send(new ProducerRecord<>(
                                "clicks",
                                index % 10 == 0 ? 1 : 3,
                                index % 10 == 0 ? "cold" : "hot",
                                "sesame".repeat(50)));
                    }
                    Thread.sleep(900);
                }
                assertThat(record.exits(0).stdout()).contains("Saved 3,100 records", "mean size is 300 bytes");
            }
            assertThat(kafka.groups()).isEmpty();
        }
        Recording recording = Recording.read(folder.resolve("clicks.jsonl"));
        assertThat(recording.rows()).allMatch(row -> row.value() == null);

        Saved result =
                Bench.run(folder, "--replay clicks.jsonl --warmup 3s --raw").result("client-1");

        assertThat(result.counts().perPartition()).containsExactly(0L, 310L, 0L, 2790L);
        List<String> rows = Files.readAllLines(folder.resolve("out/client-1.csv"));
        int due = List.of(rows.get(0).split(",", -1)).indexOf("due_us");
        long[] times = rows.stream()
                .skip(1)
                .mapToLong(row -> Long.parseLong(row.split(",", -1)[due]))
                .toArray();
        for (int index = 0; index < times.length; index++) {
            assertThat(times[index] - times[0])
                    .isCloseTo(
                            recording.rows().get(index).micros()
                                    - recording.rows().get(0).micros(),
                            within(1000L));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "client --subscription classic --parallelism 1",
                "kstreams --workload pipeline",
                "flink",
                "spark-realtime",
                "spark-dstream",
                "pekko",
                "spring",
                "share"
            })
    void eachOfSeveralTopicsIsCountedExactlyAtADistance(String framework) throws IOException {
        Saved result = Bench.run(
                        folder,
                        "--topics 3 --partitions 2 --rtt 1ms --message-sizes 200:9,2k:1 --rate 300 --messages 600 --warmup 0s"
                                + SharedKafka.option() + "--framework " + framework)
                .result(framework.split(" ", -1)[0] + "-1");

        assertThat(result.topics()).extracting(TopicFigures::count).containsExactly(200L, 200L, 200L);
        assertThat(result.counts().perPartition()).hasSize(6).containsOnly(100L);
        assertThat(link(result, "the job").bytesPerMessage()).isGreaterThan(300);
    }
}
