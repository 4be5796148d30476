package bench.runner.load;

import bench.runner.process.FailureSource;
import bench.runner.scope.StepListener;
import bench.runner.subject.Chase;
import bench.runner.subject.Instances;
import java.util.List;

/** What a fork with workers measures, as their coordinator meets it. */
interface WorkerSubject extends FailureSource {
    /** Starts what the workers have not started. */
    default void launch() {}

    /** Returns once it is at work on every partition. */
    void awaitReady();

    /** For one with outputs, after the last send. */
    Chase chase(Chase.Inputs inputs);

    Instances<?> instances();

    /** Whether it has been seen to answer only when more inputs come. */
    default boolean flushesByCount() {
        return false;
    }

    List<StepListener> listeners();
}
