package bench.core.spec;

import bench.core.UsageError;

/** The engine sends the messages itself, for {@code throughput --side produce}. */
public record Produce() implements Workload {
    @Override
    public bench.api.Workload job() {
        return bench.api.Workload.PRODUCE;
    }

    @Override
    public boolean reads() {
        return false;
    }

    @Override
    public Scenario resolve(Scenario given) {
        given.onlyWith(
                "--side consume",
                ThroughputSettings.OFFSET_COMMIT,
                ThroughputSettings.PARSE,
                Settings.CONSUMER_PROPERTY,
                Settings.PROCESSING_WAIT,
                Settings.PARALLELISM);
        Scenario scenario = given.withDefault(Settings.RATE, "max");
        Rate rate = scenario.get(Settings.RATE);
        if (rate.scheduled()) {
            throw UsageError.must("--rate", "be sync or max for throughput", rate);
        } else if (rate.equals(Rate.SYNC)
                && scenario.find(ThroughputSettings.IN_FLIGHT).orElse(1) != 1) {
            throw UsageError.must("--in-flight", "be 1 with --rate sync", scenario.get(ThroughputSettings.IN_FLIGHT));
        } else if (!scenario.get(Settings.PROCESSING_TIME).isZero()) {
            throw UsageError.must(
                    "--processing-time",
                    "go with --side consume",
                    scenario.texts(Settings.PROCESSING_TIME).get(0));
        }
        return scenario.withDefault(
                ThroughputSettings.IN_FLIGHT, rate.equals(Rate.SYNC) ? 1 : ThroughputSettings.DEFAULT_IN_FLIGHT);
    }
}
