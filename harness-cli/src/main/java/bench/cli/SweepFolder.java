package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.core.UsageError;
import bench.core.io.ResultPaths;
import bench.core.result.Result;
import bench.core.spec.ClusterSettings;
import bench.core.spec.Scenario;
import bench.core.spec.Setting;
import bench.core.spec.Settings;
import bench.core.stats.Gate;
import bench.core.stats.Group;
import bench.core.stats.SavedFork;
import bench.runner.fork.Plan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a result folder holds of each plan of a sweep. */
record SweepFolder(Map<List<Object>, List<SavedFork>> forks) {
    static final SweepFolder NONE = new SweepFolder(Map.of());

    static SweepFolder read(Path folder) {
        return !Files.isDirectory(folder)
                ? NONE
                : new SweepFolder(ResultPaths.ownResultsIn(folder).sides().get(0).forks().stream()
                        .collect(Collectors.groupingBy(fork -> List.of(fork.name(), fork.point()))));
    }

    /** A sweep that began with its cores left to halt goes on that way. */
    List<Scenario> carryOn(List<Scenario> scenarios) {
        boolean halted = !forks.isEmpty()
                && forks.values().stream()
                        .flatMap(List::stream)
                        .noneMatch(fork -> "on".equals(fork.scenario().get(Settings.KEEP_AWAKE.jsonField())));
        return scenarios.stream()
                .map(scenario -> halted ? scenario.withDefault(Settings.KEEP_AWAKE, "off") : scenario)
                .toList();
    }

    /** Refuses a folder whose forks measured something else, which would pass for repeats. */
    void refuseIfOther(List<Plan> plans) {
        for (Plan plan : plans) {
            if (of(plan).isEmpty() && !at(plan).isEmpty()) {
                SavedFork other = at(plan).get(0);
                throw new UsageError("--resume must have the settings of " + other.file() + ", which differs in "
                        + String.join(", ", differences(plan.scenario(), other)));
            }
        }
    }

    private List<SavedFork> at(Plan plan) {
        return forks.getOrDefault(List.of(plan.engine().name(), plan.point()), List.of());
    }

    List<SavedFork> of(Plan plan) {
        return at(plan).stream()
                .filter(fork -> differences(plan.scenario(), fork).isEmpty())
                .toList();
    }

    /** Those that are not invalid. */
    List<SavedFork> sound(Plan plan) {
        return of(plan).stream().filter(fork -> !fork.invalid()).toList();
    }

    /** Those that need not run again. A loss through a fault is an answer, which a luckier fork must not replace. */
    List<SavedFork> done(Plan plan) {
        return of(plan).stream()
                .filter(fork ->
                        !fork.invalid() || (fork.hasFaults() && Gate.lostMessages(requireNonNull(fork.verdict()))))
                .toList();
    }

    /** What a saved fork has set otherwise than the plan will. */
    private static List<String> differences(Scenario scenario, SavedFork fork) {
        Map<String, Object> json = scenario.toJson();
        // A comparison lets these differ, but within one study they make another study.
        Stream<String> exact = Stream.of(
                        Settings.EXPECT,
                        Settings.BOOTSTRAP_SERVER,
                        ClusterSettings.COMMAND_CONFIG,
                        ClusterSettings.TOPIC)
                .map(Setting::jsonField)
                .filter(field ->
                        !Objects.equals(json.get(field), fork.scenario().get(field)));
        List<String> keys =
                new ArrayList<>(Stream.concat(Group.differingSettings(json, fork.scenario()).stream(), exact)
                        .distinct()
                        .toList());
        if (!scenario.has(Settings.REPLICAS)) {
            keys.remove(Settings.REPLICAS.jsonField());
        }
        if (ClusterSettings.borrowsTopic(scenario)) {
            keys.removeAll(List.of(Settings.PARTITIONS.jsonField(), Settings.PARALLELISM.jsonField()));
        }
        return keys;
    }

    List<Result> doneResults(List<Plan> plans) {
        return plans.stream()
                .flatMap(plan -> done(plan).stream())
                .map(fork -> requireNonNull(fork.result()))
                .toList();
    }
}
