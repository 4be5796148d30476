package bench.runner.versus;

import bench.core.result.Result;
import bench.core.stats.OutputFields;
import bench.core.summary.Measurement;
import bench.core.verdict.Results;
import bench.core.verdict.Settling;
import bench.runner.fork.Fork;
import bench.runner.fork.Forks;
import bench.runner.plan.Plan;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An arm's part in a round where there are workers, whose reports are too coarse for slices: a whole fork, as in a run. */
record LoneFork(ArmResult result, Map<Integer, List<OutputFields>> outputs) {
    static LoneFork run(Forks forks, Plan plan) {
        try (Fork fork = forks.open(forks.prepare(plan))) {
            Settling warmUp = fork.warmUp();
            Measurement measured = fork.run("measuring");
            Result result = fork.save(origin -> Results.of(origin, warmUp, measured));
            Duration length = plan.spec().load().length().orElseThrow();
            ArmResult.Cpu cpu = new ArmResult.Cpu(cpuMicros(measured), 0, Double.NaN);
            return new LoneFork(
                    new ArmResult(
                            result,
                            Pace.UNKNOWN,
                            length,
                            (double) length.toMillis(),
                            true,
                            cpu,
                            Optional.empty(),
                            Optional.empty(),
                            true),
                    fork.outputSample());
        }
    }

    /** Of all its instances, for each message. What runs in the pod of a job is not seen. */
    private static double cpuMicros(Measurement measured) {
        double cores = measured.vitals().jvms().entrySet().stream()
                .filter(jvm -> jvm.getKey().startsWith("engine"))
                .mapToDouble(jvm -> jvm.getValue().cores())
                .sum();
        return cores > 0 ? cores * 1e6 / measured.achievedRate() : Double.NaN;
    }
}
