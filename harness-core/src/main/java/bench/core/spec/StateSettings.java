package bench.core.spec;

import bench.api.internal.Payloads;
import bench.core.UsageError;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The settings of the workloads that keep state, with their checks and defaults. */
public final class StateSettings {
    private static final Duration DEFAULT_WINDOW = Duration.ofSeconds(1);

    public static final Setting<Duration> WINDOW = new Setting<>(
            "window",
            "TIME",
            Types.durations("200ms", "1m"),
            null,
            "The length of a window, or how long a join keeps each input, from 200ms to 1m. Default: 1s.");
    public static final Setting<Integer> STATE_SIZE = new Setting<>(
            "state-size",
            "BYTES",
            Types.ints(0, 65_536),
            null,
            "Bytes that the job keeps with each count, or with each input of a join, at most 65,536. Default: 0.");
    public static final Setting<String> STATE_STORE = new Setting<>(
            "state-store",
            "KIND",
            Types.oneOf("memory", "rocksdb"),
            null,
            "Where the job keeps its state: memory or rocksdb. Default: memory.");

    static final List<Setting<?>> ALL = List.of(WINDOW, STATE_SIZE, STATE_STORE);

    private StateSettings() {}

    public static Duration window(Scenario scenario) {
        return scenario.find(WINDOW).orElse(DEFAULT_WINDOW);
    }

    /** At least once, a job that comes back from a fault may count an event again. */
    static boolean recounts(Scenario scenario) {
        return FaultSettings.any(scenario) && !Settings.exactlyOnce(scenario);
    }

    /** Refuses them where they would do nothing. */
    static Scenario check(Scenario given) {
        if (given.workload().stateful().isPresent()) {
            if (JobSettings.hasJobs(given)) {
                throw UsageError.must(
                        "--workload",
                        "be pipeline or read for a --job, whose outputs only you can check",
                        given.workload().word());
            }
        } else {
            given.onlyWith("--workload count, window or join", STATE_SIZE, STATE_STORE);
        }
        if (!(given.workload() instanceof Window || given.workload() instanceof Join)) {
            given.onlyWith("--workload window or join", WINDOW);
        }
        return given;
    }

    static Scenario resolve(Stateful workload, Scenario given) {
        refuseIf(given.has(Settings.PAYLOAD_FILE), "--payload-file", workload, "which needs events of its own");
        refuseIf(GroupSettings.groups(given) > 1, "--groups", workload, "whose outputs are checked for one job");
        refuseIf(
                ClusterSettings.borrowsTopic(given) || given.has(ClusterSettings.GROUP_ID),
                "An existing --topic or group.id",
                workload,
                "whose state must begin empty");
        refuseIf(
                given.has(ClusterSettings.SPARK_MASTER),
                "--spark-master",
                workload,
                "since its executors would need a shared folder for their state");
        if (given.get(Settings.MESSAGE_SIZE) < Payloads.MIN_BYTES_WITH_PERSON) {
            throw UsageError.must(
                    "--message-size",
                    "be at least " + Payloads.MIN_BYTES_WITH_PERSON + " to hold an event",
                    given.get(Settings.MESSAGE_SIZE));
        }
        Scenario scenario = given.withDefault(Settings.DELIVERY, "at-least-once")
                .withDefault(STATE_SIZE, 0)
                .withDefault(STATE_STORE, "memory");
        return workload instanceof Count ? scenario : inEventTime(workload, scenario);
    }

    private static Scenario inEventTime(Stateful workload, Scenario scenario) {
        refuseIf(
                scenario.get(Settings.PRODUCERS) > 1,
                "--producers",
                workload,
                "whose events must reach each partition in order");
        refuseIf(
                FaultSettings.any(scenario) && ClusterSettings.REMOTE.stream().anyMatch(scenario::has),
                "--fault on a remote engine",
                workload,
                "since a sample that died with a worker would look like a lost record");
        Duration window = window(scenario);
        if (Durations.micros(window) % 1000 != 0) {
            throw UsageError.must("--window", "be whole milliseconds", Durations.format(window));
        }
        scenario.find(Settings.DURATION)
                .filter(length -> length.compareTo(workload.window().multipliedBy(2)) < 0)
                .ifPresent(length -> {
                    throw UsageError.must(
                            "--duration",
                            "hold at least two windows of " + Durations.format(window),
                            Durations.format(length));
                });
        refuseIf(
                FaultSettings.any(scenario) && workload.window().compareTo(DEFAULT_WINDOW) > 0,
                "--fault with a --window over 1s",
                workload,
                "where a stall within a window would not show");
        refuseIf(
                scenario.find(ShapeSettings.RATE_PROFILE).stream()
                        .flatMap(profile -> Stream.of(profile.first(), profile.last()))
                        .anyMatch(stage ->
                                stage.length().compareTo(workload.window().multipliedBy(3)) < 0),
                "A --rate-profile whose first or last stage holds fewer than three windows",
                workload,
                "since a backlog would not show");
        return scenario.withDefault(WINDOW, Durations.format(window));
    }

    private static void refuseIf(boolean given, String what, Workload workload, String reason) {
        if (given) {
            throw new UsageError(what + " does not go with --workload " + workload.word() + ", " + reason);
        }
    }
}
