package bench.core.spec;

/** The job receives each record, and does no more. */
public record Read() implements Workload {
    @Override
    public bench.api.Workload job() {
        return bench.api.Workload.READ;
    }

    @Override
    public Scenario resolve(Scenario scenario) {
        scenario.onlyWith("--workload pipeline", Settings.DELIVERY);
        return scenario;
    }
}
