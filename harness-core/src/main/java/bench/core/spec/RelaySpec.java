package bench.core.spec;

import bench.core.Subcommand;
import bench.core.setting.ClusterSettings;
import bench.core.setting.JobSettings;
import bench.core.setting.Scenario;
import java.util.Optional;

/**
 * The relay between the subject and its brokers.
 *
 * @param port that of {@code --broker-port}, since a job with a fixed address must find the relay there
 * @param traces whether each input is followed through it, for an explanation
 */
public record RelaySpec(Optional<Integer> port, boolean traces, NetworkSpec network) {
    /** The fact in a result's environment that says that it was measured through one. */
    public static final String FACT = "relay";

    static Optional<RelaySpec> of(Scenario scenario) {
        boolean traces = scenario.command() == Subcommand.EXPLAIN;
        return Optional.of(new RelaySpec(scenario.find(ClusterSettings.BROKER_PORT), traces, NetworkSpec.of(scenario)))
                .filter(any -> traces || JobSettings.timedByCommits(scenario) || NetworkSpec.any(scenario));
    }
}
