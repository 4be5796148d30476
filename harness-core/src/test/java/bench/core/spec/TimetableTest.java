package bench.core.spec;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Phase;
import bench.core.value.Rate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimetableTest {
    private static final Load LOAD = Load.endless(Phase.MEASURE, Rate.of(2000), Load.Arrivals.STEADY);

    private static List<List<Load>> timetable(long seed, long... latencies) {
        return Timetable.of(
                Arrays.stream(latencies)
                        .mapToObj(micros -> new Timetable.ArmLoad(LOAD, 3, 2_000_000, micros, Slicing.SHORT))
                        .toList(),
                Phase.SLICE,
                1,
                new Random(seed));
    }

    private static List<Load> slices(List<Load> loads) {
        return loads.stream().filter(load -> load.phase() == Phase.SLICE).toList();
    }

    @Test
    void noTwoArmsAreEverLoadedAtOnce() {
        for (int seed = 0; seed < 50; seed++) {
            List<Load> all = timetable(seed, 500, 900, 80_000, 400_000).stream()
                    .flatMap(List::stream)
                    .sorted(Comparator.comparingLong(Load::startMicros))
                    .toList();
            assertThat(all.stream()
                            .flatMap(load -> Stream.of(load.startMicros(), load.startMicros() + load.durationMicros()))
                            .toList())
                    .isSorted();
        }
    }

    @Test
    void sliceIsTenTimesTheArmsOwnLatencyAndAllGetTheirTime() {
        List<List<Load>> arms = timetable(1, 500, 400_000);
        assertThat(slices(arms.get(0)))
                .hasSize(40)
                .extracting(Load::durationMicros)
                .containsOnly(50_000L);
        assertThat(slices(arms.get(1)))
                .hasSize(2)
                .extracting(Load::durationMicros)
                .containsOnly(4_000_000L);
    }

    @Test
    void armWhoseTailIsWatchedHasItsTimeInOnePiece() {
        Timetable.ArmLoad share = new Timetable.ArmLoad(LOAD, 3, 10_000_000, 500, Slicing.UNBROKEN);

        assertThat(Timetable.of(List.of(share, share), Phase.SLICE, 1, new Random(1)))
                .allSatisfy(arm -> assertThat(arm)
                        .extracting(Load::durationMicros)
                        .containsExactly(1_000_000L, 10_000_000L, 3500L));
    }

    @Test
    void orderFollowsTheSeedAndFavoursNoArm() {
        assertThat(timetable(7, 500, 500)).isEqualTo(timetable(7, 500, 500)).isNotEqualTo(timetable(8, 500, 500));
        List<List<Load>> arms = timetable(7, 500, 500);
        assertThat(IntStream.range(0, 40)
                        .filter(turn -> slices(arms.get(0)).get(turn).startMicros()
                                < slices(arms.get(1)).get(turn).startMicros())
                        .count())
                .isBetween(12L, 28L);
    }

    @Test
    void longSlicesBeginOnlyOnceAnIdleFrameworkHasPolledAgain() {
        Timetable.ArmLoad share = new Timetable.ArmLoad(LOAD, 3, 3_000_000, 500, Slicing.LONG);

        List<Load> loads = Timetable.of(List.of(share, share), Phase.SLICE, 0, new Random(1))
                .get(0);

        assertThat(loads).hasSize(30);
        assertThat(loads.get(0).phase()).isEqualTo(Phase.FILLER);
        assertThat(loads.get(0).durationMicros()).isEqualTo(120_000);
        assertThat(loads.get(1).durationMicros()).isEqualTo(300_000);
    }
}
