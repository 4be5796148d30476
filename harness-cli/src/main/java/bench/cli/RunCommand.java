package bench.cli;

import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.Workshop;
import java.util.function.Consumer;
import picocli.CommandLine.Command;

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
            "  bench run --framework kstreams,flink --workload pipeline --delivery exactly-once",
            "  bench run --replicas 3 --producer-property acks=1 --expect 'due-read.p99<50ms'",
            "  bench run --bootstrap-server localhost:9092 --payload-file orders.jsonl"
        })
final class RunCommand extends MeasuringCommand {
    RunCommand(Terminal terminal) {
        super(terminal, Settings.RUN);
    }

    @Override
    Consumer<Workshop> prepare(Scenario scenario) {
        return study(scenario);
    }
}
