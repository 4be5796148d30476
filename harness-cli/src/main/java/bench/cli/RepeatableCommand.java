package bench.cli;

import bench.core.scenario.ClusterSettings;
import bench.core.scenario.Scenario;
import bench.core.scenario.Setting;
import bench.core.scenario.Settings;
import bench.core.sweep.Options;
import bench.core.sweep.SavedScenario;
import bench.runner.Installation;
import bench.runner.Plan;
import bench.runner.Study;
import bench.runner.Workshop;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that runs forks of frameworks, and can take its scenario from one of its own results. */
abstract class RepeatableCommand extends MeasuringCommand {
    /** These run someone's code or reach beyond this machine, so a file does not set them silently. */
    private static final Pattern WORTH_TELLING = Pattern.compile(
            ".*(jvm-arg|java-home|-dir|-jar|-server|-cluster|-master|-image|-config|-host|-file|topic)");

    @Option(
            names = "--from",
            paramLabel = "RESULT",
            description = "Repeat this saved result's scenario. Other options change it.")
    @Nullable
    Path from;

    RepeatableCommand(Terminal terminal, List<Setting<?>> settings) {
        super(terminal, settings);
    }

    @Override
    Scenario scenario(String command, Map<String, List<String>> typed) {
        Scenario alone = super.scenario(command, typed);
        if (from == null) {
            return alone;
        }
        // Another file's login must not go to the saved address.
        Options saved = SavedScenario.read(from, command, settings)
                .without(key ->
                        key.equals(Settings.BOOTSTRAP_SERVER.name()) && alone.has(ClusterSettings.COMMAND_CONFIG));
        Scenario scenario = Options.of(typed).over(saved).scenario(command, settings);
        settings.stream()
                .filter(setting -> scenario.has(setting)
                        && !typed.containsKey(setting.name())
                        && WORTH_TELLING.matcher(setting.name()).matches())
                .forEach(setting -> terminal.note(
                        "From " + from + ": " + setting.flag() + " " + String.join(" ", scenario.texts(setting))));
        return scenario;
    }

    @Override
    Consumer<Workshop> prepare(Scenario scenario) {
        Plan plan = Plan.of(scenario, Installation.current());
        return workshop -> {
            try (Study study = new Study(workshop)) {
                study.run(plan);
            }
        };
    }
}
