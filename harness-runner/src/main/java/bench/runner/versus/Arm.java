package bench.runner.versus;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.ledger.Ledger;
import bench.core.ledger.SliceBook;
import bench.core.ledger.Step;
import bench.core.result.Finding;
import bench.core.result.JvmUsage;
import bench.core.result.Phase;
import bench.core.result.Result;
import bench.core.spec.Load;
import bench.core.stats.OutputFields;
import bench.core.summary.Measurement;
import bench.core.summary.Stretch;
import bench.core.summary.Vitals;
import bench.core.verdict.Results;
import bench.core.verdict.Settling;
import bench.runner.fork.Fork;
import bench.runner.fork.Forks;
import bench.runner.load.LoadDrivers;
import bench.runner.load.LoadLoop;
import bench.runner.load.LocalDriver;
import bench.runner.plan.Plan;
import bench.runner.process.RunFailure;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One fork of a round, which drives it beside the others. */
final class Arm implements AutoCloseable {
    /** A command that uses less only starts the job elsewhere, as docker does, and its own code says nothing of the job's. */
    private static final double MIN_OWN_CPU_MICROS = 10;

    /** Linux counts CPU time in ticks of 10 ms, and a few say nothing. */
    private static final double MIN_CPU_MILLIS = 30;

    final Plan plan;

    /** What is known of its pace, and of its warm-up. */
    Pace pace = Pace.UNKNOWN;

    Settling settling = Settling.UNFINISHED;

    boolean warmedInFull;
    boolean biasChecked;
    double idleCores = Double.NaN;
    Optional<String> runsAlone = Optional.empty();
    Optional<String> wrongedBySlices = Optional.empty();

    private final ForkScope scope;
    private final Fork fork;
    private @Nullable LocalDriver driver;
    private boolean drained = true;
    private double cpuMicros = Double.NaN;
    private double waitedMicros;
    private String cutShort = "";

    Arm(ForkScope scope, Plan plan, Supplier<LocalDriver> open, List<StepListener> listeners) {
        this.plan = plan;
        this.scope = scope;
        this.fork = new Fork(scope, plan, () -> keep(open.get()), listeners);
        scope.note("measuredIn", "slices");
    }

    static Arm open(Forks forks, Plan plan) {
        ForkScope scope = forks.newScope(plan);
        return new Arm(scope, plan, () -> LoadDrivers.local(scope, plan), forks.listeners(scope, plan));
    }

    private LocalDriver keep(LocalDriver opened) {
        driver = opened;
        return opened;
    }

    /** It starts the fork, the first time. */
    LoadLoop loop() {
        return fork.start();
    }

    Ledger ledger() {
        return requireNonNull(driver).account();
    }

    /** Whether bench knows what it does with a message, and sees its compiler. Of the user's own job it knows neither. */
    boolean probed() {
        return plan.spec().workload().tracking().probed();
    }

    boolean mayHaveJit() {
        loop();
        return requireNonNull(driver).subject().mayHaveJit();
    }

    boolean hasCommits() {
        return scope.cluster().reportsCommits();
    }

    /** With no loads, sending pauses. */
    void follow(List<Load> loads) {
        cutShort = "";
        loop().cutShort("");
        requireNonNull(driver).follow(loads);
    }

    /** Whether the loads have been sent, or have been given up for want of room. */
    boolean followed() {
        LocalDriver own = requireNonNull(driver);
        if (loop().piledUp() && !own.followed() && cutShort.isEmpty()) {
            cutShort = own.noRoom();
            loop().cutShort(cutShort);
            own.follow(List.of());
        }
        return own.followed();
    }

    /** Its load, unbroken, for a time. That is in no result. */
    Measurement trial(Phase phase, long micros) {
        follow(List.of(plan.load().as(phase, micros)));
        scope.supervisor().until(this::followed);
        drained = loop().drain();
        scope.supervisor()
                .within(Duration.ofSeconds(1), () -> ledger().outstanding().held() == 0);
        ledger().steps().close();
        return Measurement.of(
                plan.terms(),
                ledger().steps().last(phase).orElseThrow().summary(),
                ledger().timeline(),
                Vitals.NONE,
                cutShort);
    }

    /** Whether it read the whole of its last trial. */
    boolean drained() {
        return drained;
    }

    /** What all its processes used in a time that is past. */
    List<JvmUsage> usage(Stretch stretch) {
        scope.vitals().awaitReports(scope.supervisor(), stretch.toMicros());
        return scope.vitals().over(0, stretch).jvms().entrySet().stream()
                .filter(jvm -> jvm.getKey().startsWith("engine"))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Takes the time in which so many arms had their slices, and its own messages in that. */
    void noteCpu(Stretch slices, int arms) {
        double millis = usage(slices).stream().mapToDouble(JvmUsage::cpuTime).sum();
        if (slices.messages() == 0
                || millis < MIN_CPU_MILLIS
                || (!probed() && millis * 1000 / slices.messages() < MIN_OWN_CPU_MICROS)) {
            return;
        }
        cpuMicros = millis * 1000 / slices.messages();
        waitedMicros = slices.seconds() * 1e6 * (arms - 1) / arms / slices.messages();
        if (pace.warmUp() == Pace.WarmUpNeed.FULL && settling.settled() && !mayHaveJit()) {
            pace = pace.needing(Pace.WarmUpNeed.UNTIL_AS_QUICK);
        }
    }

    Map<Integer, List<OutputFields>> outputSample() {
        return driver == null ? Map.of() : driver.outputSample();
    }

    Optional<SliceBook> slices() {
        return driver == null
                ? Optional.empty()
                : ledger().steps().last(Phase.MEASURE).flatMap(Step::slices);
    }

    /** Of its slices so far. */
    Optional<Long> slicedLatencyMicros() {
        return ledger().steps()
                .last(Phase.MEASURE)
                .flatMap(step -> Pace.latencyMicros(step.summary().total.stats()));
    }

    /** The same in its calmer seconds. What slices do to an arm they do in every second, and noise does not. */
    Optional<Long> calmSlicedLatencyMicros() {
        List<Long> seconds = ledger().progress(Phase.MEASURE).stream()
                .flatMap(step -> step.seconds().stream())
                .flatMap(spans -> Pace.latencyMicros(spans).stream())
                .sorted()
                .toList();
        return seconds.stream().skip(seconds.size() / 4).findFirst();
    }

    boolean isToBlameFor(RunFailure failure) {
        return failure.isOf(scope.files().log());
    }

    void fail(RunFailure failure) {
        fork.fail(failure);
    }

    ArmResult save(Duration length, double sliceMillis) {
        Measurement slices = fork.measurement(plan.load());
        Measurement measured = slices.withFailure(slices.failure().or(this::lostBetweenSlices));
        Result result = fork.save(origin -> Results.of(origin, pace.overload().orElse(settling), measured));
        Pace next = Pace.Level.of(measured.spans())
                .map(level -> pace.at(level, warmedInFull))
                .orElse(pace);
        return new ArmResult(
                result,
                next,
                length,
                sliceMillis,
                warmedInFull,
                new ArmResult.Cpu(cpuMicros, waitedMicros, idleCores),
                runsAlone,
                wrongedBySlices,
                biasChecked);
    }

    /** The messages around a pause are in no figure, but a job must not lose them either. */
    private Optional<Finding> lostBetweenSlices() {
        return ledger().steps()
                .last(Phase.FILLER)
                .map(Step::lostOrGarbled)
                .filter(lost -> lost > 0)
                .map(
                        lost -> Finding.Kind.MISSING.ofTheJob(
                                Text.count(lost)
                                        + " of the messages just before and after the slices were lost or garbled. Look at the engine's log."));
    }

    @Override
    public void close() {
        fork.close();
    }
}
