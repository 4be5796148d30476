package bench.runner.fork;

import static java.util.Objects.requireNonNull;

import bench.core.ledger.Measurement;
import bench.core.ledger.Stretch;
import bench.core.result.Cores;
import bench.core.result.Phase;
import bench.core.result.Result;
import bench.core.spec.Durations;
import bench.core.spec.Load;
import bench.core.spec.Settings;
import bench.core.spec.Timetable;
import bench.core.verdict.Diagnosis;
import bench.core.verdict.Results;
import bench.core.verdict.Settling;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** A fresh fork of each arm, side by side. They warm up together, and are then loaded in turn. A failure of one ends them all. */
public final class Round implements AutoCloseable {
    /**
     * What is known of an arm's pace.
     *
     * @param overload why it cannot keep up with its load; empty if it can
     */
    public record Pace(long latencyMicros, String overload) {}

    /** How an arm did. */
    public record Outcome(Result result, Pace pace, double sliceMillis, double idleCores) {}

    private static final Duration IDLE = Duration.ofMillis(500);

    /** For the senders to take their timetables. */
    private static final long NOTICE_MICROS = 20_000;

    private final Supervisor supervisor;
    private final List<Fork> forks;
    private final Map<Fork, Double> idleCores = new HashMap<>();
    private final Map<Fork, Pace> paces = new HashMap<>();
    private final Map<Fork, Settling> settlings = new HashMap<>();
    private String name = "";

    Round(Supervisor supervisor, List<Fork> forks) {
        this.supervisor = supervisor;
        this.forks = forks;
    }

    /** Saves each arm's result. An arm whose pace is not known yet is first tried alone, under its unbroken load. */
    public List<Outcome> run(
            int number, Function<Plan, Optional<Pace>> knownPace, Duration warmUpLimit, Random random) {
        name = "round " + number;
        try {
            JointWarmUp warmUp = new JointWarmUp(supervisor, name, forks, warmUpLimit);
            warmUp.overlap(random);
            forks.forEach(fork -> paces.put(
                    fork,
                    knownPace
                            .apply(fork.plan)
                            .orElseGet(() -> PaceTrial.of(supervisor, traffic(fork), fork.plan.load()))));
            supervisor.enter(name, "rehearsing");
            warmUp.rehearse(() -> play(Phase.FILLER, fork -> 500_000, random));
            forks.forEach(fork -> settlings.put(fork, warmUp.settling(fork)));
            supervisor.enter(name, "measuring");
            forks.forEach(fork -> fork.circuit().watchGroups());
            forks.forEach(fork -> fork.vitals.start());
            Supplier<Cores> watch = forks.get(0).spinners.watchCores();
            play(Phase.SLICE, Round::measuredMicros, random);
            Cores cores = watch.get();
            forks.forEach(fork -> fork.vitals.stop(cores));
            forks.forEach(fork -> fork.circuit().drain());
            measureIdling();
        } catch (RunFailure failure) {
            forks.forEach(fork -> fork.fail(failure));
        }
        return forks.stream().map(this::save).toList();
    }

    /** Whether every broker gives commit times. */
    public boolean hasCommits() {
        return forks.stream().allMatch(fork -> fork.cluster.reportsCommits());
    }

    private static Traffic traffic(Fork fork) {
        return fork.circuit().traffic;
    }

    private static long measuredMicros(Fork fork) {
        return Durations.micros(fork.scenario.get(Settings.DURATION));
    }

    private Timetable.Share share(Fork fork, long micros) {
        return new Timetable.Share(
                fork.plan.load(),
                fork.scenario.get(Settings.PARTITIONS),
                micros,
                paces.getOrDefault(fork, new Pace(0, "")).latencyMicros());
    }

    /** An arm that cannot keep up has no turn, since its backlog would run on into those of the others. */
    private void play(Phase phase, ToLongFunction<Fork> micros, Random random) {
        List<Fork> fit = forks.stream()
                .filter(fork -> requireNonNull(paces.get(fork)).overload().isEmpty())
                .toList();
        long startMicros = supervisor.nowMicros() + NOTICE_MICROS;
        List<List<Load>> loads = Timetable.of(
                fit.stream().map(fork -> share(fork, micros.applyAsLong(fork))).toList(), phase, startMicros, random);
        IntStream.range(0, fit.size()).forEach(arm -> traffic(fit.get(arm)).follow(loads.get(arm)));
        supervisor.until(
                () -> fit.stream().filter(fork -> traffic(fork).followed()).count() == fit.size());
    }

    /** What an engine burns with nothing to read, it takes from the arm whose turn it is. */
    private void measureIdling() {
        long fromMicros = supervisor.nowMicros();
        supervisor.within(IDLE, () -> false);
        Stretch idle = new Stretch(fromMicros, supervisor.nowMicros(), 0);
        forks.forEach(fork -> fork.vitals.awaitReports(supervisor));
        forks.forEach(
                fork -> Optional.ofNullable(fork.vitals.over(0, idle).jvms().get("engine"))
                        .ifPresent(used -> idleCores.put(fork, used.cores())));
    }

    private Outcome save(Fork fork) {
        Pace pace = paces.getOrDefault(fork, new Pace(0, ""));
        double sliceMillis = share(fork, 0).sliceMicros() / 1000.0;
        fork.environment.put("measuredIn", "slices");
        Measurement slices = fork.measurement(fork.plan.load());
        Measurement measured = fork.failure != null
                ? slices
                : traffic(fork)
                        .ledger
                        .steps()
                        .last(Phase.FILLER)
                        .flatMap(Diagnosis::betweenSlices)
                        .map(slices::failedWith)
                        .orElse(slices);
        Settling settling = pace.overload().isEmpty()
                ? settlings.getOrDefault(fork, new Settling(Settling.State.UNSETTLED, "it did not end"))
                : new Settling(Settling.State.OVERLOADED, pace.overload());
        Result result = Results.latency(fork.origin(), settling, measured);
        fork.save(result);
        return new Outcome(
                result,
                PaceTrial.latencyMicros(measured.spans())
                        .map(micros -> new Pace(micros, pace.overload()))
                        .orElse(pace),
                sliceMillis,
                idleCores.getOrDefault(fork, Double.NaN));
    }

    @Override
    public void close() {
        forks.forEach(Fork::close);
    }
}
