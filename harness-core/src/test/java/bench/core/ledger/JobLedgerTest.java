package bench.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Answers;
import bench.core.result.Details;
import bench.core.result.Phase;
import bench.core.summary.Measurement;
import bench.core.workload.JobWorkload;
import bench.core.workload.Oracle.Output;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ledger of a job that is seen only by its outputs. A message is sent every millisecond. */
class JobLedgerTest {
    private static final long T0 = Script.T0;

    private static Ledger ledger(boolean filters, int messages) {
        Ledger ledger = new Ledger(
                Script.setup(
                        2,
                        1000,
                        false,
                        false,
                        true,
                        new JobWorkload(bench.api.Workload.PIPELINE, filters, Duration.ofSeconds(5))),
                Recorder.NONE);
        ledger.beginStep(Phase.MEASURE, T0);
        for (int seq = 0; seq < messages; seq++) {
            ledger.sent(seq, seq % 2, T0 + seq * 1000L, T0 + seq * 1000L, 0);
            ledger.acked(seq, seq / 2, 0, T0 + seq * 1000L + 100);
        }
        return ledger;
    }

    private static void answer(Ledger ledger, long seq, long atMillis) {
        ledger.output(new Output(seq, 0), Delivery.UNKNOWN, T0 + atMillis * 1000);
        ledger.advance(T0 + atMillis * 1000);
    }

    private static Measurement finish(Ledger ledger) {
        ledger.finish(true);
        return Script.measurement(ledger);
    }

    @Test
    void answerToTheLastInputDoesNotEndTheWaitForEarlierOnes() {
        Ledger ledger = ledger(false, 4);
        List.of(3, 2, 1).forEach(seq -> answer(ledger, seq, 10));
        assertThat(ledger.outstanding().caughtUp()).isFalse();

        answer(ledger, 0, 4000);
        answer(ledger, 0, 4500);

        assertThat(ledger.outstanding().caughtUp()).isTrue();
        Measurement step = finish(ledger);
        assertThat(step.details().find(Details.OutputCounts.class)).contains(new Details.OutputCounts(4, 0, 0, 0, 1));
        assertThat(step.spans().get("sent-seen").max()).isEqualTo(4000);
    }

    @Test
    void lastInputIsMissingOnlyOnceALaterTrialHasBeenAnsweredAndItsTimeIsUp() {
        Ledger ledger = ledger(false, 2);
        answer(ledger, 0, 10);
        ledger.advance(T0 + 60_000_000);
        assertThat(ledger.outstanding().caughtUp()).isFalse();

        ledger.reachedEnd(T0 + 60_000_000);
        ledger.advance(T0 + 64_000_000);
        assertThat(ledger.outstanding().caughtUp()).isFalse();
        ledger.advance(T0 + 65_100_000);

        assertThat(ledger.outstanding().caughtUp()).isTrue();
        assertThat(finish(ledger).counts().missing()).isEqualTo(1);
    }

    @Test
    void filterThatPassesNothingOfOnePartitionHasNoBacklog() {
        Ledger ledger = ledger(true, 100);
        for (int seq = 1; seq < 100; seq += 2) {
            answer(ledger, seq, seq + 1);
        }
        assertThat(ledger.outstanding().backlog()).isZero();
        ledger.advance(T0 + 6_000_000);

        assertThat(ledger.outstanding().backlog()).isZero();
        assertThat(finish(ledger).details().find(Answers.class)).contains(new Answers(50, 50));
        assertThat(finish(ledger).counts().missing()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void inputThatIsStillAwaitedWhenTimeRunsOutIsNeitherLostNorFiltered(boolean filters) {
        Ledger ledger = ledger(filters, 3);
        answer(ledger, 2, 10);

        assertThat(finish(ledger).counts().unread()).isEqualTo(2);
        assertThat(finish(ledger).details().find(Answers.class)).contains(new Answers(1, 0));
    }

    @Test
    void slowAnswerOfAFilterIsNotPassedOffAsFiltered() {
        Ledger ledger = ledger(true, 2);
        answer(ledger, 1, 10);
        ledger.advance(T0 + 6_000_000);
        answer(ledger, 0, 7000);

        Measurement step = finish(ledger);
        assertThat(step.details().find(Answers.class)).contains(new Answers(1, 0));
        assertThat(step.counts().unread()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"1, false", "2, false", "3, false", "4, true", "5, true", "6, true"})
    void countsAreExactInAnyOrderWithLossesAndRepeats(long seed, boolean filters) {
        Random random = new Random(seed);
        Ledger ledger = ledger(filters, 20_000);
        List<long[]> outputs = new ArrayList<>();
        long dropped = 0;
        for (int seq = 0; seq < 20_000; seq++) {
            int copies = random.nextInt(3);
            dropped += copies == 0 ? 1 : 0;
            for (int copy = 0; copy < copies; copy++) {
                outputs.add(new long[] {seq, seq + 1 + random.nextInt(4000)});
            }
        }
        outputs.sort(Comparator.comparingLong(output -> output[1]));
        outputs.forEach(output -> answer(ledger, output[0], output[1]));
        ledger.reachedEnd(T0 + 25_000_000);
        ledger.advance(T0 + 31_000_000);

        assertThat(ledger.outstanding().held()).isZero();
        assertThat(ledger.outstanding().backlog()).isZero();
        long seen = 20_000 - dropped;
        assertThat(finish(ledger).details().find(Details.OutputCounts.class))
                .contains(new Details.OutputCounts(seen, 0, filters ? 0 : dropped, 0, outputs.size() - seen));
        assertThat(finish(ledger).details().find(Answers.class)).contains(new Answers(seen, dropped));
    }
}
