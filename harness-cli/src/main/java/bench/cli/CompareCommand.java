package bench.cli;

import bench.cli.compare.ComparisonFormat;
import bench.cli.compare.ComparisonTable;
import bench.core.UsageError;
import bench.core.compare.Comparison;
import bench.core.compare.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code bench compare}. */
@Command(
        name = "compare",
        description = "Set results side by side, with statistics.",
        footer = {
            "",
            "Examples:",
            "  bench compare results/today",
            "  bench compare before/ after/ --fail-if-worse 'p99>10%%'",
            "  bench compare flink-1.json old-harness.txt --format markdown"
        })
final class CompareCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    InputOptions inputs = new InputOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text, markdown, csv or json. Default: text.")
    String format = "text";

    @Option(
            names = "--fail-if-worse",
            paramLabel = "LIMIT",
            description =
                    "Such as 'p99>10%%'. Exit 3 on a significant regression beyond that size, and 2 if there are too few forks to tell. Repeatable.")
    List<String> limits = new ArrayList<>();

    CompareCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        ComparisonFormat form = ComparisonFormat.named(format);
        List<Gate> gates = limits.stream().map(Gate::parse).toList();
        Comparison comparison = inputs.compare(gates.stream().map(Gate::metric).toList());
        ComparisonTable words = new ComparisonTable(comparison);
        if (comparison.rows().isEmpty()) {
            words.notes().forEach(terminal::note);
            throw new UsageError("nothing to compare: every fork is invalid");
        }
        terminal.result(form.lines(comparison));
        if (form == ComparisonFormat.CSV) {
            words.differences().forEach(difference -> terminal.note("Differs: " + difference));
            words.notes().forEach(terminal::note);
        }
        if (gates.isEmpty()) {
            return ExitCode.DONE;
        }
        Gate.Ruling ruling = Gate.rule(gates, comparison);
        ruling.regressions().forEach(regression -> terminal.error("regression: " + regression));
        ruling.doubts().forEach(doubt -> terminal.error("--fail-if-worse cannot rule: " + doubt));
        return !ruling.regressions().isEmpty()
                ? ExitCode.MISSED
                : !ruling.doubts().isEmpty() ? ExitCode.USAGE : ExitCode.DONE;
    }
}
