package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.io.ResultFile;
import bench.core.result.Details;
import bench.core.result.Result;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class CapacityIT {
    @TempDir
    Path folder;

    /** 5 ms and not 1, so that the machine's own cost for each message hardly counts. */
    @Test
    void fiveMillisecondsOfWorkOnOnePartitionGiveALittleUnderTwoHundredASecond() throws Exception {
        Bench bench = Bench.finish(
                folder,
                3,
                "capacity --out out --partitions 1 --processing-time 5ms --rate 120 --warmup 3s --duration 1s --hold 3s --expect due-read.p50<50ms --expect rate>1000");
        Saved result = bench.result("client-1");
        assertThat(result.kind()).isEqualTo("capacity");
        assertThat(result.capacity().rate()).isBetween(100L, 201L);
        assertThat(result.capacity().lowestMissed())
                .isBetween(
                        result.capacity().rate() + 1,
                        Math.round(result.capacity().rate() * 1.05));
        assertThat(result.counts())
                .extracting("read", "missing", "unread")
                .containsExactly(result.capacity().rate() * 3, 0L, 0L);
        assertThat(result.judged()).extracting(Result.Judged::met).containsExactly(true, false);
        EnginesIT.assertFitsSchema(folder.resolve("out/client-1.json"));
        assertThat(ResultFile.read(folder.resolve("out/client-1.txt")).rate())
                .isEqualTo((double) result.capacity().rate());
        assertThat(Browser.dom(folder, folder.resolve("out/report.html")))
                .contains("<h3>due-read p50 against load</h3>");
    }

    @Test
    void noRateMeetsItIsAnAnswer() throws IOException {
        Bench bench = Bench.finish(
                folder,
                0,
                "capacity --out out --rate 8 --max-rate 8 --warmup 0s --duration 1s --expect due-read.p50<1us");
        assertThat(bench.stdout()).contains("no rate meets it");
        assertThat(bench.result("client-1").capacity().rate()).isZero();
    }

    @Test
    void outputsOnTheirWayAtCtrlCArePendingAndNotMissing() throws Exception {
        try (Bench bench = Bench.start(
                folder,
                "capacity --out out --framework kstreams --workload pipeline --rate 100 --warmup 0s --duration 8s --expect due-seen.p50<9s --engine-property producer.linger.ms=3000 --engine-property producer.batch.size=1000000")) {
            bench.awaitLine("trying");
            Thread.sleep(4500);
            Bench.signal("INT", bench.handle());

            Details.OutputCounts outputs = bench.exits(130).result("kstreams-1").outputs();
            assertThat(outputs.pending()).isPositive();
            assertThat(outputs.missing()).isZero();
        }
    }
}
