package bench.core.ledger;

import bench.core.result.Span;
import bench.core.result.SpanStats;
import org.HdrHistogram.Histogram;

/** The samples of one span: a histogram, with the exact figures beside it. */
final class SpanTally {
    private final Span span;
    private final Histogram histogram;
    private long negative;
    private long sumMicros;
    private long minMicros = Long.MAX_VALUE;
    private long maxMicros = Long.MIN_VALUE;

    SpanTally(Span span, int digits) {
        this.span = span;
        this.histogram = new Histogram(digits);
    }

    void record(long micros) {
        histogram.recordValue(Math.max(0, micros));
        negative += micros < 0 ? 1 : 0;
        sumMicros += micros;
        minMicros = Math.min(minMicros, micros);
        maxMicros = Math.max(maxMicros, micros);
    }

    void add(SpanTally other) {
        histogram.add(other.histogram);
        negative += other.negative;
        sumMicros += other.sumMicros;
        minMicros = Math.min(minMicros, other.minMicros);
        maxMicros = Math.max(maxMicros, other.maxMicros);
    }

    void reset() {
        histogram.reset();
        negative = 0;
        sumMicros = 0;
        minMicros = Long.MAX_VALUE;
        maxMicros = Long.MIN_VALUE;
    }

    Span span() {
        return span;
    }

    boolean isEmpty() {
        return histogram.getTotalCount() == 0;
    }

    Histogram histogram() {
        return histogram;
    }

    SpanStats stats() {
        return SpanStats.of(
                span, histogram, negative, minMicros, (double) sumMicros / histogram.getTotalCount(), maxMicros);
    }
}
