package bench.core.ledger;

import static bench.core.ledger.Life.Field.ACK;
import static bench.core.ledger.Life.Field.APPEND_MILLIS;
import static bench.core.ledger.Life.Field.COMMIT;
import static bench.core.ledger.Life.Field.DUE;
import static bench.core.ledger.Life.Field.READ;
import static bench.core.ledger.Life.Field.SENT;
import static java.util.Objects.requireNonNull;

import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Turns the messages of one step, given in send order, into histograms: for each second, each partition and in all. */
final class StepSpans {
    /** Above this, partitions' histograms have two digits, or they would take gigabytes. */
    private static final int MAX_FINE_PARTITIONS = 256;

    private final Ledger.Setup setup;
    private final Timeline timeline;
    private final Recorder recorder;
    private final Map<Span, SpanTally> current = new EnumMap<>(Span.class);
    private final Map<Span, SpanTally> totals = new EnumMap<>(Span.class);
    private final List<SpanTally> byPartition = new ArrayList<>();
    private final List<Map<String, SpanStats>> closedSeconds = new ArrayList<>();
    private int second;

    StepSpans(Ledger.Setup setup, Timeline timeline, int firstSecond, Recorder recorder) {
        this.setup = setup;
        this.timeline = timeline;
        this.second = firstSecond;
        this.recorder = recorder;
        for (Span span : Span.values()) {
            current.put(span, new SpanTally(span, 3));
            totals.put(span, new SpanTally(span, 3));
        }
        for (int partition = 0; partition < setup.partitions(); partition++) {
            byPartition.add(new SpanTally(setup.headline(), setup.partitions() > MAX_FINE_PARTITIONS ? 2 : 3));
        }
    }

    void record(Life life, long correctionMicros) {
        if (life.get(SENT) >= timeline.get(second).endMicros) {
            closeSecond();
            second = timeline.indexOf(life.get(SENT), second);
        }
        between(Span.COMMIT_READ, life, COMMIT, READ);
        between(Span.DUE_READ, life, DUE, READ);
        between(Span.SENT_READ, life, SENT, READ);
        between(Span.DUE_SENT, life, DUE, SENT);
        between(Span.SENT_COMMIT, life, SENT, COMMIT);
        between(Span.SENT_ACK, life, SENT, ACK);
        if (life.has(APPEND_MILLIS) && life.has(READ)) {
            add(Span.APPEND_READ, life, millisSinceAppend(life, READ, correctionMicros) * 1000);
        }
    }

    /** Whole milliseconds minus whole milliseconds, both on the broker's clock: anything finer would add half a tick. */
    static long millisSinceAppend(Life life, Life.Field end, long correctionMicros) {
        return Math.floorDiv(life.get(end) + correctionMicros, 1000) - life.get(APPEND_MILLIS);
    }

    private void between(Span span, Life life, Life.Field start, Life.Field end) {
        if (life.has(start) && life.has(end)) {
            add(span, life, life.get(end) - life.get(start));
        }
    }

    private void add(Span span, Life life, long micros) {
        requireNonNull(current.get(span)).record(micros);
        if (span == setup.headline()) {
            byPartition.get(life.partition()).record(micros);
        }
    }

    void closeSecond() {
        Timeline.Second closing = timeline.get(second);
        Map<String, SpanStats> stats = new LinkedHashMap<>();
        for (SpanTally tally : current.values()) {
            if (!tally.isEmpty()) {
                stats.put(tally.span().label(), tally.stats());
                requireNonNull(totals.get(tally.span())).add(tally);
                recorder.interval(tally.span(), closing.startMicros, closing.endMicros, tally.histogram());
                tally.reset();
            }
        }
        if (!stats.isEmpty()) {
            closing.spans = stats;
            closedSeconds.add(stats);
        }
    }

    List<Map<String, SpanStats>> closedSeconds() {
        return Collections.unmodifiableList(closedSeconds);
    }

    Map<String, SpanStats> totals() {
        Map<String, SpanStats> stats = new LinkedHashMap<>();
        totals.values().stream()
                .filter(tally -> !tally.isEmpty())
                .forEach(tally -> stats.put(tally.span().label(), tally.stats().withHistogram(tally.histogram())));
        return stats;
    }

    List<Result.PartitionLatency> partitions() {
        return IntStream.range(0, byPartition.size())
                .filter(partition -> !byPartition.get(partition).isEmpty())
                .mapToObj(partition -> new Result.PartitionLatency(
                        partition, byPartition.get(partition).stats()))
                .toList();
    }
}
