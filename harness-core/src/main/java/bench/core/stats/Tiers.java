package bench.core.stats;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** A ranking that claims only what was shown. */
public final class Tiers {
    private Tiers() {}

    /** Cuts a list, best first, wherever everything before the cut was shown to beat everything after it. */
    public static <T> List<List<T>> of(List<T> ordered, BiPredicate<T, T> beats) {
        List<List<T>> tiers = new ArrayList<>();
        int start = 0;
        int reach = 0;
        for (int index = 0; index < ordered.size(); index++) {
            int last = ordered.size() - 1;
            while (last > Math.max(index, reach) && beats.test(ordered.get(index), ordered.get(last))) {
                last--;
            }
            reach = last;
            if (reach == index) {
                tiers.add(ordered.subList(start, index + 1));
                start = index + 1;
            }
        }
        return tiers;
    }
}
