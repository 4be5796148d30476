package bench.cli;

import bench.cli.report.Report;
import bench.core.Clock;
import bench.core.UsageError;
import bench.core.io.JUnitXml;
import bench.core.io.ResultFolder;
import bench.core.io.ResultPaths;
import bench.core.result.Result;
import bench.core.spec.FaultSettings;
import bench.core.spec.JobSettings;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.core.stats.Comparison;
import bench.core.stats.Inputs;
import bench.runner.engine.EngineCatalog;
import bench.runner.fork.Forks;
import bench.runner.fork.Plan;
import bench.runner.kafka.CommandConfig;
import bench.runner.process.Downloads;
import bench.runner.process.Supervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** What every measuring command does around its study: secrets, the result folder, logs, Ctrl-C and the exit code. */
final class Session {
    /** A command's own part. */
    interface Work {
        void run(Forks forks, Path folder);
    }

    final Supervisor supervisor;

    /** Those that it carries on from, and those of the forks that have ended. */
    final List<Result> results = new ArrayList<>();

    private final List<JUnitXml.Case> failures = new ArrayList<>();
    private List<JUnitXml.Case> rulings = List.of();
    private Optional<Path> report = Optional.empty();
    private Function<Path, Inputs> reported = ResultPaths::ownResultsIn;
    private final Terminal terminal;
    private final Scenario scenario;
    private final Set<String> warnings = new LinkedHashSet<>();
    private Optional<OutputFile> junit = Optional.empty();

    /** Comes before the checks, whose errors may quote a secret and whose libraries set up their logging. */
    Session(Terminal terminal, Scenario typed, Consumer<List<String>> summaries) {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", typed.get(Settings.VERBOSE) ? "info" : "warn");
        System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
        System.setProperty("org.slf4j.simpleLogger.dateTimeFormat", "HH:mm:ss.SSS");
        this.terminal = terminal;
        this.scenario = typed;
        this.supervisor = new Supervisor(
                Clock.SYSTEM,
                new ProgressView(
                        terminal,
                        Clock.SYSTEM,
                        (result, files) -> {
                            keep(results, result);
                            summaries.accept(Summary.of(result, files, typed.get(Settings.VERBOSE)));
                        },
                        failure -> keep(
                                failures,
                                new JUnitXml.Case(
                                        "bench.sweep", "failure " + (failures.size() + 1), false, failure, 0))));
    }

    /** Returns what was typed with the settings of {@code --command-config}, and hides its secrets from now on. */
    Scenario adopt(Scenario typed) {
        Settings.PROPERTIES.forEach(setting -> terminal.secrets().learn(typed.get(setting)));
        typed.get(JobSettings.JOB).forEach(job -> terminal.secrets().learnCommand(job.command()));
        typed.get(FaultSettings.FAULT).forEach(fault -> terminal.secrets().learnCommand(fault.command()));
        CommandConfig.loadPlugins(typed);
        return CommandConfig.merge(typed, terminal.secrets(), warnings::add);
    }

    /** Fetches the versions of Kafka that the plans ask for, and notes the engines that they leave out. Comes after the checks, and before anything starts. */
    List<Plan> withJars(List<Plan> plans) {
        plans.stream().flatMap(Plan::leftOut).forEach(warnings::add);
        Downloads downloads = new Downloads(supervisor);
        return plans.stream().map(plan -> plan.withJars(downloads)).toList();
    }

    /** Returns the exit code. */
    int conduct(List<Result> earlier, Work work) throws IOException {
        junit = scenario.find(Settings.JUNIT).map(path -> new OutputFile("--junit", path));
        ResultFolder folder = ResultFolder.open(scenario.find(Settings.OUT));
        terminal.logTo(folder.newLog("coordinator"));
        CtrlC.interrupts(supervisor);
        if (results.addAll(earlier)) {
            writeJunit();
        }
        warnings.forEach(supervisor.progress()::warn);
        try (Forks forks = new Forks(supervisor, terminal.secrets(), folder, scenario)) {
            work.run(forks, folder.path());
        } finally {
            if (!results.isEmpty()) {
                writeReport(folder.path());
            }
        }
        return exitCode();
    }

    /** Sets the command's own test cases, which stand beside those of its forks. */
    void judge(List<JUnitXml.Case> cases) {
        rulings = cases;
        writeJunit();
    }

    /** Has the report show this file alone, and not all that the folder holds. */
    void reportOn(Path file) {
        reported = folder -> ResultPaths.read(List.of(file));
    }

    /** Where the report is, once the work is over and if there is one. */
    List<String> reportLine() {
        return report.map(path -> "Report:    " + path).stream().toList();
    }

    private <T> void keep(List<T> list, T outcome) {
        list.add(outcome);
        writeJunit();
    }

    private void writeJunit() {
        junit.ifPresent(file -> file.write(JUnitXml.write(
                results, Stream.concat(failures.stream(), rulings.stream()).toList(), scenario.get(Settings.STRICT))));
    }

    /** Of the whole folder, earlier runs included. The results are saved, so a report that cannot be made is only a warning. */
    private void writeReport(Path folder) {
        try {
            Report page = new Report(
                    Comparison.of(reported.apply(folder), null, List.of()),
                    EngineCatalog.installed(List.of()).names());
            report = Optional.of(new OutputFile("--out", folder.resolve("report.html")).write(page.html()));
        } catch (UsageError e) {
            terminal.note("warning: no report.html: " + e.getMessage());
        }
    }

    private int exitCode() {
        boolean strict = scenario.get(Settings.STRICT);
        if (supervisor.interrupted()) {
            return ExitCode.INTERRUPTED;
        }
        if (!failures.isEmpty()
                || !results.stream().allMatch(result -> result.verdict().passes(strict))) {
            return ExitCode.FAILED;
        }
        return results.stream().flatMap(result -> result.objectives().stream()).allMatch(Result.Judged::met)
                ? ExitCode.DONE
                : ExitCode.MISSED;
    }
}
