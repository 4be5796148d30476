package bench.core.spec;

import bench.core.setting.JobTopicSettings;
import bench.core.setting.Scenario;
import bench.core.setting.Setting;
import bench.core.setting.TopicSettings;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The topics that the user has named, by what the job does with them. Without an input or an output, bench names one.
 *
 * @param inputs those whose records are timed
 * @param tables those that are filled before the job starts
 * @param vias in the order of the way
 */
public record TopicRoles(
        List<String> inputs, List<String> tables, List<String> vias, List<String> outputs, List<String> deadLetters) {
    static TopicRoles of(Scenario scenario) {
        Function<Setting<List<String>>, List<String>> names =
                setting -> scenario.find(setting).orElse(List.of());
        List<String> tables = List.copyOf(scenario.get(JobTopicSettings.PRELOAD).keySet());
        return new TopicRoles(
                names.apply(TopicSettings.TOPIC).stream()
                        .filter(name -> !tables.contains(name))
                        .toList(),
                tables,
                names.apply(JobTopicSettings.VIA),
                names.apply(TopicSettings.OUTPUT_TOPIC),
                names.apply(JobTopicSettings.DEAD_LETTER_TOPIC));
    }

    public List<String> all() {
        return Stream.of(inputs, tables, vias, outputs, deadLetters)
                .flatMap(List::stream)
                .toList();
    }

    /** Whether an input can take more than one way, or passes a topic on its way. */
    public boolean several() {
        return inputs.size() > 1 || outputs.size() > 1 || !vias.isEmpty() || !deadLetters.isEmpty();
    }
}
