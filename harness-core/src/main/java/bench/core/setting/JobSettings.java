package bench.core.setting;

import static bench.core.Subcommand.OBSERVE;
import static bench.core.setting.Trait.ADDRESS;
import static bench.core.setting.Trait.ANNOUNCED;
import static bench.core.setting.Trait.BEFORE_COMMIT;
import static bench.core.setting.Trait.COMMON;
import static bench.core.setting.Trait.INCIDENTAL;
import static bench.core.setting.Trait.INPUT_FILE;

import bench.core.value.Types;
import bench.core.value.UsersJob;
import bench.core.workload.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The settings for measuring the user's own command. None means anything without one. */
public final class JobSettings {

    public static final Setting<List<UsersJob>> JOB = Setting.option("job", "[NAME:]COMMAND", UsersJob.LIST)
            .help("Measure your own job, which sh -c starts. It finds the cluster and its topics in BENCH_ variables.")
            .is(COMMON)
            .secret(Setting.Secrecy.JOB)
            .ofLatency();

    public static final Setting<List<UsersJob>> JOB_IMAGE = Setting.option("job-image", "IMAGE", UsersJob.IMAGES)
            .help(
                    "The same, for an image that Docker runs on the host's network, or with --kubernetes, that runs as pods. NAME=IMAGE names it.")
            .ofLatency();

    public static final Setting<List<UsersJob>> DEPLOYED = Setting.option("deployed", "NAME", UsersJob.SERVICES)
            .help(
                    "Measure a service that is already running, under this name. bench writes to its --topic, reads its --output-topic, and leaves it alone.")
            .ofLatency();

    public static final Setting<Path> JOB_POD_TEMPLATE = Setting.option("job-pod-template", "FILE", Types.PATH)
            .help("A pod in YAML, whose first container is to run --job-image on Kubernetes.")
            .is(ANNOUNCED)
            .ofLatency();

    /** The ways to give a job. None is ever run from a saved result. */
    public static final List<Setting<List<UsersJob>>> JOBS = List.of(JOB, JOB_IMAGE, DEPLOYED);

    public static final Setting<Map<String, String>> JOB_ENV = Setting.option("job-env", "NAME=VALUE", Types.VARIABLES)
            .help(
                    "A variable for the job, such as 'BROKERS=$BENCH_BOOTSTRAP_SERVERS'; main:NAME=VALUE is for the job main alone.")
            .secret(Setting.Secrecy.VARIABLE)
            .ofLatency();

    public static final Setting<String> OUTPUTS = Setting.option("outputs", "WHICH", Types.oneOf("all", "some", "none"))
            .help(
                    "Which inputs the job answers: all; some, for a filter; or none, for one that is timed to the commit of its offsets. Default: all.")
            .ofLatency()
            .when(JobSettings::hasOutputs, "all");

    public static final Setting<String> INPUT_KEY = Setting.option("input-key", "WHAT", Types.TEXT)
            .help("What a job's input is matched by: key, header:NAME, or JSON fields such as order.id. Default: key.")
            .ofLatency()
            .in(
                    OBSERVE,
                    "key, header:NAME, or JSON fields (firstName,lastName or order.id), whose values are joined by spaces. Default: key.")
            .when(JobSettings::hasOutputs, "key");

    public static final Setting<String> OUTPUT_KEY = Setting.option("output-key", "WHAT", Types.TEXT)
            .help("The same, for its output. Default: key.")
            .ofLatency()
            .observed()
            .when(JobSettings::hasOutputs, "key");

    public static final Setting<String> KEY_FIELD = Setting.option("key-field", "FIELD", Types.TEXT)
            .help(
                    "The JSON field of a job's payload that is also its record's key. Default: the key is a unique number.")
            .ofLatency();

    public static final Setting<Duration> MATCH_TIMEOUT = Setting.time("match-timeout", "100ms", "1h")
            .help("How long an input waits for its answer once the job has answered a later one. Default: 5s.")
            .ofLatency()
            .in(OBSERVE, "How long a record waits for its partner. Default: 30s.")
            .initially(RunSettings::observes, "30s")
            .unsetIf(scenario -> !any(scenario))
            .initially(
                    scenario -> FaultSettings.plan(scenario).any(),
                    scenario -> FaultSettings.plan(scenario).outage())
            .when(JobSettings::any, "5s");

    public static final Setting<String> PAYLOAD_TOPIC = Setting.option("payload-topic", "TOPIC", Types.KAFKA_NAME)
            .help("Send a job the latest records of this topic, byte for byte: up to 10,000 of them, or 64 MB.")
            .is(ANNOUNCED, BEFORE_COMMIT)
            .ofLatency();

    public static final Setting<String> PAYLOAD_SERVER = Setting.option("payload-server", "HOST:PORT", Types.ADDRESSES)
            .help("The cluster that has --payload-topic, which is only read. Default: --bootstrap-server.")
            .is(ANNOUNCED, ADDRESS)
            .ofLatency();

    public static final Setting<Path> PAYLOAD_CONFIG = Setting.option("payload-config", "FILE", Types.PATH)
            .help("As --command-config, for --payload-server.")
            .is(ANNOUNCED, INCIDENTAL, INPUT_FILE)
            .ofLatency();

    private JobSettings() {}

    public static boolean any(Scenario scenario) {
        return JOBS.stream().anyMatch(setting -> !scenario.texts(setting).isEmpty());
    }

    public static Setting<List<UsersJob>> optionOf(UsersJob job) {
        return switch (job.kind()) {
            case COMMAND -> JOB;
            case IMAGE -> JOB_IMAGE;
            case DEPLOYED -> DEPLOYED;
        };
    }

    /** The commands, the images, and then the services. */
    public static List<UsersJob> jobs(Scenario scenario) {
        return JOBS.stream().flatMap(setting -> scenario.get(setting).stream()).toList();
    }

    /** Whether all that shows of the job's work is the commit of its offsets. */
    public static boolean timedByCommits(Scenario scenario) {
        return scenario.has(OUTPUTS) && scenario.is(OUTPUTS, "none");
    }

    public static boolean hasFrameworks(Scenario typed) {
        return typed.has(SubjectSettings.FRAMEWORK) || !any(typed);
    }

    private static boolean hasOutputs(Scenario scenario) {
        Workload workload = SubjectSettings.workload(scenario);
        return !workload.tracking().probed() && workload.hasOutputs();
    }

    /** What is left for the frameworks that run beside the jobs, or without any. They cannot read another's payloads, and are refused those. */
    public static Scenario forFrameworks(Scenario typed) {
        List<Setting<?>> ofJobs = new ArrayList<>(Settings.ofJobs());
        ofJobs.remove(PAYLOAD_TOPIC);
        if (!typed.get(TopicSettings.EXISTING)) {
            ofJobs.addAll(List.of(TopicSettings.TOPIC, TopicSettings.OUTPUT_TOPIC));
        }
        return any(typed)
                ? typed.withDefault(SubjectSettings.WORKLOAD, typed.get(SubjectSettings.WORKLOAD))
                        .without(ofJobs)
                : typed;
    }

    /** A scenario for each job. */
    public static List<Scenario> forEachJob(Scenario typed) {
        Scenario scenario = typed.without(hasFrameworks(typed) ? Settings.with(Trait.OF_FRAMEWORKS) : List.of())
                .without(List.of(SubjectSettings.FRAMEWORK));
        return jobs(typed).stream()
                .map(job -> scenario.without(List.copyOf(JOBS)).with(optionOf(job), job.text()))
                .toList();
    }
}
