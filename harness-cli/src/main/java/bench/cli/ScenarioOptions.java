package bench.cli;

import bench.core.Subcommand;
import bench.core.setting.Matrix;
import bench.core.setting.Scenario;
import bench.core.setting.Setting;
import bench.core.setting.Settings;
import bench.core.setting.SubjectSettings;
import bench.core.setting.Trait;
import bench.runner.engine.EngineCatalog;
import bench.runner.engine.EngineDescriptor;
import bench.runner.plan.Compatibility;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Makes a command's options from the declared settings, and a scenario from what was typed. */
final class ScenarioOptions {
    private ScenarioOptions() {}

    /** An option that the command takes only to refuse it with a reason is hidden. */
    static CommandLine command(Object annotated, Subcommand command) {
        CommandSpec spec = CommandSpec.forAnnotatedObject(annotated);
        Set<Setting<?>> refused = Compatibility.refusedBy(command);
        for (Setting<?> setting : Settings.of(command)) {
            OptionSpec.Builder option = OptionSpec.builder(setting.flags())
                    .description(setting.help(command).replace("%", "%%"))
                    .hidden(refused.contains(setting));
            if (setting.label().isEmpty()) {
                option.type(boolean.class);
            } else {
                option.paramLabel(setting.label())
                        .arity("1")
                        .type(
                                setting.type().repeatable() || setting.has(Trait.COMMA_LIST)
                                        ? String[].class
                                        : String.class);
            }
            spec.addOption(option.build());
        }
        if (SetupFile.COMMANDS.contains(command)) {
            spec.addOption(SetupFile.option());
        }
        spec.usageMessage().abbreviateSynopsis(true).longOptionsMaxWidth(32);
        ShortHelp.install(spec, command);
        return new CommandLine(spec);
    }

    /** What was typed, over what a service's set-up file says, by the setting's name. Of an option given twice, the last counts. */
    static Map<String, List<String>> typed(CommandSpec spec, Subcommand command, Terminal terminal) {
        Map<String, List<String>> typed = new HashMap<>();
        for (Setting<?> setting : Settings.of(command)) {
            OptionSpec option = spec.commandLine().getParseResult().matchedOption(setting.flag());
            if (option != null) {
                Object value = option.getValue();
                typed.put(
                        setting.name(),
                        value instanceof String[] values
                                ? setting.has(Trait.COMMA_LIST) ? List.of(String.join(",", values)) : List.of(values)
                                : List.of(String.valueOf(value)));
            }
        }
        return SetupFile.under(typed, spec.commandLine().getParseResult(), command, terminal);
    }

    /** With --framework, what the file sets for other frameworks goes with them. */
    static Matrix forFrameworks(Matrix file, Scenario typed) {
        EngineCatalog catalog = EngineCatalog.installed(List.of());
        List<EngineDescriptor> selected = catalog.engines().stream()
                .filter(engine -> Pattern.compile(",")
                        .splitAsStream(typed.get(SubjectSettings.FRAMEWORK))
                        .map(String::strip)
                        .anyMatch(engine::answersTo))
                .toList();
        return typed.has(SubjectSettings.FRAMEWORK)
                ? file.without(key -> catalog.isForOthers(key.substring(key.indexOf('.') + 1), selected))
                : file;
    }
}
