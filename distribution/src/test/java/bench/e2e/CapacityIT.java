package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CapacityIT {
    @TempDir
    Path folder;

    /** The distance makes each miss far larger than any stall of a busy machine, which would leave it undecided. */
    @Test
    void noRateMeetsItIsAnAnswer() throws IOException {
        Bench bench = Bench.finish(
                folder,
                0,
                "capacity --out out --rtt 600ms --rate 4 --max-rate 4 --warmup 0s --duration 1s --expect due-read.p50<1ms");
        assertThat(bench.stdout()).contains("no rate meets it");
        assertThat(bench.result("client-1").capacity().rate()).isZero();
    }

    @Test
    @Tag("long")
    void outputsOnTheirWayAtCtrlCArePendingAndNotMissing() throws Exception {
        try (Bench bench = Bench.start(
                folder,
                "capacity --out out --framework kstreams --workload pipeline --rate 100 --warmup 0s --duration 8s --expect due-seen.p50<9s --engine-property producer.linger.ms=3000 --engine-property producer.batch.size=1000000")) {
            bench.awaitLine("trying");
            Thread.sleep(4500);
            Bench.signal("INT", bench.handle());

            Saved.OutputCounts outputs = bench.exits(130).result("kstreams-1").outputs();
            assertThat(outputs.pending()).isPositive();
            assertThat(outputs.missing()).isZero();
        }
    }
}
