package bench.cli;

import bench.core.Subcommand;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bench capacity}. */
@Command(
        name = "capacity",
        description = "Find the highest rate that meets a latency objective.",
        footer = {
            "",
            "Examples:",
            "  bench capacity --framework all --expect 'due-read.p99<50ms'",
            "  bench capacity --partitions 1 --processing-time 1ms --expect 'due-read.p99<50ms'",
            "  bench capacity --framework flink --expect 'due-read.p99<50ms' --expect 'rate>20k'",
            "  bench capacity --job ./enrich --rate 500 --least cpu-limit --expect 'due-seen.p99<50ms'"
        })
final class CapacityCommand extends RepeatableCommand {
    @Option(
            names = "--least",
            paramLabel = "SIZE",
            description =
                    "cpu-limit or instances: find the smallest that holds the objective at --rate, in place of the highest rate. That option, if given, is the largest to try.")
    @Nullable
    String least;

    @Override
    public Integer call() throws IOException {
        return least == null ? super.call() : new LeastSize(terminal, least, scenario()).call(dryRun);
    }

    CapacityCommand(Terminal terminal) {
        super(terminal, Subcommand.CAPACITY);
    }
}
