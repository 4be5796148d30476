package bench.core.spec;

import bench.core.Text;
import bench.core.UsageError;
import java.util.List;
import java.util.Optional;

/** The settings for a load that is uneven, over partitions or over time, or that the job starts behind. */
public final class ShapeSettings {
    private static final String ZIPF = "zipf:";

    public static final Setting<RateProfile> RATE_PROFILE = new Setting<>(
            "rate-profile",
            "STAGES",
            (flag, texts) -> RateProfile.parse(flag, texts.get(0)),
            null,
            "A rate that changes, in place of --rate and --duration: 2k:10s,20k:2s,2k:10s, or a ramp such as 2k..20k:30s. At most 100 stages.");
    public static final Setting<String> KEY_DISTRIBUTION = new Setting<>(
            "key-distribution",
            "KIND",
            Types.matching(
                    "uniform|zipf:(?=.*[1-9])\\d(\\.\\d{1,6})?",
                    "be uniform, or zipf:S with S above 0 and under 10, such as zipf:1.2"),
            null,
            "uniform, or zipf:S such as zipf:1.2: each message has a key, which chooses its partition. Default: the partitions take turns.");
    public static final Setting<Integer> KEYS = new Setting<>(
            "keys",
            "N",
            Types.ints(1, 10_000_000),
            null,
            "Keys that --key-distribution draws from, or that a job counts, at most 10M. Default: 1000.");

    public static final Setting<Integer> BACKLOG = new Setting<>(
            "backlog",
            "N",
            Types.ints(1, 10_000_000),
            null,
            "Start the job this many messages behind while the load goes on, and time its catching up. At most 10M.");

    static final List<Setting<?>> ALL = List.of(RATE_PROFILE, KEY_DISTRIBUTION, KEYS, BACKLOG);

    /** What a profile says in their place. */
    static final List<Setting<?>> IN_A_PROFILE = List.of(Settings.RATE, Settings.DURATION, Settings.MESSAGES);

    private ShapeSettings() {}

    /** Nothing for keys that are equally likely. */
    public static Optional<Double> zipfExponent(Scenario scenario) {
        return scenario.find(KEY_DISTRIBUTION)
                .filter(text -> text.startsWith(ZIPF))
                .map(text -> Double.valueOf(text.substring(ZIPF.length())));
    }

    static Scenario resolve(Scenario given) {
        Scenario scenario = given.find(RATE_PROFILE)
                .map(profile -> following(profile, given))
                .orElse(given);
        if (scenario.has(BACKLOG)) {
            checkBacklog(scenario);
        }
        return keys(scenario);
    }

    private static void checkBacklog(Scenario scenario) {
        if (!scenario.get(Settings.RATE).scheduled()) {
            throw UsageError.must(
                    "--rate",
                    "be a number with --backlog, so that there is a load to catch up with",
                    scenario.get(Settings.RATE));
        } else if (ClusterSettings.borrowsTopic(scenario)) {
            throw new UsageError("--backlog does not go with an existing --topic, where the job starts at the end");
        } else if (scenario.find(JobSettings.OUTPUTS).orElse("").equals("some")) {
            throw new UsageError(
                    "--backlog does not go with --outputs some, since a skipped backlog would pass for a filtered one");
        }
    }

    /** The rate is that of the warm-up. A saved result spells both out, so they may be given as the profile has them. */
    private static Scenario following(RateProfile profile, Scenario given) {
        Scenario scenario = given.without(IN_A_PROFILE)
                .with(Settings.RATE, profile.first().fromPerSecond())
                .with(Settings.DURATION, Durations.format(profile.length()));
        for (Setting<?> setting : IN_A_PROFILE) {
            if (given.has(setting) && !given.find(setting).equals(scenario.find(setting))) {
                throw new UsageError(
                        setting.flag() + " does not go with --rate-profile, whose stages give the rates and the times");
            }
        }
        return scenario;
    }

    private static Scenario keys(Scenario given) {
        Workload workload = given.workload();
        if (workload instanceof Join && (given.has(KEYS) || given.has(KEY_DISTRIBUTION))) {
            throw new UsageError(
                    "--keys and --key-distribution do not go with --workload join, where each pair has a key of its own; size its state with --window and --state-size");
        } else if (!given.has(KEY_DISTRIBUTION) && !(workload instanceof Count || workload instanceof Window)) {
            given.onlyWith("--key-distribution, or --workload count or window", KEYS);
            return given;
        } else if (JobSettings.hasJobs(given)) {
            throw new UsageError(
                    "--key-distribution does not go with --job, whose keys are its own: put them into a --payload-file, and name them with --key-field");
        }
        Scenario scenario = given.withDefault(KEYS, 1000);
        int digits = Integer.toString(scenario.get(KEYS) - 1).length();
        int size = scenario.get(Settings.KEY_SIZE);
        if (size != 0 && size < digits && !(workload instanceof Count)) {
            throw UsageError.must(
                    "--key-size",
                    "be at least " + digits + " to hold " + Text.count(scenario.get(KEYS)) + " keys",
                    size);
        }
        return scenario;
    }
}
