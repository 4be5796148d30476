package bench.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import bench.core.result.Answers;
import bench.core.result.Finding;
import bench.core.result.OffsetCommits;
import bench.core.result.Phase;
import bench.core.result.SpanStats;
import bench.core.result.TopicFigures;
import bench.core.spec.InputTopics;
import bench.core.spec.TopicRoles;
import bench.core.summary.Summary;
import bench.core.workload.JobWorkload;
import bench.core.workload.Oracle;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Known answers for a chain with a dead-letter topic, and for a job that is timed to its commits. */
class TopicBookTest {
    private static final InputTopics INPUTS = new InputTopics(List.of("a", "b"), 1);

    private static Ledger ledger(bench.api.Workload kind, Recorder recorder) {
        Ledger ledger = new Ledger(
                new LedgerSetup(
                        2,
                        1000,
                        false,
                        false,
                        true,
                        new JobWorkload(kind, false, Duration.ofSeconds(5)),
                        1,
                        false,
                        Duration.ZERO,
                        Optional.empty()),
                recorder);
        ledger.beginStep(Phase.MEASURE, 1_000_000);
        return ledger;
    }

    private static long send(Ledger ledger, long seq, int partition) {
        long atMicros = 1_000_000 + 10_000 * seq;
        ledger.sent(seq, partition, atMicros, atMicros, 0);
        ledger.acked(seq, seq, 0, atMicros + 100);
        return atMicros;
    }

    @Test
    void hopsAddUpAndDeadLettersAreInNoFigureButTheirOwn() {
        TopicBook book = new TopicBook(
                INPUTS,
                new TopicRoles(INPUTS.names(), List.of(), List.of("via"), List.of("out"), List.of("dead")),
                false);
        Ledger ledger = ledger(bench.api.Workload.PIPELINE, book);
        for (long seq = 0; seq < 100; seq++) {
            long sentMicros = send(ledger, seq, (int) (seq % 2));
            book.seen(new Sighting(seq, "via", 0, seq, sentMicros + 500));
            if (seq % 10 == 0) {
                book.seen(new Sighting(seq, "dead", 0, seq, sentMicros + 600));
                ledger.deadLetter(new Oracle.Output(seq, 0), sentMicros + 600);
            } else {
                book.seen(new Sighting(seq, "out", 0, seq, sentMicros + 2000));
                ledger.output(new Oracle.Output(seq, 0), Delivery.UNKNOWN, sentMicros + 2000);
                ledger.deadLetter(new Oracle.Output(seq, 0), sentMicros + 3000);
            }
        }
        ledger.finish(true);

        assertThat(book.figures())
                .extracting(
                        TopicFigures::topic,
                        TopicFigures::count,
                        own -> own.latency().mean(),
                        own -> own.hop() == null ? null : own.hop().mean())
                .containsExactly(
                        tuple("a", 50L, 2.0, null),
                        tuple("b", 50L, 2.0, null),
                        tuple("via", 100L, 0.5, 0.5),
                        tuple("out", 90L, 2.0, 1.5),
                        tuple("dead", 10L, 0.6, 0.1));
        Summary summary = ledger.summary();
        assertThat(summary.details).contains(new Answers(90, 10));
        assertThat(summary.counts().missing()).isZero();
        assertThat(summary.total.stats().get("sent-seen"))
                .extracting(SpanStats::count, SpanStats::min)
                .containsExactly(90L, 2.0);
        book.forgetBefore(50);
        assertThat(book.doneOffset("via", 0)).isEqualTo(49);
    }

    @Test
    void viaThatIsWrittenAfterTheOutputIsCountedOnceAndTimedInFull() {
        TopicBook book = new TopicBook(
                INPUTS, new TopicRoles(INPUTS.names(), List.of(), List.of("audit"), List.of("out"), List.of()), false);
        Ledger ledger = ledger(bench.api.Workload.PIPELINE, book);
        for (long seq = 0; seq < 100; seq++) {
            long sentMicros = send(ledger, seq, 0);
            book.seen(new Sighting(seq, "out", 0, seq, sentMicros + 1000));
            ledger.output(new Oracle.Output(seq, 0), Delivery.UNKNOWN, sentMicros + 1000);
            if (seq % 2 == 0) {
                ledger.advance(sentMicros + 1000);
                book.forgetBefore(seq + 1);
            }
            book.seen(new Sighting(seq, "audit", 0, 2 * seq, sentMicros + 2000));
            book.seen(new Sighting(seq, "audit", 0, 2 * seq + 1, sentMicros + 5000));
        }
        ledger.finish(true);

        assertThat(book.figures().get(2))
                .extracting(
                        TopicFigures::topic,
                        TopicFigures::count,
                        own -> own.latency().mean())
                .containsExactly("audit", 100L, 2.0);
    }

    /** Inputs are 10 ms apart, and the job needs 1 ms after the last of each commit. */
    @ParameterizedTest
    @CsvSource({"1, 0, false", "10, 45, true"})
    void commitsOnATimerAreCoarseAndThoseOfEachRecordAreNot(int each, double slackMillis, boolean coarse) {
        CommitSpacing spacing = new CommitSpacing(2);
        Ledger ledger = ledger(bench.api.Workload.READ, spacing);
        for (long seq = 0; seq < 100; seq++) {
            long sentMicros = send(ledger, seq, 0);
            ledger.read(seq, 0, seq, Delivery.UNKNOWN, sentMicros + 10_000 * (each - 1 - seq % each) + 1000);
        }
        ledger.finish(true);
        Summary summary = ledger.summary();

        spacing.addTo(summary);

        assertThat(summary.details).contains(new OffsetCommits(100 / each, each, slackMillis));
        assertThat(summary.findings.stream().anyMatch(finding -> finding.is(Finding.Kind.COARSE)))
                .isEqualTo(coarse);
    }

    @Test
    void timerShowsAlthoughEachPartitionHasOneInputInACommit() {
        CommitSpacing spacing = new CommitSpacing(2);
        Ledger ledger = ledger(bench.api.Workload.READ, spacing);
        for (long seq = 0; seq < 100; seq++) {
            int partition = (int) (seq % 2);
            long sentMicros = send(ledger, seq, partition);
            ledger.read(seq, partition, seq, Delivery.UNKNOWN, sentMicros + 10_000L * (1 - partition) + 1000);
        }
        ledger.finish(true);
        Summary summary = ledger.summary();

        spacing.addTo(summary);

        assertThat(summary.details).contains(new OffsetCommits(100, 1, 5));
        assertThat(summary.findings).anyMatch(finding -> finding.is(Finding.Kind.COARSE));
    }

    @ParameterizedTest
    @CsvSource({"audit, false", "priced, true"})
    void secondRecordOfAnInputIsAFanOutIfItIsInAnotherTopic(String second, boolean fansOut) {
        TopicBook book = new TopicBook(
                INPUTS,
                new TopicRoles(INPUTS.names(), List.of(), List.of(), List.of("audit", "priced"), List.of()),
                false);
        book.seen(new Sighting(0, "audit", 0, 0, 100));
        book.forgetBefore(1);
        book.seen(new Sighting(0, second, 0, 1, 500_000));

        assertThat(book.fanOut().isPresent()).isEqualTo(fansOut);
    }
}
