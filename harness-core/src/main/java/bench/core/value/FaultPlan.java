package bench.core.value;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What is to go wrong in a measurement, in the order of time. It may be nothing.
 *
 * @param instances of the engine or job, at the start
 */
public record FaultPlan(List<Fault> faults, int instances) {
    /** A group waits 45 s for a dead member, and then has to catch up. */
    private static final Duration GROUP_RECOVERY = Duration.ofSeconds(60);

    /** On two busy cores a broker can take half a minute to start. */
    private static final Duration RESTART = Duration.ofSeconds(45);

    private static final Duration RECOVERY = Duration.ofSeconds(30);

    /** From SIGTERM to SIGKILL in a deployment, as Kubernetes has it by default. */
    public static final Duration GRACE = Duration.ofSeconds(30);

    /** Whether a process of the subject ends, and another takes its place. */
    public boolean restartsEngine() {
        return has(Fault.Kind.KILL_ENGINE, Fault.Kind.DELETE_POD, Fault.Kind.RESTART_ENGINE);
    }

    public boolean any() {
        return !faults.isEmpty();
    }

    public boolean has(Fault.Kind... kinds) {
        return faults.stream().anyMatch(fault -> List.of(kinds).contains(fault.kind()));
    }

    public boolean hits(Fault.Target target) {
        return faults.stream().anyMatch(fault -> fault.kind().target() == target);
    }

    /** Once this many of the faults are over. */
    public int instancesAfter(int count) {
        List<Fault.Kind> kinds = faults.stream().limit(count).map(Fault::kind).toList();
        int added = Collections.frequency(kinds, Fault.Kind.ADD_ENGINE);
        return instances + added - Collections.frequency(kinds, Fault.Kind.REMOVE_ENGINE);
    }

    /** The most that are up at once. */
    public int mostInstances() {
        return IntStream.rangeClosed(0, faults.size())
                .map(this::instancesAfter)
                .max()
                .orElseThrow();
    }

    /** How long the faults may rightly keep a message from coming through; zero without any. */
    public Duration outage() {
        return longest(fault -> fault.length().plus(GROUP_RECOVERY));
    }

    /** A measurement in which a job can be expected to recover from them all. */
    public Duration timeToRecover(int brokers) {
        return longest(fault -> fault.end()
                .plus(
                        switch (fault.kind()) {
                            case KILL_ENGINE, DELETE_POD, CUT_BROKER, CUT_NETWORK, EXEC -> GROUP_RECOVERY;
                            case KILL_BROKER, STOP_BROKER -> RESTART;
                            case ROLLING_RESTART -> RECOVERY.multipliedBy(brokers + 1L);
                            case RESTART_ENGINE ->
                                RECOVERY.plus(GRACE.dividedBy(2).multipliedBy(instances));
                            default -> RECOVERY;
                        }));
    }

    private Duration longest(Function<Fault, Duration> time) {
        return faults.stream().map(time).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
    }
}
