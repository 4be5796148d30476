package bench.core.io;

import bench.core.Secrets;
import bench.core.Subcommand;
import bench.core.Text;
import bench.core.UsageError;
import bench.core.setting.FaultSettings;
import bench.core.setting.JobSettings;
import bench.core.setting.Options;
import bench.core.setting.Scenario;
import bench.core.setting.Settings;
import bench.core.setting.TopicSettings;
import bench.core.setting.Trait;
import bench.core.stats.SavedFork;
import bench.core.value.Fault;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a saved result's scenario back into options, for {@code --from}. */
public final class SavedScenario {
    private SavedScenario() {}

    public static Options read(Path file, Subcommand wanted) {
        String command = wanted.savedAs().word();
        SavedFork fork = ResultFile.read(file);
        String ranBy = fork.command();
        if (ranBy.isEmpty() || ranBy.equals(Subcommand.OBSERVE.word())) {
            throw UsageError.must("--from", "be a result of bench " + command, file);
        } else if (!ranBy.equals(command)) {
            throw UsageError.must(
                    "--from",
                    "be a result of bench " + command,
                    file
                            + (lacksWhatItNeeds(fork)
                                    ? ", which is one of bench " + ranBy
                                    : "; use " + Text.command(List.of(ranBy, "--from", file.toString()))));
        }
        Map<String, List<String>> typed = new HashMap<>();
        fork.scenario()
                .forEach((field, value) -> typed.put(
                        Settings.of(wanted).stream()
                                .filter(setting -> setting.jsonField().equals(field))
                                .findFirst()
                                .orElseThrow(() -> new UsageError(file
                                        + " cannot be repeated: this version of bench has no option for its " + field))
                                .name(),
                        texts(value)));
        typed.values().removeIf(List::isEmpty);

        try {
            dropDerived(typed, Scenario.of(wanted, typed));
        } catch (UsageError e) {
            throw new UsageError(file + " cannot be repeated: " + e.getMessage());
        }
        return Options.of(typed);
    }

    /** Commands and hidden values must be given again. */
    private static boolean lacksWhatItNeeds(SavedFork fork) {
        return JobSettings.JOBS.stream()
                        .anyMatch(job ->
                                !texts(fork.scenario().get(job.jsonField())).isEmpty())
                || texts(fork.scenario().get(FaultSettings.FAULT.jsonField())).stream()
                        .anyMatch(Fault::runsCommand)
                || Secrets.hasMask(fork.scenario().toString());
    }

    /** What only followed from another option must follow it again, should the user change that one. */
    private static void dropDerived(Map<String, List<String>> typed, Scenario saved) {
        Settings.ALL.stream()
                .filter(setting -> setting.has(Trait.UNSAVED) || saved.derives(setting))
                .forEach(setting -> typed.remove(setting.name()));
        if (TopicSettings.borrowsTopic(saved)) {
            // They were the topic's, and cannot be asked for.
            typed.remove(TopicSettings.REPLICAS.name());
        }
    }

    private static List<String> texts(@Nullable Object value) {
        if (value instanceof Map<?, ?> properties) {
            return properties.entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + entry.getValue())
                    .toList();
        } else if (value instanceof Double number) {
            return List.of(BigDecimal.valueOf(number).stripTrailingZeros().toPlainString());
        }
        return (value instanceof List<?> list ? list.stream() : Stream.ofNullable(value))
                .map(String::valueOf)
                .toList();
    }
}
