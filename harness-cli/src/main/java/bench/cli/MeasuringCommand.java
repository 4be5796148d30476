package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.core.result.Result;
import bench.core.scenario.Scenario;
import bench.core.scenario.Setting;
import bench.runner.Workshop;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command whose options are declared settings, and which measures in a session. */
abstract class MeasuringCommand implements Callable<Integer> {
    final Terminal terminal;
    final List<Setting<?>> settings;

    @Spec
    @Nullable
    CommandSpec spec;

    MeasuringCommand(Terminal terminal, List<Setting<?>> settings) {
        this.terminal = terminal;
        this.settings = settings;
    }

    /** Checks the scenario, and returns the work. Nothing has been started or written yet. */
    abstract Consumer<Workshop> prepare(Scenario scenario);

    Scenario scenario(String command, Map<String, List<String>> typed) {
        return new Scenario(settings, typed);
    }

    CommandLine commandLine() {
        return ScenarioOptions.command(this, settings);
    }

    @Override
    public Integer call() throws IOException {
        CommandSpec own = requireNonNull(spec);
        Scenario scenario = scenario(own.name(), ScenarioOptions.typed(own, settings));
        Session session = new Session(terminal, scenario);
        List<Result> results = session.conduct(List.of(), prepare(session.adopt(scenario)));
        if (results.size() > 1) {
            terminal.result(List.of(""));
            terminal.result(FinalTable.of(results));
        }
        return session.exitCode(results);
    }
}
