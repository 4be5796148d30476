package bench.cli;

import bench.core.spec.Matrix;
import bench.core.spec.Scenario;
import bench.core.spec.Setting;
import bench.core.spec.Settings;
import bench.runner.engine.EngineCatalog;
import bench.runner.engine.EngineDescriptor;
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

    static CommandLine command(Object command, List<Setting<?>> settings) {
        return command(command, settings, Set.of());
    }

    /** The hidden ones are taken only to be refused with a reason. */
    static CommandLine command(Object command, List<Setting<?>> settings, Set<Setting<?>> hidden) {
        CommandSpec spec = CommandSpec.forAnnotatedObject(command);
        for (Setting<?> setting : settings) {
            boolean isSwitch = setting.label().isEmpty();
            String help = setting.help()
                    + (setting.byDefault() == null || isSwitch ? "" : " Default: " + setting.byDefault() + ".")
                    + (setting.type().repeatable() ? " Repeatable." : "");
            OptionSpec.Builder option = OptionSpec.builder(setting.flag())
                    .description(help.replace("%", "%%"))
                    .hidden(hidden.contains(setting));
            if (isSwitch) {
                option.type(boolean.class);
            } else {
                option.paramLabel(setting.label())
                        .arity("1")
                        .type(setting.type().repeatable() ? String[].class : String.class);
            }
            spec.addOption(option.build());
        }
        spec.usageMessage().abbreviateSynopsis(true).longOptionsMaxWidth(32);
        return new CommandLine(spec);
    }

    /** What was typed, by the setting's name. Of an option given twice, the last counts. */
    static Map<String, List<String>> typed(CommandSpec spec, List<Setting<?>> settings) {
        Map<String, List<String>> typed = new HashMap<>();
        for (Setting<?> setting : settings) {
            OptionSpec option = spec.commandLine().getParseResult().matchedOption(setting.flag());
            if (option != null) {
                Object value = option.getValue();
                typed.put(
                        setting.name(),
                        value instanceof String[] values ? List.of(values) : List.of(String.valueOf(value)));
            }
        }
        return typed;
    }

    /** With --framework, what the file sets for other frameworks goes with them. */
    static Matrix forFrameworks(Matrix file, Scenario typed) {
        EngineCatalog catalog = EngineCatalog.installed(List.of());
        List<EngineDescriptor> selected = catalog.engines().stream()
                .filter(engine -> Pattern.compile(",")
                        .splitAsStream(typed.get(Settings.FRAMEWORK))
                        .map(String::strip)
                        .anyMatch(engine::answersTo))
                .toList();
        return typed.has(Settings.FRAMEWORK)
                ? file.without(key -> catalog.isForOthers(key.substring(key.indexOf('.') + 1), selected))
                : file;
    }
}
