package bench.cli;

import static java.util.Objects.requireNonNullElse;

import bench.core.Subcommand;
import bench.core.io.ResultPaths;
import bench.core.result.Explanation;
import bench.core.result.Result;
import bench.core.result.Statistic;
import bench.core.result.VersusResult;
import bench.core.setting.Axis;
import bench.core.setting.JobSettings;
import bench.core.setting.LoadSettings;
import bench.core.setting.Options;
import bench.core.setting.RunSettings;
import bench.core.setting.Scenario;
import bench.core.setting.Setting;
import bench.core.setting.Settings;
import bench.core.setting.SubjectSettings;
import bench.core.setting.Trait;
import bench.core.value.UsersJob;
import bench.runner.plan.Compatibility;
import bench.runner.plan.Plan;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The versus that tests the first remedy of an explanation. */
final class Proof {
    /** They say how a run of its own is conducted, or the proof sets them itself. */
    private static final List<Setting<?>> LEFT_OUT = List.of(
            RunSettings.OUT,
            RunSettings.FORKS,
            RunSettings.JFR,
            RunSettings.RAW,
            RunSettings.JUNIT,
            RunSettings.EXPECT,
            RunSettings.STRICT,
            LoadSettings.DURATION,
            LoadSettings.MESSAGES,
            JobSettings.JOB,
            JobSettings.JOB_IMAGE,
            SubjectSettings.FRAMEWORK);

    /** A plan has its own share of these, without the names of the frameworks and jobs that they were for. */
    private static final List<Setting<?>> SCOPED =
            List.of(SubjectSettings.CONSUMER_PROPERTY, SubjectSettings.ENGINE_PROPERTY, JobSettings.JOB_ENV);

    private final Result result;
    private final Explanation explanation;
    private final boolean ofJob;
    private final Optional<String> obstacle;
    private final Optional<PrintedCommand> command;

    private Proof(Scenario scenario, Plan plan, Result result, Explanation explanation) {
        this.result = result;
        this.explanation = explanation;
        this.ofJob = plan.spec().job().isPresent();
        this.obstacle = obstacle(plan);
        Map<String, List<String>> given = new HashMap<>(scenario.given());
        SCOPED.forEach(setting -> given.put(setting.name(), plan.scenario().texts(setting)));
        Map<String, List<String>> options =
                new TreeMap<>(Options.of(given).without(key -> !keeps(key)).values());
        boolean applies = ofJob;
        String vary = explanation.causes().get(0).vary();
        PrintedCommand versus = new PrintedCommand(Subcommand.VERSUS.word());
        if (ofJob) {
            UsersJob job = plan.spec().job().orElseThrow().job();
            String flag = JobSettings.optionOf(job).flag();
            versus.option(flag, job.text())
                    .option(flag, job.image() ? "changed=CHANGED_IMAGE" : "changed:./CHANGED_JOB");
        } else if (vary != null) {
            String[] remedy = vary.split("=", 2);
            options.put(SubjectSettings.FRAMEWORK.name(), List.of(plan.engine().name()));
            List<String> now = requireNonNullElse(options.remove(remedy[0]), List.of(Axis.DEFAULT));
            applies = !now.get(0).equals(remedy[1]);
            if (applies) {
                versus.option("--vary", remedy[0] + "=" + now.get(0) + "," + remedy[1]);
            }
        }
        options.forEach((key, texts) -> texts.forEach(text -> add(versus, key, text)));
        versus.option("--span", explanation.span())
                .option("--metric", "mean")
                .option("--duration", "4s")
                .option("--precision", "50%")
                .option("--max-time", "4m");
        this.command = applies && obstacle.isEmpty() ? Optional.of(versus) : Optional.empty();
    }

    /** Why a versus cannot repeat the plan. */
    static Optional<String> obstacle(Plan plan) {
        return plan.refusalBy(Subcommand.VERSUS, List.of(RunSettings.FORKS, RunSettings.JFR, LoadSettings.MESSAGES));
    }

    /** Nothing for a result with no cause. */
    static Optional<Proof> of(Scenario scenario, Plan plan, Result result) {
        return result.find(Explanation.class)
                .filter(explanation ->
                        !explanation.causes().isEmpty() && !result.verdict().invalid())
                .map(explanation -> new Proof(scenario, plan, result, explanation));
    }

    private boolean keeps(String key) {
        Setting<?> setting = Settings.named(key).orElseThrow();
        return setting.isOf(Subcommand.VERSUS)
                && !LEFT_OUT.contains(setting)
                && !Compatibility.refusedBy(Subcommand.VERSUS).contains(setting)
                && !(ofJob
                        ? setting.has(Trait.OF_FRAMEWORKS)
                        : Settings.ofJobs().contains(setting));
    }

    private static void add(PrintedCommand command, String key, String text) {
        Setting<?> setting = Settings.named(key).orElseThrow();
        if (!setting.label().isEmpty()) {
            command.option(
                    setting.flag(),
                    key.equals(setting.name())
                            ? text
                            : key.substring(setting.name().length() + 1) + "=" + text);
        } else if (Boolean.parseBoolean(text)) {
            command.flag(setting.flag());
        }
    }

    List<String> offer() {
        String name = result.origin().framework();
        return command.flatMap(PrintedCommand::line)
                .map(line -> List.of(
                        "",
                        (ofJob ? "Make that change in a copy of " : "Test the first remedy for ")
                                + name
                                + (ofJob ? ", and test it with:" : " with:"),
                        "  " + line))
                .orElse(List.of(
                        "",
                        obstacle.isPresent()
                                ? "No versus takes these options. Test the first remedy for " + name
                                        + " with bench run --forks 4 before and after it, and bench compare."
                                : "bench has no option that applies the first remedy to " + name
                                        + ". Test a change of your own with bench versus."));
    }

    /** Takes the folder of the explanation, in which it makes its own. Returns the exit code of the versus. */
    int run(Terminal terminal, Path folder) {
        if (command.isEmpty()) {
            return ExitCode.DONE;
        }
        Path out = folder.resolve("proof-" + result.name());
        terminal.result(List.of(""));
        int exitCode = Main.commands(terminal)
                .execute(command.get().flag("--out").path(out).arguments());
        if (exitCode == ExitCode.DONE) {
            terminal.result(List.of(
                    "",
                    gains(ResultPaths.read(List.of(out.resolve(VersusResult.FILE)))
                            .paired()
                            .get(0))));
        }
        return exitCode;
    }

    private String gains(VersusResult versus) {
        String predicted = "Predicted: "
                + gain(explanation.mean(), explanation.causes().get(0).expected()) + ". ";
        List<Double> means = versus.arms().stream()
                .map(arm -> arm.figures().getOrDefault(Statistic.MEAN.label(), List.of()))
                .flatMap(rounds -> rounds.stream().mapToDouble(Double::doubleValue).average().stream()
                        .boxed())
                .toList();
        if (means.size() < 2 || versus.ratios().isEmpty()) {
            return predicted + "The versus could not compare the two.";
        }
        return predicted + "Measured: " + gain(means.get(0), means.get(1))
                + (versus.ratios().get(0).shown() ? "." : ", but the rounds do not show a difference.");
    }

    private static String gain(double from, double to) {
        return (from >= to ? "a gain of " : "a loss of ") + Explanation.rounded(Math.abs(from - to)) + " ms, from "
                + Explanation.rounded(from) + " to " + Explanation.rounded(to);
    }
}
