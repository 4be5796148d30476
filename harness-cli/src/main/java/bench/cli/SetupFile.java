package bench.cli;

import static java.util.stream.Collectors.joining;

import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.io.ScenarioFile;
import bench.core.setting.Axis;
import bench.core.setting.JobSettings;
import bench.core.setting.Matrix;
import bench.core.setting.Options;
import bench.core.setting.Scenario;
import bench.core.setting.Setting;
import bench.core.setting.Settings;
import bench.core.setting.SubjectSettings;
import bench.core.setting.Trait;
import bench.core.value.Types;
import bench.runner.plan.Compatibility;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** {@code bench.yaml}: the options that a service always needs, for every command that can measure it. */
final class SetupFile {
    static final Set<Subcommand> COMMANDS =
            EnumSet.of(Subcommand.RUN, Subcommand.EXPLAIN, Subcommand.CAPACITY, Subcommand.VERSUS, Subcommand.SWEEP);

    private static final String FLAG = "--setup";
    private static final String NAME = "bench.yaml";
    private static final String NONE = "none";

    private SetupFile() {}

    static OptionSpec option() {
        return OptionSpec.builder(FLAG)
                .paramLabel("FILE")
                .type(String.class)
                .description(
                        "Your service's options in YAML, or " + NONE + ". Default: " + NAME
                                + " if there is one, unless you give --framework without a job, --from, --resume or a scenario file.")
                .build();
    }

    /** What was typed, with all of the file that it leaves standing and that the command takes. */
    static Map<String, List<String>> under(
            Map<String, List<String>> typed, CommandLine.ParseResult parsed, Subcommand command, Terminal terminal) {
        Optional<Path> file = chosen(typed, parsed, command);
        if (file.isEmpty()) {
            return typed;
        }
        Scenario checked = Scenario.of(command, typed);
        Options own = Options.of(checked.given());
        List<String> varied = parsed.matchedOptionValue("--vary", List.<String>of()).stream()
                .map(text -> Axis.parse(text).key())
                .toList();
        Options taken = read(file.get()).without(key -> {
            Setting<?> setting = Settings.named(key).orElseThrow();
            return !setting.isOf(command)
                    || Compatibility.refusedBy(command).contains(setting)
                    || own.displaces(key)
                    || (varied.contains(key) && !Options.takesSeveral(key));
        });
        terminal.note("Read " + file.get()
                + taken.values().keySet().stream()
                        .map(Options::nameOf)
                        .distinct()
                        .collect(joining(", ", taken.values().isEmpty() ? "" : ": ", ".")));
        return new HashMap<>(own.over(taken).scenario(command).given());
    }

    private static Optional<Path> chosen(
            Map<String, List<String>> typed, CommandLine.ParseResult parsed, Subcommand command) {
        if (parsed.hasMatchedOption(FLAG)) {
            return Optional.of(parsed.matchedOptionValue(FLAG, NONE))
                    .filter(name -> !name.equals(NONE))
                    .map(name -> Types.PATH.parse(FLAG, List.of(name)));
        }
        boolean ofFrameworks = Stream.of(SubjectSettings.FRAMEWORK, SubjectSettings.ENGINE_DIR)
                        .map(Setting::name)
                        .anyMatch(typed::containsKey)
                && JobSettings.JOBS.stream().map(Setting::name).noneMatch(typed::containsKey);
        boolean whole = parsed.hasMatchedOption("--from")
                || parsed.hasMatchedOption("--resume")
                || parsed.hasMatchedPositional(0);
        return Optional.of(Path.of(NAME))
                .filter(path -> COMMANDS.contains(command) && !ofFrameworks && !whole && Files.exists(path));
    }

    /** In a scenario file a list varies. Here a list of topics is all of them, and nothing varies. */
    private static Options read(Path file) {
        Matrix matrix = ScenarioFile.read(file);
        Map<String, List<String>> values = new LinkedHashMap<>(matrix.fixed().values());
        for (Axis axis : matrix.axes()) {
            if (!Settings.has(axis.key(), Trait.COMMA_LIST)) {
                throw new UsageError(file + " must have one value for " + axis.key() + ". To try several, give --vary");
            }
            values.put(axis.key(), List.of(String.join(",", axis.values())));
        }
        if (matrix.command() != null || !matrix.named().isEmpty()) {
            throw new UsageError(
                    file
                            + " must have only options. A file with points or a command is a scenario file; give it to bench sweep");
        }
        return new Options(values);
    }
}
