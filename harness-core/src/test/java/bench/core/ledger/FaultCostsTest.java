package bench.core.ledger;

import static bench.core.ledger.Script.T0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import bench.core.ledger.fault.InjectedFault;
import bench.core.result.Details;
import bench.core.result.FaultFigures;
import bench.core.result.Origin;
import bench.core.result.Phase;
import bench.core.result.Result;
import bench.core.result.SpanStats;
import bench.core.summary.Measurement;
import bench.core.summary.Vitals;
import bench.core.value.Rate;
import bench.core.verdict.Results;
import bench.core.verdict.Settling;
import bench.core.workload.JobWorkload;
import bench.core.workload.Oracle.Output;
import bench.core.workload.PipelineWorkload;
import bench.core.workload.Workload;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Thirty seconds of a pipeline at 100 messages a second on two partitions, in which a message normally takes 2 ms. */
class FaultCostsTest {
    private static final long SECOND = 1_000_000;
    private static final long NEVER = -1;

    private Ledger ledger = ledgerOf(new PipelineWorkload());

    private boolean exactlyOnce;
    private LongPredicate sampleDies = due -> false;

    private static Ledger ledgerOf(Workload workload) {
        return new Ledger(
                new LedgerSetup(
                        2, 1000, true, true, true, workload, 1, false, Duration.ofSeconds(60), Optional.empty()),
                Recorder.NONE);
    }

    /** The user's own job, which does the hundred inputs before the tenth second again after it. */
    private Result fanningOut(LongUnaryOperator outputsOfInput, boolean replays) {
        ledger = ledgerOf(new JobWorkload(bench.api.Workload.PIPELINE, false, Duration.ofSeconds(5)));
        sampleDies = due -> true;
        play((partition, due) -> due + 2000);
        for (long seq = 0; seq < 3000; seq++) {
            long outputs = outputsOfInput.applyAsLong(seq);
            for (int further = 1; further < (replays && seq >= 900 && seq < 1000 ? 2 * outputs : outputs); further++) {
                ledger.output(new Output(seq, 0), 0, T0 + (further < outputs ? seq * 10_000 + 2100 : 11 * SECOND));
            }
        }
        return result(struckAt(10), "duplicates=0");
    }

    @ParameterizedTest
    @CsvSource({"2, false, 0, passed", "2, true, 200, failed", "1, true, 100, failed", "5, false, 0, passed"})
    void outputsThatAJobAlwaysWritesAreNoDuplicates(long outputs, boolean replays, long duplicates, String outcome) {
        Result result = fanningOut(seq -> outputs, replays);

        assertThat(result.all(FaultFigures.class).get(0).duplicates()).isEqualTo(duplicates);
        assertThat(result.objectives().get(0).outcome()).isEqualTo(outcome);
    }

    @Test
    void duplicatesOfAJobWhoseOutputsVaryInNumberAreOnlyBounded() {
        Result result = fanningOut(seq -> 1 + seq % 2, false);

        assertThat(result.all(FaultFigures.class).get(0).describe()).endsWith("at most 1,500 duplicates");
        assertThat(result.objectives().get(0).outcome()).isEqualTo("undecided");
    }

    /** Takes when the output of a message comes, by its partition and the time at which it is due. */
    private void play(LongBinaryOperator seenAt) {
        ledger.beginStep(Phase.MEASURE, T0);
        for (long seq = 0; seq < 3000; seq++) {
            long due = seq * 10_000;
            int partition = (int) (seq % 2);
            ledger.sent(seq, partition, T0 + due, T0 + due, 0);
            ledger.committed(partition, seq / 2 + 1, T0 + due + 300);
            ledger.acked(seq, seq / 2, (T0 + due) / 1000, T0 + due + 500);
            if (!sampleDies.test(due)) {
                ledger.read(seq, partition, seq / 2, (T0 + due) / 1000, T0 + due + 1000);
            }
            long seen = seenAt.applyAsLong(partition, due);
            if (seen != NEVER) {
                ledger.output(new Output(seq, 0), (T0 + seen) / 1000, T0 + seen);
            }
        }
    }

    private static long heldUp(long due, long fromSecond, long toSecond) {
        return (due >= fromSecond * SECOND && due < toSecond * SECOND ? toSecond * SECOND : due) + 2000;
    }

    private Measurement struckAt(long... seconds) {
        ledger.finish(true);
        Arrays.stream(seconds)
                .mapToObj(at -> new InjectedFault("kill-engine", T0 + at * SECOND, T0 + (at + 1) * SECOND))
                .forEach(ledger::add);
        return Measurement.of(
                new Measurement.Terms(Rate.of(100), true, exactlyOnce),
                ledger.summary(),
                ledger.timeline(),
                Vitals.NONE,
                "");
    }

    private static Result result(Measurement measured, String... objectives) {
        return Results.of(
                new Origin("run", "", "client", 1, "", Map.of(), Map.of("expect", List.of(objectives)), Map.of()),
                Settling.DONE,
                measured);
    }

    @Test
    void stallOfOnePartitionIsNotHiddenByTheOther() {
        play((partition, due) -> partition == 0 ? heldUp(due, 10, 16) : due + 2000);

        Result result = result(struckAt(10), "stall<6s", "stall<6.1s", "recovery<=6s", "lost=0", "duplicates<1");

        assertThat(result.all(FaultFigures.class))
                .containsExactly(new FaultFigures("kill-engine", 10_000, 11_000, 6002, 6000.0, 6002, 0, 0, null));
        assertThat(result.objectives()).extracting(Result.Judged::met).containsExactly(false, true, true, true, true);
        assertThat(result.verdict().summary()).isEqualTo("valid");
        assertThat(result.latencies().headlineSpan()).isEqualTo("due-seen");
        assertThat(result.find(Details.FineTimeline.class).orElseThrow().done().subList(98, 102))
                .containsExactly(10L, 10L, 5L, 5L);
    }

    /** After a stall of 2 s the job works at twice the rate, so it takes 2 s more to catch up. */
    @Test
    void recoveryLastsUntilTheBacklogIsGone() {
        play((partition, due) ->
                (due < 10 * SECOND ? due : Math.max(due, 12 * SECOND + (due - 10 * SECOND) / 2)) + 2000);

        FaultFigures fault = struckAt(10).details().all(FaultFigures.class).get(0);

        assertThat(fault.stall()).isCloseTo(2000, within(10.0));
        assertThat(fault.recovery()).isEqualTo(4000);
    }

    @Test
    void oneMessageThatIsHeldBackIsNoStallWhileOthersComeThrough() {
        play((partition, due) -> due + (due == 10 * SECOND ? 8 * SECOND : 2000));

        FaultFigures fault = struckAt(10).details().all(FaultFigures.class).get(0);

        // The partition's next message is due 20 ms later, and takes 2 ms.
        assertThat(fault).extracting("stall", "worst").containsExactly(22.0, 8000.0);
    }

    @Test
    void stallThatBeginsLongAfterTheFaultIsPartOfItsRecovery() {
        play((partition, due) -> heldUp(due, 18, 22));

        assertThat(struckAt(2).details().all(FaultFigures.class).get(0))
                .extracting("stall", "recovery")
                .containsExactly(4002.0, 20_000.0);
    }

    @Test
    void duplicateFromBeforeTheFirstFaultIsNotOverlooked() {
        play((partition, due) -> due + 2000);
        ledger.output(new Output(100, 0), 0, T0 + 2 * SECOND);

        assertThat(struckAt(10).details().all(FaultFigures.class).get(0).duplicates())
                .isOne();
    }

    @Test
    void partitionThatNeverGoesOnStallsToTheEndAndDoesNotRecover() {
        play((partition, due) -> partition == 0 && due >= 10 * SECOND ? NEVER : due + 2000);

        FaultFigures fault = struckAt(10).details().all(FaultFigures.class).get(0);

        assertThat(fault.stall()).isCloseTo(19_990, within(1.0));
        assertThat(fault.recovery()).isNull();
    }

    @Test
    void messageWhoseOutputWasSeenIsNotLostThoughItsSampleDied() {
        sampleDies = due -> due >= 9_900_000 && due < 10 * SECOND;
        play((partition, due) -> due + 2000);

        Measurement measured = struckAt(10);

        assertThat(measured.counts()).extracting("read", "unread", "missing").containsExactly(3000L, 0L, 0L);
        assertThat(measured.spans().get("due-read").count()).isEqualTo(2990);
        assertThat(measured.details().all(FaultFigures.class).get(0).lost()).isZero();
        assertThat(ledger.unfinished()).isZero();
    }

    @Test
    void stepsWithNoMessageDoNotPassForRecovery() {
        ledger.beginStep(Phase.MEASURE, T0);
        for (long seq = 0; seq < 30; seq++) {
            long due = T0 + seq * SECOND;
            ledger.sent(seq, 0, due, due, 0);
            ledger.acked(seq, seq, due / 1000, due + 500);
            ledger.read(seq, 0, seq, due / 1000, due + 1000);
            ledger.output(new Output(seq, 0), due / 1000, due + (seq < 10 ? 2000 : 100_000));
        }

        assertThat(struckAt(10).details().all(FaultFigures.class).get(0).recovery())
                .isNull();
    }

    @Test
    void eachFaultHasItsOwnStallLossesAndDuplicates() {
        play((partition, due) -> due >= 19_900_000 && due < 20 * SECOND
                ? NEVER
                : due < 15 * SECOND ? heldUp(due, 5, 6) : heldUp(due, 20, 23));
        LongStream.range(400, 407).forEach(seq -> ledger.output(new Output(seq, 0), 0, T0 + 6 * SECOND));

        Result result = result(struckAt(5, 20), "lost<100");

        assertThat(result.all(FaultFigures.class))
                .extracting("stall", "lost", "duplicates")
                .containsExactly(tuple(1002.0, 0L, 7L), tuple(3102.0, 10L, 0L));
        assertThat(result.all(FaultFigures.class))
                .extracting("recovery", "worst")
                .containsExactly(tuple(1000.0, 1002.0), tuple(3000.0, 3002.0));
        assertThat(result.verdict().summary()).isEqualTo("invalid (missing)");
        assertThat(result.objectives().get(0)).extracting("met", "value").containsExactly(false, 10.0);
    }

    @Test
    void outputThatComesAfterItWasGivenUpIsTakenOffItsOwnFault() {
        ledger = ledgerOf(new JobWorkload(bench.api.Workload.PIPELINE, false, Duration.ofSeconds(5)));
        sampleDies = due -> true;
        play((partition, due) -> due == 5 * SECOND || due == 20 * SECOND ? NEVER : due + 2000);
        ledger.advance(T0 + 200 * SECOND);
        ledger.output(new Output(2000, 0), 0, T0 + 200 * SECOND);

        assertThat(struckAt(5, 20).details().all(FaultFigures.class))
                .extracting("lost")
                .containsExactly(1L, 0L);
    }

    @ParameterizedTest
    @CsvSource({"false, valid", "true, invalid (not-exactly-once)"})
    void duplicateIsInvalidOnlyUnderExactlyOnce(boolean promised, String verdict) {
        exactlyOnce = promised;
        play((partition, due) -> due + 2000);
        ledger.output(new Output(900, 0), 0, T0 + 11 * SECOND);

        assertThat(result(struckAt(10)).verdict().summary()).isEqualTo(verdict);
    }

    @Test
    void latencyThatStaysHighHasNoRecoveryAndMeetsNoLimitOnIt() {
        play((partition, due) -> due + (due < 10 * SECOND ? 2000 : 100_000));

        Result result = result(struckAt(10), "recovery<1h");

        assertThat(result.all(FaultFigures.class).get(0).recovery()).isNull();
        assertThat(result.verdict().summary()).isEqualTo("suspect (unrecovered)");
        assertThat(result.objectives().get(0).met()).isFalse();
    }

    @Test
    void messageThatWasOnItsWayWhenABrokerDiedHasNoCommitTime() {
        ledger.commitsInterrupted(T0 + 10 * SECOND + 100);
        play((partition, due) -> due + 2000);

        Map<String, SpanStats> spans = struckAt(10).spans();

        assertThat(Stream.of("commit-seen", "due-seen")
                        .map(span -> spans.get(span).count()))
                .containsExactly(2999L, 3000L);
    }
}
