package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.StageFigures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads that are uneven over partitions, or over time. */
@Tag("long")
class ShapesIT {
    /** One reader that takes at most 200 messages a second. */
    private static final String SLOW = "--partitions 1 --processing-wait 5ms --warmup 3s --rate-profile ";

    @TempDir
    Path folder;

    @Test
    void skewedKeysFillOnePartitionMostAndEveryOutputIsRight() throws IOException {
        Bench bench = Bench.run(
                folder,
                "--workload pipeline --partitions 8 --key-distribution zipf:2 --keys 4 --rate 500 --warmup 1s --duration 4s");
        Saved result = bench.result("client-1");

        List<Long> reads = result.counts().perPartition();
        long most = Collections.max(reads);
        assertThat(result.outputs()).extracting("seen", "wrong").containsExactly(2000L, 0L);
        assertThat(reads).filteredOn(count -> count > 0).hasSizeBetween(2, 4);
        assertThat(most).as("the first key alone has 70%").isGreaterThan(1300);
        assertThat(bench.stdout()).contains("Hottest:   partition " + reads.indexOf(most) + ", with");
        ReferenceIT.assertRepeats(folder.resolve("out/client-1.json"));
    }

    @Test
    void burstThatDrainsIsNotSaturated() throws IOException {
        Bench bench = Bench.run(folder, SLOW + "20:3s,200..400:2s,20:12s");
        Saved result = bench.result("client-1");

        assertThat(result.stages()).extracting(StageFigures::sent).containsExactly(60L, 600L, 240L);
        assertThat(result.stages().get(1).spans().get("due-read").max())
                .as("3 s of work in 2 s")
                .isGreaterThan(990);
        assertThat(result.verdict().jobSaturated()).isFalse();
        assertThat(bench.stdout()).contains("Stage 2:   200 to 400/s for 2.0 s, 600 sent; commit-read p50");
        EnginesIT.assertFitsSchema(folder.resolve("out/client-1.json"));
        ReferenceIT.assertRepeats(folder.resolve("out/client-1.json"));
    }

    @Test
    void burstThatHasNotDrainedByTheEndIsSaturated() throws IOException {
        assertThat(Bench.run(folder, SharedKafka.option() + SLOW + "20:3s,500:2s,20:1s")
                        .stdout())
                .contains("had not drained in the last stage");
    }

    @Test
    void catchingUpTakesAtLeastTheBacklogsWork() throws IOException {
        Bench bench = Bench.finish(
                folder,
                3,
                "run --out out" + SharedKafka.option()
                        + "--partitions 1 --processing-wait 5ms --backlog 1k --rate 20 --warmup 0s --duration 2s --expect catch-up<4s");
        Saved result = bench.result("client-1");

        assertThat(result.catchUpSeconds())
                .as("1,000 messages at 180 a second more than come")
                .isGreaterThan(5);
        assertThat(result.counts().read()).isEqualTo(40);
        assertThat(bench.stdout()).contains("Backlog:   caught up", "catch-up<4s MISSED");
        EnginesIT.assertFitsSchema(folder.resolve("out/client-1.json"));
    }

    @Test
    void jobThatNeverCatchesUpHasNoFigure() throws IOException {
        Bench bench = Bench.finish(
                folder,
                1,
                "run --out out" + SharedKafka.option()
                        + "--partitions 1 --processing-wait 5ms --backlog 2k --rate 300 --max-warmup 6s");

        assertThat(bench.result("client-1").catchUpSeconds()).isNull();
        assertThat(bench.stdout() + bench.stderr()).contains("were still waiting after 6s");
    }
}
