package bench.core.stats;

import bench.core.result.SpanStats;
import bench.core.result.Statistic;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * What a file says about one span, in milliseconds. What it does not say is absent.
 *
 * @param count 0 if unknown
 * @param histogram as in {@link SpanStats}
 * @param quantiles milliseconds by percentile, from a file that has these and no histogram
 * @param caveat what a reader must know about another tool's figures; empty for ours
 */
public record Figures(
        long count,
        Map<Statistic, Double> values,
        @Nullable String histogram,
        NavigableMap<Double, Double> quantiles,
        String caveat) {
    public static Figures of(long count, Map<Statistic, Double> values) {
        return of(count, values, "");
    }

    public static Figures of(long count, Map<Statistic, Double> values, String caveat) {
        return new Figures(count, values, null, Collections.emptyNavigableMap(), caveat);
    }

    static Figures of(SpanStats span) {
        return new Figures(span.count(), Statistic.of(span), span.histogram(), Collections.emptyNavigableMap(), "");
    }
}
