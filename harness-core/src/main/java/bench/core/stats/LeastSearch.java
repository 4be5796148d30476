package bench.core.stats;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Finds the smallest of some sizes that holds. It doubles from a likely one, and then bisects. */
public final class LeastSearch {
    /** A little over a tenth apart, and as people write them in a manifest. */
    private static final List<Double> CORES = List.of(
            0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7,
            0.8, 0.9, 1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0, 12.0, 14.0, 16.0, 20.0,
            24.0, 32.0, 48.0, 64.0);

    private LeastSearch() {}

    /** The CPU limits worth trying, up to and with this one. */
    public static NavigableSet<Double> coresUpTo(double most) {
        NavigableSet<Double> sizes = new TreeSet<>(new TreeSet<>(CORES).headSet(most));
        sizes.add(most);
        return sizes;
    }

    /** Nothing if not even the largest holds. Each size is tried once at most. */
    public static Optional<Double> find(NavigableSet<Double> sizes, double start, Predicate<Double> holds) {
        double missed = 0;
        Double held = null;
        for (double size = start; held == null; size *= 2) {
            double tried = requireNonNullElse(sizes.ceiling(size), sizes.last());
            if (holds.test(tried)) {
                held = tried;
            } else if (tried == sizes.last()) {
                return Optional.empty();
            } else {
                missed = tried;
            }
        }
        for (var between = sizes.subSet(missed, false, held, false);
                !between.isEmpty();
                between = sizes.subSet(missed, false, held, false)) {
            double middle = List.copyOf(between).get(between.size() / 2);
            if (holds.test(middle)) {
                held = middle;
            } else {
                missed = middle;
            }
        }
        return Optional.of(held);
    }
}
