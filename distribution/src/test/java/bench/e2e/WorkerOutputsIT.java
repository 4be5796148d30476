package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import bench.core.result.Counts;
import bench.core.result.Details;
import bench.core.result.FaultFigures;
import bench.core.result.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pipelines and the user's job under local workers, which follow the outputs with the same code as in pods. */
@Tag("long")
@Order(2)
class WorkerOutputsIT {
    @TempDir
    Path folder;

    private Bench job(int exitCode, String line, String... jobs) throws IOException {
        return Bench.finish(
                folder,
                exitCode,
                line + " --out out" + SharedKafka.option() + "--load-workers 2",
                Stream.of(jobs)
                        .flatMap(job -> Stream.of("--job", SampleJob.named(job)))
                        .toArray(String[]::new));
    }

    @Test
    void everyOutputOfAPipelineIsCheckedAndTimedOnce() throws IOException {
        Saved result = Bench.run(
                        folder,
                        "--workload pipeline --delivery exactly-once --load-workers 3 --instances 2 --partitions 4 --rate 600 --messages 2401 --warmup 2s")
                .result("client-1");

        assertThat(result.counts())
                .isEqualTo(new Counts(
                        2401, 2401, 0, 2401, 0, 0, 0, 0, result.counts().perPartition()));
        assertThat(result.counts().perPartition()).containsExactlyInAnyOrder(601L, 600L, 600L, 600L);
        assertThat(result.outputs()).usingRecursiveComparison().isEqualTo(new Details.OutputCounts(2401, 0, 0, 0, 0));
        assertThat(result.spans())
                .containsOnlyKeys("append-output", "append-seen", "due-seen", "sent-seen", "due-sent", "sent-ack");
        assertThat(result.spans().values()).allMatch(span -> span.count() == 2401 && span.negative() == 0);
        assertThat(result.workers())
                .extracting(worker -> worker.read() + " " + worker.oneClock())
                .containsExactly("801 true", "800 true", "800 true", "0 null", "0 null");
        EnginesIT.assertFitsSchema(folder.resolve("out/client-1.json"));
    }

    /** The first drops one number in a thousand. */
    @Test
    void lossesAndRepeatsOfAJobAreCountedExactly() throws IOException {
        Bench bench =
                job(1, "run --rate 1000 --messages 2000 --warmup 0s --match-timeout 2s", "drops", "doubles", "rekeys");

        assertThat(bench.result("drops-1").counts().missing()).isEqualTo(2);
        assertThat(bench.result("drops-1").workers()).allMatch(worker -> worker.read() + worker.missing() == 1000);
        assertThat(bench.result("drops-1").verdict().has(Finding.Kind.MISSING)).isTrue();
        assertThat(bench.result("doubles-1").outputs())
                .usingRecursiveComparison()
                .isEqualTo(new Details.OutputCounts(2000, 0, 0, 0, 2000));
        assertThat(bench.result("rekeys-1").verdict().findings().get(0).message())
                .contains("answered no input", "it wrote other keys");
    }

    @Test
    void filterOfEveryOtherNumberIsNeitherALossNorABacklog() throws IOException {
        Saved result = job(0, "run --rate 100 --messages 1000 --warmup 2s --outputs some --match-timeout 1s", "halves")
                .result("halves-1");

        // If one worker is ahead when the measurement begins, it is chance how many of the numbers at either end are
        // odd.
        assertThat(result.answers().answered())
                .isCloseTo(500, within(20L))
                .isEqualTo(result.spans().get("due-seen").count());
        assertThat(result.answers().inputs()).isEqualTo(1000);
        assertThat(result.verdict().jobSaturated()).isFalse();
    }

    @Test
    void routerWithATableAndDeadLettersHasItsCountsByTopic() throws IOException {
        Files.writeString(
                folder.resolve("customers.txt"),
                "{\"topic\":\"t\",\"partition\":0,\"offset\":1,\"key\":\"ann\",\"payload\":\"eu\"}\n{\"topic\":\"t\",\"partition\":0,\"offset\":2,\"key\":\"bob\",\"payload\":\"us\"}\n");
        Files.writeString(folder.resolve("orders.txt"), "ann ${id}\nbob ${id}\nann ${id}\nzed ${id}\n");

        Saved result = Bench.finish(
                        folder,
                        0,
                        "run --out out --load-workers 2 --topic orders --preload customers=customers.txt  --payload-file orders.txt --output-topic eu,us --dead-letter-topic failed --rate 200 --messages 800 --warmup 0s --job",
                        ServiceJob.command("routes plain"))
                .result("job-1");

        assertThat(result.topics())
                .extracting(topic -> topic.topic() + " " + topic.count())
                .containsExactly("orders 800", "eu 400", "us 200", "failed 200");
        assertThat(result.spans().get("due-seen").count()).isEqualTo(600);
    }

    @Test
    void crashOfAJobThatCommitsFirstLosesRecords() throws IOException {
        Saved result = job(
                        1,
                        "run --rate 200 --duration 20s --warmup 2s --fault kill-engine@4s --match-timeout 15s",
                        "commits-first")
                .result("commits-first-1");

        FaultFigures fault = result.faults().get(0);
        assertThat(fault.lost())
                .isPositive()
                .isEqualTo(4000 - result.counts().read())
                .isEqualTo(result.counts().missing());
        assertThat(fault.stall()).isGreaterThan(4000);
    }

    @Test
    void versusHasAWholeForkForEachArmAndComparesTheirOutputs() throws IOException {
        Bench bench = job(
                3,
                "versus --rate 200 --duration 2s --warmup 0s --max-time 1s --fail-if-worse p50>10%",
                "copies",
                "empties");

        assertThat(bench.stdout() + bench.stderr())
                .contains(
                        "empties",
                        "lost most of what the baseline's outputs hold",
                        "workers cannot take turns in slices");
        assertThat(bench.result("empties-1").counts().read()).isEqualTo(400);
    }

    @Test
    void deployedServiceIsMeasuredWithAndWithoutWorkersAndLeftAsItWas() throws Exception {
        try (RunningKafka kafka = new RunningKafka(folder.resolve("kafka"), Map.of())) {
            kafka.admin
                    .createTopics(List.of(new NewTopic("in", 4, (short) 1), new NewTopic("out", 2, (short) 1)))
                    .all()
                    .get();
            ProcessBuilder builder = new ProcessBuilder("sh", "-c", "exec " + ServiceJob.command("copies in out 0"))
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("service.log").toFile());
            builder.environment().put("BROKERS", kafka.address());
            Process service = builder.start();
            try {
                for (String name : List.of("alone", "three")) {
                    Saved result = Bench.run(
                                    folder,
                                    "--deployed " + name
                                            + " --topic in --output-topic out --rate 300 --messages 600 --warmup 0s --bootstrap-server "
                                            + kafka.address() + (name.equals("three") ? " --load-workers 3" : ""))
                            .result(name + "-1");

                    assertThat(result.counts())
                            .isEqualTo(new Counts(600, 600, 0, 600, 0, 0, 0, 0, List.of(150L, 150L, 150L, 150L)));
                }
                assertThat(service.isAlive()).isTrue();
                assertThat(kafka.groups()).containsExactly("in");
                assertThat(kafka.admin.listTopics().names().get()).containsOnly("in", "out");
            } finally {
                service.destroyForcibly();
            }
        }
    }
}
