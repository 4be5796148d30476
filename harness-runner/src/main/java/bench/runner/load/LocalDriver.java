package bench.runner.load;

import bench.core.ledger.Ledger;
import bench.core.ledger.Step;
import bench.core.result.Details;
import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.spec.RunSpec;
import bench.core.stats.OutputFields;
import bench.core.summary.Summary;
import bench.core.value.Durations;
import bench.producers.Source;
import bench.runner.kafka.Senders;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import bench.runner.subject.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** This process sends the load, and joins every message's events in one ledger. */
public class LocalDriver implements LoadDriver {
    private static final Duration COOL_DOWN = Duration.ofSeconds(1);

    private final ForkScope scope;
    private final Supervisor supervisor;
    private final RunSpec spec;
    private final Ledger ledger;
    private final Source source;
    private final Subject subject;
    private final Supplier<String> disk;
    private final List<StepListener> listeners;
    private final Watchdog watchdog;
    private Supplier<Optional<Step>> measured = Optional::empty;
    private Supplier<Optional<Step>> coolDown = Optional::empty;
    private Optional<Details.CatchUp> catchUp = Optional.empty();
    private boolean draining;

    /** Whether the outputs of the last load had their time to come. */
    private boolean drained;

    /** Takes what says that the disk is full. */
    public LocalDriver(
            ForkScope scope, RunSpec spec, Ledger ledger, Source source, Subject subject, Supplier<String> disk) {
        this.scope = scope;
        this.supervisor = scope.supervisor();
        this.spec = spec;
        this.ledger = ledger;
        this.source = source;
        this.subject = subject;
        this.disk = disk;
        this.listeners = new ArrayList<>(subject.listeners());
        this.watchdog = new Watchdog(
                supervisor,
                ledger,
                subject,
                disk,
                spec.timing().stallLimit().plus(spec.workload().window()),
                scope.files().log());
    }

    @Override
    public Ledger account() {
        return ledger;
    }

    @Override
    public List<StepListener> listeners() {
        return listeners;
    }

    @Override
    public void start(LoadLoop loop) {
        Optional<Backlog> backlog = Optional.of(spec.load().backlog())
                .filter(messages -> messages > 0)
                .map(messages -> new Backlog(scope, ledger, spec));
        try {
            backlog.ifPresentOrElse(
                    behind -> behind.launchBehind(source, subject::launch, this::feedLedger, disk), subject::launch);
        } finally {
            // Again, so that the load stops before the subject does.
            scope.onClose(source::close);
        }
        scope.watch(() -> {
            feedLedger();
            watchdog.check(draining);
        });
        catchUp = backlog.map(behind -> behind.awaitCatchUp(loop, this::noRoom));
        awaitReady();
        spec.workload()
                .stateful()
                .ifPresent(workload ->
                        prime(loop, workload.primingMessages(spec.payload().keys())));
    }

    /** The messages go in parts, so that memory holds one at a time. */
    private void prime(LoadLoop loop, long messages) {
        if (messages > 0) {
            loop.enter(
                    "giving each key its state",
                    Phase.WARMUP,
                    () -> ledger.reads() / (double) ledger.setup().groups() / messages);
        }
        while (ledger.sends() < messages) {
            follow(List.of(Load.burst(Math.min(messages - ledger.sends(), Math.max(50_000, messages / 20)))));
            supervisor.until(() -> source.finished() || loop.piledUp());
            if (!source.finished() || !loop.drain()) {
                throw scope.failureOfSubject(
                        Finding.Kind.FAILED,
                        "The engine could not keep up",
                        ". Lower --keys or --state-size, or raise --drain-timeout.");
            }
        }
    }

    private void feedLedger() {
        subject.sends().drainTo(ledger);
        subject.report();
        ledger.advance(supervisor.nowMicros());
        Senders.check(source, supervisor, "A send failed");
    }

    @Override
    public void awaitReady() {
        subject.awaitReady(source);
    }

    @Override
    public void apply(Load load) {
        source.apply(load);
    }

    /** Hands over loads that follow each other, or a timetable of slices. With none, sending pauses. */
    public void follow(List<Load> loads) {
        draining = false;
        drained = false;
        source.apply(loads.toArray(Load[]::new));
    }

    @Override
    public Map<Integer, List<OutputFields>> outputSample() {
        return subject.outputSample();
    }

    public Subject subject() {
        return subject;
    }

    /** Whether those have been sent. */
    public boolean followed() {
        return source.finished();
    }

    @Override
    public void begin(Duration leadIn, Load load) {
        measured = next(Phase.MEASURE);
        coolDown = next(Phase.COOLDOWN);
        Load after = load.as(Phase.COOLDOWN, Load.UNLIMITED);
        if (!leadIn.isZero()) {
            follow(List.of(load.as(Phase.WARMUP, Durations.micros(leadIn)), load, after));
            // If memory cannot hold the rest of the lead-in, the step begins now, and is cut short.
            supervisor.until(() -> measured.get().isPresent() || !noRoom().isEmpty());
        }
        if (measured.get().isEmpty()) {
            follow(List.of(load, after));
        }
    }

    /** The step of this phase that begins after now, once it has. */
    private Supplier<Optional<Step>> next(Phase phase) {
        Step before = ledger.steps().last(phase).orElse(null);
        return () -> ledger.steps().last(phase).filter(step -> !step.equals(before));
    }

    @Override
    public OptionalLong startMicros() {
        return measured.get().stream().mapToLong(Step::startMicros).findFirst();
    }

    @Override
    public boolean hasEnded() {
        return coolDown.get().isPresent();
    }

    @Override
    public void coolDown() {
        supervisor.within(
                subject.flushesByCount() ? spec.timing().stallLimit() : COOL_DOWN,
                () -> !noRoom().isEmpty() || measured.get().orElseThrow().closed());
    }

    @Override
    public BooleanSupplier stop() {
        source.apply();
        draining = true;
        supervisor.until(source::finished);
        return subject.chase(source);
    }

    @Override
    public boolean isSlow(long readsAtLimit) {
        return (!ledger.outstanding().readsToTheEnd() && watchdog.outputsStalled())
                || (ledger.reads() > readsAtLimit && ledger.outstanding().answeredSends() == ledger.sends());
    }

    /** It waits until the outputs have stopped coming. */
    @Override
    public void stopped(boolean reachedEnd) {
        supervisor.until(() -> !reachedEnd || ledger.outstanding().outputsDue() <= 0 || watchdog.outputsStalled());
        if (!source.finished()) {
            source.apply();
        }
        // Outputs that have been given up must not be taken for a hang before the next load.
        draining = ledger.outstanding().outputsDue() > 0;
        drained = reachedEnd;
    }

    @Override
    public void drained() {
        supervisor.within(Duration.ofSeconds(5), ledger.outstanding()::knowsCommitsOfReads);
    }

    @Override
    public String noRoom() {
        return watchdog.noRoom();
    }

    @Override
    public Summary summary() {
        subject.sends().drainTo(ledger);
        ledger.finish(drained);
        Summary step = ledger.summary();

        catchUp.ifPresent(step.details::add);
        return step;
    }
}
