package bench.cli;

import static java.util.stream.Collectors.joining;

import bench.cli.compare.ComparisonTable;
import bench.core.Table;
import bench.core.compare.Group;
import bench.core.compare.SpanChoice;
import bench.core.input.SavedFork;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.sweep.Estimate;
import bench.core.sweep.Point;
import bench.runner.Sweep;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sweep's plan, and its results with a line for each framework and a column for each value of the first varied option. */
final class SweepTables {
    private SweepTables() {}

    static List<String> plan(Sweep sweep, SweepFolder before) {
        Table table = new Table(List.of("<point", "forks", "done", "<frameworks"));
        Map<Point, List<Sweep.Cell>> points = sweep.cells().stream()
                .collect(Collectors.groupingBy(Sweep.Cell::point, LinkedHashMap::new, Collectors.toList()));
        points.forEach((point, cells) -> table.add(List.of(
                point.values().isEmpty() ? "-" : point.label(),
                Integer.toString(cells.stream().mapToInt(Sweep.Cell::forks).sum()),
                Integer.toString(cells.stream()
                        .mapToInt(cell -> before.sound(cell).size())
                        .sum()),
                cells.stream().map(cell -> cell.engine().name()).collect(joining(", ")))));
        List<String> lines = new ArrayList<>(table.lines());
        lines.add(counted(points.size(), "point") + ", " + counted(sweep.forksLeft(), "run") + " to do, "
                + counted(sweep.brokerStarts(), "broker start")
                + (sweep.forksLeft() == 0 ? "" : ": " + Estimate.words(sweep.estimatedSeconds())) + ".");
        return lines;
    }

    private static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    static List<String> results(List<Sweep.Cell> cells, SweepFolder folder) {
        List<SavedFork> forks =
                cells.stream().flatMap(cell -> folder.sound(cell).stream()).toList();
        if (forks.isEmpty()) {
            return List.of();
        }
        String span = SpanChoice.of(forks, null);
        List<String> lines = new ArrayList<>();
        if (span == null) {
            lines.addAll(table(cells, folder, null));
        } else {
            SpanChoice.withEndToEnd(forks, span).forEach(shown -> lines.addAll(table(cells, folder, shown)));
        }
        lines.add("");
        return lines;
    }

    private static List<String> table(List<Sweep.Cell> cells, SweepFolder folder, @Nullable String span) {
        String axis = cells.stream()
                .map(cell -> cell.point().values().keySet())
                .max(Comparator.comparingInt(Set::size))
                .orElseThrow()
                .stream()
                .findFirst()
                .orElse("");
        Function<Sweep.Cell, String> column =
                cell -> cell.point().values().getOrDefault(axis, axis.isEmpty() ? "all forks" : "does not apply");
        List<String> columns = cells.stream().map(column).distinct().toList();
        Map<String, Map<String, String>> rows = new LinkedHashMap<>();
        List<String> engines =
                cells.stream().map(cell -> cell.engine().name()).distinct().toList();
        cells.stream()
                .sorted(Comparator.comparingInt(
                        cell -> engines.indexOf(cell.engine().name())))
                .forEach(cell -> rows.computeIfAbsent(
                                (cell.engine().name() + " "
                                                + cell.point().without(axis).label())
                                        .strip(),
                                label -> new HashMap<>())
                        .put(column.apply(cell), figures(cell, folder, span)));
        Table table = new Table(Stream.concat(Stream.of(axis.equals(Point.NAME) ? "" : axis), columns.stream())
                .map(title -> "<" + title)
                .toList());
        rows.forEach((label, figures) -> table.add(Stream.concat(
                        Stream.of(label), columns.stream().map(value -> figures.getOrDefault(value, "-")))
                .toList()));
        List<String> lines = new ArrayList<>(List.of(
                "",
                span == null
                        ? "Messages a second, as the median over forks"
                        : span + " in ms, p50 / p99 over all forks"));
        lines.addAll(table.lines());
        return lines;
    }

    private static String figures(Sweep.Cell cell, SweepFolder folder, @Nullable String span) {
        List<SavedFork> sound = folder.sound(cell);
        if (sound.isEmpty()) {
            return folder.of(cell).isEmpty() ? "no result" : Verdict.INVALID;
        }
        Group group = new Group("", 0, cell.engine().name(), Map.of(), sound);
        Map<Statistic, Double> pooled = group.pooled(span);
        List<Statistic> shown = span == null ? List.of(Statistic.RATE) : List.of(Statistic.P50, Statistic.P99);
        Verdict verdict = group.verdictOn(span, shown).orElseThrow();
        return shown.stream()
                        .map(statistic -> ComparisonTable.number(statistic, pooled.get(statistic)))
                        .collect(joining(" / "))
                + (verdict.passes(true) ? "" : verdict.rankable() ? " suspect" : " saturated")
                + (sound.size() < cell.forks() ? " (" + sound.size() + " of " + cell.forks() + ")" : "");
    }
}
