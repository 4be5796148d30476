package bench.cli.compare;

import bench.core.UsageError;
import bench.core.io.ResultJson;
import bench.core.result.VersusResult;
import bench.core.stats.Comparison;
import java.util.Arrays;
import java.util.List;

/** The forms of {@code --format}. */
public enum ComparisonFormat {
    TEXT,
    MARKDOWN,
    CSV,
    JSON;

    public static ComparisonFormat named(String name) {
        return Arrays.stream(values())
                .filter(format -> format.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> UsageError.must("--format", "be text, markdown, csv or json", name));
    }

    public List<String> lines(Comparison comparison) {
        return switch (this) {
            case TEXT -> new ComparisonTable(comparison).page().text();
            case MARKDOWN -> new ComparisonTable(comparison).page().markdown();
            case CSV -> ComparisonData.csv(comparison);
            case JSON ->
                ComparisonData.json(comparison).toPrettyString().lines().toList();
        };
    }

    public List<String> lines(VersusResult versus) {
        return switch (this) {
            case TEXT -> new VersusTable(versus).page().text();
            case MARKDOWN -> new VersusTable(versus).page().markdown();
            case CSV -> ComparisonData.csv(versus);
            case JSON -> ResultJson.write(versus).lines().toList();
        };
    }
}
