package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job's known delay must show at its size. */
@Isolated
@Tag("long")
class JobKnownAnswersIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"pipeline, commit-seen", "read, commit-read"})
    void jobThatHoldsEachRecordFor20MillisReadsAs20More(String workload, String span) throws IOException {
        Bench bench = Bench.run(
                folder,
                "--rate 30 --warmup 1s --duration 2s --forks 2 --workload " + workload,
                "--job",
                SampleJob.named("holds"),
                "--job",
                SampleJob.named("copies"));

        assertThat(median(bench, "holds", span) - median(bench, "copies", span))
                .isCloseTo(SampleJob.HOLD_MILLIS, within(4.0));
    }

    /** Of the quicker fork, since the very first one also pays for a cold broker. */
    private static double median(Bench bench, String job, String span) throws IOException {
        return Math.min(
                bench.result(job + "-1").spans().get(span).p50(),
                bench.result(job + "-2").spans().get(span).p50());
    }

    @Test
    void regressionIsExplainedAndTheFieldThatDiffersIsNamed() throws IOException {
        Router.setUp(folder);

        Bench bench = Bench.finish(
                folder,
                3,
                "versus --out out --warmup 3s --metric p50 --fail-if-worse p50>10% --explain",
                "--job",
                Router.job("sound"),
                "--job",
                Router.job("slow"));

        assertThat(bench.stdout())
                .contains(
                        "the outputs of slow differ in build.",
                        "What grew: inside the job",
                        "ms is the job's own work");
    }
}
