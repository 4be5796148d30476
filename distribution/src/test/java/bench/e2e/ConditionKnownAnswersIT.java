package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import bench.core.UsageError;
import bench.core.result.Explanation;
import bench.core.result.FaultFigures;
import bench.runner.process.CpuLimit;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Known times for distance, network faults and CPU limits. Beside other tests a job would not even get its quota. */
@Tag("long")
@Isolated
class ConditionKnownAnswersIT {
    @TempDir
    Path folder;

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
        assertThat(ConditionsIT.link(result, "the job").applied()).isCloseTo(40, within(2.0));
        assertThat(result.headline().orElseThrow().min()).isGreaterThan(19.5);
        assertThat(result.headline().orElseThrow().p50()).isBetween(35.0, 60.0);
        assertThat(result.explanation().causes().get(0).code()).isEqualTo("round-trip");
        EnginesIT.assertFitsSchema(folder.resolve("out/client-1.json"));
    }

    @Test
    void jobThatCommitsEachRecordCannotPassOneForEachRoundTrip() throws IOException {
        Saved result = Bench.finish(
                        folder,
                        0,
                        "capacity --out out --outputs none --rtt 50ms --partitions 1 --rate 14 --max-rate 28 --warmup 3s --duration 4s --hold 6s --expect due-read.p50<600ms --job",
                        ServiceJob.command("stores 0"))
                .result("job-1");

        assertThat(result.capacity().rate()).isBetween(17L, 23L);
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
}
