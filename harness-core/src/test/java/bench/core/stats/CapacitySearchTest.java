package bench.core.stats;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.stats.CapacitySearch.Found;
import bench.core.stats.CapacitySearch.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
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
        assertThat(find(250, MAX, (rate, hold) -> upTo(990, rate))).isEqualTo(new Found(968, 1000, false));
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
        assertThat(find(1600, MAX, (rate, hold) -> Outcome.MISSED)).isEqualTo(new Found(0, 100, false));
        assertThat(tried).containsExactly("1600", "1600", "800", "400", "200", "100", "6400", "25600");
    }

    @Test
    void frameworkThatIsSlowAtLowRatesStillHasACapacity() {
        assertThat(find(1000, MAX, (rate, hold) -> rate < 3000 ? Outcome.MISSED : upTo(20_000, rate))
                        .rate())
                .isEqualTo(20_000);
    }

    @Test
    void lookAboveEndsAtTheHighestRateAllowed() {
        assertThat(find(200, 1600, (rate, hold) -> rate < 1000 ? Outcome.MISSED : Outcome.MET))
                .isEqualTo(new Found(1600, 0, false));
    }

    @Test
    void missedHoldFarBelowTheStartIsNotTheEnd() {
        assertThat(find(100_000, MAX, (rate, hold) -> hold && rate > 3500 ? Outcome.MISSED : upTo(4000, rate))
                        .rate())
                .isBetween(3333L, 3500L);
    }

    /** The misses are all of one size, until the job is overloaded. */
    private Found amidStalls(Outcome miss, long seed) {
        Random random = new Random(seed);
        return CapacitySearch.find(200, MAX, new CapacitySearch.Trials() {
                    @Override
                    public Outcome attempt(long rate, boolean hold) {
                        return rate > 5000
                                ? Outcome.OVERLOADED
                                : random.nextInt(hold ? 20 : 4) == 0 ? Outcome.MET : miss;
                    }

                    @Override
                    public boolean missedByMore(long lowerRate) {
                        return false;
                    }
                })
                .orElseThrow();
    }

    @Property(seed = "7")
    void missesThatDoNotGrowWithTheRateGiveNoCapacityFarBelowTheTrueOne(@ForAll long seed) {
        assertThat(amidStalls(Outcome.DISTURBED, seed)).matches(found -> found.noise() || found.rate() > 1250);
        assertThat(amidStalls(Outcome.MISSED, seed)).matches(found -> found.rate() == 0 || found.rate() > 600);
    }

    @Test
    void missThatGrowsWithTheRateIsBisectedAfterOneLookAbove() {
        assertThat(find(250, MAX, (rate, hold) -> rate <= 990 ? Outcome.MET : Outcome.MISSED))
                .isEqualTo(new Found(968, 1000, false));
        assertThat(tried).containsExactly("250", "500", "1000", "1000", "2000", "750", "875", "937", "968", "968 held");
    }

    @Test
    void searchStopsAtTheHighestRateAllowed() {
        assertThat(find(1000, 3000, (rate, hold) -> Outcome.MET)).isEqualTo(new Found(3000, 0, false));
    }

    @Test
    void failedTrialEndsTheSearchWithNoAnswer() {
        assertThat(CapacitySearch.find(
                        250, MAX, (rate, hold) -> tried.add("") && rate < 1000 ? Outcome.MET : Outcome.FAILED))
                .isEmpty();
        assertThat(tried).hasSize(3);
    }
}
