package bench.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import bench.core.result.Block;
import bench.core.result.Breakdown;
import bench.core.result.Counts;
import bench.core.result.Details;
import bench.core.result.Phase;
import bench.core.result.SpanStats;
import bench.core.summary.Measurement;
import bench.core.workload.Oracle.Output;
import bench.core.workload.PipelineWorkload;
import bench.core.workload.ReadWorkload;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
    private static final Offset<Double> MICROSECOND = within(0.001);

    @Test
    void everySpanIsTheDifferenceOfItsEnds() {
        Map<String, SpanStats> spans =
                Script.measuring(3).steady(0, 3000, i -> 400).finish().spans();
        Map.of(
                        "commit-read",
                        0.25,
                        "due-read",
                        0.42,
                        "sent-read",
                        0.4,
                        "due-sent",
                        0.02,
                        "sent-commit",
                        0.15,
                        "sent-ack",
                        0.25)
                .forEach((span, millis) -> assertThat(spans.get(span))
                        .extracting("min", "mean", "p50", "p999", "max")
                        .containsOnly(millis));
    }

    @Test
    void appendReadIsWholeMillisecondsWithAnUnbiasedMean() {
        SpanStats span =
                Script.measuring(1).steady(0, 3000, i -> 400).finish().spans().get("append-read");
        assertThat(span.mean()).isCloseTo(0.3, MICROSECOND);
        assertThat(span).extracting("p50", "p99").containsExactly(0.0, 1.0);
    }

    @Test
    void breakdownAllowsForTheHalfTickAndAddsUp() {
        Breakdown parts = Script.measuring(1)
                .steady(0, 3000, i -> 400)
                .finish()
                .details()
                .find(Breakdown.class)
                .orElseThrow();
        assertThat(parts.publish()).isCloseTo(0.1, MICROSECOND);
        assertThat(parts.commit()).isCloseTo(0.05, MICROSECOND);
        assertThat(parts.catchUp()).isZero();
        assertThat(parts.fetch()).isCloseTo(0.25, MICROSECOND);
    }

    @Test
    void fetchEndsAtThePartitionsFirstReadAndTheRestIsCatchUp() {
        Script script = Script.measuring(1);
        script.send(0, 10_150).run();
        script.send(1000, 10_350).run();
        script.send(10_100, 10_950).run();

        Breakdown parts = script.finish().details().find(Breakdown.class).orElseThrow();

        assertThat(parts.fetch()).isCloseTo((10 + 9 + 0.1) / 3, MICROSECOND);
        assertThat(parts.catchUp()).isCloseTo((0 + 0.2 + 0.6) / 3, MICROSECOND);
    }

    @Test
    void olderResultShowsOnlyTheSumOfFetchAndCatchUp() {
        assertThat(new Breakdown(1, 2.0, 3.0, 4.0, null, null, null, null, "").parts())
                .isEqualTo(Map.of("publish", 1.0, "commit", 2.0, "fetch + catch-up", 7.0));
    }

    @Test
    void pipelineWithNoScheduleAndNoBrokerTimesStillEndsAtItsOutput() {
        Ledger ledger = new Ledger(Script.setup(1, 10, false, false, false, new PipelineWorkload()), Recorder.NONE);
        ledger.beginStep(Phase.MEASURE, 0);
        ledger.sent(0, 0, Delivery.UNKNOWN, 1000, 42);
        ledger.acked(0, 0, 1, 1600);
        ledger.read(0, 0, 0, 1, 2000);
        ledger.output(new Output(0, 42), Delivery.UNKNOWN, 9500);
        ledger.finish(true);

        assertThat(ledger.setup().headline().label()).isEqualTo("sent-seen");
        assertThat(Script.measurement(ledger).spans().get("sent-seen").max()).isEqualTo(8.5);
    }

    @Test
    void outputThatComesTooLateIsMissingAndNoDuplicate() {
        Ledger ledger = new Ledger(Script.setup(1, 10, false, false, false, new PipelineWorkload()), Recorder.NONE);
        ledger.beginStep(Phase.MEASURE, 0);
        for (long seq = 0; seq < 2; seq++) {
            ledger.sent(seq, 0, Delivery.UNKNOWN, 1000, 42);
            ledger.acked(seq, seq, 1, 1600);
            ledger.read(seq, 0, seq, 1, 2000);
        }
        ledger.output(new Output(1, 42), 6, 9500);
        ledger.advance(10_000);
        ledger.advance(31_000_000);
        ledger.output(new Output(0, 42), 6, 32_000_000);
        ledger.finish(true);

        assertThat(Script.measurement(ledger).details().find(Details.OutputCounts.class))
                .contains(new Details.OutputCounts(1, 0, 1, 0, 0));
    }

    @Test
    void withoutCommitsTheirSpansAreAbsentAndThePartsMerged() {
        Measurement step = new Script(1, false, Recorder.NONE)
                .begin(Phase.MEASURE, 0)
                .steady(0, 1000, i -> 400)
                .finish();
        assertThat(step.spans()).doesNotContainKeys("commit-read", "sent-commit");
        assertThat(step.details().find(Breakdown.class).orElseThrow().parts())
                .containsOnlyKeys("publish", "commit + catch-up + fetch");
    }

    @Test
    void batchingIsCountedForEachMessageAndNotForEachBatch() {
        Breakdown parts = new Breakdown(25, 0.0, 0.0, 0.0, null, null, null, null, "").withQueueTime(4000, 100, 4000);
        assertThat(parts.batchQueueTime()).isEqualTo(40);
        assertThat(parts.produce()).isCloseTo(20.5, MICROSECOND);
    }

    @Test
    void negativeSampleGoesInBucketZeroButStaysExactBesideIt() {
        SpanStats span = Script.measuring(1)
                .steady(0, 3, i -> i < 2 ? 50 : 650)
                .finish()
                .spans()
                .get("commit-read");
        assertThat(span).extracting("count", "negative", "min", "p50", "mean").containsExactly(3L, 2L, -0.1, 0.0, 0.1);
    }

    @Test
    void seventySecondsFit() {
        SpanStats span = Script.measuring(1)
                .steady(0, 10, i -> 70_000_000)
                .finish()
                .spans()
                .get("sent-read");
        assertThat(span).extracting("p50", "max").containsOnly(70_000.0);
    }

    @Test
    void passedOverIsMissingNotReachedIsUnreadAndTheFirstReadCounts() {
        Script script = Script.measuring(1);
        List<Runnable> reads = LongStream.range(0, 5)
                .mapToObj(i -> script.send(i * 1000, i * 1000 + 400))
                .toList();
        IntStream.of(0, 2, 2, 3).forEach(index -> reads.get(index).run());
        script.ledger.advance(Script.T0);
        script.ledger.read(0, 0, 0, 0, Script.T0 + 9_000_000);
        Measurement step = script.finish();
        assertThat(step.counts()).isEqualTo(new Counts(5, 5, 0, 3, 1, 1, 2, 0, List.of(3L)));
        assertThat(step.spans().get("sent-read").max()).isEqualTo(0.4);
    }

    @Test
    void lateReadIsReorderedAndNotMissing() {
        Script script = Script.measuring(1);
        Runnable first = script.send(0, 5000);
        script.send(1000, 1400).run();
        script.ledger.advance(Script.T0 + 2000);
        first.run();
        assertThat(script.finish().counts()).isEqualTo(new Counts(2, 2, 0, 2, 0, 0, 0, 1, List.of(2L)));
    }

    @Test
    void failedSendIsNeitherAckedNorMissing() {
        Script script = Script.measuring(1);
        script.ledger.sent(0, 0, Delivery.UNKNOWN, Script.T0, 0);
        script.ledger.failed(0);
        assertThat(script.finish().counts()).isEqualTo(new Counts(1, 0, 1, 0, 0, 0, 0, 0, List.of(0L)));
    }

    @Test
    void withAcksZeroThereIsNoAckInstant() {
        Script script = Script.measuring(1);
        script.ledger.sent(0, 0, Delivery.UNKNOWN, Script.T0, 0);
        script.ledger.acked(0, -1, 0, Script.T0 + 10);
        script.ledger.committed(0, 8, Script.T0 + 100);
        script.ledger.read(0, 0, 7, Script.T0 / 1000, Script.T0 + 300);
        assertThat(script.finish().spans()).containsOnlyKeys("commit-read", "append-read", "sent-read", "sent-commit");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void outputIsMatchedWhicheverComesFirstAndChecked(boolean drained) {
        Ledger ledger = new Ledger(Script.setup(1, 10, true, true, true, new PipelineWorkload()), Recorder.NONE);
        ledger.beginStep(Phase.MEASURE, 0);
        for (long seq = 0; seq < 3; seq++) {
            ledger.sent(seq, 0, 900, 1000, 42);
        }
        ledger.output(new Output(0, 42), 6, 9500);
        ledger.committed(0, 3, 1500);
        for (long seq = 0; seq < 3; seq++) {
            ledger.acked(seq, seq, 1, 1600);
            ledger.read(seq, 0, seq, 1, 2000);
        }
        ledger.output(new Output(1, 43), 6, 9500);
        ledger.advance(10_000);
        ledger.output(new Output(0, 42), 70, 99_000);
        ledger.finish(drained);
        Measurement step = Script.measurement(ledger);
        assertThat(step.details().find(Details.OutputCounts.class))
                .contains(new Details.OutputCounts(2, drained ? 0 : 1, drained ? 1 : 0, 1, 1));
        assertThat(Stream.of("append-output", "append-seen", "commit-seen", "due-seen")
                        .map(span -> step.spans().get(span).max()))
                .containsExactly(5.0, 8.0, 8.0, 8.6);
        assertThat(step.latencies().blocks()).containsExactly(new Block(2, 16, 8, 8));
    }

    @Test
    void missingMessageDoesNotKeepLaterOnesInMemory() {
        Script script = Script.measuring(1);
        var unused = script.send(0, 400);
        script.steady(1000, 40_000, i -> 400);
        assertThat(script.ledger.outstanding().held()).isZero();
        assertThat(script.finish().counts().missing()).isEqualTo(1);
    }

    @Test
    void warmUpIsInTheIntervalsAndInNothingElse() {
        Script script =
                new Script(2, true, Recorder.NONE).begin(Phase.WARMUP, 0).steady(0, 1400, i -> 900);
        Measurement step = script.begin(Phase.MEASURE, 1_500_000)
                .steady(1_500_000, 1500, i -> 400)
                .finish();
        assertThat(step.counts().perPartition()).containsExactly(750L, 750L);
        assertThat(step.spans().get("sent-read").max()).isEqualTo(0.4);
        assertThat(step.latencies().blocks()).extracting(Block::count).containsExactly(1000L, 500L);
        assertThat(step.latencies().intervals())
                .extracting(interval ->
                        interval.phase() + " " + interval.start() + " " + interval.sent() + " " + interval.backlog())
                .containsExactly(
                        "warmup 0.0 1000 1", "warmup 1000.0 400 0", "measure 1500.0 1000 1", "measure 2500.0 500 0");
    }

    @ParameterizedTest
    @ValueSource(longs = {5_000_000, -5_000_000, 2_345})
    void brokerWhoseClockIsOffGivesTheSameAppendRead(long aheadMicros) {
        Script script = new Script(1, false, Recorder.NONE);
        script.brokerClockAhead(aheadMicros);
        Measurement step = script.begin(Phase.WARMUP, 0)
                .steady(0, 1000, i -> 400)
                .begin(Phase.MEASURE, 2_000_000)
                .steady(2_000_000, 3000, i -> 400)
                .finish();
        Details.BrokerClock clock =
                step.details().find(Details.BrokerClock.class).orElseThrow();
        assertThat(clock.uncertainty()).isLessThan(0.13);
        assertThat(clock.correction()).isCloseTo(aheadMicros / 1000.0, within(clock.uncertainty()));
        assertThat(step.spans().get("append-read").mean()).isCloseTo(0.3, within(clock.uncertainty()));
    }

    /** Reads, acks and commits of batches arrive in a random order; a plain list of the true latencies is the oracle. */
    @Property(tries = 60, seed = "7")
    void orderOfEventsDoesNotChangeTheFigures(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 9000) int messages,
            @ForAll @IntRange(min = 1, max = 7) int batch) {
        Random random = new Random(seed);
        Ledger ledger = new Ledger(Script.setup(1, 100, true, true, false, new ReadWorkload()), Recorder.NONE);
        ledger.beginStep(Phase.MEASURE, Script.T0);
        List<Deque<Runnable>> sources = List.of(new ArrayDeque<>(), new ArrayDeque<>(), new ArrayDeque<>());
        long[] truth = new long[messages];
        for (int i = 0; i < messages; i++) {
            long seq = i;
            long lastOfBatch = Math.min(messages - 1, i / batch * batch + batch - 1);
            long commit = Script.T0 + lastOfBatch * 700 + 90;
            truth[i] = random.nextInt(2_000_000);
            long read = commit + truth[i];
            ledger.sent(seq, 0, Delivery.UNKNOWN, Script.T0 + seq * 700, 0);
            sources.get(0).add(() -> ledger.acked(seq, seq, commit / 1000, commit + 50));
            sources.get(1).add(() -> ledger.read(seq, 0, seq, commit / 1000, read));
            if (seq == lastOfBatch) {
                sources.get(2).add(() -> ledger.committed(0, seq + 1, commit));
            }
            for (int events = random.nextInt(7); events > 0; events--) {
                Optional.ofNullable(sources.get(random.nextInt(3)).poll()).ifPresent(Runnable::run);
            }
            ledger.advance(commit);
        }
        sources.forEach(source -> source.forEach(Runnable::run));
        ledger.finish(true);

        Measurement step = Script.measurement(ledger);
        SpanStats span = step.spans().get("commit-read");
        Arrays.sort(truth);
        assertThat(step.counts())
                .isEqualTo(new Counts(messages, messages, 0, messages, 0, 0, 0, 0, List.of((long) messages)));
        assertThat(span.mean()).isCloseTo(Arrays.stream(truth).average().orElseThrow() / 1000, within(1e-6));
        assertThat(span.max()).isEqualTo(truth[messages - 1] / 1000.0);
        assertThat(span.p50()).isCloseTo(truth[(messages - 1) / 2] / 1000.0, withinPercentage(0.1));
        assertThat(Block.total(step.latencies().blocks()).orElseThrow().average())
                .isCloseTo(step.spans().get("append-read").mean(), within(1e-6));
    }

    @Test
    void slicesMakeOneMeasurementWithoutTheirFillersOrTheirPauses() {
        Script script = new Script(2, true, Recorder.NONE);
        for (long at = 0; at < 3_000_000; at += 300_000) {
            script.begin(Phase.FILLER, at)
                    .steady(at, 10, i -> 9150)
                    .begin(Phase.SLICE, at + 20_000)
                    .steady(at + 20_000, 50, i -> 650)
                    .begin(Phase.FILLER, at + 70_000)
                    .steady(at + 70_000, 10, i -> 9150);
        }
        Measurement step = script.finish();
        assertThat(step.counts()).extracting("sent", "read", "missing").containsExactly(500L, 500L, 0L);
        assertThat(step.spans().get("commit-read")).extracting("count", "max").containsExactly(500L, 0.5);
        assertThat(step.achievedRate()).isEqualTo(1000.0);
    }

    @Test
    void messageThatIsDroppedAtTheEdgeOfASliceIsFound() {
        Script script = new Script(1, true, Recorder.NONE).begin(Phase.FILLER, 0);
        var unused = script.send(0, 500);
        script.begin(Phase.SLICE, 1000).steady(1000, 5, i -> 500).finish();
        assertThat(script.ledger.steps().last(Phase.FILLER).orElseThrow().lostOrGarbled())
                .isEqualTo(1);
    }
}
