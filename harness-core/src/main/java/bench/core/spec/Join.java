package bench.core.spec;

import bench.api.Answer;
import bench.api.StatefulWorkload;
import java.util.Optional;

/** Pairs of events, one of each stream. A pair's key is the {@code seq} of its earlier event, and the later one owes the output. */
public record Join() implements Stateful {
    private static final long GARBLED = -1;

    @Override
    public Optional<StatefulWorkload> stateful() {
        return Optional.of(StatefulWorkload.JOIN);
    }

    @Override
    public long expected(long seq, long key, long eventMillis) {
        return key == seq ? NO_OUTPUT : key;
    }

    @Override
    public long answer(Answer output) {
        return output.key() == output.value() ? output.key() : GARBLED;
    }
}
