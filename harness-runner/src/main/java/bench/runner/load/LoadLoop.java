package bench.runner.load;

import bench.core.result.Cores;
import bench.core.result.Phase;
import bench.core.result.SpanStats;
import bench.core.spec.Load;
import bench.core.spec.RunSpec;
import bench.core.stats.OutputFields;
import bench.core.summary.Count;
import bench.core.summary.LoadAccount;
import bench.core.summary.Measurement;
import bench.core.summary.Summary;
import bench.core.summary.Timeline;
import bench.core.summary.Vitals;
import bench.core.verdict.Settling;
import bench.runner.process.Progress;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The one way to measure: begin a load, watch it to its end, let the subject drain it, and add up what is known. */
public final class LoadLoop {
    private final ForkScope scope;
    private final Supervisor supervisor;
    private final LoadDriver driver;
    private final List<StepListener> listeners;
    private final Duration drainLimit;
    private Runnable showStatus = () -> {};
    private long plannedMessages = Load.UNLIMITED;
    private String cutShort = "";

    public LoadLoop(ForkScope scope, LoadDriver driver, List<StepListener> others, Duration drainLimit) {
        this.scope = scope;
        this.supervisor = scope.supervisor();
        this.driver = driver;
        this.listeners = Stream.of(List.<StepListener>of(driver), driver.listeners(), others)
                .flatMap(List::stream)
                .toList();
        this.drainLimit = drainLimit;
    }

    public void start() {
        scope.watch(() -> showStatus.run());
        listeners.forEach(StepListener::prepare);
        driver.start(this);
        listeners.forEach(StepListener::ready);
    }

    /** Names a phase, and from now on shows this step's figures and this share as done. */
    public void enter(String description, Phase phase, DoubleSupplier done) {
        scope.enter(description);
        StatusLine status = new StatusLine(supervisor);
        LoadAccount account = driver.account();
        showStatus = () -> status.show(account.sends(), perSecond -> {
            String span = account.headline().label();
            List<Map<String, SpanStats>> seconds = account.progress(phase)
                    .map(LoadAccount.StepProgress::seconds)
                    .orElse(List.of());
            SpanStats latest =
                    seconds.isEmpty() ? null : seconds.get(seconds.size() - 1).get(span);
            return new Progress.Status(done.getAsDouble(), perSecond, account.unfinished(), span, latest);
        });
    }

    /** Shows no figures until the next phase. */
    public void hush() {
        showStatus = () -> {};
    }

    /** Applies the load after a lead-in at its rate, and leaves the cool-down running. */
    public void measure(String description, Duration leadIn, Load load) {
        plannedMessages = load.messages();
        cutShort = "";
        Runnable announce = () -> enter(description, Phase.MEASURE, () -> shareDone(load));
        beforeStep();
        if (!leadIn.isZero()) {
            announce.run();
        }
        driver.begin(leadIn, load);
        supervisor.until(() -> driver.startMicros().isPresent());
        if (leadIn.isZero()) {
            announce.run();
        }
        watching(() -> {
            listeners.forEach(
                    listener -> listener.stepStarted(driver.startMicros().orElseThrow()));
            supervisor.until(() -> {
                listeners.forEach(StepListener::advance);
                return driver.hasEnded() || piledUp();
            });
        });
        cutShort = driver.hasEnded() ? "" : driver.noRoom();
        listeners.forEach(StepListener::stepEnded);
        if (cutShort.isEmpty()) {
            driver.coolDown();
        }
    }

    private double shareDone(Load load) {
        if (driver.startMicros().isEmpty()) {
            return 0;
        } else if (load.messages() != Load.UNLIMITED) {
            return driver.account()
                    .progress(Phase.MEASURE)
                    .map(step -> step.sent() / (double) load.messages())
                    .orElse(0.0);
        }
        return load.durationMicros() == Load.UNLIMITED
                ? Double.NaN
                : (supervisor.nowMicros() - driver.startMicros().getAsLong()) / (double) load.durationMicros();
    }

    /** For a caller that applies the measured loads itself, as a round does. */
    public void beforeStep() {
        listeners.forEach(StepListener::beforeStep);
    }

    /** What clocks and cores do during this work counts for the measurement. */
    public void watching(Runnable work) {
        scope.vitals().start();
        Supplier<Cores> cores = scope.watchCores();
        try {
            work.run();
        } finally {
            scope.vitals().stop(cores.get());
        }
    }

    /**
     * Stops sending, and waits until the subject has read everything or has been reading for the drain timeout. Returns
     * whether it reached the end.
     */
    public boolean drain() {
        BooleanSupplier reachedEnd = driver.stop();
        if (!supervisor.within(drainLimit, reachedEnd)) {
            long readsAtLimit = driver.account().reads();
            supervisor.until(() -> reachedEnd.getAsBoolean() || driver.isSlow(readsAtLimit));
        }
        boolean reached = reachedEnd.getAsBoolean();
        driver.stopped(reached);
        return reached;
    }

    /** Drains a measured load, and returns once every process has told what it saw until then. */
    public boolean settle() {
        boolean reached = drain();
        listeners.forEach(StepListener::drained);
        scope.vitals().awaitReports(supervisor);
        return reached;
    }

    public void awaitReady() {
        driver.awaitReady();
    }

    public Map<Integer, List<OutputFields>> outputSample() {
        return driver.outputSample();
    }

    public boolean piledUp() {
        return !driver.noRoom().isEmpty();
    }

    /** Of the last measured step. After a failure it holds what there was until then. */
    public Measurement measurement(Measurement.Terms terms) {
        Summary step = driver.summary();
        listeners.forEach(listener -> listener.addTo(step));
        Timeline timeline = driver.account().timeline();
        boolean late = plannedMessages != Load.UNLIMITED && step.total.get(Count.SENT) < plannedMessages;
        long fromMicros = timeline.originMicros() == 0 ? step.startMicros : timeline.originMicros();
        Vitals vitals =
                driver.vitals(scope.vitals().over(fromMicros, driver.account().measured()));
        String why = cutShort.isEmpty() && late ? "their time had run out" : cutShort;
        return Measurement.of(terms, step, timeline, vitals, why);
    }

    /** Leaves the load running, so that the measurement follows with no gap. */
    public Settling warmUp(RunSpec spec, int messageBytes) {
        return new WarmUp(scope, this, driver, spec, messageBytes).run();
    }

    /** By JVM, the share of so many seconds until now for which its JIT worked. */
    public Map<String, Double> compileShares(int seconds) {
        long nowMicros = supervisor.nowMicros();
        return driver.compileShares(scope.vitals().compileShares(nowMicros - seconds * 1_000_000L, nowMicros), seconds);
    }

    /** For a round, which stops a load that there is no room for. */
    public void cutShort(String why) {
        cutShort = why;
    }

    public void finish() {
        listeners.forEach(StepListener::finish);
    }
}
