package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import bench.core.result.Counts;
import bench.core.result.FaultFigures;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The user's image as pods, and a service that is there already. */
@Tag("long")
@Order(2)
class JobPodsIT extends OnKubernetes {
    @BeforeAll
    static void start() throws IOException {
        start(Map.of());
    }

    @Test
    void capacityRunsTheImageWithItsSecretsInNoManifest() throws IOException {
        try (Bench bench = bench(
                "capacity --instances 2 --load-workers 2 --partitions 4 --expect due-seen.p99<10s --rate 100 --max-rate 200 --duration 2s --hold 2s --warmup 10s --job-env DB_PASSWORD="
                        + Kubernetes.PASSWORD + job("copies"),
                SMALL)) {
            bench.awaitLine("warming up");
            assertThat(cluster.pods("job")).hasSize(2);
            assertThat(cluster.kubectl("get jobs,pods -n perf -o yaml")
                            + cluster.kubectl("logs -n perf -l bench/fork --tail -1"))
                    .contains("DB_PASSWORD")
                    .doesNotContain(Kubernetes.PASSWORD);

            Saved result = bench.exits(0).result("image-1");
            long held = 2 * result.capacity().rate();
            assertThat(held).isPositive();
            assertThat(result.counts())
                    .isEqualTo(new Counts(
                            held, held, 0, held, 0, 0, 0, 0, result.counts().perPartition()));
            assertThat(Bench.read(folder.resolve("out/logs/image-1.log"))).contains("Successfully joined group");
        }
    }

    /** The job commits every 5 s and does not leave its group, so each new pod repeats some records. */
    @Test
    void deletedPodAndRollingRestartRepeatRecordsAndLoseNone() throws IOException {
        try (Bench bench = bench(
                "run --instances 2 --load-workers 2 --partitions 4 --rate 100 --duration 130s --warmup 3s --fault delete-pod@4s --fault restart-engine@40s"
                        + job("rejoins"),
                SMALL)) {
            Saved result = bench.exits(0).result("image-1");

            assertThat(result.counts().read()).isEqualTo(13_000);
            assertThat(result.faults())
                    .extracting(FaultFigures::kind, FaultFigures::lost)
                    .containsExactly(tuple("delete-pod", 0L), tuple("restart-engine", 0L));
            assertThat(result.faults()).allMatch(fault -> fault.stall() > 3000);
            assertThat(result.faults().stream()
                            .mapToLong(FaultFigures::duplicates)
                            .sum())
                    .isPositive()
                    .isGreaterThanOrEqualTo(result.outputs().duplicate());
            assertThat(Bench.read(folder.resolve("out/logs/image-1.log")))
                    .contains("SIGTERM to instance 2", "instance 2 has ended");
        }
    }

    @Test
    void imageThatCrashesOrIsNotThereIsToldInItsOwnWords() throws IOException {
        assertThat(failure("run --rate 200 --warmup 0s --partitions 1" + job("crashes"), SMALL))
                .contains("The job image died", "exit code 7", "  | ");
        assertThat(failure("run" + job("copies").replace("job:copies", "NoSuchName"), SMALL))
                .contains("could not start", "InvalidImageName");
    }

    @Test
    void afterKillNothingIsLeftWithinNinetySeconds() throws Exception {
        try (Bench bench = bench("run --rate 100 --duration 3m --warmup 0s" + job("copies"), SMALL)) {
            bench.awaitLine("measuring");
            assertThat(cluster.leftOvers())
                    .anyMatch(name -> name.startsWith("secret/"))
                    .anyMatch(name -> name.matches("pod/.*-job-1"));
            Bench.signal("KILL", bench.handle());

            await().atMost(Duration.ofSeconds(90))
                    .pollInterval(Duration.ofSeconds(3))
                    .untilAsserted(() -> assertThat(cluster.leftOvers()).isEmpty());
        }
    }
}
