package bench.core.spec;

import bench.core.setting.CapacitySettings;
import bench.core.setting.FaultSettings;
import bench.core.setting.JobSettings;
import bench.core.setting.Scenario;
import bench.core.setting.WorkerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * The processes that a load is spread over.
 *
 * @param readers one for each instance of an engine; a job has none
 * @param pods nothing for processes on this machine
 */
public record WorkerSpec(int loadWorkers, int readers, Optional<Pods> pods) {
    private static final int MAX_SEARCH_STEPS = 60;

    /**
     * Where on Kubernetes they run.
     *
     * @param deadline well beyond the time that a fork can take
     */
    public record Pods(
            String context,
            Optional<String> namespace,
            String image,
            Optional<Path> template,
            Optional<Path> jobTemplate,
            Duration deadline) {}

    static WorkerSpec of(Scenario scenario) {
        return new WorkerSpec(
                scenario.get(WorkerSettings.LOAD_WORKERS),
                JobSettings.any(scenario) ? 0 : FaultSettings.plan(scenario).instances(),
                scenario.find(WorkerSettings.KUBERNETES)
                        .map(context -> new Pods(
                                context,
                                scenario.find(WorkerSettings.NAMESPACE),
                                scenario.find(WorkerSettings.IMAGE).orElse(""),
                                scenario.find(WorkerSettings.POD_TEMPLATE),
                                scenario.find(JobSettings.JOB_POD_TEMPLATE),
                                deadline(scenario))));
    }

    private static Duration deadline(Scenario scenario) {
        Timing timing = Timing.of(scenario);
        Duration measured = scenario.find(CapacitySettings.HOLD)
                .map(hold -> hold.plusSeconds(30).multipliedBy(MAX_SEARCH_STEPS))
                .or(LoadSpec.of(scenario)::length)
                .orElse(Duration.ofHours(24));
        return timing.startTimeout()
                .multipliedBy(5)
                .plus(timing.warmUp().orElse(timing.maxWarmUp()))
                .plus(measured.plus(timing.drainTimeout())
                        .plus(timing.stallLimit())
                        .multipliedBy(2))
                .plusMinutes(2);
    }
}
