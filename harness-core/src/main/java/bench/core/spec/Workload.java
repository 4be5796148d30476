package bench.core.spec;

import bench.api.StatefulWorkload;
import bench.api.internal.Payloads;
import bench.core.result.Headline;
import bench.core.result.Phase;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A job's inputs, what its outputs must say, and the span that stands for it. */
public interface Workload {
    /** The values of {@code --workload}; the first is the default. */
    static List<Workload> choices() {
        return List.of(new Read(), new Pipeline(), new Count(false), new Window(Duration.ZERO, false), new Join());
    }

    static Optional<Workload> named(String name) {
        return choices().stream()
                .filter(workload -> workload.word().equals(name))
                .findFirst();
    }

    /** What an engine is told to do. */
    bench.api.Workload job();

    default Optional<StatefulWorkload> stateful() {
        return Optional.empty();
    }

    /** As options and descriptors spell it. */
    default String word() {
        return stateful().map(Enum::name).orElse(job().name()).toLowerCase(Locale.ROOT);
    }

    /** The same workload, with what a scenario says of it. */
    default Workload in(Scenario scenario) {
        return this;
    }

    /** How long it may hold an output back by design. */
    default Duration window() {
        return Duration.ZERO;
    }

    /** A measurement's length where none is given. Takes the command's usual one. */
    default Duration measuredFor(Duration usual) {
        return Collections.max(List.of(usual, window().multipliedBy(8)));
    }

    /** Refuses the settings that do not fit it, and fills in its defaults. */
    Scenario resolve(Scenario scenario);

    /** Whether the engine consumes. */
    default boolean reads() {
        return true;
    }

    /** A job without outputs is done with a message when it has read it. */
    default boolean hasOutputs() {
        return headline().equals(Headline.OUTPUT);
    }

    /** Whether the time of each read is known. */
    default boolean showsReads() {
        return true;
    }

    /** Nothing if there are no outputs, or only the user knows what they must say. */
    default Optional<Oracle> oracle() {
        return Optional.empty();
    }

    default Headline headline() {
        return Headline.READ;
    }

    /** The measured load. A producer that is behind gets twice the time and a bit, and is then stopped. */
    default Load load(Scenario scenario) {
        Optional<RateProfile> profile = scenario.find(ShapeSettings.RATE_PROFILE);
        Rate rate = profile.map(RateProfile::mean).orElse(scenario.get(Settings.RATE));
        long messages = ScenarioRules.plannedMessages(scenario).orElse(Load.UNLIMITED);
        return new Load(
                Phase.MEASURE,
                rate,
                Load.Arrivals.valueOf(scenario.get(Settings.ARRIVALS).toUpperCase(Locale.ROOT)),
                messages,
                rate.scheduled()
                        ? messages * 2_000_000 / rate.perSecond() + 10_000_000
                        : scenario.find(Settings.DURATION)
                                .map(Durations::micros)
                                .orElse(Load.UNLIMITED),
                Load.AT_ONCE,
                profile);
    }

    default Payloads payloads(Scenario scenario, List<byte[]> documents, String run) {
        return new Payloads(
                run,
                scenario.find(Settings.MESSAGE_SIZE).orElse(0),
                documents,
                scenario.get(Settings.KEY_SIZE),
                scenario.get(Settings.SEED));
    }
}
