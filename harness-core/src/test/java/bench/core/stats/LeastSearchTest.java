package bench.core.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LeastSearchTest {
    @Property(seed = "1")
    void findsTheSmallestThatHoldsInFewTries(@ForAll @IntRange(min = 1, max = 700) int neededHundredths) {
        NavigableSet<Double> sizes = LeastSearch.coresUpTo(6.5);
        List<Double> tried = new ArrayList<>();

        Optional<Double> least =
                LeastSearch.find(sizes, 0.5, size -> tried.add(size) && size >= neededHundredths / 100.0);

        assertThat(least).isEqualTo(Optional.ofNullable(sizes.ceiling(neededHundredths / 100.0)));
        assertThat(tried).doesNotHaveDuplicates().hasSizeLessThanOrEqualTo(7);
    }
}
