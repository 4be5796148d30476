package bench.producers;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventClockTest {
    private static final long T0 = 1_798_196_400_000_000L;

    @Test
    void pauseCountsForATenthOfASecondAndTimeNeverFalls() {
        EventClock clock = new EventClock(Duration.ZERO, 1);

        assertThat(LongStream.of(0, 40_000, 9_000_000, 8_000_000, 8_005_000)
                        .map(micros -> clock.millisAt(T0 + micros) - T0 / 1000))
                .containsExactly(0L, 40L, 140L, 140L, 145L);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void windowsEndAtScatteredTimesAndKeepTheirMeanLength(long seed) {
        EventClock clock = new EventClock(Duration.ofSeconds(1), seed);
        long[] times = LongStream.range(0, 100_000)
                .map(millis -> clock.millisAt(T0 + millis * 1000))
                .toArray();

        assertThat(times).isSorted();
        List<Integer> ends = IntStream.range(1, times.length)
                .filter(at -> times[at] / 1000 > times[at - 1] / 1000)
                .boxed()
                .toList();
        assertThat(ends).hasSizeBetween(99, 100);
        assertThat(ends.stream().map(at -> at % 200 / 20).distinct())
                .as("tenths of a timer of 200 ms")
                .hasSize(10);
    }
}
