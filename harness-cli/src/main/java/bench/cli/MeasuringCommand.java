package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.core.spec.Scenario;
import bench.core.spec.Subcommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
    abstract Session.Work prepare(Scenario scenario, Session session);

    /** Returns true if it was asked only to show what it would do, and has. */
    boolean onlyShows(Scenario scenario) {
        return false;
    }

    Scenario scenario(Map<String, List<String>> typed) {
        return Scenario.of(command, typed);
    }

    CommandLine commandLine() {
        return ScenarioOptions.command(this, command.settings(), command.refused());
    }

    @Override
    public Integer call() throws IOException {
        Scenario scenario = scenario(ScenarioOptions.typed(requireNonNull(spec), command.settings()));
        List<String> summaries = new ArrayList<>();
        Session session = new Session(terminal, scenario, summaries::addAll);
        Scenario adopted = session.adopt(scenario);
        if (onlyShows(adopted)) {
            return ExitCode.DONE;
        }
        try {
            return session.conduct(List.of(), prepare(adopted, session));
        } finally {
            if (!session.results.isEmpty()) {
                Standings standings = new Standings(session.results);
                terminal.result(Stream.of(
                                List.of(standings.conclusion()),
                                summaries,
                                session.reportLine(),
                                FinalTable.of(session.results, standings))
                        .flatMap(List::stream)
                        .toList());
            }
        }
    }
}
