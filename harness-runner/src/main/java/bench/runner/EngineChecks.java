package bench.runner;

import bench.api.Workload;
import bench.core.UsageError;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.core.scenario.WorkloadRules;
import bench.core.scenario.WorkloadSettings;
import java.util.Locale;

/** Refuses by name what an engine's descriptor does not offer. */
final class EngineChecks {
    private EngineChecks() {}

    static void check(Scenario scenario, EngineDescriptor engine, int javaVersion) {
        String name = engine.name();
        int partitions = scenario.get(Settings.PARTITIONS);
        if (engine.value("reader-per-partition").equals("true")
                && scenario.find(Settings.PARALLELISM).orElse(partitions) < partitions) {
            throw UsageError.must(
                    "--parallelism",
                    "be " + partitions + " for " + name + ", which needs a task for each partition",
                    scenario.get(Settings.PARALLELISM));
        }
        Workload workload = WorkloadRules.of(scenario);
        if (workload != Workload.READ) {
            offers(
                    engine,
                    workload == Workload.PRODUCE ? "--side" : "--workload",
                    workload.name().toLowerCase(Locale.ROOT));
        }
        scenario.find(Settings.DELIVERY)
                .filter("exactly-once"::equals)
                .ifPresent(delivery -> offers(engine, "--delivery", delivery));
        if (scenario.has(WorkloadSettings.OFFSET_COMMIT) && !engine.offers("offset-commit")) {
            throw UsageError.must(
                    "--offset-commit",
                    "not be given for " + name + ", which commits in its own way",
                    scenario.get(WorkloadSettings.OFFSET_COMMIT));
        }
        String newest = engine.value("java.max");
        if (newest.matches("\\d{1,4}") && javaVersion > Integer.parseInt(newest)) {
            throw UsageError.must(
                    "--engine-java-home", "be Java " + newest + " or older for " + name, "Java " + javaVersion);
        }
    }

    private static void offers(EngineDescriptor engine, String flag, String value) {
        if (!engine.offers(value)) {
            throw UsageError.must(flag, "be one that " + engine.name() + " offers", value);
        }
    }
}
