package bench.cli.compare;

import bench.core.Text;
import bench.core.UsageError;
import bench.core.io.ResultJson;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.result.VersusResult;
import bench.core.stats.Comparison;
import bench.core.stats.Median;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Figures for the tools that keep a history. What has no place in a ranking is left out, since a chart shows no verdict. */
record HistoryData(List<Figure> figures) {
    /** Its name is the same from run to run. */
    private record Figure(String name, Statistic metric, Median median, String verdict) {
        Figure(String subject, @Nullable String span, Statistic metric, Median median, String verdict) {
            this(subject + " " + (metric.ofSpan() ? span + " " : "") + metric.label(), metric, median, verdict);
        }
    }

    static HistoryData of(Comparison comparison) {
        List<Figure> figures = comparison.rows().stream()
                .filter(row -> comparison.ranks(row.group()))
                .filter(row ->
                        comparison.armOf(row).map(VersusResult.Arm::unranked).isEmpty())
                .flatMap(row -> row.medians().entrySet().stream()
                        .map(own -> new Figure(
                                row.group().label(),
                                comparison.span(),
                                own.getKey(),
                                own.getValue(),
                                comparison
                                        .verdictOf(row.group())
                                        .map(Verdict::summary)
                                        .orElse(""))))
                .toList();
        if (figures.isEmpty()) {
            throw new UsageError(
                    "there is no figure for a history, since every result is invalid or could not keep up");
        }
        return new HistoryData(figures);
    }

    static HistoryData of(VersusResult versus) {
        List<Figure> figures = new ArrayList<>();
        for (VersusResult.Arm arm : versus.arms()) {
            for (Statistic metric : versus.statistics()) {
                double[] rounds = arm.figures().getOrDefault(metric.label(), List.of()).stream()
                        .mapToDouble(Double::doubleValue)
                        .toArray();
                if (arm.unranked() == null && rounds.length > 0) {
                    figures.add(new Figure(arm.name(), versus.span(), metric, Median.of(rounds), arm.verdict()));
                }
            }
        }
        return new HistoryData(figures);
    }

    /** Bencher Metric Format. Its own measures are latency in nanoseconds, and throughput in operations a second. */
    List<String> bencher() {
        ObjectNode root = ResultJson.MAPPER.createObjectNode();
        for (Figure figure : figures) {
            Median median = figure.median();
            DoubleUnaryOperator unit = value -> figure.metric().isTime() ? Math.rint(value * 1e6) : value;
            ObjectNode measure = root.putObject(figure.name())
                    .putObject(
                            figure.metric().isTime()
                                    ? "latency"
                                    : figure.metric() == Statistic.RATE
                                            ? "throughput"
                                            : figure.metric().label())
                    .put("value", unit.applyAsDouble(median.median()));
            if (median.low() != null && median.high() != null) {
                measure.put("lower_value", unit.applyAsDouble(median.low()))
                        .put("upper_value", unit.applyAsDouble(median.high()));
            }
        }
        return root.toPrettyString().lines().toList();
    }

    /** For its tools customSmallerIsBetter and customBiggerIsBetter, of which a file can serve only one. */
    List<String> actionBenchmark() {
        ComparisonFormat.GITHUB_ACTION_BENCHMARK.check(
                figures.stream().map(Figure::metric).toList());
        ArrayNode root = ResultJson.MAPPER.createArrayNode();
        for (Figure figure : figures) {
            Median median = figure.median();
            ObjectNode entry = root.addObject()
                    .put("name", figure.name())
                    .put(
                            "unit",
                            figure.metric().isTime()
                                    ? "ms"
                                    : figure.metric() == Statistic.RATE ? "messages/s" : "messages")
                    .put("value", median.median());
            if (median.low() != null && median.high() != null) {
                entry.put(
                        "range",
                        "\u00b1 "
                                + Text.millis(
                                        Math.max(median.high() - median.median(), median.median() - median.low())));
            }
            entry.put("extra", figure.verdict());
        }
        return root.toPrettyString().lines().toList();
    }
}
