package bench.runner;

import bench.api.Workload;
import bench.api.internal.Counting;
import bench.api.internal.Payloads;
import bench.core.UsageError;
import bench.core.scenario.ClusterSettings;
import bench.core.scenario.Scenario;
import bench.core.scenario.ScenarioRules;
import bench.core.scenario.Setting;
import bench.core.scenario.Settings;
import bench.core.scenario.WorkloadRules;
import bench.core.scenario.WorkloadSettings;
import bench.core.sweep.Point;
import bench.producers.PayloadFile;
import bench.producers.Sender;
import bench.runner.cluster.Cluster;
import bench.runner.cluster.Disk;
import bench.runner.process.Jvm;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A scenario of {@code run}, {@code throughput} or {@code capacity} that has passed every check that needs no process.
 *
 * @param given the scenario before its defaults were filled in
 * @param documents the lines of the payload file, if there is one
 */
public record Plan(Scenario given, Scenario scenario, List<EngineDescriptor> engines, List<byte[]> documents) {
    public static Plan of(Scenario given, Installation installation) {
        return of(given, installation, PayloadFile::read);
    }

    static Plan of(Scenario given, Installation installation, Function<Path, List<byte[]>> payloadFiles) {
        // An existing topic's partitions are not known yet, so any parallelism passes for now.
        Scenario scenario = ScenarioRules.resolve(
                given.has(ClusterSettings.TOPIC)
                        ? given.withDefault(
                                Settings.PARTITIONS,
                                given.find(Settings.PARALLELISM).orElse(1))
                        : given);
        List<EngineDescriptor> engines =
                installation.engines(scenario.get(Settings.ENGINE_DIR)).select(scenario.get(Settings.FRAMEWORK));
        Jvm.check(scenario, Settings.BROKER_JAVA_HOME, Settings.BROKER_JVM_ARG);
        int javaVersion = Jvm.check(scenario, Settings.ENGINE_JAVA_HOME, Settings.ENGINE_JVM_ARG);
        engines.forEach(engine -> EngineChecks.check(scenario, engine, javaVersion));
        for (Setting<String> remote : ClusterSettings.REMOTE) {
            if (scenario.has(remote)
                    && engines.stream()
                            .noneMatch(engine -> engine.value("cluster-option").equals(remote.name()))) {
                throw UsageError.must(
                        remote.flag(), "go with a --framework that runs there", scenario.get(Settings.FRAMEWORK));
            }
        }
        PropertyChecks.check(scenario, engines);
        Plan plan = new Plan(
                given,
                scenario,
                engines,
                scenario.find(Settings.PAYLOAD_FILE).map(payloadFiles).orElse(List.of()));
        if (ScenarioRules.embedded(scenario)) {
            Disk.check(scenario, plan.preloads() ? plan.counting().messages() : 0, plan.messageBytes());
        }
        return plan;
    }

    /** The plan for the partitions that the user's topic turned out to have. */
    Plan onTopicOf(int partitions, Installation installation) {
        if (given.find(Settings.PARTITIONS)
                .filter(asked -> given.has(Settings.PARTITIONS) && asked != partitions)
                .isPresent()) {
            throw UsageError.must(
                    "--partitions", "be those of --topic (" + partitions + ")", given.get(Settings.PARTITIONS));
        }
        return of(given.with(Settings.PARTITIONS, partitions), installation, file -> documents);
    }

    /** Without the sweep's values that are for other frameworks, whose effect on this one would be noise. */
    Plan asVariedFor(EngineDescriptor engine) {
        Point point = Point.of(scenario);
        Point own = point.values().keySet().stream()
                .filter(key -> key.matches("(consumer|engine)-property\\.[\\w-]+:.*")
                        && !engine.answersTo(key.substring(key.indexOf('.') + 1, key.indexOf(':'))))
                .reduce(point, Point::without, (first, second) -> first);
        return own.equals(point) ? this : new Plan(own.mark(given), own.mark(scenario), engines, documents);
    }

    boolean throughput() {
        return scenario.offers(WorkloadSettings.SIDE);
    }

    boolean preloads() {
        return throughput() && WorkloadRules.of(scenario) == Workload.READ;
    }

    /** The messages of a throughput fork, its warm-up included. */
    Counting counting() {
        return new Counting(
                scenario.get(Settings.MESSAGES) + scenario.get(WorkloadSettings.WARMUP_MESSAGES),
                scenario.get(Settings.PARTITIONS));
    }

    /** For the user's documents, about the mean. */
    int messageBytes() {
        return scenario.find(Settings.MESSAGE_SIZE)
                .orElseGet(() -> Payloads.ENVELOPE_BYTES
                        + (int) documents.stream()
                                .mapToInt(document -> document.length)
                                .average()
                                .orElse(0));
    }

    Payloads payloads(String run) {
        return new Payloads(
                run,
                scenario.find(Settings.MESSAGE_SIZE).orElse(0),
                documents,
                scenario.get(Settings.KEY_SIZE),
                scenario.get(Settings.SEED));
    }

    Sender.Target target(Cluster cluster, String topic) {
        Map<String, String> config = new HashMap<>(cluster.clientProperties());
        config.putAll(scenario.get(Settings.PRODUCER_PROPERTY));
        return new Sender.Target(config, scenario.get(Settings.PRODUCERS), topic, scenario.get(Settings.PARTITIONS));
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
        return preloads() && engine.offers("offset-commit")
                ? own.withDefault(WorkloadSettings.OFFSET_COMMIT, "none")
                : own;
    }
}
