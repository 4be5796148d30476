package bench.core.spec;

import bench.api.Age;
import bench.api.internal.Payloads;
import bench.core.UsageError;
import bench.core.result.Headline;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Persons in, ages out. */
public record Pipeline() implements Workload, Oracle {
    private static final ObjectReader JSON =
            new ObjectMapper().readerFor(Age.class).with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    @Override
    public bench.api.Workload job() {
        return bench.api.Workload.PIPELINE;
    }

    @Override
    public Scenario resolve(Scenario scenario) {
        if (scenario.has(Settings.PAYLOAD_FILE)) {
            throw UsageError.must(
                    "--payload-file",
                    "not be given with --workload pipeline, which needs persons",
                    scenario.get(Settings.PAYLOAD_FILE));
        } else if (scenario.get(Settings.MESSAGE_SIZE) < Payloads.MIN_BYTES_WITH_PERSON) {
            throw UsageError.must(
                    "--message-size",
                    "be at least " + Payloads.MIN_BYTES_WITH_PERSON + " to hold a person",
                    scenario.get(Settings.MESSAGE_SIZE));
        }
        return scenario.withDefault(Settings.DELIVERY, "at-least-once");
    }

    @Override
    public Headline headline() {
        return Headline.OUTPUT;
    }

    @Override
    public Optional<Oracle> oracle() {
        return Optional.of(this);
    }

    @Override
    public @Nullable Output read(byte[] value, String run) {
        try {
            Age age = JSON.readValue(value);
            return age != null && run.equals(age.run()) && age.name() != null
                    ? new Output(age.seq(), Payloads.answer(age.name(), age.age()))
                    : null;
        } catch (IOException notAnAge) {
            return null;
        }
    }

    @Override
    public int outputBytes() {
        return Payloads.MIN_BYTES_WITH_PERSON;
    }
}
