package bench.core.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.core.input.Inputs;
import bench.core.input.SavedFork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Sorts the forks of each side into groups, and gives each the shortest label that tells it from the others. */
final class Grouping {
    private record Key(String name, Map<String, String> settings) {}

    private Grouping() {}

    static List<Group> of(List<Inputs.Side> sides) {
        List<Group> groups = new ArrayList<>();
        for (int side = 0; side < sides.size(); side++) {
            Map<Key, List<SavedFork>> byKey = sides.get(side).forks().stream()
                    .filter(fork -> !fork.invalid())
                    .collect(Collectors.groupingBy(
                            fork -> new Key(fork.name(), Group.settingsOf(fork)),
                            LinkedHashMap::new,
                            Collectors.toList()));
            Map<String, List<String>> telling = new HashMap<>();
            byKey.keySet().stream()
                    .collect(Collectors.groupingBy(Key::name, Collectors.mapping(Key::settings, Collectors.toList())))
                    .forEach((name, settings) -> telling.put(name, differingKeys(settings)));
            for (Map.Entry<Key, List<SavedFork>> group : byKey.entrySet()) {
                Key key = group.getKey();
                String label = key.name()
                        + requireNonNull(telling.get(key.name())).stream()
                                .map(setting ->
                                        " " + setting + "=" + key.settings().getOrDefault(setting, "-"))
                                .collect(joining());
                groups.add(new Group(label, side, key.name(), key.settings(), group.getValue()));
            }
        }
        boolean clash = groups.stream().map(Group::label).distinct().count() < groups.size();
        return !clash
                ? groups
                : groups.stream()
                        .map(group -> new Group(
                                sides.get(group.side()).label() + ": " + group.label(),
                                group.side(),
                                group.name(),
                                group.settings(),
                                group.forks()))
                        .toList();
    }

    static List<String> differingKeys(List<Map<String, String>> facts) {
        return facts.stream()
                .flatMap(one -> one.keySet().stream())
                .distinct()
                .filter(key -> facts.stream()
                        .anyMatch(one ->
                                !Objects.equals(one.get(key), facts.get(0).get(key))))
                .toList();
    }
}
