package bench.cli.report;

import static java.util.Objects.requireNonNull;

import bench.cli.compare.ComparisonTable;
import bench.core.Text;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out the ranking for ranking.svg.mustache: a dot for each group on a log axis, and a line on to its p99. */
final class RankingSvg {
    private static final int PLOT_WIDTH = 400;
    private static final int ROW_HEIGHT = 28;
    private static final int TOP = 52;
    private static final int MAX_LABEL = 44;
    /** A log axis has no zero, so that is drawn at this value. */
    private static final double FLOOR = 0.01;

    private RankingSvg() {}

    static Map<String, Object> model(Ranking ranking, @Nullable String span) {
        List<Ranking.Entry> entries = ranking.entries().stream()
                .filter(entry -> entry.value(ranking.by()) != null)
                .limit(ChartData.MAX_GROUPS)
                .toList();
        DoubleSummaryStatistics range = entries.stream()
                .flatMap(entry -> Stream.of(entry.value(ranking.by()), entry.value(Statistic.P99)))
                .filter(Objects::nonNull)
                .mapToDouble(value -> Math.log10(Math.max(FLOOR, value)))
                .summaryStatistics();
        int lowest = entries.isEmpty() ? 0 : (int) Math.floor(range.getMin());
        int highest = entries.isEmpty() ? 1 : Math.max(lowest + 1, (int) Math.ceil(range.getMax()));
        int left = 32
                + entries.stream()
                        .mapToInt(entry -> label(entry).length() * 15 / 2)
                        .max()
                        .orElse(0);
        DoubleFunction<Long> x = value ->
                Math.round(left + (Math.log10(Math.max(FLOOR, value)) - lowest) / (highest - lowest) * PLOT_WIDTH);

        List<Map<String, Object>> rows = new ArrayList<>();
        for (Ranking.Entry entry : entries) {
            double value = requireNonNull(entry.value(ranking.by()));
            Double tail = entry.value(Statistic.P99);
            rows.add(Map.of(
                    "label",
                    label(entry),
                    "colour",
                    entry.colour(),
                    "y",
                    TOP + ROW_HEIGHT * rows.size() + ROW_HEIGHT / 2,
                    "x",
                    x.apply(value),
                    "tailX",
                    x.apply(tail == null ? value : tail),
                    "hasTail",
                    tail != null,
                    "figures",
                    ComparisonTable.number(ranking.by(), value) + (tail == null ? "" : " / " + Text.millis(tail)),
                    "verdict",
                    entry.row()
                            .group()
                            .verdict()
                            .map(Verdict::status)
                            .filter(status -> !status.equals(Verdict.VALID))
                            .map(status -> entry.row().group().rankable() ? status : "saturated")
                            .orElse("")));
        }
        int bottom = TOP + ROW_HEIGHT * rows.size();
        return Map.of(
                "title",
                span == null
                        ? "Messages a second"
                        : span + " in ms: " + ranking.by().label() + " (dot) and p99 (ring)",
                "rows",
                rows,
                "width",
                left + PLOT_WIDTH + 240,
                "height",
                bottom + 32,
                "top",
                TOP,
                "bottom",
                bottom,
                "figuresX",
                left + PLOT_WIDTH + 20,
                "ticks",
                IntStream.rangeClosed(lowest, highest)
                        .mapToObj(power -> Map.of(
                                "x",
                                x.apply(Math.pow(10, power)),
                                "text",
                                power < 0
                                        ? BigDecimal.ONE.movePointRight(power).toPlainString()
                                        : Text.count(Math.pow(10, power))))
                        .toList());
    }

    private static String label(Ranking.Entry entry) {
        String label = Text.oneLine(entry.label());
        return label.length() <= MAX_LABEL ? label : "…" + label.substring(label.length() - MAX_LABEL + 1);
    }
}
