package bench.core.setting;

import static bench.core.Subcommand.OBSERVE;
import static bench.core.Subcommand.VERSUS;
import static bench.core.setting.Trait.ADDRESS;
import static bench.core.setting.Trait.AFTER_READ;
import static bench.core.setting.Trait.ANNOUNCED;
import static bench.core.setting.Trait.COMMON;
import static bench.core.setting.Trait.INCIDENTAL;
import static bench.core.setting.Trait.INPUT_FILE;
import static bench.core.setting.Trait.OF_FRAMEWORKS;
import static bench.core.setting.Trait.OF_THE_SWEEP;

import bench.api.Subscription;
import bench.core.value.KafkaVersion;
import bench.core.value.Types;
import bench.core.workload.JobWorkload;
import bench.core.workload.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What is measured, what it is to do, and how its engine runs. */
public final class SubjectSettings {
    public static final String PLAIN_CLIENT = "client";

    public static final Setting<String> FRAMEWORK = Setting.option("framework", "NAMES", Types.TEXT)
            .help(
                    "A comma list of client, kstreams, flink, spark-dstream, spark-microbatch, spark-continuous, spark-realtime, pekko, share and spring. spark is its four modes, and all is the first eight.")
            .is(COMMON, INCIDENTAL)
            .in(VERSUS, "The arms, as for run; the first is the baseline. A name may be repeated. Default: client.")
            .when(RunSettings::observes, scenario -> scenario.get(ObserveSettings.NAME))
            .when(
                    JobSettings::any,
                    scenario -> JobSettings.jobs(scenario).get(0).name())
            .byDefault(PLAIN_CLIENT);

    public static final Setting<String> WORKLOAD = Setting.kind("workload", workloads())
            .help(
                    "read; pipeline, which also writes to a second topic; or with state, count, window or join. For a --job, pipeline is the default.")
            .is(COMMON, AFTER_READ)
            .ofLatency()
            .initially(JobSettings::timedByCommits, "read")
            .initially(SubjectSettings::isUsers, "pipeline")
            .byDefault("read");

    public static final Setting<String> DELIVERY = Setting.kind("delivery", "at-least-once", "exactly-once")
            .help("The guarantee for outputs: at-least-once or exactly-once. Default: at-least-once.")
            .ofLatency()
            .when(scenario -> !isUsers(scenario) && workload(scenario).hasOutputs(), "at-least-once");

    public static final Setting<Integer> PARALLELISM = Setting.number("parallelism", 1, 10_000)
            .help(
                    "Reader tasks of a group in one instance; only share takes more than the partitions. Default: the partitions, divided among the instances.")
            .is(OF_FRAMEWORKS)
            .when(
                    scenario -> !isUsers(scenario) && workload(scenario).reads(),
                    scenario -> Math.max(
                            1,
                            scenario.get(TopicSettings.PARTITIONS)
                                    / FaultSettings.plan(scenario).mostInstances()));

    public static final Setting<Duration> PROCESSING_TIME = Setting.time("processing-time", "0s", "10s")
            .help("CPU spent on each message after it is read, at most 10s.")
            .is(AFTER_READ)
            .byDefault("0s");

    public static final Setting<Duration> PROCESSING_WAIT = Setting.time("processing-wait", "0s", "10s")
            .help("Time that each message then waits without using CPU, as for a database; at most 10s. Default: 0s.")
            .is(AFTER_READ);

    public static final Setting<String> SUBSCRIPTION = Setting.kind(
                    "subscription",
                    Stream.of(Subscription.values()).map(Subscription::word).toArray(String[]::new))
            .help(
                    "How readers get their partitions: assign, or in a group under the classic, consumer or streams protocol. Default: the framework's own way.")
            .is(OF_FRAMEWORKS);

    public static final Setting<Integer> GROUPS = Setting.number("groups", 1, 100)
            .help("Groups that each read every message, in one JVM; at most 100. Default: 1.");

    public static final Setting<Map<String, String>> CONSUMER_PROPERTY = Setting.properties("consumer")
            .help("A consumer setting; flink:KEY=VALUE is for Flink alone.")
            .is(OF_FRAMEWORKS)
            .in(OBSERVE, "A setting of the observing consumer.");

    public static final Setting<Map<String, String>> ENGINE_PROPERTY = Setting.properties("engine")
            .help(
                    "A setting of the framework, or with producer. in front, of a pipeline's sink; flink:KEY=VALUE is for Flink alone.")
            .is(OF_FRAMEWORKS);

    public static final Setting<KafkaVersion> CLIENT_VERSION = Setting.option(
                    "client-version", "VERSION", KafkaVersion::parse)
            .help(
                    "The engine's kafka-clients, and for kstreams its kafka-streams, from 3.9.0. Default: the framework's own.")
            .is(OF_FRAMEWORKS, ANNOUNCED);

    public static final Setting<List<String>> ENGINE_DIR = Setting.option("engine-dir", "DIR", Types.TEXTS)
            .help("A folder with the jars of your own engine; --framework then takes its name.")
            .is(OF_FRAMEWORKS, ANNOUNCED, INCIDENTAL, INPUT_FILE);

    public static final Setting<Path> ENGINE_JAVA_HOME = Setting.option("engine-java-home", "DIR", Types.PATH)
            .help("The engines' JDK. Default: bench's own.")
            .is(OF_FRAMEWORKS, ANNOUNCED);

    public static final Setting<List<String>> ENGINE_JVM_ARG = Setting.option("engine-jvm-arg", "FLAG", Types.TEXTS)
            .help("A flag for the engines' JVMs.")
            .is(OF_FRAMEWORKS, ANNOUNCED)
            .secret(Setting.Secrecy.JVM_FLAG);

    public static final Setting<String> FLINK_CLUSTER = Setting.option(
                    "flink-cluster", "HOST:PORT", Types.matching("(?:[\\w.-]+|\\[[\\w:.]+]):\\d{1,5}", "be HOST:PORT"))
            .help("Submit the Flink job to the session cluster with this REST address.")
            .is(OF_FRAMEWORKS, ANNOUNCED, ADDRESS)
            .ofLatency();

    public static final Setting<String> SPARK_MASTER = Setting.option(
                    "spark-master",
                    "URL",
                    Types.matching("spark://([\\w.-]+:\\d{1,5})(,[\\w.-]+:\\d{1,5})*", "be spark://HOST:PORT"))
            .help("Submit the Spark jobs to this standalone cluster.")
            .is(OF_FRAMEWORKS, ANNOUNCED, ADDRESS)
            .ofLatency();

    public static final Setting<String> ADVERTISE_HOST = Setting.option("advertise-host", "HOST", Types.TEXT)
            .help(
                    "This machine's address, at which remote executors connect back. Without it, bench listens on loopback only.")
            .is(ANNOUNCED, INCIDENTAL, OF_THE_SWEEP)
            .ofLatency();

    /** The jars that take the place of the bundled ones. */
    public static final Setting<List<String>> CLIENT_JARS = Setting.internal("client-jars", Types.TEXTS);

    /** An engine's descriptor names the one that is for it. */
    public static final List<Setting<String>> REMOTE = List.of(FLINK_CLUSTER, SPARK_MASTER);

    private SubjectSettings() {}

    private static String[] workloads() {
        return Stream.of(bench.api.Workload.values())
                .filter(kind -> kind != bench.api.Workload.PRODUCE)
                .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
    }

    /** Whether the subject is the user's own job, started or observed. */
    private static boolean isUsers(Scenario scenario) {
        return JobSettings.any(scenario) || RunSettings.observes(scenario);
    }

    public static Workload workload(Scenario scenario) {
        bench.api.Workload kind = scenario.is(ThroughputSettings.SIDE, "produce")
                ? bench.api.Workload.PRODUCE
                : bench.api.Workload.valueOf(scenario.get(WORKLOAD).toUpperCase(Locale.ROOT));
        if (isUsers(scenario)) {
            return new JobWorkload(
                    kind,
                    scenario.has(JobSettings.OUTPUTS) && scenario.is(JobSettings.OUTPUTS, "some"),
                    scenario.get(JobSettings.MATCH_TIMEOUT));
        }
        boolean recounts = FaultSettings.plan(scenario).any() && !exactlyOnce(scenario);
        int groups = scenario.find(GROUPS).orElse(1);
        return Workload.of(kind, new Workload.Parameters(StateSettings.window(scenario), recounts, groups));
    }

    public static boolean exactlyOnce(Scenario scenario) {
        return scenario.has(DELIVERY) && scenario.is(DELIVERY, "exactly-once");
    }

    /** How long each message keeps its reader from the next. */
    public static Duration work(Scenario scenario) {
        return scenario.get(PROCESSING_TIME).plus(scenario.find(PROCESSING_WAIT).orElse(Duration.ZERO));
    }
}
