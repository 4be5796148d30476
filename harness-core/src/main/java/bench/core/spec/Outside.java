package bench.core.spec;

import bench.api.StatefulWorkload;
import bench.core.UsageError;
import bench.core.result.Headline;
import java.time.Duration;
import java.util.Optional;

/**
 * The user's own job, which is seen only by its answers: its outputs, or the reads that it reports.
 *
 * @param kind the bundled workload that it stands in for
 * @param filters whether it may leave an input unanswered
 * @param patience how long an answer may come after that of a later input
 */
public record Outside(Workload kind, boolean filters, Duration patience) implements Workload {
    static Outside of(Workload kind, Scenario scenario) {
        return new Outside(
                kind,
                scenario.find(JobSettings.OUTPUTS).equals(Optional.of("some")),
                scenario.find(JobSettings.MATCH_TIMEOUT).orElse(Duration.ZERO));
    }

    @Override
    public bench.api.Workload job() {
        return kind.job();
    }

    @Override
    public Optional<StatefulWorkload> stateful() {
        return kind.stateful();
    }

    @Override
    public Headline headline() {
        return kind.headline();
    }

    @Override
    public boolean showsReads() {
        return !hasOutputs();
    }

    @Override
    public Scenario resolve(Scenario given) {
        Scenario scenario = JobSettings.resolve(given);
        if (hasOutputs()) {
            return scenario.withDefault(JobSettings.OUTPUTS, "all")
                    .withDefault(JobSettings.INPUT_KEY, "key")
                    .withDefault(JobSettings.OUTPUT_KEY, "key");
        } else if ("0".equals(scenario.get(Settings.PRODUCER_PROPERTY).get("acks"))) {
            throw new UsageError(
                    "acks=0 does not go with a --job that reads, since only acks tell which message has which offset");
        }
        scenario.onlyWith("--workload pipeline", JobSettings.OUTPUTS, JobSettings.INPUT_KEY, JobSettings.OUTPUT_KEY);
        return scenario;
    }
}
