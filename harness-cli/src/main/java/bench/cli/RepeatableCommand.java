package bench.cli;

import bench.core.UsageError;
import bench.core.spec.Options;
import bench.core.spec.Scenario;
import bench.core.spec.Subcommand;
import bench.core.spec.WorkerSettings;
import bench.runner.experiment.Study;
import bench.runner.fork.Plan;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that runs forks of frameworks, and can take its scenario from one of its own results. */
abstract class RepeatableCommand extends MeasuringCommand {
    @Mixin
    FromOption from = new FromOption();

    @Option(names = "--dry-run", description = "With --kubernetes, print the manifests of a fork, and contact nothing.")
    boolean dryRun;

    RepeatableCommand(Terminal terminal, Subcommand command) {
        super(terminal, command);
    }

    @Override
    Scenario scenario(Map<String, List<String>> typed) {
        Scenario alone = super.scenario(typed);
        Options saved = from.saved(Options.of(typed), command, terminal);
        return saved.values().isEmpty() ? alone : Options.of(typed).over(saved).scenario(command);
    }

    @Override
    Session.Work prepare(Scenario scenario, Session session) {
        Study study = new Study(session.withJars(Plan.of(scenario, new Plan.PayloadFiles())), plan -> 0);
        return (forks, folder) -> study.run(session.supervisor, forks);
    }

    @Override
    boolean onlyShows(Scenario scenario) {
        if (dryRun) {
            List<Plan> plans = Plan.of(scenario, new Plan.PayloadFiles());
            if (!scenario.has(WorkerSettings.KUBERNETES)) {
                throw UsageError.must("--dry-run", "go with --kubernetes, or with sweep", "it without");
            }
            terminal.result(Plan.manifests(plans));
        }
        return dryRun;
    }
}
