package bench.cli.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import bench.core.result.Statistic;
import bench.core.result.VersusResult;
import bench.core.stats.Comparison;
import bench.core.stats.Wording;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays out each ratio as a dot, and its interval as a bar, on a logarithmic axis with the baseline in its middle. */
final class RatioBars {
    private RatioBars() {}

    /** One chart for each metric, with places in percent of its width. */
    static List<Map<String, Object>> model(Comparison comparison) {
        Map<String, List<VersusResult.Ratio>> byMetric =
                comparison.ratios().stream().collect(Collectors.groupingBy(VersusResult.Ratio::metric));
        return comparison.metrics().stream()
                .filter(metric -> byMetric.containsKey(metric.label()))
                .map(metric -> chart(
                        comparison,
                        metric,
                        requireNonNull(byMetric.get(metric.label())).stream()
                                .limit(ChartData.MAX_GROUPS)
                                .toList()))
                .toList();
    }

    private static Map<String, Object> chart(Comparison comparison, Statistic metric, List<VersusResult.Ratio> ratios) {
        double reach = 1.05
                * ratios.stream()
                        .flatMap(ratio -> Stream.of(ratio.ratio(), ratio.low(), ratio.high()))
                        .filter(Objects::nonNull)
                        .mapToDouble(value -> Math.abs(Math.log(value)))
                        .reduce(0.02, Math::max);
        DoubleUnaryOperator place = value -> Math.round(500 + 500 * Math.log(value) / reach) / 10.0;
        return Map.of(
                "subject",
                Wording.subject(comparison.span(), metric),
                "left",
                Wording.change(Math.exp(-reach), metric),
                "right",
                Wording.change(Math.exp(reach), metric),
                "bars",
                ratios.stream()
                        .map(ratio -> Map.of(
                                "arm",
                                ratio.arm(),
                                "baseline",
                                ratio.baseline(),
                                "words",
                                Wording.verdict(ratio),
                                "shown",
                                ratio.shown(),
                                "at",
                                place.applyAsDouble(ratio.ratio()),
                                "from",
                                place.applyAsDouble(requireNonNullElse(ratio.low(), ratio.ratio())),
                                "to",
                                100 - place.applyAsDouble(requireNonNullElse(ratio.high(), ratio.ratio()))))
                        .toList());
    }
}
