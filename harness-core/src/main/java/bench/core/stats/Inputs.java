package bench.core.stats;

import java.util.List;

/**
 * The forks to compare.
 *
 * @param notes what was passed over, for the user to know
 */
public record Inputs(List<Side> sides, List<String> notes) {
    public record Side(String label, List<SavedFork> forks) {}
}
