package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import bench.core.io.ResultJson;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each of the three outcomes, from jobs whose faults are known and far above the noise of a cold and busy machine. */
@Tag("long")
@Order(2)
class GateIT {
    private static final String VERSUS = "versus --out out --warmup 1s --partitions 1 ";

    @TempDir
    Path folder;

    private Bench versus(int exitCode, String options, String baseline, String candidate) throws IOException {
        return Bench.finish(
                folder,
                exitCode,
                VERSUS + options,
                "--job",
                SampleJob.named(baseline),
                "--job",
                SampleJob.named(candidate));
    }

    private JsonNode saved() throws IOException {
        return ResultJson.MAPPER.readTree(folder.resolve("out/versus.json").toFile());
    }

    @Test
    void jobThatCannotKeepUpFailsALaxObjective() throws IOException {
        Bench bench = Bench.finish(
                folder,
                3,
                "run --out out --partitions 1 --rate 400 --processing-time 3ms --warmup 2s --duration 6s --expect commit-read.p99<20s");

        assertThat(bench.stdout()).contains("commit-read.p99<20s MISSED: it could not keep up");
        EnginesIT.assertFitsSchema(folder.resolve("out/client-1.json"));
    }

    @Test
    void objectiveOnTooFewSamplesIsUndecidedAndACrashFailsIt() throws IOException {
        String run =
                "run --out out" + SharedKafka.option() + "--warmup 0s --rate 100 --expect due-seen.p99<20s --duration ";

        assertThat(Bench.finish(folder, 4, run + "1s --job", SampleJob.named("copies"))
                        .stdout())
                .contains("UNDECIDED: ", "100 samples are too few to show it; raise --duration");
        assertThat(Bench.finish(folder, 3, run + "20s --job", SampleJob.named("crashes"))
                        .stdout())
                .contains("MISSED: it crashed");
        assertThat(Bench.finish(folder, 1, run + "1s --job ./no-such-job").stderr())
                .contains("command not found");
    }

    @Test
    void resumingASweepDoesNotReplaceTheForkThatFailedItsGate() throws IOException {
        String sweep = "sweep --vary partitions=1 --out out" + SharedKafka.option()
                + "--warmup 0s --rate 100 --duration 20s --expect due-seen.p50<20s ";

        Bench.finish(folder, 3, sweep + "--job", SampleJob.named("crashes"));
        Bench.finish(folder, 3, sweep + "--resume --job", SampleJob.named("crashes"));

        assertThat(folder.resolve("out/partitions=1/crashes-2.json")).doesNotExist();
    }

    @Test
    void quickerBuildPasses() throws IOException {
        Bench bench = versus(
                0, "--rate 25 --duration 1s --metric p50 --fail-if-worse p50>10% --junit junit.xml", "lags", "copies");

        assertThat(bench.stdout()).contains("Gate p50>10% on copies: passed");
        assertThat(bench.stderr()).containsPattern("Round \\d+, at most \\d+ s left. So far ");
        assertThat(saved().at("/stopped").asText()).isEqualTo("gate");
        assertThat(saved().at("/ratios/0/high").asDouble(9)).isLessThanOrEqualTo(1.1);
        assertThat(folder.resolve("junit.xml")).content().contains("failures=\"0\"");
    }

    @Test
    void buildThatIsBusyWithNothingToReadRunsAloneFromTheSecondRound() throws Exception {
        try (Bench bench = Bench.start(
                folder,
                "versus --out out --max-warmup 1s --partitions 1 --rate 25 --duration 1s --metric p50",
                "--job",
                SampleJob.named("copies"),
                "--job",
                SampleJob.named("spins"))) {
            await().atMost(Bench.DEADLINE)
                    .ignoreExceptions()
                    .until(() -> !bench.handle().isAlive()
                            || saved().at("/arms/1/figures/p50").size() > 0);
            Bench.signal("INT", bench.handle());

            assertThat(bench.exits(130).stdout()).contains("is left out, as it showed that an arm must run alone");
            assertThat(saved().at("/arms/1/runsAlone").asText()).contains("cores with nothing to read");
            assertThat(saved().at("/arms/1/results").size())
                    .isGreaterThan(saved().at("/arms/1/figures/p50").size());
        }
    }

    /** One thread that holds each record for 20 ms cannot pass more than 50 a second. */
    @Test
    void buildThatKeepsUpWhereTheOldOneCannotIsBetter() throws IOException {
        assertThat(versus(0, "--rate 60 --duration 1s --metric p50 --fail-if-worse p50>10%", "holds", "copies")
                        .stdout())
                .startsWith("copies is better: it keeps up with the load, and holds cannot.");
    }

    @Test
    void buildThatStallsEveryFewSecondsFailsAGateOnTheTail() throws IOException {
        versus(3, "--rate 200 --duration 3s --metric p99 --fail-if-worse p99>50%", "copies", "stalls");

        assertThat(saved().at("/stopped").asText()).isEqualTo("gate");
        assertThat(saved().at("/arms/1/slice").asDouble())
                .as("the whole duration in one piece, or longer after a round with a high median")
                .isGreaterThanOrEqualTo(3000);
        assertThat(saved().at("/arms/1/figures/p99"))
                .as("each round has seen a stall")
                .isNotEmpty()
                .allMatch(p99 -> p99.asDouble() > SampleJob.STALL_MILLIS * 0.9);
    }

    @Test
    void candidateThatCrashesFailsAndABaselineThatDoesCannotBeCompared() throws IOException {
        String options = "--rate 200 --metric p50 --fail-if-worse p50>10%";

        assertThat(versus(3, options, "copies", "crashes").stdout())
                .contains("Gate p50>10% on crashes: failed, as it crashed");
        assertThat(versus(1, options, "crashes", "copies").stdout()).contains("undecided, as the baseline crashed");
    }

    @Test
    void jobsWithAFixedGroupGetABrokerEachAndTheActionCanLetAnUndecidedGatePass() throws IOException {
        try (Bench action = new Bench(
                folder,
                List.of(
                        "env",
                        "BENCH=" + Bench.HOME.resolve("bin/bench"),
                        "GATE_BASE=" + SampleJob.command("own-group"),
                        "GATE_HEAD=" + SampleJob.command("own-group"),
                        "GATE_LIMIT=p50>10%",
                        "GATE_FAIL_IF_UNDECIDED=false",
                        "GATE_OPTIONS=--warmup 1s --rate 100 --duration 1s --max-time 1s",
                        "GATE_OUT=out",
                        Bench.CHECKOUT.resolve("scripts/action").toString()))) {
            assertThat(action.exits(0).stdout()).contains("undecided", "raise --max-time", "::warning::");
            assertThat(action.stderr()).contains("its own consumer group, enricher");
            assertThat(folder.resolve("out/logs").toFile().list()).contains("broker-1.log", "broker-2.log");
            assertThat(action.result("head-1").counts().read()).isGreaterThanOrEqualTo(100);
        }
    }
}
