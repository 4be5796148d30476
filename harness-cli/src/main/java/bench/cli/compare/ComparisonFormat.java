package bench.cli.compare;

import static java.util.stream.Collectors.joining;

import bench.core.Table;
import bench.core.Text;
import bench.core.UsageError;
import bench.core.stats.Comparison;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The forms of {@code --format}. Labels and values come from users' files, and stay text in each. */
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
            case TEXT -> text(comparison);
            case MARKDOWN -> markdown(comparison);
            case CSV -> ComparisonData.csv(comparison);
            case JSON ->
                ComparisonData.json(comparison).toPrettyString().lines().toList();
        };
    }

    private static List<String> text(Comparison comparison) {
        ComparisonTable words = new ComparisonTable(comparison);
        Table table = new Table(words.titles());
        comparison.rows().forEach(row -> table.add(words.cells(row)));
        return page(words, table.lines(), line -> "  " + line, line -> line);
    }

    private static List<String> markdown(Comparison comparison) {
        ComparisonTable words = new ComparisonTable(comparison);
        List<String> table = new ArrayList<>();
        table.add(markdownRow(words.titles().stream().map(title -> title.replaceFirst("^<", ""))));
        table.add(markdownRow(words.titles().stream().map(title -> title.startsWith("<") ? "---" : "---:")));
        comparison
                .rows()
                .forEach(row -> table.add(markdownRow(words.cells(row).stream().map(ComparisonFormat::escape))));
        UnaryOperator<String> item = line -> "- " + escape(line);
        return page(words, table, item, item);
    }

    private static List<String> page(
            ComparisonTable words, List<String> table, UnaryOperator<String> difference, UnaryOperator<String> note) {
        List<String> lines = new ArrayList<>();
        if (!words.differences().isEmpty()) {
            lines.add("What differs:");
            words.differences().stream().map(difference).forEach(lines::add);
            lines.add("");
        }
        lines.addAll(List.of(words.heading(), ""));
        lines.addAll(table);
        if (!words.notes().isEmpty()) {
            lines.add("");
            words.notes().stream().map(note).forEach(lines::add);
        }
        return lines;
    }

    private static String markdownRow(Stream<String> cells) {
        return cells.collect(joining(" | ", "| ", " |"));
    }

    /** Also breaks what GitHub would turn into a link or a mention by itself. */
    private static String escape(String text) {
        return Text.oneLine(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("[\\\\`*_\\[\\]|~#!$]|:(?=//)|(?<=www)\\.", "\\\\$0")
                .replace("@", "@&#8203;");
    }
}
