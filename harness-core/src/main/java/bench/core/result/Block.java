package bench.core.result;

import bench.core.Text;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/** Whole-millisecond latencies of consecutive messages. */
public record Block(long count, long sum, long min, long max) {
    public static Block of(LongSummaryStatistics millis) {
        return new Block(millis.getCount(), millis.getSum(), millis.getMin(), millis.getMax());
    }

    public static Optional<Block> total(List<Block> blocks) {
        return blocks.stream()
                .reduce((a, b) ->
                        new Block(a.count + b.count, a.sum + b.sum, Math.min(a.min, b.min), Math.max(a.max, b.max)));
    }

    public double average() {
        return (double) sum / count;
    }

    /** The line of the text format, which begins with {@code count} for a block and {@code Total} for their total. */
    public String line(String firstWord) {
        return Text.format("%s=%d, sum=%d, min=%d, average=%f, max=%d", firstWord, count, sum, min, average(), max);
    }
}
