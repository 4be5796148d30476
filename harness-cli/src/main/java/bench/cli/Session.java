package bench.cli;

import bench.cli.report.Report;
import bench.core.UsageError;
import bench.core.compare.Comparison;
import bench.core.format.JUnitXml;
import bench.core.format.ResultFolder;
import bench.core.input.Inputs;
import bench.core.result.Result;
import bench.core.scenario.ClusterSettings;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.Installation;
import bench.runner.Workshop;
import bench.runner.cluster.CommandConfig;
import bench.runner.process.Children;
import bench.runner.process.Supervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What every measuring command does around its study: secrets, the result folder, logs, Ctrl-C and the exit code. */
final class Session {
    private final Terminal terminal;
    private final Scenario scenario;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Supervisor supervisor = new Supervisor();

    /** Comes before the checks, whose errors may quote a secret and whose libraries set up their logging. */
    Session(Terminal terminal, Scenario typed) {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", typed.get(Settings.VERBOSE) ? "info" : "warn");
        System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
        System.setProperty("org.slf4j.simpleLogger.dateTimeFormat", "HH:mm:ss.SSS");
        this.terminal = terminal;
        this.scenario = typed;
    }

    /** Returns what was typed with the settings of {@code --command-config}, and hides its secrets from now on. */
    Scenario adopt(Scenario typed) {
        Settings.PROPERTIES.forEach(setting -> terminal.secrets().learn(typed.get(setting)));
        CommandConfig.loadPlugins(typed);
        return CommandConfig.merge(typed, terminal.secrets(), warnings::add);
    }

    /** Returns the results that it carries on from, and those of the forks that ended. */
    List<Result> conduct(List<Result> earlier, Consumer<Workshop> work) throws IOException {
        Optional<OutputFile> junit = scenario.find(Settings.JUNIT).map(path -> new OutputFile("--junit", path));
        ResultFolder folder = ResultFolder.open(scenario.find(Settings.OUT));
        terminal.logTo(folder.newLog("coordinator"));
        CtrlC.interrupts(supervisor);
        List<Result> results = new ArrayList<>(earlier);
        List<String> failures = new ArrayList<>();
        Runnable writeJunit = () ->
                junit.ifPresent(file -> file.write(JUnitXml.write(results, failures, scenario.get(Settings.STRICT))));
        if (!earlier.isEmpty()) {
            writeJunit.run();
        }
        ProgressView view = new ProgressView(
                terminal,
                (result, files) -> {
                    results.add(result);
                    writeJunit.run();
                },
                message -> {
                    failures.add(message);
                    writeJunit.run();
                });
        warnings.forEach(view::warn);
        try (Children children = new Children(
                supervisor,
                terminal.secrets(),
                scenario.get(Settings.VERBOSE),
                scenario.find(ClusterSettings.ADVERTISE_HOST))) {
            work.accept(new Workshop(Installation.current(), folder, supervisor, children, terminal.secrets(), view));
        } finally {
            if (!results.isEmpty()) {
                writeReport(folder.path());
            }
        }
        return results;
    }

    /** Of the whole folder, earlier runs included. The results are saved, so a report that cannot be made is only a warning. */
    private void writeReport(Path folder) {
        try {
            Report report = new Report(
                    Comparison.of(Inputs.ownResultsIn(folder), null, List.of()),
                    Installation.current().engines(List.of()).names());
            terminal.result(List.of(
                    "Report:    " + new OutputFile("--out", folder.resolve("report.html")).write(report.html())));
        } catch (UsageError e) {
            terminal.note("warning: no report.html: " + e.getMessage());
        }
    }

    int exitCode(List<Result> results) {
        boolean strict = scenario.get(Settings.STRICT);
        if (supervisor.interrupted()) {
            return ExitCode.INTERRUPTED;
        }
        if (!results.stream().allMatch(result -> result.verdict().passes(strict))) {
            return ExitCode.FAILED;
        }
        return results.stream().flatMap(result -> result.judged().stream()).allMatch(Result.Judged::met)
                ? ExitCode.DONE
                : ExitCode.MISSED;
    }
}
