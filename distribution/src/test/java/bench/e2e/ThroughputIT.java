package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import bench.core.result.Counts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThroughputIT {
    private static RunningKafka kafka;

    @TempDir
    Path folder;

    @BeforeAll
    static void startKafka(@TempDir Path logs) {
        kafka = new RunningKafka(logs, Map.of());
    }

    @AfterAll
    static void stopKafka() throws IOException {
        kafka.close();
    }

    private Bench throughput(String options) throws IOException {
        return Bench.finish(folder, 0, "throughput --out out --bootstrap-server " + kafka.address() + " " + options);
    }

    /** The committed offsets are the broker's own answer. */
    private void assertCommits(String commit, long offsets) throws Exception {
        Bench bench = throughput(
                "--framework client,pekko --messages 600 --warmup-messages 300 --engine-property pekko:pekko.kafka.committer.max-interval=200ms --offset-commit "
                        + commit);
        for (String framework : List.of("client-1", "pekko-1")) {
            assertThat(bench.result(framework).throughput().committedOffsets()).isEqualTo(offsets);
            assertThat(bench.result(framework).counts())
                    .isEqualTo(new Counts(600, 600, 0, 600, 0, 0, 0, 0, List.of(200L, 200L, 200L)));
        }
        assertThat(kafka.groups()).isEmpty();
        await().untilAsserted(() -> assertThat(kafka.topics()).isEmpty());
    }

    @Test
    void offsetsAreCommittedInBatches() throws Exception {
        assertCommits("batch", 900);
    }

    /** Of so many the engine reports every sixteenth and the last, so one report falls in the measurement. */
    @Test
    @Tag("long")
    void runThatIsTooShortToBeTimedHasNoRate() throws Exception {
        Bench bench = Bench.finish(
                folder,
                1,
                "throughput --out out --partitions 1 --messages 2 --warmup-messages 100002 --bootstrap-server "
                        + kafka.address());

        assertThat(bench.result("client-1").verdict().findings())
                .anyMatch(finding -> finding.invalidates() && finding.message().contains("too few to be timed"));
    }

    @ParameterizedTest
    @CsvSource({"none, 0", "each, 900"})
    @Tag("long")
    void offsetsAreCommittedNeverOrOneByOne(String commit, long offsets) throws Exception {
        assertCommits(commit, offsets);
    }
}
