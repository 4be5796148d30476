package bench.cli.compare;

import bench.core.Text;
import bench.core.UsageError;
import bench.core.io.ResultJson;
import bench.core.result.Statistic;
import bench.core.result.VersusResult;
import bench.core.stats.Comparison;
import java.util.Arrays;
import java.util.List;

/** The forms of {@code --format}. */
public enum ComparisonFormat {
    TEXT,
    MARKDOWN,
    CSV,
    JSON,
    BENCHER,
    GITHUB_ACTION_BENCHMARK;

    public static final String HELP =
            "text, markdown, csv, json, or for a history of figures, bencher or github-action-benchmark. Default: text.";

    public static ComparisonFormat named(String name) {
        return Arrays.stream(values())
                .filter(format -> Text.label(format).equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> UsageError.must(
                        "--format", "be text, markdown, csv, json, bencher or github-action-benchmark", name));
    }

    /** Refuses metrics that it cannot hold together. */
    public void check(List<Statistic> metrics) {
        if (this == GITHUB_ACTION_BENCHMARK
                && metrics.contains(Statistic.RATE)
                && metrics.stream().distinct().count() > 1) {
            throw UsageError.must(
                    "--metric",
                    "be rate alone or without rate for github-action-benchmark, whose figures are all better one way",
                    "both");
        }
    }

    /** Whether its lines have no place for the notes. */
    public boolean onlyFigures() {
        return this == CSV || this == BENCHER || this == GITHUB_ACTION_BENCHMARK;
    }

    public List<String> lines(Comparison comparison) {
        return switch (this) {
            case TEXT -> new ComparisonTable(comparison).page().text();
            case MARKDOWN -> new ComparisonTable(comparison).page().markdown();
            case CSV -> ComparisonData.csv(comparison);
            case BENCHER -> HistoryData.of(comparison).bencher();
            case GITHUB_ACTION_BENCHMARK -> HistoryData.of(comparison).actionBenchmark();
            case JSON ->
                ComparisonData.json(comparison).toPrettyString().lines().toList();
        };
    }

    public List<String> lines(VersusResult versus) {
        return switch (this) {
            case TEXT -> new VersusTable(versus).page().text();
            case MARKDOWN -> new VersusTable(versus).page().markdown();
            case CSV -> ComparisonData.csv(versus);
            case BENCHER -> HistoryData.of(versus).bencher();
            case GITHUB_ACTION_BENCHMARK -> HistoryData.of(versus).actionBenchmark();
            case JSON -> ResultJson.write(versus).lines().toList();
        };
    }
}
