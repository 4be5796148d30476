package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.core.result.Result;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.Installation;
import bench.runner.Plan;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code bench run}. */
@Command(
        name = "run",
        description = "Measure the latency of one or more frameworks.",
        footer = {
            "",
            "Examples:",
            "  bench run --framework flink --partitions 6 --rate async",
            "  bench run --framework all --out results/today",
            "  bench run --framework client,kstreams --rate sync --forks 6",
            "  bench run --replicas 3 --producer-property acks=1 --producer-property linger.ms=5",
            "  bench run --bootstrap-server localhost:9092 --payload-file orders.jsonl"
        })
final class RunCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Spec
    @Nullable
    CommandSpec spec;

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Scenario scenario = new Scenario(Settings.RUN, ScenarioOptions.typed(requireNonNull(spec), Settings.RUN));
        Session session = new Session(terminal, scenario);
        Plan plan = Plan.of(scenario, Installation.current());
        List<Result> results = session.conduct(study -> study.run(plan));
        if (results.size() > 1) {
            terminal.result(List.of(""));
            terminal.result(Summary.table(results));
        }
        return session.exitCode(results);
    }
}
