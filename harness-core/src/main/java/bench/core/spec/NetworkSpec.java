package bench.core.spec;

import bench.core.setting.ConditionSettings;
import bench.core.setting.FaultSettings;
import bench.core.setting.Scenario;
import bench.core.value.Bandwidth;
import bench.core.value.Fault;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The network between the subject and its brokers, beyond what lies between zones.
 *
 * @param closest whether it is to fetch from the replica in its own zone
 */
public record NetworkSpec(Duration rtt, Duration jitter, Optional<Bandwidth> bandwidth, boolean closest) {
    static NetworkSpec of(Scenario scenario) {
        return new NetworkSpec(
                scenario.find(ConditionSettings.RTT).orElse(Duration.ZERO),
                scenario.find(ConditionSettings.JITTER).orElse(Duration.ZERO),
                scenario.find(ConditionSettings.BANDWIDTH),
                scenario.is(ConditionSettings.FETCH_FROM, "closest"));
    }

    /** Whether anything is asked of the network. */
    static boolean any(Scenario scenario) {
        return Stream.of(ConditionSettings.RTT, ConditionSettings.BANDWIDTH, ConditionSettings.ZONES)
                        .anyMatch(scenario::has)
                || FaultSettings.plan(scenario).hits(Fault.Target.NETWORK);
    }
}
