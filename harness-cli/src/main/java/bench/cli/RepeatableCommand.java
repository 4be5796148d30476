package bench.cli;

import bench.core.io.SavedScenario;
import bench.core.spec.ClusterSettings;
import bench.core.spec.Options;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.core.spec.Subcommand;
import bench.producers.PayloadFile;
import bench.runner.experiment.Study;
import bench.runner.fork.Plan;
import bench.runner.process.Supervisor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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

    RepeatableCommand(Terminal terminal, Subcommand command) {
        super(terminal, command);
    }

    @Override
    Scenario scenario(Map<String, List<String>> typed) {
        Scenario alone = super.scenario(typed);
        if (from == null) {
            return alone;
        }
        // Another file's login must not go to the saved address.
        Options saved = SavedScenario.read(from, command)
                .without(key ->
                        key.equals(Settings.BOOTSTRAP_SERVER.name()) && alone.has(ClusterSettings.COMMAND_CONFIG));
        Scenario scenario = Options.of(typed).over(saved).scenario(command);
        command.settings().stream()
                .filter(setting -> scenario.has(setting)
                        && !typed.containsKey(setting.name())
                        && WORTH_TELLING.matcher(setting.name()).matches())
                .forEach(setting -> terminal.note(
                        "From " + from + ": " + setting.flag() + " " + String.join(" ", scenario.texts(setting))));
        return scenario;
    }

    @Override
    Session.Work prepare(Scenario scenario, Supervisor supervisor) {
        Study study = new Study(Plan.of(scenario, PayloadFile::read), plan -> 0);
        return (forks, folder) -> study.run(supervisor, forks);
    }
}
