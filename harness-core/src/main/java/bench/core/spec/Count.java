package bench.core.spec;

import bench.api.Answer;
import bench.api.StatefulWorkload;
import java.util.Optional;

/**
 * A running count for each key. The key is a field, and the messages go to the partitions in turn, so the job must shuffle.
 *
 * @param recounts whether the job may count an event twice
 */
public record Count(boolean recounts) implements Stateful {
    @Override
    public Optional<StatefulWorkload> stateful() {
        return Optional.of(StatefulWorkload.COUNT);
    }

    @Override
    public Workload in(Scenario scenario) {
        return new Count(StateSettings.recounts(scenario));
    }

    @Override
    public long expected(long seq, long key, long eventMillis) {
        return key;
    }

    @Override
    public long answer(Answer output) {
        return output.key();
    }
}
