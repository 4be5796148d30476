package bench.core.verdict;

import static bench.core.verdict.SimulatedJob.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import bench.core.gate.Evidence;
import bench.core.ledger.Script;
import bench.core.result.Capacity;
import bench.core.result.Cores;
import bench.core.result.Detail;
import bench.core.result.Details;
import bench.core.result.FaultFigures;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.result.Verdict;
import bench.core.result.WorkerFigures;
import bench.core.summary.Measurement;
import bench.core.verdict.SimulatedJob.Stalls;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectiveGateTest {
    private static final Cores CALM = new Cores(0.4, 0.0);

    private static Result.Judged judged(Measurement measured, String objective) {
        return SimulatedJob.result(measured, objective).objectives().get(0);
    }

    private static Stream<String> outcomes(Measurement measured, Details details, String objective) {
        return new ObjectiveGate(measured.latencies(), details, Verdict.of(List.of()), 0)
                .judge(SimulatedJob.result(measured, objective).origin(), 0, Evidence.exactly(0, "")).stream()
                        .map(Result.Judged::outcome);
    }

    private static Measurement steady(int messages, LongUnaryOperator latencyOfIndex) {
        return Script.measuring(1).steady(0, messages, latencyOfIndex).measured(CALM);
    }

    @ParameterizedTest
    @CsvSource({
        "sent-read.p99<1ms, passed",
        "sent-read.p99.9<300us, failed",
        "sent-read.p999<=0.4ms, passed",
        "sent-read.max<300us, failed",
        "commit-read.mean < 0.2ms, failed",
        "commit-read.mean < 0.3ms, passed",
        "append-read.p50<900us, undecided",
        "append-read.p99<3ms, passed",
        "rate>0.9k, passed",
        "rate>1k, failed"
    })
    void objectiveIsHeldToWhatItsSpanCanShow(String objective, String outcome) {
        assertThat(judged(steady(4000, i -> 400), objective))
                .extracting("outcome", "met")
                .containsExactly(outcome, outcome.equals("passed"));
    }

    @ParameterizedTest
    @CsvSource({"rate>0.9k", "sent-read.p99<1s"})
    void nothingIsShownWhileOurOwnReaderIsBehind(String objective) {
        Measurement good = steady(4000, i -> 400);
        Measurement behind = new Measurement(
                good.terms(),
                good.counts(),
                good.achievedRate(),
                0,
                good.latencies(),
                good.details(),
                good.strain(),
                good.vitals(),
                List.of(Finding.Kind.READER_BEHIND.saying("Outputs waited.")),
                Optional.empty());

        assertThat(judged(behind, objective).outcome()).isEqualTo("undecided");
        assertThat(new TrialJudge(behind, List.of()).judge(false, List.of()))
                .extracting("met", "limit")
                .containsExactly(false, Capacity.PRODUCER);
    }

    @Test
    void tailPassesOnlyWithSamplesEnoughToBoundIt() {
        assertThat(judged(steady(298, i -> 400), "sent-read.p99<1s"))
                .extracting("outcome", "detail")
                .containsExactly("undecided", "0.400 ms, but 298 samples are too few to show it; raise --duration");
        assertThat(judged(steady(299, i -> 400), "sent-read.p99<1s").met()).isTrue();
    }

    @Test
    void jobThatCannotKeepUpFailsHoweverLaxTheObjective() {
        assertThat(judged(steady(6000, i -> 400 + i * 200), "commit-read.p99<20s"))
                .extracting("outcome", "detail")
                .containsExactly("failed", "it could not keep up");
    }

    @ParameterizedTest
    @CsvSource({
        "commit-read.p99<20s, undecided",
        "due-read.p99<1ms, undecided",
        "rate>990, undecided",
        "rate>400, passed"
    })
    void producerThatFellBehindIsNotHeldAgainstTheJob(String objective, String outcome) {
        Script script = Script.measuring(1);
        LongStream.range(0, 5000)
                .forEach(i -> script.send(i * 1000, i * 2001, i * 2001 + 400).run());

        assertThat(judged(script.measured(CALM), objective).outcome()).isEqualTo(outcome);
    }

    @Test
    void crashFailsAnObjectiveOnlyIfItWasTheJobs() {
        Measurement measured = steady(1000, i -> 400);

        assertThat(judged(measured.withFailure(Optional.of(Finding.Kind.CHILD_DIED.ofTheJob(""))), "sent-read.p99<1s"))
                .extracting("outcome", "detail")
                .containsExactly("failed", "it crashed");
        assertThat(judged(measured.withFailure(Optional.of(Finding.Kind.CHILD_DIED.saying(""))), "sent-read.p99<1s")
                        .outcome())
                .isEqualTo("undecided");
    }

    @Test
    void inputsThatAreInNoFigureKeepItFromPassing() {
        Measurement measured = steady(1000, i -> 400);

        assertThat(new ObjectiveGate(measured.latencies(), Details.NONE, Verdict.of(List.of()), 1)
                        .judge(
                                SimulatedJob.result(measured, "sent-read.p99<1s", "sent-read.p99<1us")
                                        .origin(),
                                0,
                                Evidence.exactly(0, "")))
                .extracting(Result.Judged::outcome)
                .containsExactly("undecided", "failed");
    }

    @ParameterizedTest
    @CsvSource({
        "sent-read.p99<1ms, a, passed",
        "sent-read.p99<1ms, b, undecided",
        "sent-read.p99<0.3ms, b, undecided",
        "sent-read.p99<2ms, b, passed",
        "sent-ack.p99<1ms, b, passed"
    })
    void figureBetweenTwoNodesMustHoldWithTheErrorOfTheirClocks(String objective, String node, String outcome) {
        Measurement measured = steady(1000, i -> 400);
        Details workers = new Details(List.of(
                new WorkerFigures("load-1", "a", 0, 0, 0, 0, 0, 0, 0, 0, 0.5, 0, null),
                new WorkerFigures("reader-1", node, 0, 0, 0, 0, 0, 0, 0, 0, 0.5, 0, null)));

        assertThat(outcomes(measured, workers, objective)).containsExactly(outcome);
    }

    /** Each worker has some ten outputs a second, so with two of them a stall of 1 s may have been one of 0.9 s. */
    @ParameterizedTest
    @CsvSource({
        "2, stall<1100ms, passed",
        "2, stall<950ms, undecided",
        "2, stall<800ms, failed",
        "1, stall<950ms, failed"
    })
    void stallFailsOnlyByMoreThanTheTimeBetweenTheOutputsOfAWorker(int workers, String objective, String outcome) {
        Measurement measured = steady(9990, i -> 400);
        Details details = new Details(Stream.<Detail>concat(
                        Stream.of(new FaultFigures("kill-engine", 1, 2, 1000, 1200.0, 1000, 0, 0, null)),
                        LongStream.rangeClosed(1, workers)
                                .mapToObj(number -> new WorkerFigures(
                                        "load-" + number, null, 100, 100, 0, 100, 0, 0, 0, 0, 0, 0, true)))
                .toList());

        assertThat(outcomes(measured, details, objective)).containsExactly(outcome);
    }

    /** The search held 187 a second, and ended on a miss at 195 that was not the job's. */
    @ParameterizedTest
    @CsvSource({
        "framework, 2, rate>1000, failed",
        "framework, 2, rate>200, undecided",
        "framework, 2, rate>180, passed",
        "framework, 1, rate>1000, undecided",
        "machine, 2, rate>1000, undecided"
    })
    void lowerBoundFailsOnlyBeyondARateThatTwiceOverloadedTheJob(
            String limit, int times, String objective, String outcome) {
        Measurement measured = steady(1000, i -> 400);
        List<Capacity.Trial> steps = Stream.concat(
                        Stream.generate(() -> missed(210, true, limit)).limit(times),
                        Stream.of(missed(187, true, Capacity.FRAMEWORK), missed(195, false, Capacity.PRODUCER)))
                .toList();

        assertThat(new ObjectiveGate(measured.latencies(), Details.NONE, Verdict.of(List.of()), 0)
                        .judge(SimulatedJob.result(measured, objective).origin(), Capacity.of(187, 195, steps)))
                .extracting(Result.Judged::outcome)
                .containsExactly(outcome);
    }

    @Test
    void backlogsAtRatesThatAnotherStepMetAreNotHeldAgainstTheJob() {
        List<Capacity.Trial> steps = List.of(
                missed(250, true, Capacity.FRAMEWORK),
                missed(500, true, Capacity.FRAMEWORK),
                new Capacity.Trial(500, 500, 1, false, true, false, null, null, null, null, Map.of()),
                missed(195, false, Capacity.PRODUCER));

        assertThat(Capacity.of(187, 195, steps).beyondTheJob()).isEmpty();
    }

    private static Capacity.Trial missed(long rate, boolean overloaded, String limit) {
        return new Capacity.Trial(rate, rate, 1, false, false, overloaded, "missed", limit, null, null, Map.of());
    }

    @Test
    void stallsOfTheHostAreAFindingAndFailNoObjectiveByThemselves() {
        Result result = SimulatedJob.result(
                SimulatedJob.run(30, () -> 20_000, Stalls.NONE, Stalls.every(2900_000, 100_000)),
                "due-read.p99<50ms",
                "due-read.p99<200ms",
                "due-read.p99<10ms");

        assertThat(result.verdict().summary()).isEqualTo("suspect (disturbed)");
        assertThat(result.objectives())
                .extracting(Result.Judged::outcome)
                .containsExactly("undecided", "passed", "failed");
        assertThat(result.objectives().get(0).detail()).contains("stalls of the sender, the broker or the host");
    }

    @Test
    void sameStallsInTheJobFailIt() {
        Result result = SimulatedJob.result(
                SimulatedJob.run(30, () -> 20_000, Stalls.every(2900_000, 100_000), Stalls.NONE), "due-read.p99<50ms");

        assertThat(result.verdict().summary()).isEqualTo("valid");
        assertThat(result.objectives().get(0).outcome()).isEqualTo("failed");
    }

    /**
     * Holds 100 seeded forks of 30 s to objectives whose truth is known, each alone. Each expectation is an objective and
     * what must come of it: never the wrong outcome, which means at most once in twenty, or always the right one.
     */
    private static void simulate(Function<Random, Measurement> fork, String... expectations) {
        Random random = new Random(1);
        List<Measurement> forks =
                Stream.generate(() -> fork.apply(random)).limit(100).toList();
        assertThat(expectations).allSatisfy(expectation -> {
            String[] words = expectation.split(" ", -1);
            assertThat(forks.stream()
                            .filter(measured ->
                                    words[2].equals(judged(measured, words[0]).outcome()) != words[1].equals("always"))
                            .count())
                    .as(expectation)
                    .isLessThanOrEqualTo(5);
        });
    }

    /** Its median is as given, its mean 1.133 times that, and its p99 3.20 times. */
    private static Measurement skewed(Random random, long medianMicros, Stalls ofHost) {
        return SimulatedJob.run(
                30, () -> Math.round(medianMicros * Math.exp(random.nextGaussian() / 2)), Stalls.NONE, ofHost);
    }

    @Test
    void objectiveIsDecidedWronglyAtMostOnceInTwentyEvenAtItsLimit() {
        simulate(
                random -> skewed(random, 10_000, Stalls.NONE),
                "commit-read.p99<31.8ms never passed",
                "commit-read.p99<32.2ms never failed",
                "commit-read.p50<9.98ms never passed",
                "commit-read.mean<11.3ms never passed",
                "commit-read.p99<36ms always passed",
                "commit-read.p99<28ms always failed");
    }

    /** With a stall of 200 ms every 8 s, 1% of the messages take over 120 ms, and the mean is 2.5 ms above the usual 1. */
    @Test
    void soIsOneThatAFewStallsDecide() {
        simulate(
                random -> SimulatedJob.run(30, () -> 1000, Stalls.atRandom(random, 8 * SECOND, 200_000), Stalls.NONE),
                "commit-read.p99<115ms never passed",
                "commit-read.p99<125ms never failed",
                "commit-read.mean<3.4ms never passed",
                "commit-read.mean<3.6ms never failed",
                "commit-read.p99<210ms always passed");
    }

    @ParameterizedTest
    @CsvSource({"10, 3", "10, 12", "200, 1"})
    void jobWithinItsObjectiveFailsAtMostOnceInTwentyOnAHostThatStalls(long medianMillis, long secondsApart) {
        simulate(
                random -> skewed(random, medianMillis * 1000, Stalls.atRandom(random, secondsApart * SECOND, 100_000)),
                "due-read.p99<" + medianMillis * 3300 + "us never failed",
                "commit-read.p99<" + medianMillis * 3300 + "us never failed",
                "due-read.mean<" + medianMillis * 1160 + "us never failed",
                "due-read.p99<" + medianMillis * 500 + "us always failed");
    }
}
