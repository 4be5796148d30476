package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import bench.core.result.Answers;
import bench.core.result.FaultFigures;
import bench.core.result.OffsetCommits;
import bench.core.result.SpanStats;
import bench.core.result.TopicFigures;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Services with several topics, with none to write to, and with habits of their own. */
@Tag("long")
@Order(2)
class ServicesIT {
    private static final String CHAIN =
            "--topic in --via between --output-topic out --partitions 1 --rate 3 --warmup 2s ";

    @TempDir
    Path folder;

    private static String chain(int firstMillis, int secondMillis) {
        return ServiceJob.command("copies in between " + firstMillis) + " & "
                + ServiceJob.command("copies between out " + secondMillis) + "; wait";
    }

    @Test
    void routerIsCountedTopicByTopicAndItsDeadLettersApart() throws IOException {
        Router.setUp(folder);

        Bench bench = Bench.run(folder, "--messages 240 --warmup 0s --forks 2 --job", Router.job("sound"));

        Saved result = bench.result("sound-2");
        assertThat(result.topics())
                .extracting(TopicFigures::topic, TopicFigures::count)
                .containsExactly(
                        tuple("orders", 180L),
                        tuple("refunds", 60L),
                        tuple("north", 120L),
                        tuple("south", 60L),
                        tuple("failed", 60L));
        assertThat(result.answers()).isEqualTo(new Answers(180, 60));
        assertThat(result.headline().orElseThrow().count()).isEqualTo(180);
        assertThat(result.counts().perPartition()).containsExactly(60L, 60L, 60L, 20L, 20L, 20L);
        assertThat(bench.stderr()).contains("Read bench.yaml: ");
        EnginesIT.assertFitsSchema(folder.resolve("out/sound-1.json"));
        assertThat(Bench.finish(folder, 0, "compare out/sound-1.txt").stdout()).contains("sound");
    }

    @Test
    void buildsOnAFixedPortTakeTurnsAndThoseThatAreWrongFailTheGate() throws IOException {
        Router.setUp(folder);

        Bench bench = Bench.finish(
                folder,
                3,
                "versus --out out --warmup 1s --metric p50 --fail-if-worse p50>1000%",
                "--job",
                Router.job("sound"),
                "--job",
                Router.job("errs"),
                "--job",
                Router.job("strict"));

        assertThat(bench.stderr())
                .contains("on errs: failed, as it lost most of what the baseline's outputs hold")
                .containsPattern("on strict: failed, as it answered (4[5-9]|5[0-4])[.\\d]*% .*dead-letter topic");
        assertThat(bench.stdout())
                .contains(
                        "the outputs of errs lack at, build, customer, from, pid; they add error.",
                        "take turns on a fixed port");
        assertThat(folder.resolve("out/logs").toFile().list())
                .filteredOn(name -> name.startsWith("broker"))
                .hasSize(1);
    }

    @Test
    void capacityOfARouterIsSearchedWithItsDeadLettersLeftOut() throws IOException {
        Router.setUp(folder);

        Saved result = Bench.finish(
                        folder,
                        0,
                        "capacity --out out --warmup 2s --duration 1s --hold 2s --max-rate 200 --expect due-seen.p50<500ms --job",
                        Router.job("sound"))
                .result("sound-1");

        assertThat(result.capacity().rate()).isPositive();
        assertThat(result.counts().sent()).isEqualTo(2 * result.capacity().rate());
        assertThat(result.topics().get(0).count() + result.topics().get(1).count())
                .isEqualTo(result.counts().sent());
    }

    @Test
    void slowHopOfAChainIsTimedAndExplained() throws IOException {
        Bench bench = Bench.finish(folder, 0, "explain --out out --messages 30 " + CHAIN + "--job", chain(0, 150));

        Saved result = bench.result("job-1");
        SpanStats first = result.topics().get(1).hop();
        SpanStats second = result.topics().get(2).hop();
        assertThat(second.p50()).isGreaterThan(130).isGreaterThan(first.p50());
        assertThat(first.mean() + second.mean())
                .isCloseTo(result.headline().orElseThrow().mean(), withinPercentage(5));
        assertThat(result.explanation().causes().get(0).code()).isEqualTo("processing");
        assertThat(bench.stdout()).startsWith("The slowest hop is the one that reads between.");
    }

    @Test
    void secondOutputIsNoHopAndABuildThatDropsItFailsTheGate() throws IOException {
        String options = "--topic in --output-topic out --via audit --partitions 1 --rate 50 --warmup 1s ";
        String both = "both:" + ServiceJob.command("copies in out,audit 0");

        Saved result = Bench.finish(folder, 0, "explain --out out --messages 100 " + options + "--job", both)
                .result("both-1");
        Bench versus = Bench.finish(
                folder,
                3,
                "versus --out versus --metric p50 --fail-if-worse p50>1000% " + options + "--job",
                both,
                "--job",
                "one:" + ServiceJob.command("copies in out 0"));

        assertThat(result.topics()).extracting(TopicFigures::count).containsExactly(100L, 100L, 100L);
        assertThat(result.explanation().hop()).isNull();
        assertThat(versus.stderr()).contains("on one: failed, as it wrote to audit for 0% of its inputs");
    }

    @Test
    void topicThatBenchWasNotToldOfIsNamedWithItsOption() throws IOException {
        Bench bench = Bench.finish(
                folder,
                1,
                "run --out out --topic in --start-timeout 30s --job",
                ServiceJob.command("copies in invoices 0"));

        assertThat(bench.stderr())
                .contains("it asked for the topic invoices, of which bench was not told", "--output-topic");
    }

    @Test
    void sinkIsTimedToItsCommitsAndATimerIsNeitherBlamedNorPassedOff() throws IOException {
        Bench bench = Bench.finish(
                folder,
                4,
                "explain --out out --outputs none --partitions 1 --rate 10 --warmup 2s --messages 100 --expect due-read.p50<200ms",
                "--job",
                "each:" + ServiceJob.command("stores " + ServiceJob.HOLD_MILLIS),
                "--job",
                "timer:" + ServiceJob.command("ticks"));

        Saved each = bench.result("each-1");
        assertThat(each.offsetCommits()).isEqualTo(new OffsetCommits(100, 1, 0));
        assertThat(each.headline().orElseThrow().min()).isGreaterThanOrEqualTo(ServiceJob.HOLD_MILLIS - 1);
        assertThat(each.judged().get(0).met()).isTrue();
        Saved timer = bench.result("timer-1");
        assertThat(timer.answers()).isEqualTo(new Answers(100, 0));
        assertThat(timer.offsetCommits().slack()).isBetween(300.0, 600.0);
        assertThat(timer.verdict().summary()).contains("coarse");
        assertThat(timer.judged().get(0).outcome()).isEqualTo("undecided");
        assertThat(timer.explanation().causes().get(0).code()).isEqualTo("commit-interval");
        assertThat(bench.stdout()).contains("each latency is an upper bound");
    }

    /** A batch takes 2.5 s to fill, so an input waits half of that on average, and none much longer than all of it. */
    @Test
    void jobThatFlushesByCountIsMeasuredWithItsLastBatch() throws IOException {
        Saved result = Bench.run(
                        folder,
                        "--rate 200 --messages 1500 --warmup 3s --stall-timeout 10s --job",
                        ServiceJob.command("batches 500"))
                .result("job-1");

        assertThat(result.answers()).isEqualTo(new Answers(1500, 0));
        assertThat(result.headline().orElseThrow().mean()).isBetween(1200.0, 2400.0);
        assertThat(result.headline().orElseThrow().max()).isLessThan(5000);
    }

    @Test
    void deploymentOfTwoInstancesLosesNothingAndIsMarkedInTheLog() throws IOException {
        Bench bench = Bench.run(
                folder,
                "--topic in --output-topic out --instances 2 --partitions 4 --rate 100 --warmup 2s --duration 35s --fault restart-engine@3s --job",
                ServiceJob.command("copies in out 0"));

        assertThat(bench.result("job-1").faults())
                .singleElement()
                .extracting(FaultFigures::kind, FaultFigures::lost)
                .containsExactly("restart-engine", 0L);
        assertThat(Bench.read(folder.resolve("out/logs/job-1.log")).replaceAll("--- bench, 20[^ ]*Z: | ---", ""))
                .containsSubsequence(
                        "SIGTERM to instance 1",
                        "stopping",
                        "instance 1 has ended",
                        "SIGTERM to instance 2",
                        "stopping",
                        "instance 2 has ended");
    }

    @Test
    void bundledEngineIsDeployedToo() throws IOException {
        Saved result = Bench.run(
                        folder,
                        "--framework kstreams --workload pipeline --rate 100 --warmup 1s --duration 25s --fault restart-engine@2s --consumer-property session.timeout.ms=6000")
                .result("kstreams-1");

        assertThat(result.faults().get(0).lost()).isZero();
        assertThat(result.jvms()).containsKey("engine-1-restart-1");
    }
}
