package bench.cli;

import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.result.Decision;
import bench.core.result.Explanation;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.result.VersusResult;
import bench.core.setting.LoadSettings;
import bench.core.setting.RunSettings;
import bench.core.setting.Scenario;
import bench.core.setting.Setting;
import bench.runner.experiment.Study;
import bench.runner.plan.Plan;
import bench.runner.plan.Plans;
import bench.runner.process.RunFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what grew in the arms that failed a gate, from an explanation of each and of the baseline. */
final class Regressions {
    private static final List<Setting<?>> LEFT_OUT = List.of(
            RunSettings.JUNIT, RunSettings.EXPECT, RunSettings.STRICT, LoadSettings.DURATION, LoadSettings.MESSAGES);

    private Regressions() {}

    /** Returns sentences for the answer. The explanations are saved in a subfolder of that of the versus. */
    static List<String> explain(Terminal terminal, Scenario typed, Path folder, List<Plan> arms, VersusResult versus) {
        List<Plan> slower =
                arms.stream().filter(arm -> failed(arm.label(), versus)).toList();
        if (slower.isEmpty()) {
            return List.of();
        }
        Session session = new Session(
                terminal, typed.without(LEFT_OUT).with(RunSettings.OUT, folder.resolve("explain")), summary -> {});
        try {
            Plans maker = new Plans();
            List<Plan> plans = Stream.concat(Stream.of(arms.get(0)), slower.stream())
                    .flatMap(arm -> maker.of(arm.given().without(LEFT_OUT).as(Subcommand.EXPLAIN)).stream()
                            .filter(plan -> plan.label().equals(arm.label())))
                    .toList();
            session.conduct(List.of(), (forks, own) -> new Study(plans, plan -> 0).run(session.supervisor, forks));
        } catch (UsageError | RunFailure | IOException e) {
            return List.of("There is no explanation: " + e.getMessage() + ".");
        }
        Optional<Explanation> before = explanationOf(arms.get(0), session.results);
        return slower.stream()
                .flatMap(arm -> before
                        .flatMap(baseline -> explanationOf(arm, session.results)
                                .map(after -> GrowthText.of(arms.get(0).label(), baseline, arm.label(), after)))
                        .orElse(List.of("There is no explanation of " + arm.label()
                                + ", since its run or the baseline's was invalid."))
                        .stream())
                .toList();
    }

    /** One that did not answer has failed for that, and not for its time. */
    private static boolean failed(String arm, VersusResult versus) {
        return versus.gates().stream().anyMatch(gate -> gate.arm().equals(arm) && gate.decision() == Decision.FAILED)
                && versus.arms().stream()
                        .anyMatch(own -> own.name().equals(arm)
                                && (own.unranked() == null || own.verdict().contains(Finding.Kind.SATURATED.code())));
    }

    private static Optional<Explanation> explanationOf(Plan plan, List<Result> results) {
        return results.stream()
                .filter(result ->
                        result.origin().framework().equals(plan.engine().name())
                                && result.origin().point().equals(plan.point().values())
                                && !result.verdict().invalid())
                .flatMap(result -> result.find(Explanation.class).stream())
                .findFirst();
    }
}
