package bench.runner.versus;

import bench.core.Text;
import bench.core.result.JvmUsage;
import bench.core.result.Phase;
import bench.core.summary.Stretch;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Finds the arms that need longer slices, and those that must run alone because they slow the others. */
final class SliceBias {
    private static final Duration IDLE = Duration.ofMillis(500);
    private static final double MAX_IDLE_CORES = 0.1;

    /** Two trials of one process, a few seconds apart, often differ by nearly as much. */
    private static final double MAX_FACTOR = 1.4;

    private static final long TRIAL_MICROS = 2_000_000;

    private SliceBias() {}

    /**
     * For arms that have had their slices.
     *
     * @param tried whether their paces are those of unbroken trials just before
     */
    static void check(Supervisor supervisor, List<Arm> arms, boolean sliced, boolean tried) {
        measureIdling(supervisor, arms);
        if (arms.stream().anyMatch(SliceBias::busyWhenIdle)) {
            // It may have been a collection or a compilation.
            measureIdling(supervisor, arms);
        }
        boolean quiet = arms.stream().noneMatch(SliceBias::busyWhenIdle);
        for (Arm arm : arms) {
            arm.biasChecked = quiet && arm.settling.settled();
            if (busyWhenIdle(arm)) {
                arm.runsAlone = Optional.of(Text.format(
                        "it uses %.2f cores with nothing to read, which slows the other arms", arm.idleCores));
            } else if (sliced && arm.biasChecked) {
                arm.wrongedBySlices = arm.slicedLatencyMicros().flatMap(micros -> disagreement(arm, micros, tried));
                arm.biasChecked = arm.wrongedBySlices.isEmpty();
            }
        }
    }

    /** Of a job that has not settled, the use may be that of a JIT which we cannot see. */
    private static boolean busyWhenIdle(Arm arm) {
        return arm.idleCores > MAX_IDLE_CORES
                && (arm.settling.settled() || arm.plan.spec().timing().warmUp().isEmpty());
    }

    private static void measureIdling(Supervisor supervisor, List<Arm> arms) {
        long fromMicros = supervisor.nowMicros();
        supervisor.within(IDLE, () -> false);
        Stretch idle = new Stretch(fromMicros, supervisor.nowMicros(), 0);
        for (Arm arm : arms) {
            List<JvmUsage> used = arm.usage(idle);
            double cores = used.stream()
                    .mapToDouble(jvm -> Math.max(0, jvm.cores() - jvm.compileTime() / 1000 / idle.seconds()))
                    .sum();
            if (!used.isEmpty() && !(cores >= arm.idleCores)) {
                arm.idleCores = cores;
            }
        }
    }

    /** The slices must differ in the same way from two unbroken trials, so that noise is no reason. */
    private static Optional<String> disagreement(Arm arm, long slicedMicros, boolean tried) {
        long calmMicros = arm.calmSlicedLatencyMicros().orElse(slicedMicros);
        long firstMicros = tried ? arm.pace.latencyMicros() : trial(arm).orElse(slicedMicros);
        int way = wayOff(firstMicros, slicedMicros);
        if (way == 0 || (way < 0 && wayOff(firstMicros, calmMicros) != way)) {
            return Optional.empty();
        }
        return trial(arm)
                .filter(unbroken -> wayOff(unbroken, slicedMicros) == way)
                .map(unbroken -> "took " + Text.millis(unbroken / 2000.0) + " ms under an unbroken load, and "
                        + Text.millis(slicedMicros / 2000.0) + " ms in slices");
    }

    private static Optional<Long> trial(Arm arm) {
        return Pace.latencyMicros(arm.trial(Phase.COOLDOWN, TRIAL_MICROS).spans());
    }

    private static int wayOff(long unbroken, long sliced) {
        return unbroken > MAX_FACTOR * sliced ? 1 : sliced > MAX_FACTOR * unbroken ? -1 : 0;
    }
}
