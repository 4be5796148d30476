package bench.core.ledger.distributed;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.ledger.Recorder;
import bench.core.result.Counts;
import bench.core.result.Interval;
import bench.core.result.Phase;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.WorkerFigures;
import bench.core.summary.Count;
import bench.core.summary.Measurement;
import bench.core.summary.Summary;
import bench.core.summary.Tally;
import bench.core.summary.Vitals;
import bench.core.value.Rate;
import bench.core.verdict.Diagnosis;
import bench.core.verdict.Settling;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two load workers and two readers, with real ledgers on scripted times. Reader 0 has partitions 0 and 1, and reader 1 has partition 2. */
class MergedLedgerTest {
    private static final long START = 100_000_000;
    private static final int EACH = 3000;

    private final Numbering numbering = new Numbering(2, 3);
    private final MergedLedger.Setup setup =
            new MergedLedger.Setup(numbering, 2, true, true, false, true, Span.APPEND_READ);
    private final List<OpenSeconds> openSeconds =
            Stream.generate(() -> new OpenSeconds(100)).limit(4).toList();
    private final List<LoadLedger> loads =
            List.of(new LoadLedger(setup, 0, openSeconds.get(0)), new LoadLedger(setup, 1, openSeconds.get(1)));
    private final List<ReadLedger> readers =
            List.of(new ReadLedger(setup, 0, openSeconds.get(2)), new ReadLedger(setup, 0, openSeconds.get(3)));

    private final long[] gapMicros = {1000, 1000};

    private interface Reading {
        /** Returns the readers that read a message, once for each time. */
        List<Integer> by(int worker, int seq, int usualReader);
    }

    /** Each worker sends a message every millisecond. */
    private Measurement play(LongBinaryOperator latencyMicros, Reading reading) {
        loads.forEach(load -> load.beginStep(Phase.MEASURE, START));
        readers.forEach(reader -> reader.beginMeasurement(START));
        long[] offsets = new long[3];
        for (int seq = 0; seq < EACH; seq++) {
            for (int worker = 0; worker < 2; worker++) {
                int partition = seq % 3;
                long due = START + seq * gapMicros[worker] + worker * 500L;
                long number = numbering.number(numbering.lane(worker, partition), true, seq / 3);
                long offset = offsets[partition]++;
                loads.get(worker).sent(seq, partition, due, due + 10, number);
                loads.get(worker).acked(seq, offset, (due + 20) / 1000, due + 110);
                for (int reader : reading.by(worker, seq, partition / 2)) {
                    readers.get(reader)
                            .read(
                                    number,
                                    partition,
                                    offset,
                                    (due + 20) / 1000,
                                    due,
                                    due + latencyMicros.applyAsLong(partition, seq));
                }
            }
        }
        MergedLedger merged = new MergedLedger(setup, 100, Recorder.NONE);
        merged.beginStep(Phase.MEASURE, START);
        for (int worker = 0; worker < 4; worker++) {
            for (int second = 0; second < 10; second++) {
                merged.take(
                        worker, openSeconds.get(worker).close(Long.MAX_VALUE).orElseThrow());
            }
        }
        Reconciliation accounts = new Reconciliation(
                setup,
                loads.stream().map(LoadLedger::account).toList(),
                readers.stream().map(reader -> reader.account(true)).toList());
        merged.settle(accounts);
        Summary step = merged.summary();
        for (int index = 0; index < 4; index++) {
            Tally own = merged.tallyOf(index);
            step.details.add(new WorkerFigures(
                    (index < 2 ? "load-" : "reader-") + (index % 2 + 1),
                    null,
                    own.get(Count.SENT),
                    own.get(Count.ACKED),
                    0,
                    own.get(Count.READ),
                    own.get(Count.UNREAD),
                    own.get(Count.MISSING),
                    own.get(Count.DUPLICATE),
                    0,
                    0,
                    0,
                    null));
        }
        return Measurement.of(
                new Measurement.Terms(Rate.of(2000), false, false), step, merged.timeline(), Vitals.NONE, "");
    }

    @Test
    void percentilesAreThoseOfAllSamplesAndNoMeanOfTheWorkers() {
        Measurement measured =
                play((partition, seq) -> partition == 2 ? 100_000 : 1000, (worker, seq, reader) -> List.of(reader));

        assertThat(measured.counts())
                .isEqualTo(new Counts(6000, 6000, 0, 6000, 0, 0, 0, 0, List.of(2000L, 2000L, 2000L)));
        SpanStats due = measured.spans().get("due-read");
        assertThat(List.of(due.p50(), due.p90(), due.mean())).containsExactly(1.0, 100.0, 34.0);
        assertThat(measured.spans()).containsOnlyKeys("append-read", "due-read", "due-sent", "sent-ack");
        assertThat(measured.achievedRate()).isEqualTo(2000);
        assertThat(measured.latencies().intervals()).extracting(Interval::sent).containsExactly(2000L, 2000L, 2000L);
        assertThat(measured.latencies().partitions())
                .extracting(own -> own.latency().p50())
                .containsExactly(1.0, 1.0, 100.0);
        assertThat(measured.details().all(WorkerFigures.class))
                .extracting(WorkerFigures::read)
                .containsExactly(3000L, 3000L, 4000L, 2000L);
        assertThat(measured.strain().growth()).isEmpty();
    }

    @Test
    void rateIsTheSumOfTheWorkersOwnThoughOneEndsEarly() {
        gapMicros[1] = 500;

        assertThat(play((partition, seq) -> 1000, (worker, seq, reader) -> List.of(reader))
                        .achievedRate())
                .isEqualTo(3000);
    }

    @Test
    void lossAndRepeatsDoNotCancelAndAreLaidAtTheirWorkers() {
        Measurement measured = play(
                (partition, seq) -> 1000,
                (worker, seq, reader) -> worker == 0 && (seq == 7 || seq == EACH - 1)
                        ? List.of()
                        : worker == 1 && seq == 8
                                ? List.of(reader, reader)
                                : worker == 1 && seq == 9 ? List.of(0, 1) : List.of(reader));

        assertThat(measured.details().all(WorkerFigures.class).subList(0, 2))
                .extracting(worker -> List.of(worker.read(), worker.missing(), worker.duplicate()))
                .containsExactly(List.of(2998L, 2L, 0L), List.of(3000L, 0L, 2L));
        assertThat(measured.counts().unread()).isZero();
        assertThat(Diagnosis.of(Settling.DONE, measured))
                .anyMatch(finding -> finding.message().contains("1 of them were by another instance"));
    }

    @Test
    void readerThatIsBehindLeavesMessagesUnreadAndNotMissing() {
        Measurement measured = play(
                (partition, seq) -> partition == 2 ? seq * 1000L : 1000,
                (worker, seq, reader) -> (reader == 1 && seq >= 2700) || seq == 3 ? List.of() : List.of(reader));

        assertThat(measured.counts().unread()).isEqualTo(200);
        assertThat(measured.counts().missing()).isEqualTo(2);
        assertThat(measured.strain().growth())
                .hasValueSatisfying(growth -> assertThat(growth.micros()).isGreaterThan(1_500_000));
    }

    @Test
    void secondIsSentOnlyAfterItsLastSamplesHadTimeToCome() {
        OpenSeconds own = openSeconds.get(0);
        own.at(START + 999_999, true).add(Count.READ, 1);

        assertThat(own.close(START + 1_300_000)).isEmpty();
        assertThat(own.close(START + 1_400_000)
                        .orElseThrow()
                        .measured()
                        .counts()
                        .getOrDefault(Count.READ, 0L))
                .isEqualTo(1);
        own.at(START + 5, true).add(Count.READ, 1);
        assertThat(own.close(START + 2_400_000)
                        .orElseThrow()
                        .measured()
                        .counts()
                        .getOrDefault(Count.READ, 0L))
                .isEqualTo(1);
    }
}
