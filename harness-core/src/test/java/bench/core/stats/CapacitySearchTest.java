package bench.core.stats;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.stats.CapacitySearch.Found;
import bench.core.stats.CapacitySearch.Outcome;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class CapacitySearchTest {
    private static final long MAX = 10_000_000;

    private final List<String> tried = new ArrayList<>();

    private Found find(long start, long max, CapacitySearch.Trials system) {
        return CapacitySearch.find(start, max, (rate, hold) -> {
                    tried.add(rate + (hold ? " held" : ""));
                    return system.attempt(rate, hold);
                })
                .orElseThrow();
    }

    private static Outcome upTo(long limit, long rate) {
        return rate <= limit ? Outcome.MET : Outcome.OVERLOADED;
    }

    @Test
    void doublesBisectsAndHolds() {
        assertThat(find(250, MAX, (rate, hold) -> upTo(990, rate))).isEqualTo(new Found(968, 1000));
        assertThat(tried).containsExactly("250", "500", "1000", "1000", "750", "875", "937", "968", "968 held");
    }

    @Property(seed = "7")
    void answerIsWithinFivePercentOfWhatHolds(
            @ForAll @LongRange(min = 1, max = 1_000_000) long holds,
            @ForAll @LongRange(min = 0, max = 1_000_000) long burst) {
        Found found = find(2000, MAX, (rate, hold) -> upTo(hold ? holds : holds + burst, rate));
        assertThat(found.rate()).isBetween((long) (holds / 1.05), holds);
        assertThat(found.lowestMissed()).isGreaterThan(holds);
    }

    @Test
    void onePauseDoesNotHalveTheAnswer() {
        assertThat(find(250, MAX, (rate, hold) -> tried.size() == 2 ? Outcome.MISSED : upTo(990, rate))
                        .rate())
                .isEqualTo(968);
    }

    @Test
    void noRateMeetsItAfterLookingBothWays() {
        assertThat(find(1600, MAX, (rate, hold) -> Outcome.MISSED)).isEqualTo(new Found(0, 100));
        assertThat(tried).containsExactly("1600", "1600", "800", "400", "200", "100", "6400", "25600");
    }

    @Test
    void frameworkThatIsSlowAtLowRatesStillHasACapacity() {
        assertThat(find(1000, MAX, (rate, hold) -> rate < 3000 ? Outcome.MISSED : upTo(20_000, rate))
                        .rate())
                .isEqualTo(20_000);
    }

    @Test
    void missedHoldFarBelowTheStartIsNotTheEnd() {
        assertThat(find(100_000, MAX, (rate, hold) -> hold && rate > 3500 ? Outcome.MISSED : upTo(4000, rate))
                        .rate())
                .isBetween(3333L, 3500L);
    }

    @Test
    void searchStopsAtTheHighestRateAllowed() {
        assertThat(find(1000, 3000, (rate, hold) -> Outcome.MET)).isEqualTo(new Found(3000, 0));
    }

    @Test
    void failedTrialEndsTheSearchWithNoAnswer() {
        assertThat(CapacitySearch.find(
                        250, MAX, (rate, hold) -> tried.add("") && rate < 1000 ? Outcome.MET : Outcome.FAILED))
                .isEmpty();
        assertThat(tried).hasSize(3);
    }
}
