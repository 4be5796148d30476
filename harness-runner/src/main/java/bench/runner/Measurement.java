package bench.runner;

import bench.core.ledger.Ledger;
import bench.core.ledger.Phase;
import bench.core.ledger.Step;
import bench.core.result.Result;
import bench.core.scenario.Durations;
import bench.producers.Load;
import bench.producers.QueueTime;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One measured step, and what was seen beside it.
 *
 * @param cutShort why sending was stopped before the end; empty if it was not
 */
record Measurement(
        Step step,
        Result.Cores cores,
        String cutShort,
        long clockStepMicros,
        QueueTime queueTime,
        Result.@Nullable Background background) {
    /** The load stays on after the last measured message, or an engine that waits for the next would be late with it. */
    private static final Duration COOL_DOWN = Duration.ofSeconds(1);

    /** Applies the load, after a lead-in at its rate, and leaves the cool-down running. */
    static Measurement take(Fork fork, Traffic traffic, String description, Duration leadIn, Load load) {
        Ledger ledger = traffic.ledger;
        Supplier<Optional<Step>> measured = next(ledger, Phase.MEASURE);
        Supplier<Optional<Step>> coolDown = next(ledger, Phase.COOLDOWN);
        traffic.enter(
                description,
                Phase.MEASURE,
                () -> measured.get()
                        .map(step -> load.messages() == Load.UNLIMITED
                                ? (step.endMicros() - step.startMicros()) / (double) load.durationMicros()
                                : step.sent() / (double) load.messages())
                        .orElse(0.0));
        fork.jvms.beginMeasurement();
        Load after = Load.endless(Phase.COOLDOWN, load.rate(), load.poisson());
        if (leadIn.isZero()) {
            traffic.sender.apply(load, after);
        } else {
            traffic.sender.apply(
                    new Load(Phase.WARMUP, load.rate(), load.poisson(), Load.UNLIMITED, Durations.micros(leadIn)),
                    load,
                    after);
            fork.supervisor().until(() -> measured.get().isPresent() || traffic.piledUp());
            if (measured.get().isEmpty()) {
                // Memory cannot hold the rest of the lead-in. The step begins now, and is cut short.
                traffic.sender.apply(load, after);
                fork.supervisor().until(() -> measured.get().isPresent());
            }
        }
        Supplier<Result.Cores> watch = Machine.watchCores();
        traffic.background.ifPresent(BackgroundTopic::beginMeasurement);
        fork.supervisor()
                .until(() -> coolDown.get().isPresent()
                        || (traffic.piledUp() && measured.get().isPresent()));
        Result.Cores cores = watch.get();
        Result.Background background =
                traffic.background.map(BackgroundTopic::endMeasurement).orElse(null);
        Step step = measured.get().orElseThrow();
        String cutShort = coolDown.get().isEmpty()
                ? traffic.noRoom()
                : load.messages() != Load.UNLIMITED && step.sent() < load.messages() ? "their time had run out" : "";
        if (traffic.piledUp()) {
            traffic.sender.apply();
        }
        if (coolDown.get().isPresent()) {
            fork.supervisor().within(COOL_DOWN, () -> step.closed() || traffic.piledUp());
        }
        return new Measurement(
                step,
                cores,
                cutShort,
                fork.jvms.largestClockStepMicros(),
                coolDown.get().isPresent() ? traffic.sender.measuredQueueTime() : QueueTime.NONE,
                background);
    }

    /** The step of this phase that begins after now, once it has. */
    private static Supplier<Optional<Step>> next(Ledger ledger, Phase phase) {
        Step before = ledger.last(phase).orElse(null);
        return () -> ledger.last(phase).filter(step -> !step.equals(before));
    }

    /** What there is of a step that a failure ended. */
    static Measurement unfinished(Step step) {
        return new Measurement(step, Result.Cores.UNKNOWN, "", 0, QueueTime.NONE, null);
    }
}
