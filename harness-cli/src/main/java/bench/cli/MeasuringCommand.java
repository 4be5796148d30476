package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.core.spec.Scenario;
import bench.core.spec.Subcommand;
import bench.runner.process.Supervisor;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command whose options are declared settings, and which measures in a session. */
abstract class MeasuringCommand implements Callable<Integer> {
    final Terminal terminal;
    final Subcommand command;

    @Spec
    @Nullable
    CommandSpec spec;

    MeasuringCommand(Terminal terminal, Subcommand command) {
        this.terminal = terminal;
        this.command = command;
    }

    /** Checks the scenario, and returns the work. Nothing has been started or written yet. */
    abstract Session.Work prepare(Scenario scenario, Supervisor supervisor);

    Scenario scenario(Map<String, List<String>> typed) {
        return Scenario.of(command, typed);
    }

    CommandLine commandLine() {
        return ScenarioOptions.command(this, command.settings());
    }

    @Override
    public Integer call() throws IOException {
        Scenario scenario = scenario(ScenarioOptions.typed(requireNonNull(spec), command.settings()));
        Session session = new Session(terminal, scenario);
        int exitCode = session.conduct(List.of(), prepare(session.adopt(scenario), session.supervisor));
        if (session.results.size() > 1) {
            terminal.result(List.of(""));
            terminal.result(FinalTable.of(session.results));
        }
        return exitCode;
    }
}
