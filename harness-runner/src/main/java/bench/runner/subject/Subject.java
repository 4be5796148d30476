package bench.runner.subject;

import bench.core.ledger.Ledger;
import bench.core.stats.OutputFields;
import bench.producers.SendLog;
import bench.producers.Source;
import bench.runner.kafka.Topics;
import bench.runner.process.FailureSource;
import bench.runner.scope.StepListener;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** What a fork measures, as the process that sends its load meets it. */
public interface Subject extends FailureSource {
    /** What it is started on. */
    record Wiring(Topics topics, Topics.Topic topic, Ledger ledger) {}

    /** Starts its processes. */
    void launch();

    Instances<?> instances();

    /** Where the sender is to note its sends. */
    SendLog sends();

    /** Gives the ledger what has been heard of it. */
    void report();

    /** Returns once it is at work on every partition. */
    void awaitReady(Source sender);

    /** For after the last send: tells, when asked often, whether it has reached the end. */
    BooleanSupplier chase(Source sender);

    /** Whether its code may get faster as it runs. To be asked once it has been under load. */
    default boolean mayHaveJit() {
        return true;
    }

    /** Whether it has been seen to answer only when more inputs come. */
    default boolean flushesByCount() {
        return false;
    }

    /** Some of its latest outputs, by a hash of their inputs' payloads. */
    default Map<Integer, List<OutputFields>> outputSample() {
        return Map.of();
    }

    default List<StepListener> listeners() {
        return List.of();
    }
}
