package bench.core.setting;

import static bench.core.Subcommand.CAPACITY;
import static bench.core.Subcommand.OBSERVE;
import static bench.core.Subcommand.RUN;
import static bench.core.Subcommand.THROUGHPUT;
import static bench.core.Subcommand.VERSUS;
import static bench.core.setting.Trait.ANNOUNCED;
import static bench.core.setting.Trait.BEFORE_COMMIT;
import static bench.core.setting.Trait.COMMON;
import static bench.core.setting.Trait.INPUT_FILE;

import bench.core.value.FaultPlan;
import bench.core.value.Rate;
import bench.core.value.RateProfile;
import bench.core.value.Recording;
import bench.core.value.Replay;
import bench.core.value.Types;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** How fast and for how long messages are sent. */
public final class LoadSettings {

    public static final Setting<Rate> RATE = Setting.option("rate", "RATE", Rate.TYPE)
            .help(
                    "sync: each send waits for its ack. async: 80,000/s. A number (4000, 80k; at most 10M): that many a second. max: unthrottled.")
            .is(COMMON)
            .in(THROUGHPUT, "For --side produce: sync or max. Default: max.")
            .in(
                    CAPACITY,
                    "The rate to warm up and start at. Default: 2000, less for a --processing-time or wait, and 200 for a --job.")
            .when(LoadSettings::profiled, scenario -> profile(scenario).first().fromPerSecond())
            .when(LoadSettings::replays, scenario -> replay(scenario).perSecond())
            .when(ThroughputSettings::produces, "max")
            .unsetIf(ThroughputSettings::counts)
            .initially(CapacitySettings::searches, CapacitySettings::startRate)
            .byDefault("2000");

    public static final Setting<String> ARRIVALS = Setting.kind("arrivals", "steady", "poisson")
            .help("How a schedule spaces its messages: steady or poisson.")
            .ofLatency()
            .byDefault("steady");

    public static final Setting<Long> MESSAGES = Setting.option("messages", "N", Types.longs(1, 100_000_000_000L))
            .help("Messages to measure, at most 100,000M. Default: 100,000 for --rate sync.")
            .only(RUN)
            .in(VERSUS, "At least this many for each arm in a round, in place of --duration.")
            .in(THROUGHPUT, "Messages to measure. Default: 5M; 20,000 with --offset-commit each or --rate sync.")
            .when(
                    scenario -> replays(scenario)
                            && !scenario.has(LoadSettings.DURATION)
                            && !CapacitySettings.searches(scenario),
                    scenario -> replay(scenario).recording().rows().size())
            .initially(ThroughputSettings::counts, ThroughputSettings::usualMessages)
            .initially(scenario -> scenario.is(RATE, Rate.SYNC) && !scenario.has(LoadSettings.DURATION), "100000");

    public static final Setting<Duration> DURATION = Setting.time("duration", "100ms", "24h")
            .help("Time to measure, from 100ms to 24h. Default: 10s, but for --rate sync.")
            .is(COMMON)
            .ofLatency()
            .in(CAPACITY, "How long each step is measured. Default: 5s.")
            .in(OBSERVE, "How long to observe. Default: until Ctrl-C.")
            .in(
                    VERSUS,
                    "Each arm's measured time in a round. Default: what gives the narrowest interval, and 10s for a tail.")
            .when(LoadSettings::profiled, scenario -> profile(scenario).length())
            .initially(CapacitySettings::searches, "5s")
            .unsetIf(scenario ->
                    RunSettings.observes(scenario) || scenario.find(MESSAGES).isPresent())
            .initially(always -> true, LoadSettings::usualLength);

    public static final Setting<RateProfile> RATE_PROFILE = Setting.option(
                    "rate-profile", "STAGES", (flag, texts) -> RateProfile.parse(flag, texts.get(0)))
            .help(
                    "A rate that changes, in place of --rate and --duration: 2k:10s,20k:2s,2k:10s, or a ramp such as 2k..20k:30s. At most 100 stages.");

    public static final Setting<Recording> REPLAY = Setting.option(
                    "replay", "FILE", (flag, texts) -> Recording.read(Types.PATH.parse(flag, texts)))
            .help(
                    "Send the arrival times, partitions, keys and sizes that bench record saved, once unless --duration is longer.")
            .is(BEFORE_COMMIT, INPUT_FILE, ANNOUNCED)
            .ofLatency();

    public static final Setting<Double> SPEED = Setting.option("speed", "FACTOR", Types.FACTOR)
            .help("How much faster than it was recorded --replay goes. Default: 1.")
            .is(BEFORE_COMMIT)
            .ofLatency();

    public static final Setting<Integer> BACKLOG = Setting.number("backlog", 1, 10_000_000)
            .help(
                    "Start the job this many messages behind while the load goes on, and time its catching up. At most 10M.");

    public static final Setting<Integer> PRODUCERS = Setting.number("producers", 1, 2000)
            .help("Producer clients that share the rate, at most 2,000.")
            .is(BEFORE_COMMIT)
            .ofLatency()
            .byDefault("1");

    public static final Setting<Map<String, String>> PRODUCER_PROPERTY = Setting.properties("producer")
            .help("A producer setting; linger.ms is 0 unless set here.")
            .is(BEFORE_COMMIT);

    public static final Setting<Integer> BACKGROUND_PARTITIONS = Setting.number("background-partitions", 0, 10_000)
            .help(
                    "Partitions of a second, busy topic on the same brokers, at most 10,000. Default: none; with --background-rate, the partitions.")
            .when(
                    scenario -> scenario.has(LoadSettings.BACKGROUND_RATE),
                    scenario -> scenario.get(TopicSettings.PARTITIONS));

    public static final Setting<Long> BACKGROUND_RATE = Setting.option(
                    "background-rate", "N", Types.longs(0, 10_000_000))
            .help("Messages a second to that topic, at most 10M. Default: 1000.")
            .initially(scenario -> scenario.has(BACKGROUND_PARTITIONS), "1000");

    /** What a profile says in their place. */
    public static final List<Setting<?>> IN_A_PROFILE = List.of(RATE, DURATION, MESSAGES);

    private LoadSettings() {}

    private static boolean replays(Scenario scenario) {
        return scenario.has(REPLAY);
    }

    /** For a scenario that has one. */
    public static Replay replay(Scenario scenario) {
        return new Replay(scenario.get(REPLAY), scenario.find(SPEED).orElse(1.0));
    }

    private static boolean profiled(Scenario scenario) {
        return scenario.has(RATE_PROFILE);
    }

    private static RateProfile profile(Scenario scenario) {
        return scenario.get(RATE_PROFILE);
    }

    private static Duration usualLength(Scenario scenario) {
        FaultPlan faults = FaultSettings.plan(scenario);
        return faults.any()
                ? faults.timeToRecover(
                        scenario.find(ClusterSettings.BROKER_COUNT).orElse(1))
                : SubjectSettings.workload(scenario).measuredFor(Duration.ofSeconds(10));
    }
}
