package bench.core.spec;

import bench.core.UsageError;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The settings of {@code capacity}, with their checks and defaults. */
public final class CapacitySettings {
    public static final Setting<Duration> HOLD = new Setting<>(
            "hold",
            "TIME",
            Types.durations("1s", "24h"),
            null,
            "How long the rate found must hold. Default: four steps.");
    public static final Setting<Long> MAX_RATE =
            new Setting<>("max-rate", "N", Types.longs(1, 10_000_000), "10M", "The highest rate to try.");

    private static final long START_PER_SECOND = 2000;

    /** Nothing is known of a job's speed, and the backlog of a start that is too high has to drain. */
    private static final long JOB_START_PER_SECOND = 200;

    /** The options of run that capacity does not take, with the reason. */
    static final Map<Setting<?>, String> REFUSED = Map.of(
            FaultSettings.FAULT,
            "whose steps must each be a steady state",
            ShapeSettings.RATE_PROFILE,
            "which chooses the rates itself",
            ShapeSettings.BACKLOG,
            "whose steps must each begin with none");

    private static final List<Setting<?>> OWN = List.of(
            Settings.FRAMEWORK,
            Settings.EXPECT.described(
                    null,
                    "The latency to keep, such as 'due-read.p99<50ms'. Required. With 'rate>50k' too, exit 3 if the capacity is less."),
            Settings.RATE.described(
                    null,
                    "The rate to warm up and start at. Default: 2000, less for a --processing-time or wait, and 200 for a --job."),
            MAX_RATE,
            Settings.DURATION.described(null, "How long each step is measured. Default: 5s."),
            HOLD,
            Settings.DRAIN_TIMEOUT.described("5m", "How long a step's backlog may take to drain."));

    static final List<Setting<?>> ALL = Stream.concat(
                    OWN.stream(),
                    Settings.RUN.stream()
                            .filter(setting -> Stream.concat(
                                            OWN.stream(), Stream.of(Settings.MESSAGES, Settings.RAW, Settings.JFR))
                                    .noneMatch(other -> other.name().equals(setting.name()))))
            .toList();

    private CapacitySettings() {}

    /** The objectives that each step is held to; those on the rate are for the capacity found. */
    public static List<Objective> latencyObjectives(Scenario scenario) {
        return Objective.of(scenario).stream()
                .filter(objective -> objective.span() != null)
                .toList();
    }

    static Scenario resolve(Scenario given) {
        REFUSED.forEach((setting, reason) -> {
            if (given.changes(setting)) {
                throw new UsageError(setting.flag() + " does not go with capacity, " + reason + "; use bench run");
            }
        });
        if (latencyObjectives(given).isEmpty()) {
            throw UsageError.must("--expect", "give the latency to keep, such as 'due-read.p99<50ms'", "none");
        }
        long max = given.get(MAX_RATE);
        long readers = given.find(Settings.PARALLELISM)
                .map(each -> each * FaultSettings.instances(given))
                .orElse(given.get(Settings.PARTITIONS));
        long halfBusy = readers * 500_000 / Math.max(1, Durations.micros(Settings.work(given)));
        long usual = JobSettings.hasJobs(given) ? JOB_START_PER_SECOND : START_PER_SECOND;
        Scenario scenario = given.withDefault(Settings.RATE, Math.max(1, Math.min(Math.min(max, usual), halfBusy)))
                .withDefault(Settings.DURATION, "5s")
                .withDefault(Settings.DRAIN_TIMEOUT, "5m");
        Rate start = scenario.get(Settings.RATE);
        Duration step = scenario.get(Settings.DURATION);
        if (!start.scheduled() || start.perSecond() > max) {
            throw UsageError.must("--rate", "be a number up to --max-rate (" + max + ")", start);
        } else if (step.compareTo(Duration.ofSeconds(1)) < 0 || step.compareTo(Duration.ofHours(6)) > 0) {
            throw UsageError.must("--duration", "be from 1s to 6h for a step", Durations.format(step));
        }
        scenario = scenario.withDefault(HOLD, Durations.format(step.multipliedBy(4)));
        if (scenario.get(HOLD).compareTo(step) < 0) {
            throw UsageError.must(
                    "--hold",
                    "be at least --duration (" + Durations.format(step) + ")",
                    Durations.format(scenario.get(HOLD)));
        }
        return scenario;
    }
}
