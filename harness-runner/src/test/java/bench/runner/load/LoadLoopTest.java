package bench.runner.load;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Counts;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.result.Verdict;
import bench.core.summary.Measurement;
import bench.core.summary.Summary;
import bench.core.verdict.Diagnosis;
import bench.core.verdict.Results;
import bench.core.verdict.Settling;
import bench.runner.fork.Fork;
import bench.runner.plan.Planned;
import bench.runner.scope.StepListener;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadLoopTest {
    private static final String FOUR_SECONDS = "rate=1000 duration=4s drain-timeout=2s";

    private SimulatedFork.Rig rig;
    private SimulatedFork job;

    @BeforeEach
    void open(@TempDir Path folder) {
        rig = new SimulatedFork.Rig(folder);
    }

    private Fork fork(String options, StepListener... listeners) {
        job = new SimulatedFork(rig, Planned.run(options));
        return job.fork(listeners);
    }

    private static String verdict(Measurement measured) {
        return Verdict.of(Diagnosis.of(Settling.DONE, measured)).summary();
    }

    @Test
    void leadInAndCoolDownSurroundTheMeasurementAndAreNotInIt() {
        Measurement measured = fork(FOUR_SECONDS).step("measuring", Duration.ofSeconds(2), job.plan.load());

        assertThat(job.loadsBegun()).containsExactly("warmup 1000", "measure 1000", "cooldown 1000");
        assertThat(measured.counts()).isEqualTo(new Counts(4000, 4000, 0, 4000, 0, 0, 0, 0, List.of(4000L)));
        assertThat(measured.spans().get("sent-read").max()).isEqualTo(0.1);
        assertThat(measured.warmupSeconds()).isEqualTo(2);
        assertThat(verdict(measured)).isEqualTo("valid");
    }

    @Test
    void eachStepOfAForkHasItsOwnAccount() {
        Fork fork = fork(FOUR_SECONDS);
        fork.run("measuring");
        job.workMicros = 300;

        Measurement second =
                fork.step("measuring", Duration.ofSeconds(1), job.plan.load().at(500, Duration.ofSeconds(3)));

        assertThat(second.spans().get("sent-read"))
                .extracting("count", "min", "max")
                .containsExactly(1500L, 0.3, 0.3);
    }

    @Test
    void listenerHearsOfAStepInOrderAndAddsToItsSummary() {
        List<String> heard = new ArrayList<>();
        StepListener listener = (StepListener) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {StepListener.class}, (proxy, call, arguments) -> {
                    heard.add(call.getName());
                    if (arguments != null && arguments[0] instanceof Summary step) {
                        step.findings.add(Finding.Kind.REBALANCED.saying("It did."));
                    }
                    return null;
                });
        Fork fork = fork(FOUR_SECONDS, listener);

        Measurement measured = fork.run("measuring");
        Result saved = fork.save(origin -> Results.of(origin, Settling.DONE, measured));

        assertThat(heard.stream().distinct())
                .containsExactly(
                        "prepare",
                        "ready",
                        "beforeStep",
                        "stepStarted",
                        "advance",
                        "stepEnded",
                        "drained",
                        "addTo",
                        "finish");
        assertThat(saved.verdict().summary()).isEqualTo("suspect (rebalanced)");
    }

    @Test
    void slowEngineIsSaturatedAndWhatItHadNotReachedIsUnread() {
        Fork fork = fork(FOUR_SECONDS);
        job.workMicros = 4000;

        Measurement measured = fork.run("measuring");

        assertThat(measured.counts().read())
                .as("4 s, 1 s of cool-down and 2 s of drain")
                .isBetween(1750L, 1850L);
        assertThat(measured.counts().unread())
                .isEqualTo(4000 - measured.counts().read());
        assertThat(verdict(measured)).isEqualTo("suspect (saturated, few-samples)");
    }

    @Test
    void engineThatStopsReadingHasHungHoweverShortTheDrain() {
        Fork fork = fork(FOUR_SECONDS);
        job.reading = false;

        Finding failure = fork.run("measuring").failure().orElseThrow();

        assertThat(failure.message()).startsWith("The engine hung while draining: it read nothing for 30s");
        assertThat(failure.cause()).isEqualTo(Finding.JOB);
    }

    @Test
    void brokerThatStopsAnsweringIsBlamedAndNotTheEngine() {
        Fork fork = fork(FOUR_SECONDS);
        job.acking = false;

        Finding failure = fork.run("measuring").failure().orElseThrow();

        assertThat(failure.message()).startsWith("The broker hung while draining: no ack for 30s");
        assertThat(failure.cause()).isEqualTo(Finding.HARNESS);
    }

    @Test
    void fullDiskCutsTheLoadShortAndSaysSo() {
        Fork fork = fork(FOUR_SECONDS);
        job.scope.watch(() -> job.noRoom = job.ledger.sends() > 1000 ? "the disk is full" : "");

        Measurement measured = fork.run("measuring");

        assertThat(measured.counts().sent()).isBetween(1000L, 1300L);
        assertThat(Diagnosis.of(Settling.DONE, measured).get(0).message()).contains("because the disk is full");
    }

    private Settling warmUp(String options, int compilingSeconds, long workMicros) {
        Fork fork = fork(options);
        job.compilingUntilSeconds = compilingSeconds;
        job.workMicros = workMicros;
        return fork.warmUp();
    }

    @Test
    void warmUpEndsWhenTheJitHasGoneQuietAndLeavesItsLoadRunning() {
        assertThat(warmUp("rate=500", 10, 100).settled()).isTrue();
        assertThat(job.ledger.sends() / 500.0).isBetween(14.0, 15.2);
        assertThat(job.finished()).isFalse();
    }

    @Test
    void heavyLoadWaitsForTheCompilersRush() {
        assertThat(warmUp("rate=5000", 3, 100).settled()).isTrue();
        assertThat(job.loadsBegun()).containsExactly("warmup 2000", "warmup 5000");
    }

    @Test
    void warmUpGivesUpAtItsLimitAndSaysWhy() {
        assertThat(warmUp("rate=100 max-warmup=20s", 999, 100).reason()).contains("engine's JIT");
        assertThat(job.ledger.sends() / 100.0).isBetween(20.0, 20.2);
    }

    @Test
    void overloadedWarmUpHasItsBacklogReadBeforeTheMeasurement() {
        assertThat(warmUp("rate=100", 0, 11_000).state()).isEqualTo(Settling.State.OVERLOADED);
        assertThat(rig.phases).containsExactly("client-1: warming up", "client-1: reading the warm-up's backlog");
        assertThat(job.ledger.outstanding().backlog()).isZero();
    }
}
