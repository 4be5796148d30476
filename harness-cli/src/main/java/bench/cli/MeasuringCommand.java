package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.core.Subcommand;
import bench.core.result.Result;
import bench.core.setting.Scenario;
import bench.runner.experiment.Study;
import bench.runner.plan.Plan;
import bench.runner.plan.Plans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that runs the forks of one scenario. */
abstract class MeasuringCommand implements Callable<Integer> {
    final Terminal terminal;
    final Subcommand command;

    @Spec
    @Nullable
    CommandSpec spec;

    @Option(
            names = "--dry-run",
            description =
                    "Show the plan and a time estimate, and start nothing. With --kubernetes, print the manifests of a fork.")
    boolean dryRun;

    MeasuringCommand(Terminal terminal, Subcommand command) {
        this.terminal = terminal;
        this.command = command;
    }

    Scenario scenario(Map<String, List<String>> typed) {
        return Scenario.of(command, typed);
    }

    Scenario scenario() {
        return scenario(ScenarioOptions.typed(requireNonNull(spec), command, terminal));
    }

    CommandLine commandLine() {
        return ScenarioOptions.command(this, command);
    }

    @Override
    public Integer call() throws IOException {
        Scenario scenario = scenario();
        List<String> reports = new ArrayList<>();
        Session session = new Session(terminal, scenario, reports::addAll);
        List<Plan> plans = new Plans().of(session.adopt(scenario));
        check(plans);
        if (dryRun) {
            return SweepTables.dryRun(terminal, plans, new Study(plans, plan -> 0), SweepFolder.NONE);
        }
        Study study = new Study(session.withJars(plans), plan -> 0);
        int exitCode;
        try {
            exitCode = session.conduct(List.of(), (forks, folder) -> study.run(session.supervisor, forks));
        } finally {
            if (!session.results.isEmpty()) {
                Standings standings = new Standings(session.results);
                reports.addAll(0, opening(session.results, standings));
                reports.addAll(session.reportLine());
                reports.addAll(FinalTable.of(session.results, standings));
                terminal.result(reports);
            }
        }
        return exitCode == ExitCode.INTERRUPTED ? exitCode : followUp(scenario, plans, session, exitCode);
    }

    /** Refuses what the command's own options cannot do. */
    void check(List<Plan> plans) {}

    /** The answer, which comes before the forks' reports. */
    List<String> opening(List<Result> results, Standings standings) {
        return List.of(standings.conclusion());
    }

    /** What comes after them. Returns the command's exit code. */
    int followUp(Scenario scenario, List<Plan> plans, Session session, int exitCode) {
        return exitCode;
    }
}
