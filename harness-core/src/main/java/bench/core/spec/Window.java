package bench.core.spec;

import bench.api.Answer;
import bench.api.StatefulWorkload;
import java.time.Duration;
import java.util.Optional;

/**
 * A count for each key in each tumbling window of event time.
 *
 * @param recounts whether the job may count an event twice
 */
public record Window(Duration window, boolean recounts) implements Stateful {
    /** An answer is the number of a window, followed by this many bits of key. */
    public static final int KEY_BITS = 24;

    private static final long GARBLED = -1;

    @Override
    public Optional<StatefulWorkload> stateful() {
        return Optional.of(StatefulWorkload.WINDOW);
    }

    @Override
    public Workload in(Scenario scenario) {
        return new Window(StateSettings.window(scenario), StateSettings.recounts(scenario));
    }

    @Override
    public long expected(long seq, long key, long eventMillis) {
        return (eventMillis / window.toMillis()) << KEY_BITS | key;
    }

    @Override
    public long answer(Answer output) {
        return output.key() >>> KEY_BITS == 0 && output.window() % window.toMillis() == 0
                ? expected(output.seq(), output.key(), output.window())
                : GARBLED;
    }
}
