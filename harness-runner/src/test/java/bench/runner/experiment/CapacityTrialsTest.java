package bench.runner.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.Subcommand;
import bench.core.result.Answers;
import bench.core.result.Capacity;
import bench.core.result.Detail;
import bench.core.result.Details;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.summary.Measurement;
import bench.core.verdict.Settling;
import bench.runner.fork.Fork;
import bench.runner.load.SimulatedFork;
import bench.runner.plan.Planned;
import bench.runner.process.Progress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CapacityTrialsTest {
    @TempDir
    Path folder;

    private Result search(UnaryOperator<Measurement> change) {
        return search("", rate -> 0, change);
    }

    /** Takes further options, and how long the job holds a message at each rate. */
    private Result search(String options, LongUnaryOperator heldMicros, UnaryOperator<Measurement> change) {
        SimulatedFork job = new SimulatedFork(
                new SimulatedFork.Rig(folder),
                Planned.one(Subcommand.CAPACITY, "expect=due-read.p99<50ms rate=250 " + options));
        job.workMicros = 1000;
        job.heldMicros = heldMicros;
        try (Fork fork = job.fork()) {
            return fork.save(new CapacityTrials(
                            (description, leadIn, load) -> change.apply(fork.step(description, leadIn, load)),
                            job.plan.spec(),
                            Settling.DONE,
                            new Progress() {})
                    .search());
        }
    }

    @Test
    void millisecondOfWorkHoldsAThousandASecondAndShowsThatHold() {
        Result result = search(measured -> measured);

        assertThat(result.find(Capacity.class).orElseThrow())
                .extracting("rate", "lowestMissed", "limit")
                .containsExactly(1000L, 1031L, "framework");
        assertThat(result.counts().read()).isEqualTo(20_000);
        assertThat(result.objectives()).extracting(Result.Judged::met).containsExactly(true);
    }

    @Test
    void failureEndsTheSearchWithItsStepsAndNoAnswer() {
        Result result = search(measured -> measured.terms().rate().perSecond() < 1000
                ? measured
                : measured.withFailure(Optional.of(Finding.Kind.CHILD_DIED.saying(""))));

        assertThat(result.verdict().summary()).isEqualTo("invalid (child-died)");
        assertThat(result.find(Capacity.class).orElseThrow().steps())
                .extracting(Capacity.Trial::rate)
                .containsExactly(250L, 500L);
        assertThat(result.find(Capacity.class).orElseThrow().rate()).isZero();
    }

    private static Measurement with(Measurement measured, List<Detail> details, List<Finding> noticed) {
        return new Measurement(
                measured.terms(),
                measured.counts(),
                measured.achievedRate(),
                0,
                measured.latencies(),
                new Details(details),
                measured.strain(),
                measured.vitals(),
                noticed,
                measured.failure());
    }

    private static UnaryOperator<Measurement> answering(LongToDoubleFunction shareAtRate) {
        return measured -> {
            long sent = measured.counts().sent();
            long answered = Math.round(
                    sent * shareAtRate.applyAsDouble(measured.terms().rate().perSecond()));
            return with(measured, List.of(new Answers(answered, sent - answered)), List.of());
        };
    }

    @ParameterizedTest
    @ValueSource(longs = {150, 40})
    void loadThatIsShedFromTheStartIsNoCapacity(long answersPerSecond) {
        Result result = search(answering(rate -> Math.min(1, (double) answersPerSecond / (double) rate)));

        assertThat(result.find(Capacity.class).orElseThrow().rate())
                .isBetween(answersPerSecond * 95 / 100, answersPerSecond);
    }

    @Test
    void shareThatIsNeverAnsweredLowersNoCapacity() {
        assertThat(search(answering(rate -> 0.75))
                        .find(Capacity.class)
                        .orElseThrow()
                        .rate())
                .isEqualTo(1000);
    }

    @Test
    void jobThatFillsABatchIsNotTriedAtEverLowerRates() {
        Result result = search("", rate -> 30_000_000 / rate, measured -> measured);

        Capacity capacity = result.find(Capacity.class).orElseThrow();
        assertThat(capacity.steps()).extracting(Capacity.Trial::rate).startsWith(250L, 250L, 125L, 1000L);
        assertThat(capacity.rate()).isEqualTo(1000);
    }

    @ParameterizedTest
    @CsvSource({"true, undecided", "false, failed"})
    void upperBoundsThatMissFailNoObjectiveForTheRate(boolean coarse, String outcome) {
        List<Finding> noticed = coarse ? List.of(Finding.Kind.COARSE.saying("A timer.")) : List.of();

        Result result = search("expect=rate>100", rate -> 500_000, measured -> with(measured, List.of(), noticed));

        assertThat(result.objectives()).extracting(Result.Judged::outcome).containsExactly(outcome);
        assertThat(result.verdict().has(Finding.Kind.COARSE)).isEqualTo(coarse);
    }
}
