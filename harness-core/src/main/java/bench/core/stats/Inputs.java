package bench.core.stats;

import bench.core.result.VersusResult;
import java.util.List;
import java.util.Optional;

/**
 * The forks to compare.
 *
 * @param notes what was passed over, for the user to know
 * @param paired the outcomes of {@code versus} that lay beside them
 */
public record Inputs(List<Side> sides, List<String> notes, List<VersusResult> paired) {
    public Inputs(List<Side> sides, List<String> notes) {
        this(sides, notes, List.of());
    }

    /** The versus that measured every fork, if one did. */
    Optional<VersusResult> versusOfAll() {
        return paired.stream()
                .filter(versus -> paired.size() == 1
                        && sides.stream()
                                .flatMap(side -> side.forks().stream())
                                .allMatch(fork -> (!fork.usable()
                                                || fork.spans().containsKey(versus.span()))
                                        && versus.arms().stream()
                                                .anyMatch(arm -> arm.results().contains(fork.id()))))
                .findFirst();
    }

    public record Side(String label, List<SavedFork> forks) {}
}
