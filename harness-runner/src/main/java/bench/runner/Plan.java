package bench.runner;

import bench.core.UsageError;
import bench.core.scenario.Scenario;
import bench.core.scenario.ScenarioRules;
import bench.core.scenario.Setting;
import bench.core.scenario.Settings;
import bench.producers.PayloadFile;
import java.util.List;
import java.util.Map;

/**
 * A scenario that has passed every check that needs no process.
 *
 * @param documents the lines of the payload file, if there is one
 */
public record Plan(Scenario scenario, List<EngineDescriptor> engines, List<byte[]> documents) {
    public static Plan of(Scenario given, Installation installation) {
        Scenario scenario = ScenarioRules.resolve(given);
        List<EngineDescriptor> engines =
                installation.engines(scenario.get(Settings.ENGINE_DIR)).select(scenario.get(Settings.FRAMEWORK));
        int partitions = scenario.get(Settings.PARTITIONS);
        for (EngineDescriptor engine : engines) {
            if (engine.value("reader-per-partition").equals("true")
                    && scenario.get(Settings.PARALLELISM) < partitions) {
                throw UsageError.must(
                        "--parallelism",
                        "be " + partitions + " for " + engine.name() + ", which needs a task for each partition",
                        scenario.get(Settings.PARALLELISM));
            }
        }
        PropertyChecks.check(scenario, engines);
        return new Plan(
                scenario,
                engines,
                scenario.find(Settings.PAYLOAD_FILE).map(PayloadFile::read).orElse(List.of()));
    }

    /** The scenario as one engine sees it: its own name, and its own share of the properties. */
    Scenario scenarioOf(EngineDescriptor engine) {
        Scenario own = scenario.with(Settings.FRAMEWORK, engine.name());
        for (Setting<Map<String, String>> setting : List.of(Settings.CONSUMER_PROPERTY, Settings.ENGINE_PROPERTY)) {
            own = own.with(
                    setting,
                    engine.ownShare(scenario.get(setting)).entrySet().stream()
                            .map(entry -> entry.getKey() + "=" + entry.getValue())
                            .toList());
        }
        return own;
    }
}
