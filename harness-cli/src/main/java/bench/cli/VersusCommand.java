package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.cli.compare.ComparisonFormat;
import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.io.JUnitXml;
import bench.core.io.ResultJson;
import bench.core.io.ResultText;
import bench.core.io.ScenarioFile;
import bench.core.io.VersusFile;
import bench.core.result.Decision;
import bench.core.result.Point;
import bench.core.result.Result;
import bench.core.result.Verdict;
import bench.core.result.VersusResult;
import bench.core.setting.Axis;
import bench.core.setting.LoadSettings;
import bench.core.setting.Matrix;
import bench.core.setting.Options;
import bench.core.setting.RunSettings;
import bench.core.setting.Scenario;
import bench.core.setting.Settings;
import bench.core.setting.Trait;
import bench.core.setting.VersusSettings;
import bench.core.stats.Limit;
import bench.core.stats.Metrics;
import bench.core.stats.Question;
import bench.runner.plan.Arms;
import bench.runner.plan.Plan;
import bench.runner.versus.Versus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code bench versus}. */
@Command(
        name = "versus",
        description = "Tell which is faster, even by a few percent, by loading each in turn.",
        footer = {
            "",
            "Examples:",
            "  bench versus --framework client,kstreams,flink,pekko,spark-realtime",
            "  bench versus --framework kstreams --vary engine-property.poll.ms=100,10",
            "  bench versus --framework client --vary kafka-version=4.0.1,4.4.0",
            "  bench versus scenarios/versus/share-groups.yaml --metric p50",
            "  bench versus --job 'main:./old/enrich' --job 'branch:./new/enrich' --fail-if-worse 'p50>10%%'"
        })
final class VersusCommand implements Callable<Integer> {
    /** A saved result has these only because it was measured in a run of its own. */
    private static final List<String> OF_SEPARATE_RUNS =
            List.of(RunSettings.FORKS.name(), LoadSettings.MESSAGES.name(), RunSettings.JFR.name());

    private final Terminal terminal;
    private @Nullable VersusResult result;

    @Spec
    @Nullable
    CommandSpec spec;

    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "A YAML scenario file, whose points are the arms. Options override it.")
    @Nullable
    Path file;

    @Option(
            names = "--vary",
            paramLabel = "NAME=A,B",
            description = "One option, or one property such as producer-property.linger.ms, and its value in each arm.")
    List<String> vary = new ArrayList<>();

    @Option(
            names = "--fail-if-worse",
            paramLabel = "LIMIT",
            description =
                    "Such as 'p50>10%%'. Exit 0 if every arm is shown to be within it, 3 if one is beyond it or breaks down, and else 4. Repeatable.")
    List<String> limits = new ArrayList<>();

    @Option(
            names = "--span",
            paramLabel = "SPAN",
            description = "The span to compare. Default: the finest that holds what the arms differ in.")
    @Nullable
    String span;

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            split = ",",
            description =
                    "mean, p50, p90, p99, p99.9, max, or the producer's rate. The first one ranks. Default: p50,p99.")
    List<String> metrics = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = ComparisonFormat.HELP)
    String format = "text";

    @Option(
            names = "--explain",
            description = "If the gate fails, run explain on the baseline and on each slower arm, and say what grew.")
    boolean explain;

    @Mixin
    FromOption from = new FromOption();

    VersusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    CommandLine commandLine() {
        return ScenarioOptions.command(this, Subcommand.VERSUS);
    }

    @Override
    public Integer call() throws IOException {
        ComparisonFormat form = ComparisonFormat.named(format);
        Map<String, List<String>> typed = ScenarioOptions.typed(requireNonNull(spec), Subcommand.VERSUS, terminal);
        Optional<Matrix> written = Optional.ofNullable(file)
                .map(path ->
                        ScenarioOptions.forFrameworks(ScenarioFile.read(path), Scenario.of(Subcommand.VERSUS, typed)));
        written.ifPresent(matrix -> matrix.fixed()
                .without(key -> !Settings.has(key, Trait.OF_THE_SWEEP) && !isOwn(key))
                .values()
                .forEach(typed::putIfAbsent));
        Scenario scenario = Scenario.of(Subcommand.VERSUS, typed);
        Question question = question(scenario);
        form.check(question.metrics().all());
        // The arms are held to --strict on the metrics that are tested, and not fork by fork.
        Session session = new Session(terminal, scenario.with(RunSettings.STRICT, false), summary -> {});
        Options options = Options.of(typed).without(VersusCommand::isOwn);
        List<Axis> axes = vary.stream().map(Axis::parse).toList();
        Options saved = from.saved(options, Subcommand.RUN, terminal)
                .without(key -> OF_SEPARATE_RUNS.contains(key)
                        || axes.stream().anyMatch(axis -> axis.key().equals(key)));
        Matrix arms = matrix(written, options.over(saved), axes);
        if (explain && limits.isEmpty()) {
            throw UsageError.must("--explain", "go with --fail-if-worse", "none");
        }
        List<Plan> plans = session.withJars(Arms.of(arms, question, session::adopt));
        Versus versus =
                new Versus(session.supervisor, plans, question, scenario.is(VersusSettings.COMPARE_OUTPUTS, "on"));
        try {
            int exitCode = exitCode(scenario.get(RunSettings.STRICT), session.conduct(List.of(), (forks, folder) -> {
                Path target = VersusFile.reserve(folder);
                session.reportOn(target);
                versus.run(forks, !Arms.timedByUser(arms), soFar -> {
                    result = soFar;
                    var unused = session.folder().save(VersusResult.FILE, ResultJson.write(soFar));
                    session.judge(cases(soFar, scenario.get(RunSettings.STRICT)));
                });
            }));
            if (explain && exitCode == ExitCode.of(Decision.FAILED)) {
                VersusResult failed = requireNonNull(result);
                result = failed.noting(
                        Regressions.explain(terminal, scenario, session.folder().path(), plans, failed));
                var unused = session.folder().save(VersusResult.FILE, ResultJson.write(result));
            }
            return exitCode;
        } finally {
            Optional.ofNullable(result).map(form::lines).ifPresent(terminal::result);
            for (Result own : session.results) {
                String fork = (new Point(own.origin().point()).label() + " " + own.name()).strip();
                own.objectives().stream()
                        .filter(judged -> !judged.met())
                        .forEach(judged -> terminal.error(fork + ": " + ResultText.objective(judged)));
            }
            session.reportLine().forEach(terminal::note);
        }
    }

    /** Whether the option is of the versus, and not of its arms. */
    private static boolean isOwn(String key) {
        return Settings.named(key)
                .filter(Settings.in(VersusSettings.class)::contains)
                .isPresent();
    }

    /** A file's forks are for a sweep of it. */
    private Matrix matrix(Optional<Matrix> written, Options options, List<Axis> axes) {
        if (written.isEmpty()) {
            return Arms.matrix(options, axes);
        } else if (from.from != null) {
            throw UsageError.must("--from", "not be given with a scenario file", "both");
        }
        return written.get()
                .without(key -> key.equals(RunSettings.FORKS.name()) || isOwn(key))
                .under(null, options, axes);
    }

    private Question question(Scenario scenario) {
        List<Limit> gates = limits.stream().map(Limit::parse).toList();
        return new Question(
                span == null ? null : InputOptions.spanNamed(span),
                Metrics.of(InputOptions.metricsNamed(metrics), gates),
                scenario.get(VersusSettings.PRECISION) / 100,
                scenario.get(VersusSettings.MAX_TIME));
    }

    private static List<JUnitXml.Case> cases(VersusResult versus, boolean strict) {
        List<JUnitXml.Case> cases = new ArrayList<>();
        for (VersusResult.Ruling gate : versus.gates()) {
            boolean passed = gate.decision() == Decision.PASSED;
            cases.add(new JUnitXml.Case("bench.versus." + gate.arm(), gate.limit(), passed, gate.describe(), 0));
        }
        if (strict) {
            for (VersusResult.Arm arm : versus.arms()) {
                boolean valid = arm.verdict().equals(Verdict.VALID);
                cases.add(new JUnitXml.Case("bench.versus." + arm.name(), "strict", valid, arm.verdict(), 0));
            }
        }
        return cases;
    }

    /** An arm that loses records or crashes is invalid, but first of all it fails a gate. */
    private int exitCode(boolean strict, int ofForks) {
        VersusResult versus = requireNonNull(result);
        List<VersusResult.Arm> distrusted = versus.arms().stream()
                .filter(arm -> strict && !arm.verdict().equals(Verdict.VALID))
                .toList();
        distrusted.forEach(arm -> terminal.error("--strict: " + arm.name() + " is " + arm.verdict()));
        versus.gates().stream()
                .filter(gate -> gate.decision() != Decision.PASSED)
                .forEach(gate -> terminal.error(gate.describe()));
        if (ofForks == ExitCode.INTERRUPTED) {
            return ofForks;
        } else if (versus.stopped().equals("failure") || !distrusted.isEmpty()) {
            return ExitCode.FAILED;
        }
        return versus.decision() == Decision.FAILED || ofForks == ExitCode.DONE
                ? ExitCode.of(versus.decision())
                : ofForks;
    }
}
