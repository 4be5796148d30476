package bench.core.spec;

import bench.api.Answer;
import bench.core.result.Headline;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Events in, answers out, and state between them. */
public sealed interface Stateful extends Workload, Oracle permits Count, Window, Join {
    ObjectReader JSON =
            new ObjectMapper().readerFor(Answer.class).with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    /** What the ledger is to note of an event. */
    long expected(long seq, long key, long eventMillis);

    /** The same number, of an output. */
    long answer(Answer output);

    @Override
    default bench.api.Workload job() {
        return bench.api.Workload.PIPELINE;
    }

    @Override
    default Scenario resolve(Scenario scenario) {
        return StateSettings.resolve(this, scenario);
    }

    @Override
    default Headline headline() {
        return Headline.OUTPUT;
    }

    @Override
    default Optional<Oracle> oracle() {
        return Optional.of(this);
    }

    @Override
    default @Nullable Output read(byte[] value, String run) {
        try {
            Answer output = JSON.readValue(value);
            return output != null && run.equals(output.run())
                    ? new Output(output.seq(), answer(output), output.value())
                    : null;
        } catch (IOException notAnAnswer) {
            return null;
        }
    }

    @Override
    default int outputBytes() {
        return 100;
    }
}
