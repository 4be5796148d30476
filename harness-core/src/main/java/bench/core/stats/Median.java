package bench.core.stats;

import java.util.Arrays;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.jspecify.annotations.Nullable;

/** The median over forks. From six forks on, with a confidence interval of at least 95% that assumes no distribution. */
public record Median(
        double median, @Nullable Double low, @Nullable Double high) {
    public static Median of(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        int count = sorted.length;
        double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
        BinomialDistribution below = BinomialDistribution.of(count, 0.5);
        int outside = -1;
        while (below.cumulativeProbability(outside + 1) <= RankTest.ALPHA / 2) {
            outside++;
        }
        return outside < 0
                ? new Median(median, null, null)
                : new Median(median, sorted[outside], sorted[count - 1 - outside]);
    }
}
