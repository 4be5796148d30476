package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.cli.compare.ComparisonFormat;
import bench.cli.compare.ComparisonTable;
import bench.core.UsageError;
import bench.core.result.Decision;
import bench.core.stats.Comparison;
import bench.core.stats.ComparisonGate;
import bench.core.stats.ForkSet;
import bench.core.stats.Limit;
import bench.core.stats.SavedFork;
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

    @Option(names = "--format", paramLabel = "FORMAT", description = ComparisonFormat.HELP)
    String format = "text";

    @Option(
            names = "--fail-if-worse",
            paramLabel = "LIMIT",
            description =
                    "Such as 'p99>10%%'. Exit 0 if every group is shown to be within it, 3 if one is beyond it or breaks down, and else 4. Repeatable.")
    List<String> limits = new ArrayList<>();

    @Option(names = "--strict", description = "Exit 1 if a result is suspect in what is tested, or invalid.")
    boolean strict;

    CompareCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        ComparisonFormat form = ComparisonFormat.named(format);
        List<Limit> gates = limits.stream().map(Limit::parse).toList();
        Comparison comparison = inputs.compare(gates.stream().map(Limit::metric).toList());
        ComparisonTable words = new ComparisonTable(comparison);
        if (comparison.rows().isEmpty() && comparison.versus() != null && !strict) {
            terminal.result(form.lines(comparison.versus()));
            return ExitCode.DONE;
        } else if (comparison.rows().isEmpty()
                && (gates.isEmpty() || comparison.leftOut().isEmpty())) {
            words.notes().forEach(terminal::note);
            throw new UsageError("nothing to compare: "
                    + (comparison.leftOut().isEmpty()
                            ? "the arms' own results are not beside versus.json"
                            : "every fork is invalid"));
        }
        terminal.result(form.lines(comparison));
        if (form.onlyFigures()) {
            words.differences().forEach(difference -> terminal.note("Differs: " + difference));
            words.notes().forEach(terminal::note);
        }
        int ruled = gates.isEmpty() ? ExitCode.DONE : rule(gates, comparison);
        List<String> distrusted = strict ? distrusted(comparison) : List.of();
        distrusted.forEach(result -> terminal.error("--strict: " + result));
        return distrusted.isEmpty() ? ruled : ExitCode.FAILED;
    }

    private int rule(List<Limit> gates, Comparison comparison) {
        List<ComparisonGate.Ruling> rulings = ComparisonGate.rule(gates, comparison);
        for (ComparisonGate.Ruling ruling : rulings) {
            if (ruling.decision() == Decision.PASSED) {
                terminal.note(ruling.describe());
            } else {
                terminal.error(ruling.describe());
            }
        }
        return ExitCode.of(Decision.ofAll(rulings.stream().map(ComparisonGate.Ruling::decision)));
    }

    private static List<String> distrusted(Comparison comparison) {
        List<String> results = new ArrayList<>();
        for (ForkSet group : comparison.groups()) {
            comparison.doubtsOn(group).ifPresent(verdict -> results.add(group.label() + " is " + verdict.summary()));
        }
        for (SavedFork fork : comparison.leftOut()) {
            results.add(fork.file() + " is " + requireNonNull(fork.verdict()).summary());
        }
        return results;
    }
}
