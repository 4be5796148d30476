package bench.core.ledger;

import static bench.core.ledger.Script.T0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import bench.core.result.Breakdown;
import bench.core.result.Counts;
import bench.core.result.Details;
import bench.core.result.Origin;
import bench.core.result.Phase;
import bench.core.result.Verdict;
import bench.core.summary.Measurement;
import bench.core.verdict.Diagnosis;
import bench.core.verdict.Results;
import bench.core.verdict.Settling;
import bench.core.workload.Oracle.Output;
import bench.core.workload.PipelineWorkload;
import bench.core.workload.ReadWorkload;
import bench.core.workload.Workload;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several groups, and readers that keep to no order. */
class GroupsLedgerTest {
    private static Ledger ledger(int groups, boolean shared, Workload workload) {
        Ledger ledger = new Ledger(
                new LedgerSetup(1, 1000, true, true, true, workload, groups, shared, Duration.ZERO, Optional.empty()),
                Recorder.NONE);
        ledger.beginStep(Phase.MEASURE, T0);
        return ledger;
    }

    /** One a millisecond, each committed after 100 µs. */
    private static void send(Ledger ledger, int messages) {
        for (int count = 0; count < messages; count++) {
            long seq = ledger.sends();
            ledger.sent(seq, 0, at(seq), at(seq), 42);
            ledger.committed(0, seq + 1, at(seq) + 100);
            ledger.acked(seq, seq, at(seq) / 1000, at(seq) + 200);
        }
    }

    private static long at(long seq) {
        return T0 + seq * 1000;
    }

    private static void read(Ledger ledger, long seq, int group, long afterCommitMicros) {
        ledger.read(seq * ledger.setup().groups() + group, 0, seq, at(seq) / 1000, at(seq) + 100 + afterCommitMicros);
    }

    private static Measurement finish(Ledger ledger) {
        ledger.finish(true);
        return Script.measurement(ledger);
    }

    private static String verdict(Measurement measured) {
        return Verdict.of(Diagnosis.of(Settling.DONE, measured)).summary();
    }

    @Test
    void whatOneGroupReadsTwiceDoesNotMakeUpForWhatAnotherSkips() {
        Ledger ledger = ledger(3, false, new ReadWorkload());
        send(ledger, 10);
        for (long seq = 0; seq < 10; seq++) {
            read(ledger, seq, 0, 300);
            if (seq != 4) {
                read(ledger, seq, 1, 500);
            }
            if (seq < 8) {
                read(ledger, seq, 2, 900);
            }
        }
        read(ledger, 4, 0, 7000);

        assertThat(ledger.outstanding().caughtUp()).isFalse();
        Measurement measured = finish(ledger);

        assertThat(measured.counts()).isEqualTo(new Counts(10, 10, 0, 27, 2, 1, 1, 0, List.of(27L)));
        assertThat(measured.details().all(Details.GroupFigures.class))
                .extracting("group", "read", "unread", "missing", "duplicate", "spans.commit-read.max")
                .containsExactly(
                        tuple(1, 10L, 0L, 0L, 1L, 0.3), tuple(2, 9L, 0L, 1L, 0L, 0.5), tuple(3, 8L, 2L, 0L, 0L, 0.9));
        assertThat(Stream.of("commit-read", "sent-ack")
                        .map(span -> measured.spans().get(span).count()))
                .containsExactly(27L, 10L);
    }

    @Test
    void groupThatFallsBehindIsNotHiddenByThoseThatKeepUp() {
        Ledger ledger = ledger(16, false, new ReadWorkload());
        send(ledger, 5000);
        for (long seq = 0; seq < 5000; seq++) {
            for (int group = 0; group < 16; group++) {
                read(ledger, seq, group, group == 9 ? 300 + seq * 100 : 300);
            }
        }

        assertThat(verdict(finish(ledger))).isEqualTo("suspect (saturated)");
    }

    @Test
    void objectiveIsMissedIfOneGroupMissesIt() {
        Ledger ledger = ledger(16, false, new ReadWorkload());
        send(ledger, 100);
        IntStream.range(0, 16 * 100)
                .forEach(delivery -> read(ledger, delivery / 16, delivery % 16, delivery % 16 == 3 ? 500_000 : 300));
        Measurement measured = finish(ledger);
        Origin origin = new Origin(
                "run", "", "client", 1, "", Map.of(), Map.of("expect", List.of("due-read.p90<5ms")), Map.of());

        assertThat(measured.spans().get("due-read").p90()).isLessThan(1);
        assertThat(Results.of(origin, Settling.DONE, measured).objectives())
                .extracting("met", "value")
                .containsExactly(tuple(false, 500.1));
    }

    @Test
    void moreGroupsAreNoMoreSamples() {
        Ledger ledger = ledger(16, false, new ReadWorkload());
        send(ledger, 200);
        IntStream.range(0, 16 * 200).forEach(delivery -> read(ledger, delivery / 16, delivery % 16, 300));

        assertThat(verdict(finish(ledger))).isEqualTo("suspect (few-samples)");
    }

    @Test
    void eachGroupOwesItsOwnOutput() {
        Ledger ledger = ledger(2, false, new PipelineWorkload());
        send(ledger, 1);
        read(ledger, 0, 0, 300);
        read(ledger, 0, 1, 300);
        ledger.output(new Output(0, 42), 0, at(1));
        ledger.output(new Output(0, 42), 0, at(2));

        assertThat(ledger.outstanding().outputsDue()).isEqualTo(1);
        assertThat(finish(ledger).details().find(Details.OutputCounts.class).orElseThrow())
                .isEqualTo(new Details.OutputCounts(1, 0, 1, 0, 1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void lastOffsetIsNotTheEndForReadersThatKeepNoOrder(boolean declared) {
        Ledger ledger = ledger(1, declared, new ReadWorkload());
        send(ledger, 4);
        (declared ? LongStream.of(0, 1, 3) : LongStream.of(1, 0, 3)).forEach(seq -> read(ledger, seq, 0, 5000));

        assertThat(ledger.outstanding().caughtUp()).isFalse();
        assertThat(finish(ledger).counts())
                .extracting("read", "unread", "missing")
                .containsExactly(3L, 1L, 0L);
    }

    @Test
    void recordThatAShareGroupNeverDeliversIsMissingOnceItsLockHasLongEnded() {
        Ledger ledger = ledger(1, true, new ReadWorkload());
        send(ledger, 2);
        read(ledger, 1, 0, 300);

        ledger.advance(T0 + 59_000_000);
        assertThat(ledger.outstanding().caughtUp()).isFalse();
        assertThat(ledger.outstanding().readsToTheEnd()).as("silence is a hang").isFalse();
        ledger.advance(T0 + 61_000_000);
        assertThat(ledger.outstanding().caughtUp()).isTrue();
        assertThat(verdict(finish(ledger))).startsWith("invalid (missing");
    }

    @Test
    void longBacklogIsNoReasonToGiveUpOnARecordThatWasOvertakenJustNow() {
        Ledger ledger = ledger(1, true, new ReadWorkload());
        send(ledger, 4);
        for (long pair = 0; pair < 2; pair++) {
            long late = 100_000_000 * (pair + 1);
            read(ledger, 2 * pair + 1, 0, late);
            ledger.advance(T0 + late + 10_000);
            read(ledger, 2 * pair, 0, late + 20_000);
        }

        assertThat(finish(ledger).counts())
                .extracting("read", "unread", "missing")
                .containsExactly(4L, 0L, 0L);
    }

    /** A plain list of the true latencies is the oracle. */
    @Property(tries = 60, seed = "14")
    void anyOrderOfReadsGivesTheTrueFiguresAndNothingUnreadIsTrimmed(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 5) int groups,
            @ForAll @IntRange(min = 1, max = 400) int window) {
        int messages = 3000;
        Random random = new Random(seed);
        Ledger ledger = ledger(groups, true, new ReadWorkload());
        send(ledger, messages);
        long[] truth = random.longs((long) messages * groups, 0, window * 1000L).toArray();
        TreeSet<Integer> unread =
                IntStream.range(0, truth.length).boxed().collect(Collectors.toCollection(TreeSet::new));

        for (int delivery : unread.stream()
                .sorted(Comparator.comparingLong(index -> at(index / groups) + truth[index]))
                .toList()) {
            assertThat(ledger.outstanding().caughtUp()).isFalse();
            assertThat(ledger.outstanding().doneOffset(0)).isLessThanOrEqualTo(unread.first() / groups);
            read(ledger, delivery / groups, delivery % groups, truth[delivery]);
            unread.remove(delivery);
            ledger.advance(at(delivery / groups) + truth[delivery]);
        }

        assertThat(ledger.outstanding().caughtUp()).isTrue();
        assertThat(ledger.outstanding().doneOffset(0)).isEqualTo(messages - 2);
        Measurement measured = finish(ledger);
        assertThat(measured.counts())
                .extracting("read", "unread", "missing", "duplicate")
                .containsExactly((long) truth.length, 0L, 0L, 0L);
        assertThat(measured.spans().get("commit-read").mean())
                .isCloseTo(
                        Arrays.stream(truth).average().orElseThrow() / 1000,
                        org.assertj.core.api.Assertions.within(1e-6));
        assertThat(measured.details().find(Breakdown.class).orElseThrow().parts())
                .containsKey("fetch + catch-up");
        assertThat(verdict(measured)).doesNotContain("reordered");
    }
}
