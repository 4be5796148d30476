package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import bench.core.result.Counts;
import bench.core.result.SpanStats;
import bench.core.result.Verdict;
import bench.core.result.WorkerFigures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Three nodes, of which the second has a clock that is 50 ms ahead, and the image that the whole Dockerfile has built. scripts/nodes runs it. */
@Tag("nodes")
@Isolated
class NodesIT extends OnKubernetes {
    @BeforeAll
    static void start() throws IOException {
        start(Map.of("NODES", "3", "WHOLE_IMAGE", "true"));
    }

    /** Has the load workers, and the readers, each on another node. */
    private static final String APART = SMALL + """
              topologySpreadConstraints:
                - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule,
                   labelSelector: {matchLabels: {}}, matchLabelKeys: [bench/fork, bench/role]}
            """;

    private Saved run(String name, String line, String template) throws IOException {
        try (Bench bench = bench(line, template)) {
            System.out.println(bench.exits(0).stdout());
            return bench.result(name + "-1");
        }
    }

    private static void assertSkewIsFound(Saved result) {
        assertThat(result.workers()).extracting(WorkerFigures::node).contains("node-1", "node-2", "node-3");
        assertThat(result.workers())
                .allSatisfy(worker ->
                        assertThat(worker.offset()).isCloseTo("node-2".equals(worker.node()) ? 50 : 0, within(3.0)));
    }

    @ParameterizedTest
    @CsvSource({
        "client,pipeline",
        "kstreams,pipeline",
        "flink,pipeline",
        "spark-dstream,pipeline",
        "spark-microbatch,pipeline",
        "spark-continuous,read",
        "spark-realtime,pipeline",
        "pekko,pipeline",
        "share,read",
        "spring,pipeline"
    })
    void everyFrameworkRunsInAPod(String framework, String workload) throws IOException {
        Saved result = run(
                framework,
                "run --rate 200 --messages 600 --partitions 2 --warmup 3s --framework " + framework + " --workload "
                        + workload,
                SMALL);

        assertThat(result.counts()).isEqualTo(new Counts(600, 600, 0, 600, 0, 0, 0, 0, List.of(300L, 300L)));
        assertThat(result.spans()
                        .get(workload.equals("read") ? "due-read" : "due-seen")
                        .count())
                .isEqualTo(600);
    }

    /** The job holds each record for 20 ms. The skew would take a third of the samples below zero, or to 70 ms. */
    @Test
    void outputsAreTimedOnTheClockThatSentTheirInputs() throws IOException {
        Saved result = run("image", "run --load-workers 3 --rate 20 --messages 300 --warmup 15s" + job("holds"), APART);

        assertSkewIsFound(result);
        assertThat(result.workers()).allMatch(worker -> worker.oneClock() && worker.read() == 100);
        for (String span : List.of("due-seen", "append-seen")) {
            assertThat(result.spans().get(span).min()).isGreaterThan(19);
            assertThat(result.spans().get(span).p90()).isLessThan(55);
        }
    }

    /** The messages are so large that the nodes share the outputs out, and each is timed on the clock of whichever read it. */
    @Test
    void skewIsTakenOffWhereAnOutputIsTimedOnAnotherNode() throws IOException {
        Saved result = run(
                "image",
                "run --load-workers 3 --message-size 700000 --rate 18 --messages 270 --warmup 15s" + job("holds"),
                APART);

        assertSkewIsFound(result);
        assertThat(result.workers()).allMatch(worker -> !worker.oneClock() && worker.read() == 90);
        SpanStats span = result.spans().get("due-seen");
        assertThat(span.min()).isGreaterThan(19);
        assertThat(span.p90() - span.min()).isLessThan(45);
    }

    @Test
    void skewIsTakenOffTheReads() throws IOException {
        Saved result =
                run("client", "run --load-workers 3 --instances 3 --rate 100 --messages 900 --warmup 15s", APART);

        assertSkewIsFound(result);
        assertThat(result.counts().read()).isEqualTo(900);
        assertThat(result.spans().get("due-read").min()).isGreaterThan(-3);
        assertThat(result.spans().get("due-read").p90()).isLessThan(35);
    }

    @Test
    void versusFindsTheImageThatHoldsEachRecord() throws IOException {
        try (Bench bench = bench(
                "versus --rate 30 --duration 4s --warmup 4s --metric p50 --fail-if-worse p50>10%" + job("")
                        + " --job-image slow=localhost/job:holds",
                SMALL)) {
            assertThat(bench.exits(3).stdout()).contains("slow");
            System.out.println(bench.stdout());
        }
    }

    @Test
    void deployedServiceIsDrivenThroughItsTopicsAndLeftAlone() throws IOException {
        cluster.deployService();
        String before = cluster.kubectl("get pods -l app=enrich -o jsonpath={..uid}{..restartCount}");

        Saved result = run(
                "enrich",
                "run --deployed enrich --topic orders --output-topic enriched --load-workers 3 --rate 100 --messages 500 --warmup 3s",
                APART);

        assertThat(result.counts()).isEqualTo(new Counts(500, 500, 0, 500, 0, 0, 0, 0, Collections.nCopies(5, 100L)));
        assertThat(result.scenario()).containsEntry("partitions", 5);
        assertThat(cluster.kubectl("get pods -l app=enrich -o jsonpath={..uid}{..restartCount}"))
                .isEqualTo(before);
        assertThat(cluster.kubectl("exec kafka -- ls log")).contains("orders-4", "enriched-0");
        cluster.kubectl("delete deployment enrich");
    }

    /** Once the node is back, its pods go too. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void lostNodeMakesTheRunInvalidAndIsNamed(boolean hasAWorker) throws IOException {
        String job = job("copies");
        Files.writeString(
                folder.resolve("job.yaml"),
                "  nodeName: node-" + (hasAWorker ? 1 : 3) + "\n",
                StandardOpenOption.APPEND);
        try (Bench bench = bench(
                "run --load-workers 2 --rate 100 --duration 3m --warmup 0s" + job,
                SMALL + "  nodeName: node-" + (hasAWorker ? 3 : 1) + "\n")) {
            bench.awaitLine("measuring");
            cluster.link(3, false);

            Verdict verdict = bench.exits(1).result("image-1").verdict();
            System.out.println(bench.stdout() + bench.stderr());
            assertThat(verdict.invalid()).isTrue();
            assertThat(verdict.jobFailure()).isEmpty();
            assertThat(verdict.findings().get(0).message()).contains("node-3");
        } finally {
            cluster.link(3, true);
        }
        cluster.kubectl("wait --for condition=Ready node/node-3 --timeout 55s");
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofSeconds(3))
                .untilAsserted(() -> assertThat(cluster.leftOvers()).isEmpty());
    }
}
