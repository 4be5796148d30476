package bench.runner.fork;

import bench.core.result.Finding;
import bench.core.result.Origin;
import bench.core.result.Phase;
import bench.core.result.Result;
import bench.core.spec.Load;
import bench.core.stats.OutputFields;
import bench.core.summary.Measurement;
import bench.core.summary.Summary;
import bench.core.summary.Timeline;
import bench.core.summary.Vitals;
import bench.core.verdict.Settling;
import bench.runner.load.LoadDriver;
import bench.runner.load.LoadLoop;
import bench.runner.plan.Plan;
import bench.runner.process.RunFailure;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One engine or job in a fresh process, on fresh topics. They start with the first load. After a failure it does no
 * more work, and gives what was measured until then.
 */
public final class Fork implements AutoCloseable {
    private final ForkScope scope;
    private final Plan plan;
    private final Supplier<LoadDriver> driver;
    private final List<StepListener> listeners;
    private Optional<LoadLoop> loop = Optional.empty();
    private Optional<Finding> failure = Optional.empty();

    public Fork(ForkScope scope, Plan plan, Supplier<LoadDriver> driver, List<StepListener> listeners) {
        this.scope = scope;
        this.plan = plan;
        this.driver = driver;
        this.listeners = listeners;
    }

    /** Leaves the load running, so that the measurement follows with no gap. */
    public Settling warmUp() {
        return attempt(started -> started.warmUp(plan.spec(), plan.subject().messageBytes()))
                .orElse(Settling.UNFINISHED);
    }

    /** Takes what the user is told that it does. */
    public Measurement run(String description) {
        attempt(started -> {
            started.measure(description, Duration.ZERO, plan.load());
            started.enter("draining", Phase.MEASURE, () -> Double.NaN);
            return started.settle();
        });
        return measurement(plan.load());
    }

    /** One of several runs. It has a lead-in at its own rate, and leaves the engine with nothing to do. */
    public Measurement step(String description, Duration leadIn, Load load) {
        attempt(started -> {
            started.measure(description, leadIn, load);
            if (!started.settle()) {
                String remedy = ". Raise --drain-timeout, or start at a lower --rate.";
                throw scope.supervisor().failure(Finding.Kind.FAILED, "The backlog did not drain", remedy);
            }
            // DStream has queued an empty batch for every interval of the drain, and a marker waits behind them.
            started.awaitReady();
            return true;
        });
        return measurement(load);
    }

    /** For a caller that drives it beside others, and tells it of a {@link #fail failure}. */
    public LoadLoop start() {
        if (loop.isEmpty()) {
            loop = Optional.of(new LoadLoop(
                    scope, driver.get(), listeners, plan.spec().timing().drainTimeout()));
            loop.get().start();
        }
        return loop.get();
    }

    private <T> Optional<T> attempt(Function<LoadLoop, T> work) {
        try {
            return failure.isPresent() ? Optional.empty() : Optional.of(work.apply(start()));
        } catch (RunFailure e) {
            fail(e);
            return Optional.empty();
        }
    }

    public void fail(RunFailure cause) {
        String message = scope.secrets().hide(String.valueOf(cause.getMessage()));
        // A signal to the whole process group also ends children, whose death may be seen first.
        failure = Optional.of(
                scope.supervisor().interrupted()
                        ? Finding.Kind.INTERRUPTED.saying(message)
                        : cause.isOf(scope.files().log())
                                ? cause.kind().ofTheJob(message)
                                : cause.kind().saying(message));
    }

    /** Of the load that was measured last. */
    public Measurement measurement(Load load) {
        Measurement.Terms terms = plan.terms().at(load.rate());
        return loop.map(started -> started.measurement(terms))
                .orElseGet(() -> Measurement.of(terms, Summary.none(0), new Timeline(1), Vitals.NONE, ""))
                .withFailure(failure);
    }

    /** Some of the latest outputs, by a hash of their inputs' payloads. */
    public Map<Integer, List<OutputFields>> outputSample() {
        return loop.map(LoadLoop::outputSample).orElse(Map.of());
    }

    public Result save(Function<Origin, Result> ofOrigin) {
        Result result = ofOrigin.apply(scope.origin(plan.spec()));
        try {
            loop.filter(started -> failure.isEmpty()).ifPresent(LoadLoop::finish);
        } catch (RunFailure e) {
            scope.files().couldNotSave("the fork's files are not complete. " + e.getMessage());
        }
        scope.files().save(result);
        scope.supervisor().progress().finished(result, scope.files());
        return result;
    }

    @Override
    public void close() {
        scope.close();
    }
}
