package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.core.Subcommand;
import bench.core.Text;
import bench.core.UsageError;
import bench.core.io.DamagedForks;
import bench.core.io.OmbDriver;
import bench.core.io.ResultFolder;
import bench.core.io.SavedSweep;
import bench.core.io.ScenarioFile;
import bench.core.result.Statistic;
import bench.core.setting.Axis;
import bench.core.setting.Matrix;
import bench.core.setting.Options;
import bench.core.setting.RunSettings;
import bench.core.setting.Scenario;
import bench.core.spec.RunSpec;
import bench.runner.engine.PropertyChecks;
import bench.runner.experiment.Study;
import bench.runner.experiment.Sweep;
import bench.runner.plan.Plan;
import bench.runner.plan.Plans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code bench sweep}. */
@Command(
        name = "sweep",
        description =
                "Run a matrix of points, from --vary or a scenario file. Takes the options of run, throughput and capacity.",
        footer = {
            "",
            "Examples:",
            "  bench sweep --vary partitions=3,6 --vary producer-property.linger.ms=0,5",
            "  bench sweep --framework client,flink --vary rate=1k,10k,50k --forks 4 --dry-run",
            "  bench sweep scenarios/2-topic-to-topic.yaml --out results/local/two",
            "  bench sweep --resume results/local/two"
        })
final class SweepCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Spec
    @Nullable
    CommandSpec spec;

    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description =
                    "A YAML scenario file or OpenMessaging Benchmark workload, which options override; with --resume, also a result folder.")
    @Nullable
    Path file;

    @Option(
            names = "--vary",
            paramLabel = "NAME=A,B",
            description = "An option, or a property such as producer-property.linger.ms, and its values. Repeatable.")
    List<String> vary = new ArrayList<>();

    @Option(
            names = "--command",
            paramLabel = "NAME",
            description = "run, throughput or capacity. Default: run, unless it lacks one of the options.")
    @Nullable
    String command;

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            split = ",",
            description =
                    "The figures of the closing table, as for compare. Default: p50,p99, and with faults stall,recovery,lost,duplicates too.")
    List<String> metrics = new ArrayList<>();

    @Option(
            names = "--dry-run",
            description =
                    "Show the plan and a time estimate, and start nothing. With --kubernetes, print the manifests too.")
    boolean dryRun;

    @Option(
            names = "--resume",
            description = "Run only the forks that the result folder lacks, or has as invalid or damaged.")
    boolean resume;

    @Option(
            names = "--omb-driver",
            paramLabel = "FILE",
            description = "The Kafka driver file for a FILE that is a workload of the OpenMessaging Benchmark.")
    @Nullable
    Path ombDriver;

    private boolean driverUsed;

    SweepCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        List<Statistic> shown = InputOptions.metricsNamed(metrics);
        Matrix matrix = matrix();
        List<Scenario> scenarios = matrix.scenarios();
        Session session = new Session(terminal, scenarios.get(0), terminal::result);
        Optional<Path> resumed = scenarios.get(0).find(RunSettings.OUT).filter(any -> resume);
        SweepFolder found =
                resumed.map(folder -> SweepFolder.read(folder, matrix)).orElse(SweepFolder.NONE);
        List<Plan> plans = new Plans().of(found.carryOn(scenarios), session::adopt);
        List<DamagedForks.Damaged> damaged =
                resumed.map(folder -> SweepFolder.damagedIn(folder, plans)).orElse(List.of());
        SweepFolder before = found.without(damaged);
        before.refuseIfOther(plans);
        shown.forEach(
                metric -> refuseIfAbsent(metric, plans.stream().map(Plan::spec).toList()));
        Study study = new Study(
                dryRun ? plans : session.withJars(plans),
                plan -> before.done(plan).size());
        if (dryRun) {
            return SweepTables.dryRun(terminal, plans, study, before);
        }
        SweepTables.plan(plans, study, before).forEach(terminal::note);
        int exitCode = session.conduct(before.doneResults(plans), (forks, folder) -> {
            damaged.forEach(fork -> terminal.note("warning: " + fork.cause()
                    + ". The fork does not count, and its files are moved to " + fork.setAside()));
            SavedSweep.save(matrix, session.folder());
            List<String> failures = Sweep.run(study, session.supervisor, forks);
            terminal.result(
                    SweepTables.results(plans, SweepFolder.read(session.folder().path(), matrix), shown));
            failures.forEach(terminal::error);
            if (session.supervisor.interrupted()) {
                tellHowToGoOn(session.folder().path());
            }
        });
        terminal.result(session.reportLine());
        return exitCode;
    }

    /** Where the saved plan lacks a command or a value, the way to go on is what was typed, with the folder. */
    private void tellHowToGoOn(Path folder) {
        PrintedCommand again = new PrintedCommand("sweep").flag("--resume");
        boolean whole = SavedSweep.isWholeIn(folder);
        if (whole || file == null || Files.isDirectory(file)) {
            (whole || file != null ? again : again.flag("--out")).path(folder);
        } else {
            again.path(file).flag("--out").path(folder);
        }
        for (OptionSpec option :
                requireNonNull(spec).commandLine().getParseResult().matchedOptionsSet()) {
            String flag = option.longestName();
            if (flag.equals("--resume") || flag.equals("--out") || (whole && !flag.equals("--metric"))) {
                continue;
            }
            if (option.typeInfo().isBoolean()) {
                again.flag(Boolean.TRUE.equals(option.getValue()) ? flag : flag + "=false");
            } else {
                option.originalStringValues().forEach(value -> again.option(flag, value));
            }
        }
        terminal.command(again.line()
                .map(line -> "To go on: " + line)
                .orElse("To go on, repeat your command with --resume --out " + Text.quoted(folder.toString())));
    }

    private static void refuseIfAbsent(Statistic metric, List<RunSpec> specs) {
        if (Statistic.OF_FAULTS.contains(metric)
                && specs.stream().noneMatch(own -> own.faults().any())) {
            throw UsageError.must("--metric " + metric.label(), "go with --fault", "none");
        } else if (metric == Statistic.CATCH_UP
                && specs.stream().allMatch(own -> own.load().backlog() == 0)) {
            throw UsageError.must("--metric " + metric.label(), "go with --backlog", "none");
        } else if (metric.ofSpan() && specs.get(0).command() != Subcommand.RUN) {
            throw UsageError.must(
                    "--metric",
                    "be rate in a sweep of " + specs.get(0).command().word(),
                    metric.label());
        }
    }

    private Options driver(Options typed) {
        driverUsed = true;
        return ombDriver == null
                ? Options.NONE
                : OmbDriver.read(ombDriver, typed, PropertyChecks::knows, terminal::note);
    }

    private Matrix matrix() {
        Map<String, List<String>> typed = ScenarioOptions.typed(requireNonNull(spec), Subcommand.SWEEP, terminal);
        Optional<Path> out = Scenario.of(Subcommand.SWEEP, typed).find(RunSettings.OUT);
        List<Axis> axes = vary.stream().map(Axis::parse).toList();
        Matrix base = Matrix.EMPTY;
        if (file != null && !Files.isDirectory(file)) {
            base = ScenarioFile.read(
                    file, workload -> workload.matrix(driver(Options.of(typed)), Options.of(typed), terminal::note));
        } else if (file != null || (resume && axes.isEmpty() && out.isPresent())) {
            Path folder = file != null ? file : out.orElseThrow();
            if (!resume || out.filter(other -> !other.equals(folder)).isPresent()) {
                throw UsageError.must("A folder", "go with --resume and no other --out", folder);
            }
            base = ScenarioFile.read(SavedSweep.latestIn(folder)
                    .orElseThrow(() -> UsageError.must("--resume", "have a folder that a sweep wrote", folder)));
            typed.put(RunSettings.OUT.name(), List.of(folder.toString()));
        } else if (axes.isEmpty()) {
            throw new UsageError("sweep needs --vary, a scenario file, or --resume with a folder; see "
                    + Text.command(List.of("sweep", "--help")));
        }
        if (ombDriver != null && !driverUsed) {
            throw UsageError.must(
                    "--omb-driver",
                    "go with a workload file of the OpenMessaging Benchmark",
                    file == null ? "no file" : file);
        }
        Matrix matrix = ScenarioOptions.forFrameworks(base, Scenario.of(Subcommand.SWEEP, typed))
                .under(command, Options.of(typed), axes);
        if (!resume || matrix.fixed().values().containsKey(RunSettings.OUT.name())) {
            return matrix;
        }
        Path folder = SavedSweep.folderOf(matrix, ResultFolder.DEFAULT_PARENT)
                .orElseThrow(() -> new UsageError("--resume found no such sweep in " + ResultFolder.DEFAULT_PARENT
                        + "; name its folder with --out"));
        return matrix.under(null, Options.of(Map.of(RunSettings.OUT.name(), List.of(folder.toString()))), List.of());
    }
}
