package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import bench.core.UsageError;
import bench.core.result.Explanation;
import bench.core.result.FaultFigures;
import bench.core.result.LinkFigures;
import bench.core.result.TopicFigures;
import bench.core.value.Recording;
import bench.runner.process.CpuLimit;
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

/** Known answers for distance, zones, network faults, CPU limits, recordings and many topics. */
@Tag("long")
class ConditionsIT {
    @TempDir
    Path folder;

    private static LinkFigures link(Saved result, String name) {
        return result.links().stream()
                .filter(link -> link.link().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void needControlGroups() {
        boolean available = true;
        try {
            CpuLimit.check();
        } catch (UsageError none) {
            available = false;
        }
        Tools.need("a control group", available);
    }

    /** A message waits for the response alone if a fetch is parked, and at most for one and a half round trips. */
    @Test
    void distanceDelaysEachMessageAndLosesNoThroughput() throws IOException {
        Saved result = Bench.finish(folder, 0, "explain --out out --rtt 40ms --rate 2000 --messages 8000 --warmup 3s")
                .result("client-1");

        assertThat(result.counts().read()).isEqualTo(8000);
        assertThat(result.verdict().summary()).doesNotContain("saturated");
        assertThat(link(result, "the job").applied()).isCloseTo(40, within(2.0));
        assertThat(result.headline().orElseThrow().min()).isGreaterThan(19.5);
        assertThat(result.headline().orElseThrow().p50()).isBetween(35.0, 60.0);
        assertThat(result.explanation().causes().get(0).code()).isEqualTo("round-trip");
        EnginesIT.assertFitsSchema(folder.resolve("out/client-1.json"));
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
        assertThat(bench.result("bandwidth=20Mbit/client-1").verdict().summary())
                .doesNotContain("saturated");
    }

    @Test
    void jobThatCommitsEachRecordCannotPassOneForEachRoundTrip() throws IOException {
        Saved result = Bench.finish(
                        folder,
                        0,
                        "capacity --out out --outputs none --rtt 50ms --partitions 1 --rate 8 --warmup 3s --duration 4s --hold 6s --expect due-read.p50<600ms --job",
                        ServiceJob.command("stores 0"))
                .result("job-1");

        assertThat(result.capacity().rate()).isBetween(17L, 23L);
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
    void networkFaultsStallTheJobForTheirTimeAndLoseNothing() throws IOException {
        Saved result = Bench.run(
                        folder,
                        "--broker-count 2 --partitions 2 --rate 200 --warmup 3s --duration 30s --fault cut-network:3s@2s --fault cut-broker:2s@10s --fault slow-network:400ms:2s@17s --fault reset-connections@24s")
                .result("client-1");

        assertThat(result.faults()).extracting(FaultFigures::lost).containsExactly(0L, 0L, 0L, 0L);
        assertThat(result.faults().get(0).stall()).isBetween(2900.0, 4000.0);
        assertThat(result.faults().get(1).stall()).isBetween(1900.0, 3000.0);
        assertThat(result.faults().get(2).worst()).isBetween(400.0, 1200.0);
        assertThat(result.faults().get(3).worst()).isGreaterThan(20);
    }

    /** Each message needs 100 ms of a core. Under half a core it gets 50 ms, and then waits for the next period. */
    @Test
    void jobThatNeedsACoreStallsForTheRestOfThePeriodUnderHalfOfOne() throws IOException {
        needControlGroups();

        Saved result = Bench.finish(
                        folder,
                        0,
                        "explain --out out --cpu-limit 500m --partitions 1 --rate 2 --messages 16 --warmup 2s --job",
                        ServiceJob.command("computes 100"))
                .result("job-1");

        assertThat(result.throttling().throttledPeriods()).isGreaterThanOrEqualTo(8);
        assertThat(result.verdict().summary()).contains("throttled");
        assertThat(result.headline().orElseThrow().p50()).isBetween(115.0, 260.0);
        assertThat(result.explanation().causes())
                .extracting(Explanation.Cause::code)
                .contains("cpu-throttling");
    }

    /** 150 messages a second that each wait 10 ms need one and a half readers. */
    @Test
    void leastInstancesAreThoseThatTheWorkNeeds() throws IOException {
        Bench bench = Bench.finish(
                folder,
                0,
                "capacity --out out --least instances --subscription classic --parallelism 1 --partitions 2 --processing-wait 10ms --rate 150 --warmup 2s --duration 4s --expect due-read.p50<100ms");

        assertThat(bench.stdout())
                .startsWith(
                        "For client, the least --instances that holds due-read.p50<100ms at 150/s is 2. 1 missed it.");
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
                            "record --topic clicks --duration 6s --out clicks.jsonl --bootstrap-server "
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
