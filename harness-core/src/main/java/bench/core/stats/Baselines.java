package bench.core.stats;

import bench.core.Secrets;
import bench.core.setting.JobSettings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Which group each is held against: its counterpart in the first side, or where there is only one side or group, the first. */
final class Baselines {
    private final int sides;
    private final List<ForkSet> firstSide;
    private final Map<String, List<ForkSet>> firstSideByName;
    private final Map<List<Object>, ForkSet> firstSideByScenario = new HashMap<>();
    private final Set<String> laterNames;

    Baselines(List<ForkSet> groups, int sides) {
        this.sides = sides;
        this.firstSide = groups.stream().filter(group -> group.side() == 0).toList();
        this.firstSideByName = firstSide.stream().collect(Collectors.groupingBy(ForkSet::name));
        this.laterNames = groups.stream()
                .filter(group -> group.side() > 0)
                .map(ForkSet::name)
                .collect(Collectors.toSet());
        for (ForkSet group : firstSide) {
            firstSideByScenario.putIfAbsent(List.of(group.name(), counterpart(group)), group);
            firstSideByScenario.put(List.of(group.name(), counterpart(group), group.point()), group);
            firstSideByScenario.putIfAbsent(withoutFingerprints(group), group);
        }
    }

    Optional<ForkSet> of(ForkSet group) {
        if (firstSide.isEmpty() || group.label().equals(firstSide.get(0).label())) {
            return Optional.empty();
        } else if (sides == 1 || firstSide.size() == 1 || Collections.disjoint(laterNames, firstSideByName.keySet())) {
            return Optional.of(firstSide.get(0));
        } else if (group.side() == 0) {
            return Optional.empty();
        }
        List<ForkSet> namesakes = firstSideByName.getOrDefault(group.name(), List.of());
        return namesakes.size() == 1
                ? Optional.of(namesakes.get(0))
                : Optional.ofNullable(firstSideByScenario.getOrDefault(
                        List.of(group.name(), counterpart(group), group.point()),
                        firstSideByScenario.getOrDefault(
                                List.of(group.name(), counterpart(group)),
                                firstSideByScenario.get(withoutFingerprints(group)))));
    }

    /** A hidden value has another fingerprint on another machine, and none in an earlier release. */
    private static List<Object> withoutFingerprints(ForkSet group) {
        Map<String, String> settings = counterpart(group);
        settings.replaceAll((key, value) -> Secrets.replaceMasks(value, Secrets.MASK));
        return List.of(group.name(), group.point(), settings);
    }

    /** A baseline from another machine, or an older release, may differ in whether the cores were kept awake, and in a job's command. */
    private static Map<String, String> counterpart(ForkSet group) {
        Map<String, String> settings = new HashMap<>(group.settings());
        settings.remove(ComparedSettings.KEEP_AWAKE);
        JobSettings.JOBS.forEach(job -> settings.remove(job.jsonField()));
        return settings;
    }
}
