package bench.core.setting;

import static bench.core.Subcommand.OBSERVE;
import static bench.core.setting.Trait.ANNOUNCED;
import static bench.core.setting.Trait.BEFORE_COMMIT;
import static bench.core.setting.Trait.COMMA_LIST;
import static bench.core.setting.Trait.COMMON;
import static bench.core.setting.Trait.INCIDENTAL;

import bench.core.value.Types;
import java.util.List;
import java.util.Map;

/** The topics of a fork, and their names. */
public final class TopicSettings {

    public static final Setting<Integer> PARTITIONS = Setting.number("partitions", 1, 10_000)
            .help("Partitions of the topic, at most 10,000.")
            .is(COMMON)
            .when(
                    scenario -> scenario.has(LoadSettings.REPLAY),
                    scenario -> scenario.get(LoadSettings.REPLAY).partitions())
            .initially(
                    WorkerSettings::any,
                    scenario -> Math.max(3, FaultSettings.plan(scenario).instances()))
            .byDefault("3");

    public static final Setting<Integer> TOPICS = Setting.number("topics", 1, 10_000)
            .help(
                    "Input topics that share the rate, each with --partitions; at most 10,000 partitions in all. Default: 1.")
            .ofLatency();

    public static final Setting<Integer> REPLICAS = Setting.number("replicas", 1, 16)
            .help(
                    "Replicas of each partition, at most 16. Default: 1, one in each of up to three --zones, or the default of your cluster.")
            .is(BEFORE_COMMIT)
            .when(
                    scenario -> scenario.has(ConditionSettings.ZONES),
                    scenario -> Math.min(3, scenario.get(ConditionSettings.ZONES)))
            .when(ClusterSettings::startedByBench, "1");

    public static final Setting<Map<String, String>> TOPIC_PROPERTY =
            Setting.properties("topic").help("A topic setting.").is(BEFORE_COMMIT);

    public static final Setting<List<String>> TOPIC = Setting.option("topic", "TOPIC", Types.KAFKA_NAMES)
            .help(
                    "Write to this existing topic, and create none. It is never altered or deleted. A broker that bench starts gets a topic of this name. A --job may have several.")
            .is(ANNOUNCED, INCIDENTAL, COMMA_LIST)
            .ofLatency();

    public static final Setting<List<String>> OUTPUT_TOPIC = Setting.option("output-topic", "TOPIC", Types.KAFKA_NAMES)
            .help("The same as --topic, for a pipeline's output.")
            .is(ANNOUNCED, INCIDENTAL, COMMA_LIST)
            .ofLatency()
            .in(OBSERVE, "The topic that the job writes. Required.");

    public static final Setting<String> NAME_PREFIX = Setting.option(
                    "name-prefix",
                    "TEXT",
                    Types.matching(
                            "[A-Za-z0-9._-]{1,150}", "be up to 150 letters, digits, dots, dashes and underscores"))
            .help("How the names of topics, groups and transactions begin.")
            .is(INCIDENTAL)
            .byDefault("bench-");

    /** Whether the topics that are named are there already. To a worker, the embedded broker too is somebody else's. */
    public static final Setting<Boolean> EXISTING = Setting.internal("existing-topics", Types.SWITCH)
            .initially(always -> true, scenario -> !ClusterSettings.startedByBench(scenario));

    /** The {@code group.id} of {@code --command-config}. */
    public static final Setting<String> GROUP_ID = Setting.internal("group-id", Types.TEXT);

    private TopicSettings() {}

    /** Whether the input topic is one that the user's cluster has already. */
    public static boolean borrowsTopic(Scenario scenario) {
        return scenario.has(TOPIC) && scenario.get(EXISTING);
    }
}
