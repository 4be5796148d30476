package bench.runner.fork;

import bench.core.ledger.Ledger;
import bench.core.ledger.Step;
import bench.core.result.Phase;
import bench.core.spec.Durations;
import bench.core.spec.Load;
import bench.producers.Source;
import bench.runner.process.Progress;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** Applies loads, and waits on the ledger for each to begin, to end and to drain. */
final class Traffic implements Flow {
    /** The load stays on after the last measured message, or an engine that waits for the next would be late with it. */
    private static final Duration COOL_DOWN = Duration.ofSeconds(1);

    final Ledger ledger;
    final Source source;
    final String name;
    private final Supervisor supervisor;
    private final Watchdog watchdog;
    private final Duration drainLimit;
    private final Supplier<BooleanSupplier> chase;
    private final StatusLine status;
    private Runnable showStatus = () -> {};
    private Supplier<Optional<Step>> measured = Optional::empty;
    private Supplier<Optional<Step>> coolDown = Optional::empty;
    private String cutShort = "";
    private boolean draining;
    private boolean drained;

    /** Each drain asks the chase anew for the sign that the engine has reached the end. */
    Traffic(
            Supervisor supervisor,
            String name,
            Ledger ledger,
            Source source,
            Watchdog watchdog,
            Duration drainLimit,
            Supplier<BooleanSupplier> chase) {
        this.chase = chase;
        this.supervisor = supervisor;
        this.name = name;
        this.ledger = ledger;
        this.source = source;
        this.watchdog = watchdog;
        this.drainLimit = drainLimit;
        this.status = new StatusLine(supervisor);
    }

    /** For the supervisor, after the ledger has been fed. */
    void check() {
        watchdog.check(draining);
        showStatus.run();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void apply(Load load) {
        source.apply(load);
    }

    @Override
    public Optional<Pace> pace() {
        return ledger.steps()
                .last(Phase.WARMUP)
                .map(step -> new Pace(
                        step.closedSeconds(), step.achievedRate(), ledger.unfinished(), step.finalLagMicros()));
    }

    @Override
    public void enter(String description, Phase phase, DoubleSupplier done) {
        supervisor.enter(name, description);
        String span = ledger.setup().headline().label();
        showStatus = () -> status.show(
                ledger.sends(),
                perSecond -> new Progress.Status(
                        done.getAsDouble(),
                        perSecond,
                        ledger.unfinished(),
                        span,
                        ledger.steps()
                                .last(phase)
                                .map(Step::closedSeconds)
                                .filter(seconds -> !seconds.isEmpty())
                                .map(seconds -> seconds.get(seconds.size() - 1).get(span))
                                .orElse(null)));
    }

    /** Shows no figures until the next phase. */
    void hush() {
        showStatus = () -> {};
    }

    /** Returns when the lead-in is over. */
    void begin(String description, Duration leadIn, Load load) {
        measured = next(Phase.MEASURE);
        coolDown = next(Phase.COOLDOWN);
        cutShort = "";
        drained = false;
        draining = false;
        enter(
                description,
                Phase.MEASURE,
                () -> measured.get()
                        .map(step -> load.messages() == Load.UNLIMITED
                                ? (step.endMicros() - step.startMicros()) / (double) load.durationMicros()
                                : step.sent() / (double) load.messages())
                        .orElse(0.0));
        Load after = load.as(Phase.COOLDOWN, Load.UNLIMITED);
        if (!leadIn.isZero()) {
            source.apply(load.as(Phase.WARMUP, Durations.micros(leadIn)), load, after);
            // If memory cannot hold the rest of the lead-in, the step begins now, and is cut short.
            supervisor.until(() -> measured.get().isPresent() || piledUp());
        }
        if (measured.get().isEmpty()) {
            source.apply(load, after);
        }
    }

    /** The step of this phase that begins after now, once it has. */
    private Supplier<Optional<Step>> next(Phase phase) {
        Step before = ledger.steps().last(phase).orElse(null);
        return () -> ledger.steps().last(phase).filter(step -> !step.equals(before));
    }

    /** Hands over a timetable of slices, which the source keeps by itself. */
    void follow(List<Load> slices) {
        cutShort = "";
        draining = false;
        drained = false;
        source.apply(slices.toArray(Load[]::new));
    }

    /** Whether the timetable has been sent, or has been given up for want of room. */
    boolean followed() {
        if (piledUp() && !source.finished() && cutShort.isEmpty()) {
            cutShort = noRoom();
            source.apply();
        }
        return source.finished();
    }

    /** Waits for the measured load to begin, and returns when that was. */
    long awaitStart() {
        supervisor.until(() -> measured.get().isPresent());
        return measured.get().orElseThrow().startMicros();
    }

    /** Whether the measured load has been sent, or there is no room for more of it. */
    boolean hasEnded() {
        return coolDown.get().isPresent() || (piledUp() && measured.get().isPresent());
    }

    void awaitEnd(Load load) {
        supervisor.until(this::hasEnded);
        cutShort = coolDown.get().isEmpty()
                ? noRoom()
                : load.messages() != Load.UNLIMITED
                                && measured.get().orElseThrow().sent() < load.messages()
                        ? "their time had run out"
                        : "";
    }

    void coolDown() {
        supervisor.within(
                COOL_DOWN,
                () -> coolDown.get().isEmpty()
                        || piledUp()
                        || measured.get().orElseThrow().closed());
    }

    /** It also waits until the outputs have stopped coming. */
    @Override
    public boolean drain() {
        source.apply();
        draining = true;
        supervisor.until(source::finished);
        BooleanSupplier caughtUp = chase.get();
        if (!supervisor.within(drainLimit, caughtUp)) {
            // Only an engine that is still reading is slow. One that is not has hung, which the watchdog will say.
            long readsAtLimit = ledger.reads();
            supervisor.until(() -> caughtUp.getAsBoolean()
                    || (!ledger.readsToTheEnd() && watchdog.outputsStalled())
                    || (ledger.reads() > readsAtLimit && ledger.answeredSends() == ledger.sends()));
        }
        boolean reached = caughtUp.getAsBoolean();
        if (!reached) {
            source.apply();
        }
        supervisor.until(() -> !reached || ledger.outputsDue() <= 0 || watchdog.outputsStalled());
        if (reached && !source.finished()) {
            source.apply();
        }
        // Outputs that have been given up must not be taken for a hang before the next load.
        draining = ledger.outputsDue() > 0;
        drained = reached;
        return reached;
    }

    @Override
    public String noRoom() {
        return watchdog.noRoom();
    }

    /** Why the last measured load was stopped before its end; empty if it was not. */
    String cutShort() {
        return cutShort;
    }

    /** Whether the outputs of the last measured load had their time to come. */
    boolean drained() {
        return drained;
    }
}
