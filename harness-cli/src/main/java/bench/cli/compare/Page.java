package bench.cli.compare;

import static java.util.stream.Collectors.joining;

import bench.core.Table;
import bench.core.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An answer, with the table and the notes behind it. Its words may come from users' files, and stay text in each form.
 *
 * @param titles one that begins with {@code <} is of a column of text
 */
public record Page(
        String conclusion,
        List<String> differences,
        String heading,
        List<String> titles,
        List<List<String>> rows,
        List<String> notes) {
    public List<String> text() {
        Table table = new Table(titles);
        rows.forEach(table::add);
        return lines(table.lines(), line -> line, "  ", "");
    }

    public List<String> markdown() {
        List<String> table = new ArrayList<>();
        table.add(markdownRow(titles.stream().map(title -> title.replaceFirst("^<", ""))));
        table.add(markdownRow(titles.stream().map(title -> title.startsWith("<") ? "---" : "---:")));
        rows.forEach(row -> table.add(markdownRow(row.stream().map(Page::escape))));
        return lines(table, Page::escape, "- ", "- ");
    }

    private List<String> lines(
            List<String> table, UnaryOperator<String> safe, String beforeDifference, String beforeNote) {
        List<String> lines = new ArrayList<>(List.of(safe.apply(conclusion), ""));
        if (!differences.isEmpty()) {
            lines.add("What differs:");
            differences.forEach(difference -> lines.add(beforeDifference + safe.apply(difference)));
            lines.add("");
        }
        lines.addAll(List.of(safe.apply(heading), ""));
        lines.addAll(table);
        if (!notes.isEmpty()) {
            lines.add("");
            notes.forEach(note -> lines.add(beforeNote + safe.apply(note)));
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
