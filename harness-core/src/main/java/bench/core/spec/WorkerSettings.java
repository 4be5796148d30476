package bench.core.spec;

import bench.core.Text;
import bench.core.UsageError;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The settings for a load that is spread over processes, on this machine or on Kubernetes, with their checks. */
public final class WorkerSettings {
    public static final int MAX_WORKERS = 200;
    private static final int MAX_LOCAL_WORKERS = 16;
    /** Each load worker numbers its messages to each partition by themselves. */
    private static final int MAX_LANES = 250_000;

    private static final int MAX_SEARCH_STEPS = 60;
    private static final Duration MAX_UNSCHEDULED = Duration.ofHours(24);

    public static final Setting<Integer> LOAD_WORKERS = new Setting<>(
            "load-workers",
            "N",
            Types.ints(1, MAX_WORKERS),
            null,
            "Processes that share the schedule, and send histograms in place of samples: at most 16 here, or 200 on Kubernetes. Default: none, or 1 with --kubernetes.");
    public static final Setting<String> KUBERNETES = new Setting<>(
            "kubernetes",
            "CONTEXT",
            Types.TEXT,
            null,
            "Run the load workers and the engine's instances as Jobs, in this context of your kubeconfig.");
    public static final Setting<String> NAMESPACE = new Setting<>(
            "namespace",
            "NAME",
            Types.matching("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", "be up to 63 lower-case letters, digits and dashes"),
            null,
            "The namespace of the Jobs. Default: that of the context.");
    public static final Setting<String> IMAGE = new Setting<>(
            "image",
            "IMAGE",
            Types.matching("\\w[\\w./:@\\[\\]-]{0,511}", "be an image such as registry.example.com/bench:1"),
            null,
            "The image of the Jobs, built from this version's Dockerfile.");
    public static final Setting<Path> POD_TEMPLATE = new Setting<>(
            "pod-template",
            "FILE",
            Types.PATH,
            null,
            "A pod in YAML, for the Jobs' resources, tolerations and the like.");

    static final List<Setting<?>> ALL = List.of(LOAD_WORKERS, KUBERNETES, NAMESPACE, IMAGE, POD_TEMPLATE);

    private static final String NO_SAMPLES = "since workers send no samples, and ";

    /** The options that do not go with workers, with the reason. */
    private static final List<Map.Entry<Setting<?>, String>> REFUSED = List.of(
            Map.entry(Settings.RAW, NO_SAMPLES + "so no row of a message can be put together"),
            Map.entry(
                    JobSettings.JOB,
                    NO_SAMPLES
                            + "a job's outputs are matched with the samples of its inputs; use bench observe beside the load"),
            Map.entry(
                    Settings.WORKLOAD,
                    NO_SAMPLES + "an output is checked against the sample of its input; use --workload read"),
            Map.entry(Settings.BLOCK_SIZE, NO_SAMPLES + "blocks are made of them; see the intervals"),
            Map.entry(FaultSettings.FAULT, NO_SAMPLES + "a stall is worked out from them"),
            Map.entry(ShapeSettings.BACKLOG, NO_SAMPLES + "catching up is worked out from them"),
            Map.entry(ShapeSettings.RATE_PROFILE, "whose histograms are not kept by stage; sweep over --rate"),
            Map.entry(GroupSettings.GROUPS, "whose ranges of messages are kept for one group"),
            Map.entry(Settings.BACKGROUND_PARTITIONS, "since the coordinator sends no load then; start a second bench"),
            Map.entry(Settings.BACKGROUND_RATE, "since the coordinator sends no load then; start a second bench"),
            Map.entry(Settings.JFR, "since a recording would stay with its worker"),
            Map.entry(ClusterSettings.TOPIC, "which work only on topics of their own; see --name-prefix"),
            Map.entry(ClusterSettings.FLINK_CLUSTER, "since its tasks would send their samples back"),
            Map.entry(ClusterSettings.SPARK_MASTER, "since its executors would send their samples back"));

    private static final List<Setting<?>> OF_THIS_MACHINE =
            List.of(Settings.ENGINE_DIR, Settings.ENGINE_JAVA_HOME, VersionSettings.CLIENT_VERSION);

    private WorkerSettings() {}

    public static boolean any(Scenario scenario) {
        return scenario.has(LOAD_WORKERS) || scenario.has(KUBERNETES);
    }

    /** For a command that has no workers: each of the settings with the reason, beside its other refusals. */
    static Map<Setting<?>, String> refusedBeside(Map<Setting<?>, String> others, String reason) {
        Map<Setting<?>, String> refused = new LinkedHashMap<>();
        ALL.forEach(setting -> refused.put(setting, reason));
        refused.putAll(others);
        return Collections.unmodifiableMap(refused);
    }

    static Scenario resolve(Scenario given) {
        if (given.has(KUBERNETES)) {
            checkKubernetes(given);
        } else {
            given.onlyWith("--kubernetes", NAMESPACE, IMAGE, POD_TEMPLATE);
            for (Setting<Integer> count : List.of(LOAD_WORKERS, FaultSettings.INSTANCES)) {
                if (given.find(count).orElse(1) > MAX_LOCAL_WORKERS) {
                    throw UsageError.must(
                            count.flag(), "be at most " + MAX_LOCAL_WORKERS + " on one machine", given.get(count));
                }
            }
        }
        if (!any(given)) {
            return given;
        }
        String flag = (given.has(KUBERNETES) ? KUBERNETES : LOAD_WORKERS).flag();
        for (Map.Entry<Setting<?>, String> refused : REFUSED) {
            Setting<?> setting = refused.getKey();
            if (given.changes(setting)) {
                throw new UsageError(
                        setting.flag() + (setting.equals(Settings.WORKLOAD) ? " " + given.get(Settings.WORKLOAD) : "")
                                + " does not go with the workers of " + flag + ", " + refused.getValue());
            }
        }
        if (given.has(ClusterSettings.GROUP_ID)) {
            throw new UsageError("The group.id of --command-config does not go with the workers of " + flag
                    + ", since a lost one could not give the group back; see --name-prefix");
        }
        Scenario scenario = given.withDefault(LOAD_WORKERS, 1)
                .withDefault(
                        Settings.PARTITIONS, Math.max(given.get(Settings.PARTITIONS), FaultSettings.instances(given)));
        int lanes = scenario.get(LOAD_WORKERS) * scenario.get(Settings.PARTITIONS);
        if (lanes > MAX_LANES) {
            throw UsageError.must(
                    "--load-workers times --partitions", "be at most " + Text.count(MAX_LANES), Text.count(lanes));
        }
        return scenario;
    }

    private static void checkKubernetes(Scenario given) {
        for (Setting<?> needed : List.of(Settings.BOOTSTRAP_SERVER, IMAGE)) {
            if (!given.has(needed)) {
                throw UsageError.must("--kubernetes", "go with " + needed.flag(), "it without");
            }
        }
        for (Setting<?> local : OF_THIS_MACHINE) {
            if (given.changes(local)) {
                throw new UsageError(
                        local.flag() + " does not go with --kubernetes, whose pods have only what is in --image");
            }
        }
        if (given.get(Settings.KEEP_AWAKE).equals("on")) {
            throw UsageError.must(
                    "--keep-awake",
                    "be off or auto with --kubernetes, where spinners would use up the pods' quotas",
                    "on");
        }
    }

    /** Well beyond the time that a fork of a resolved scenario can take. */
    public static Duration deadline(Scenario scenario) {
        Rate rate = scenario.get(Settings.RATE);
        Duration measured = scenario.command() == Subcommand.CAPACITY
                ? scenario.get(CapacitySettings.HOLD).plusSeconds(30).multipliedBy(MAX_SEARCH_STEPS)
                : scenario.find(Settings.DURATION)
                        .orElseGet(() -> rate.scheduled()
                                ? Duration.ofSeconds(scenario.get(Settings.MESSAGES) / rate.perSecond())
                                : MAX_UNSCHEDULED);
        return scenario.get(Settings.START_TIMEOUT)
                .multipliedBy(5)
                .plus(scenario.get(Settings.WARMUP).orElse(scenario.get(Settings.MAX_WARMUP)))
                .plus(measured.plus(scenario.get(Settings.DRAIN_TIMEOUT))
                        .plus(scenario.get(Settings.STALL_TIMEOUT))
                        .multipliedBy(2))
                .plusMinutes(2);
    }
}
