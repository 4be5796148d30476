package bench.core.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.ledger.Bounds;
import bench.core.result.Finding;
import bench.core.result.SpanStats;
import bench.core.result.WorkerFigures;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkerClocksTest {
    private static Bounds around(long micros, long error) {
        return new Bounds(micros - error, micros + error);
    }

    @Test
    void farLaptopWithAWrongClockAddsNoErrorBetweenWorkersThatAgree() {
        WorkerClocks clocks = new WorkerClocks(
                List.of(around(2_010_000, 40_000), around(1_985_000, 40_000)),
                List.of(around(100, 300), around(-50, 300)));

        assertThat(clocks.offsetMicros(0)).isEqualTo(clocks.offsetMicros(1)).isBetween(1_970_000L, 2_025_000L);
        assertThat(List.of(clocks.errorMicros(0), clocks.errorMicros(1))).containsExactly(400L, 350L);
        assertThat(clocks.brokerMicros()).isEqualTo(clocks.offsetMicros(0));
    }

    @Test
    void driftOfOneWorkerWidensItsBoundAndDriftOfTheWitnessDoesNot() {
        WorkerClocks clocks = new WorkerClocks(List.of(around(0, 50), around(0, 50), around(7000, 50)), List.of());
        clocks.recheck(List.of(around(900, 50), around(900, 50), around(7900 + 400, 50)), List.of());

        assertThat(clocks.offsetMicros(2)).isEqualTo(7000);
        assertThat(IntStream.range(0, 3).mapToLong(clocks::errorMicros)).containsExactly(50L, 50L, 450L);
    }

    @Test
    void trueErrorOfAnySpanIsWithinTheStatedBounds() {
        for (int seed = 0; seed < 500; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            long broker = random.nextLong(-3000, 3000);
            long[] truth = random.longs(5, -2000, 2000).toArray();
            LongFunction<List<Bounds>> seen = witness -> {
                long slack = random.nextLong(1, 3000);
                return Arrays.stream(truth)
                        .mapToObj(own -> new Bounds(
                                own - witness - random.nextLong(slack), own - witness + random.nextLong(slack)))
                        .toList();
            };
            WorkerClocks clocks = new WorkerClocks(seen.apply(0), seen.apply(broker));
            for (int other = 1; other < truth.length; other++) {
                assertThat(Math.abs((truth[0] - clocks.offsetMicros(0)) - (truth[other] - clocks.offsetMicros(other))))
                        .as("seed " + seed)
                        .isLessThanOrEqualTo(clocks.errorMicros(0) + clocks.errorMicros(other));
            }
        }
    }

    @Test
    void looseBoundIsAFindingOnlyWhereTheClocksMayDiffer() {
        Map<String, SpanStats> spans = Map.of("due-read", new SpanStats(1, 0, 2, 2, 2, 2, 2, 2, 2, null));
        BiFunction<String, String, Optional<Finding>> on = (one, other) -> Diagnosis.workerClocks(
                List.of(
                        new WorkerFigures("load-1", one, 0, 0, 0, 0, 0, 0, 0, 0, 0.3, 0, null),
                        new WorkerFigures("reader-1", other, 0, 0, 0, 0, 0, 0, 0, 0, 0.3, 0, null)),
                spans);

        assertThat(on.apply("a", "a")).isEmpty();
        assertThat(on.apply("a", "b").orElseThrow().message()).contains("within 0.600 ms", "median of 2.000 ms");
    }
}
