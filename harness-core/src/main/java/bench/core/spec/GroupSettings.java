package bench.core.spec;

import bench.api.Subscription;
import bench.core.Text;
import bench.core.UsageError;
import java.util.List;
import java.util.stream.Stream;

/** The settings for how an engine consumes, and in how many groups. */
public final class GroupSettings {
    private static final int MAX_IN_ALL = 10_000;

    public static final Setting<String> SUBSCRIPTION = new Setting<>(
            "subscription",
            "KIND",
            Types.oneOf(Stream.of(Subscription.values()).map(Subscription::word).toArray(String[]::new)),
            null,
            "How readers get their partitions: assign, or in a group under the classic, consumer or streams protocol. Default: the framework's own way.");
    public static final Setting<Integer> GROUPS = new Setting<>(
            "groups",
            "N",
            Types.ints(1, 100),
            null,
            "Groups that each read every message, in one JVM; at most 100. Default: 1.");

    static final List<Setting<?>> ALL = List.of(SUBSCRIPTION, GROUPS);

    private GroupSettings() {}

    public static int groups(Scenario scenario) {
        return scenario.find(GROUPS).orElse(1);
    }

    static void check(Scenario scenario) {
        int groups = groups(scenario);
        if (groups > 1 && scenario.has(ClusterSettings.GROUP_ID)) {
            throw UsageError.must(
                    "--groups", "be 1 with the group.id of --command-config, which names one group", groups);
        }
        for (Setting<Integer> each : List.of(Settings.PARTITIONS, Settings.PARALLELISM)) {
            if (groups * scenario.find(each).orElse(1) > MAX_IN_ALL) {
                throw UsageError.must(
                        "--groups times " + each.flag(),
                        "be at most " + Text.count(MAX_IN_ALL),
                        Text.count(groups * scenario.get(each)));
            }
        }
    }
}
