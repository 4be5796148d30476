package bench.core.spec;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A command that takes settings: which it has, and what it makes of them. */
public enum Subcommand {
    RUN,
    THROUGHPUT,
    CAPACITY,
    OBSERVE,
    /** Makes each of its arms a scenario of run. */
    VERSUS,
    /** Takes the settings of run and of throughput, and gives each point to one of them. */
    SWEEP;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Those of its settings that it takes only to refuse them with a reason. */
    public Set<Setting<?>> refused() {
        return switch (this) {
            case THROUGHPUT -> ThroughputSettings.REFUSED.keySet();
            case CAPACITY -> CapacitySettings.REFUSED.keySet();
            case VERSUS -> VersusSettings.REFUSED.keySet();
            case OBSERVE -> Set.copyOf(WorkerSettings.ALL);
            default -> Set.of();
        };
    }

    /** In the order of its help. */
    public List<Setting<?>> settings() {
        return switch (this) {
            case RUN -> Settings.RUN;
            case THROUGHPUT -> ThroughputSettings.ALL;
            case CAPACITY -> CapacitySettings.ALL;
            case OBSERVE -> ObserveSettings.ALL;
            case VERSUS -> VersusSettings.ALL;
            case SWEEP -> Options.ALL;
        };
    }
}
