package bench.cli;

import bench.core.UsageError;
import bench.core.io.ResultPaths;
import bench.core.result.Span;
import bench.core.result.Statistic;
import bench.core.stats.Comparison;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code compare} and {@code report} share: the paths, and the span to show. */
final class InputOptions {
    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "A result file or a folder of them. Each is one side, and the first is the baseline.")
    List<Path> paths = List.of();

    @Option(
            names = "--span",
            paramLabel = "SPAN",
            description = "The span to show. Default: the finest that all inputs have.")
    @Nullable
    String span;

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            split = ",",
            description =
                    "What to test: mean, p50, p90, p99, p99.9, max or rate; of faults, stall, recovery, lost or duplicates. Several are corrected for. Default: p99.")
    List<String> metrics = new ArrayList<>();

    @Option(names = "--verbose", description = "Stack traces.")
    boolean verbose;

    Comparison compare(List<Statistic> moreMetrics) {
        return Comparison.of(
                ResultPaths.read(paths),
                span == null ? null : spanNamed(span).label(),
                Stream.concat(metricsNamed(metrics).stream(), moreMetrics.stream())
                        .toList());
    }

    static Span spanNamed(String name) {
        return Span.named(name)
                .orElseThrow(() -> UsageError.must("--span", "be one of " + String.join(", ", Span.labels()), name));
    }

    static List<Statistic> metricsNamed(List<String> names) {
        return names.stream()
                .map(name -> Statistic.named(name)
                        .orElseThrow(() -> UsageError.must("--metric", "be one of " + Statistic.labels(), name)))
                .toList();
    }
}
