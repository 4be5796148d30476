package bench.runner.versus;

import bench.core.ledger.SliceBook;
import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.spec.Slicing;
import bench.core.spec.Timetable;
import bench.core.stats.OutputFields;
import bench.core.summary.Stretch;
import bench.core.value.Durations;
import bench.runner.plan.Plan;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** A fresh fork of each arm, side by side. They warm up together, and are then loaded in turn. A failure of one ends them all. */
final class PairedRound implements AutoCloseable {

    /**
     * How a round spends its time.
     *
     * @param slicing the finest that the arms may have
     * @param seconds how long each arm is to be measured, from how long the round has taken until then. Its own --duration is the least
     */
    record Schedule(Duration warmUpLimit, Slicing slicing, boolean checksBias, DoubleUnaryOperator seconds) {}

    /** For the senders to take their timetables. */
    private static final long NOTICE_MICROS = 20_000;

    private final Supervisor supervisor;
    private final List<Arm> arms;
    private final Optional<RunFailure> failedStart;
    private final Stopwatch elapsed;
    private Slicing slicing = Slicing.SHORT;
    private long balancedMicros;

    private PairedRound(Supervisor supervisor, List<Arm> arms, Optional<RunFailure> failedStart, Stopwatch elapsed) {
        this.elapsed = elapsed;
        this.supervisor = supervisor;
        this.arms = arms;
        this.failedStart = failedStart;
    }

    /**
     * Each fork is opened once the one before it reads, which shows whether that one needs its broker for itself. The
     * order decides which of a broker's threads serves whom, so it is shuffled. Until the baseline has shown that it can
     * start, it goes first, so that no other arm is blamed for what both lack.
     */
    static PairedRound start(
            Supervisor supervisor, List<Plan> plans, Function<Plan, Arm> open, boolean first, Random random) {
        Stopwatch elapsed = supervisor.stopwatch();
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, plans.size()).boxed().toList());
        Collections.shuffle(order.subList(first ? 1 : 0, order.size()), random);
        Map<Integer, Arm> arms = new TreeMap<>();
        Optional<RunFailure> failure = Optional.empty();
        try {
            for (int index : order) {
                Arm arm = open.apply(plans.get(index));
                arms.put(index, arm);
                failure = failure.or(() -> start(arm));
            }
        } catch (RuntimeException e) {
            arms.values().forEach(Arm::close);
            throw e;
        }
        return new PairedRound(supervisor, List.copyOf(arms.values()), failure, elapsed);
    }

    private static Optional<RunFailure> start(Arm arm) {
        try {
            arm.follow(List.of());
            return Optional.empty();
        } catch (RunFailure failure) {
            // On the user's cluster, a job with a fixed group may be kept waiting by another arm.
            boolean mayBeBlocked = failure.kind() == Finding.Kind.HUNG
                    && !arm.probed()
                    && arm.plan.spec().cluster().bootstrap().isPresent();
            return Optional.of(
                    mayBeBlocked ? new RunFailure(failure.kind(), String.valueOf(failure.getMessage())) : failure);
        }
    }

    /** Saves each arm's result. Takes their paces from the round before; with none, each arm is first tried alone. */
    List<ArmResult> run(int number, List<Pace> known, Schedule schedule, Random random) {
        slicing = schedule.slicing();
        try {
            if (failedStart.isPresent()) {
                throw failedStart.get();
            }
            measure("round " + number, known, schedule, random);
        } catch (RunFailure failure) {
            boolean ofAnArm = arms.stream().anyMatch(arm -> arm.isToBlameFor(failure));
            arms.forEach(arm -> arm.fail(
                    !ofAnArm || arm.isToBlameFor(failure)
                            ? failure
                            : new RunFailure(
                                    Finding.Kind.FAILED, "Another arm ended the round. " + failure.getMessage())));
        }
        return arms.stream()
                .map(arm -> arm.save(
                        Duration.ofNanos(1000 * measuredMicros(arm)),
                        loadOf(arm, measuredMicros(arm), slicing).sliceMicros() / 1000.0))
                .toList();
    }

    private void measure(String name, List<Pace> known, Schedule schedule, Random random) {
        boolean first = known.size() < arms.size() || known.contains(Pace.UNKNOWN);
        if (!first) {
            setPaces(known);
        }
        JointWarmUp warmUp = new JointWarmUp(supervisor, name, arms, schedule.warmUpLimit());
        warmUp.overlap();
        if (first) {
            setPaces(PaceTrial.inTurns(arms));
        }
        supervisor.enter(name, "rehearsing");
        warmUp.rehearse(micros -> play(Phase.FILLER, arm -> micros, Slicing.SHORT, random));
        arms.forEach(arm -> arm.settling = warmUp.settling(arm));

        supervisor.enter(name, "measuring");
        if (arms.stream().anyMatch(Arm::probed)) {
            // The frameworks wait between polls, and their rounds are long enough for many such slices.
            slicing = slicing.atLeast(Slicing.LONG);
        }
        balancedMicros = Math.round(schedule.seconds().applyAsDouble(elapsed.seconds()) * 1e6);
        playMeasured(random);
        if (schedule.checksBias() && arms.size() > 1) {
            SliceBias.check(supervisor, arms, slicing != Slicing.UNBROKEN, first);
        }
    }

    private void setPaces(List<Pace> paces) {
        IntStream.range(0, arms.size()).forEach(index -> arms.get(index).pace = paces.get(index));
    }

    private void playMeasured(Random random) {
        Runnable slices = () -> play(Phase.SLICE, this::measuredMicros, slicing, random);
        for (Arm arm : arms) {
            arm.loop().beforeStep();
            Runnable inner = slices;
            slices = () -> arm.loop().watching(inner);
        }
        List<Long> sentBefore = arms.stream().map(arm -> arm.ledger().sends()).toList();
        long fromMicros = supervisor.nowMicros();
        slices.run();
        long toMicros = supervisor.nowMicros();
        arms.forEach(arm -> arm.loop().settle());
        for (int index = 0; index < arms.size(); index++) {
            Arm arm = arms.get(index);
            arm.noteCpu(new Stretch(fromMicros, toMicros, arm.ledger().sends() - sentBefore.get(index)), arms.size());
        }
    }

    Slicing slicing() {
        return slicing;
    }

    /** Of each arm, once it has run. */
    List<Optional<SliceBook>> slices() {
        return arms.stream().map(Arm::slices).toList();
    }

    List<Map<Integer, List<OutputFields>>> outputSamples() {
        return arms.stream().map(Arm::outputSample).toList();
    }

    /** Whether every broker gives commit times. */
    boolean hasCommits() {
        return arms.stream().allMatch(Arm::hasCommits);
    }

    private long measuredMicros(Arm arm) {
        return Math.max(
                balancedMicros, Durations.micros(arm.plan.spec().load().length().orElseThrow()));
    }

    private Timetable.ArmLoad loadOf(Arm arm, long micros, Slicing cut) {
        return new Timetable.ArmLoad(
                arm.plan.load(), arm.plan.spec().topics().allPartitions(), micros, arm.pace.latencyMicros(), cut);
    }

    /** An arm that cannot keep up has no turn, since its backlog would run on into those of the others. */
    private void play(Phase phase, ToLongFunction<Arm> micros, Slicing cut, Random random) {
        List<Arm> fit =
                arms.stream().filter(arm -> arm.pace.overload().isEmpty()).toList();
        List<List<Load>> loads = Timetable.of(
                fit.stream()
                        .map(arm -> loadOf(arm, micros.applyAsLong(arm), cut))
                        .toList(),
                phase,
                supervisor.nowMicros() + NOTICE_MICROS,
                random);
        IntStream.range(0, fit.size()).forEach(index -> fit.get(index).follow(loads.get(index)));
        supervisor.until(() -> fit.stream().filter(Arm::followed).count() == fit.size());
    }

    @Override
    public void close() {
        arms.forEach(Arm::close);
    }
}
