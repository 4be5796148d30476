package bench.core.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.statistics.inference.MannWhitneyUTest;
import org.junit.jupiter.api.Test;

class RankTestTest {
    @Property(tries = 100, seed = "1")
    void withoutTiesItAgreesWithTheLibrarysExactTest(
            @ForAll long seed, @ForAll @IntRange(min = 2, max = 12) int m, @ForAll @IntRange(min = 2, max = 12) int n) {
        Random random = new Random(seed);
        double[] a = random.doubles(m).toArray();
        double[] b = random.doubles(n, 0.2, 1.2).toArray();
        assertThat(RankTest.pValue(a, b))
                .isCloseTo(MannWhitneyUTest.withDefaults().test(a, b).getPValue(), within(1e-9));
    }

    /** Tries every split of the values, and counts pairs, not ranks. */
    @Property(tries = 100, seed = "2")
    void withTiesItAgreesWithBruteForce(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 6) int m, @ForAll @IntRange(min = 1, max = 6) int n) {
        double[] all = new Random(seed).ints(m + n, 0, 3).asDoubleStream().toArray();
        IntUnaryOperator imbalance = split -> Math.abs(IntStream.range(0, all.length)
                .filter(i -> (split >> i & 1) == 1)
                .map(i -> IntStream.range(0, all.length)
                        .filter(j -> (split >> j & 1) == 0)
                        .map(j -> Double.compare(all[i], all[j]))
                        .sum())
                .sum());
        int observed = imbalance.applyAsInt((1 << m) - 1);
        double expected = IntStream.range(0, 1 << all.length)
                .filter(split -> Integer.bitCount(split) == m)
                .map(split -> imbalance.applyAsInt(split) >= observed ? 1 : 0)
                .average()
                .orElseThrow();
        assertThat(RankTest.pValue(Arrays.copyOf(all, m), Arrays.copyOfRange(all, m, m + n)))
                .isCloseTo(expected, within(1e-9));
    }

    @Test
    void moreTestsNeedMoreForks() {
        assertThat(IntStream.of(1, 2, 7, 24).map(RankTest::forksNeeded)).containsExactly(4, 5, 6, 7);
        assertThat(RankTest.holm(new double[] {0.04, 0.01, 0.03}))
                .containsExactly(new double[] {0.06, 0.03, 0.06}, within(1e-12));
    }

    @Test
    void confidenceIntervalNeedsSixForks() {
        assertThat(Median.of(new double[] {5, 4, 3, 2, 1})).isEqualTo(new Median(3, null, null));
        assertThat(Median.of(new double[] {6, 5, 4, 3, 2, 1})).isEqualTo(new Median(3.5, 1.0, 6.0));
        assertThat(Median.of(IntStream.rangeClosed(1, 20).asDoubleStream().toArray()))
                .isEqualTo(new Median(10.5, 6.0, 15.0));
    }
}
