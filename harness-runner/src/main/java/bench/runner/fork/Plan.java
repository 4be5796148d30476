package bench.runner.fork;

import bench.api.internal.Counting;
import bench.api.internal.Payloads;
import bench.core.UsageError;
import bench.core.result.Point;
import bench.core.spec.ClusterSettings;
import bench.core.spec.Load;
import bench.core.spec.Scenario;
import bench.core.spec.ScenarioRules;
import bench.core.spec.Setting;
import bench.core.spec.Settings;
import bench.core.spec.Subcommand;
import bench.core.spec.ThroughputSettings;
import bench.producers.Sender;
import bench.runner.engine.EngineCatalog;
import bench.runner.engine.EngineChecks;
import bench.runner.engine.EngineDescriptor;
import bench.runner.kafka.Cluster;
import bench.runner.kafka.Disk;
import bench.runner.kafka.Topics;
import bench.runner.process.Jvm;
import bench.runner.process.Spinners;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One engine's scenario, which has passed every check that needs no process.
 *
 * @param given the scenario before its defaults were filled in
 * @param scenario as this engine sees it: with its own name, and its own share of the properties
 * @param documents those of the payload file, if there is one
 */
public record Plan(Scenario given, Scenario scenario, EngineDescriptor engine, List<byte[]> documents) {
    /** One for each framework. Takes the reader of payload files, so that many scenarios can share one. */
    public static List<Plan> of(Scenario given, Function<Path, List<byte[]>> payloadFiles) {
        // An existing topic's partitions are not known yet, so any parallelism passes for now.
        Scenario scenario = Spinners.resolve(ScenarioRules.resolve(
                given.has(ClusterSettings.TOPIC)
                        ? given.withDefault(
                                Settings.PARTITIONS,
                                given.find(Settings.PARALLELISM).orElse(1))
                        : given));
        List<EngineDescriptor> engines =
                EngineCatalog.installed(scenario.get(Settings.ENGINE_DIR)).select(scenario.get(Settings.FRAMEWORK));
        Jvm.check(scenario, Settings.BROKER_JAVA_HOME, Settings.BROKER_JVM_ARG);
        EngineChecks.check(scenario, engines);
        List<byte[]> documents =
                scenario.find(Settings.PAYLOAD_FILE).map(payloadFiles).orElse(List.of());
        List<Plan> plans = engines.stream()
                .map(engine -> new Plan(given, shareOf(engine, scenario), engine, documents))
                .toList();
        if (ScenarioRules.embedded(scenario)) {
            Disk.check(
                    scenario,
                    preloads(scenario) ? plans.get(0).counting().messages() : 0,
                    plans.get(0).messageBytes());
        }
        return plans;
    }

    private static Scenario shareOf(EngineDescriptor engine, Scenario scenario) {
        // The effect on this framework of a sweep's value for another would be noise.
        Point point = scenario.point().values().keySet().stream()
                .filter(key -> key.matches("(consumer|engine)-property\\.[\\w-]+:.*")
                        && !engine.answersTo(key.substring(key.indexOf('.') + 1, key.indexOf(':'))))
                .reduce(scenario.point(), Point::without, (first, second) -> first);
        Scenario own = scenario.with(Settings.FRAMEWORK, engine.name()).at(point);
        for (Setting<Map<String, String>> setting : List.of(Settings.CONSUMER_PROPERTY, Settings.ENGINE_PROPERTY)) {
            own = own.withPairs(setting, engine.ownShare(scenario.get(setting)));
        }
        return preloads(own) && engine.offers("offset-commit")
                ? own.withDefault(ThroughputSettings.OFFSET_COMMIT, "none")
                : own;
    }

    /** The plan for the partitions that the user's topic turned out to have. */
    Plan onTopicOf(int partitions) {
        if (given.has(Settings.PARTITIONS) && given.get(Settings.PARTITIONS) != partitions) {
            throw UsageError.must(
                    "--partitions", "be those of --topic (" + partitions + ")", given.get(Settings.PARTITIONS));
        }
        return of(given.with(Settings.PARTITIONS, partitions), file -> documents).stream()
                .filter(plan -> plan.engine.equals(engine))
                .findFirst()
                .orElseThrow();
    }

    public Point point() {
        return scenario.point();
    }

    /** Such as {@code flink partitions=6}. */
    public String label() {
        return (engine.name() + " " + point().label()).strip();
    }

    public int forks() {
        return scenario.get(Settings.FORKS);
    }

    public Load load() {
        return scenario.workload().load(scenario);
    }

    static boolean preloads(Scenario scenario) {
        return scenario.command() == Subcommand.THROUGHPUT
                && scenario.workload().reads();
    }

    /** The messages of a throughput fork, its warm-up included. */
    Counting counting() {
        return new Counting(
                scenario.get(Settings.MESSAGES) + scenario.get(ThroughputSettings.WARMUP_MESSAGES),
                scenario.get(Settings.PARTITIONS));
    }

    /** For the user's documents, about the mean. */
    public int messageBytes() {
        return scenario.find(Settings.MESSAGE_SIZE)
                .orElseGet(() -> Payloads.ENVELOPE_BYTES
                        + (int) documents.stream()
                                .mapToInt(document -> document.length)
                                .average()
                                .orElse(0));
    }

    long bytesOnDisk() {
        return Disk.recordBytes(scenario, messageBytes());
    }

    Payloads payloads(String run) {
        return scenario.workload().payloads(scenario, documents, run);
    }

    Sender.Target target(Cluster cluster, Topics.Topic topic) {
        Map<String, String> config = new HashMap<>(cluster.clientProperties());
        config.putAll(scenario.get(Settings.PRODUCER_PROPERTY));
        return new Sender.Target(
                config,
                scenario.get(Settings.PRODUCERS),
                topic.name(),
                topic.partitions(),
                scenario.get(Settings.SEED));
    }
}
