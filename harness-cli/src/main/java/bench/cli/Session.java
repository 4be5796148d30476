package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.cli.report.Report;
import bench.core.Clock;
import bench.core.UsageError;
import bench.core.io.ForkFiles;
import bench.core.io.JUnitXml;
import bench.core.io.ResultFolder;
import bench.core.io.ResultPaths;
import bench.core.result.Result;
import bench.core.setting.ClusterSettings;
import bench.core.setting.Masking;
import bench.core.setting.Options;
import bench.core.setting.RunSettings;
import bench.core.setting.Scenario;
import bench.core.setting.SubjectSettings;
import bench.core.stats.Comparison;
import bench.core.stats.Inputs;
import bench.runner.engine.EngineCatalog;
import bench.runner.fork.Forks;
import bench.runner.kafka.CommandConfig;
import bench.runner.plan.Plan;
import bench.runner.process.Downloads;
import bench.runner.process.Supervisor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What every measuring command does around its study: secrets, the result folder, logs, Ctrl-C and the exit code. */
final class Session {
    /** A command's own part. */
    interface Work {
        void run(Forks forks, Path folder);
    }

    /** Where results go when their folder fails. The last has room when the one disk of a machine is full. */
    private static final List<Path> OTHER_PARENTS = Stream.of(
                    System.getProperty("java.io.tmpdir"), System.getProperty("user.home"), "/dev/shm")
            .map(Path::of)
            .toList();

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
    private @Nullable ResultFolder folder;
    /** What could not be saved where it was asked for. */
    private final Set<String> unsaved = new LinkedHashSet<>();

    /** Comes before the checks, whose errors may quote a secret and whose libraries set up their logging. */
    Session(Terminal terminal, Scenario typed, Consumer<List<String>> summaries) {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", typed.get(RunSettings.VERBOSE) ? "info" : "warn");
        System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
        System.setProperty("org.slf4j.simpleLogger.dateTimeFormat", "HH:mm:ss.SSS");
        this.terminal = terminal;
        this.scenario = typed;
        BiConsumer<Result, ForkFiles> afterFork = (result, files) -> {
            keep(results, result);
            summaries.accept(ForkReport.of(result, files, typed.get(RunSettings.VERBOSE)));
        };
        Consumer<String> afterFailure = failure ->
                keep(failures, new JUnitXml.Case("bench.sweep", "failure " + (failures.size() + 1), false, failure, 0));
        this.supervisor =
                new Supervisor(Clock.SYSTEM, new ProgressView(terminal, Clock.SYSTEM, afterFork, afterFailure));
    }

    /** Returns what was typed with the settings of {@code --command-config}, and hides its secrets from now on. */
    Scenario adopt(Scenario typed) {
        Masking.refuse(Masking.toGiveAgain(Options.of(typed.given())));
        Masking.learn(typed, System.getenv(), terminal.secrets());
        CommandConfig.loadPlugins(typed.get(ClusterSettings.CLIENT_JAR));
        return CommandConfig.merge(typed, terminal.secrets(), warnings::add);
    }

    /** Fetches the versions of Kafka that the plans ask for, and notes the engines that they leave out. Comes after the checks, and before anything starts. */
    List<Plan> withJars(List<Plan> plans) {
        plans.stream().flatMap(plan -> plan.notes().stream()).forEach(warnings::add);
        Downloads downloads = new Downloads(supervisor);
        return plans.stream().map(plan -> plan.withJars(downloads)).toList();
    }

    /** Returns the exit code. */
    int conduct(List<Result> earlier, Work work) throws IOException {
        junit = scenario.find(RunSettings.JUNIT).map(path -> new OutputFile("--junit", path));
        folder = ResultFolder.open(scenario.find(RunSettings.OUT), OTHER_PARENTS, this::couldNotSave);
        terminal.logTo(folder.newLog("coordinator"));
        CtrlC.interrupts(supervisor);
        earlier.forEach(folder::carryOn);
        if (results.addAll(earlier)) {
            writeJunit();
        }
        warnings.forEach(supervisor.progress()::warn);
        try (Forks forks = new Forks(
                supervisor,
                terminal.secrets(),
                folder,
                scenario.get(RunSettings.VERBOSE),
                scenario.find(SubjectSettings.ADVERTISE_HOST))) {
            work.run(forks, folder.path());
        } finally {
            if (!results.isEmpty()) {
                writeReport();
            }
            if (!unsaved.isEmpty()) {
                failures.add(new JUnitXml.Case("bench.files", "saved", false, String.join("; ", unsaved), 0));
                writeJunit();
                unsaved.forEach(terminal::error);
            }
        }
        return exitCode();
    }

    boolean savedAll() {
        return unsaved.isEmpty();
    }

    /** Where the results go, once the work has begun. Its path changes if it cannot be written. */
    ResultFolder folder() {
        return requireNonNull(folder);
    }

    private void couldNotSave(String trouble) {
        if (unsaved.add(terminal.secrets().hide(trouble))) {
            terminal.note("warning: " + trouble);
        }
    }

    /** Sets the command's own test cases, which stand beside those of its forks. */
    void judge(List<JUnitXml.Case> cases) {
        rulings = cases;
        writeJunit();
    }

    /** Has the report show this file alone, and not all that the folder holds. */
    void reportOn(Path file) {
        reported = path -> ResultPaths.read(List.of(path.resolve(file.getFileName())));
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
        junit.ifPresent(file -> {
            String xml = JUnitXml.write(
                    results,
                    Stream.concat(failures.stream(), rulings.stream()).toList(),
                    scenario.get(RunSettings.STRICT));
            try {
                file.write(xml);
            } catch (UncheckedIOException e) {
                String name = "junit-" + ProcessHandle.current().pid() + ".xml";
                Optional<Path> other = folder().save(name, xml);
                couldNotSave(e.getMessage()
                        + other.map(path -> ", so it is in " + path).orElse(""));
            }
        });
    }

    /** Of the whole folder, earlier runs included. The results are saved, so a report that cannot be made is only a warning. */
    private void writeReport() {
        Path path = folder().path();
        try {
            Report page = new Report(
                    Comparison.of(reported.apply(path), null, List.of()),
                    EngineCatalog.installed(List.of()).names());
            report = Optional.of(new OutputFile("--out", path.resolve("report.html")).write(page.html()));
        } catch (UsageError | UncheckedIOException e) {
            terminal.note("warning: no report.html: " + e.getMessage());
        }
    }

    private int exitCode() {
        if (supervisor.interrupted()) {
            return ExitCode.INTERRUPTED;
        }
        return failures.isEmpty() ? ExitCode.of(results, scenario.get(RunSettings.STRICT)) : ExitCode.FAILED;
    }
}
