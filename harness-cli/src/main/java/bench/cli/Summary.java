package bench.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.core.Table;
import bench.core.Text;
import bench.core.format.ForkFiles;
import bench.core.format.ResultText;
import bench.core.result.Breakdown;
import bench.core.result.JvmUsage;
import bench.core.result.Result;
import bench.core.result.SpanStats;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Results as a person reads them at the end of a run. */
final class Summary {
    private Summary() {}

    static List<String> of(Result result, ForkFiles files) {
        List<String> lines = new ArrayList<>(List.of(
                "",
                result.framework() + " " + result.environment().get("frameworkVersion") + ", fork " + result.fork()));
        if (result.counts().sent() > 0) {
            Long target = result.rate().target();
            lines.add("Messages:  " + ResultText.counts(result.counts()));
            lines.add("Rate:      " + Text.count(result.rate().achieved()) + "/s"
                    + (target == null ? "" : " of " + Text.count(target) + "/s") + ", after "
                    + Text.count(result.warmup().seconds()) + " s of warm-up");
        }
        ResultText.totalLine(result).ifPresent(lines::add);
        if (!result.spans().isEmpty()) {
            lines.add("");
            lines.addAll(ResultText.percentileTable(result));
            lines.add("");
        }
        result.headline()
                .ifPresent(span -> lines.add("Headline:  " + result.headlineSpan() + " p50 " + Text.millis(span.p50())
                        + " ms, p99 " + Text.millis(span.p99()) + " ms"));
        lines.addAll(breakdown(result));
        lines.addAll(cost(result));
        result.judged().forEach(judged -> lines.add("Objective: " + ResultText.objective(judged)));
        lines.add("Verdict:   " + result.verdict().status());
        result.verdict().findings().forEach(finding -> lines.add("  " + finding.code() + ": " + finding.message()));
        lines.add("Files:     "
                + files.file(Stream.of("txt", "json", "hlog", "csv", "jfr")
                        .filter(extension -> Files.exists(files.file(extension)))
                        .collect(joining(",", "{", "}"))));
        return lines;
    }

    private static List<String> breakdown(Result result) {
        List<String> lines = new ArrayList<>();
        Breakdown breakdown = result.breakdown();
        if (breakdown != null) {
            lines.add(breakdown.parts().entrySet().stream()
                            .map(part -> part.getKey() + " " + Text.millis(part.getValue()))
                            .collect(joining(", ", "Mean ms:   ", ""))
                    + (breakdown.commit() == null ? " (merged: this broker gives no commit times)" : ""));
            if (breakdown.produce() != null) {
                lines.add("           produce (batching) is " + Text.millis(breakdown.produce())
                        + " of publish, by the producer's own queue-time metric");
            }
        }
        Result.Clock clock = result.clock();
        if (clock != null && clock.correction() != 0) {
            lines.add("Clock:     the broker's is " + Text.millis(clock.correction()) + " ms ahead, give or take "
                    + Text.millis(clock.uncertainty()) + "; append is corrected");
        }
        return lines;
    }

    private static List<String> cost(Result result) {
        JvmUsage engine = result.jvms().get("engine");
        return engine == null
                ? List.of()
                : List.of(Text.format(
                        "Engine:    %.2f cores, %s us of CPU a message, %d GC pauses (longest %.0f ms)",
                        engine.cores(), cpuMicros(result), engine.gcCount(), engine.gcMax()));
    }

    private static String cpuMicros(Result result) {
        return Optional.ofNullable(result.jvms().get("engine"))
                .map(JvmUsage::cpuPerMessage)
                .map(millis -> Text.format("%.1f", millis * 1000))
                .orElse("-");
    }

    /** One row for each fork, the quickest median first; saturated and invalid ones last, with no rank. */
    static List<String> table(List<Result> results) {
        String span = results.stream()
                .map(Result::headlineSpan)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("latency");
        Predicate<Result> ranked =
                result -> result.verdict().rankable() && result.spans().containsKey(span);
        List<Result> ordered = Stream.concat(
                        results.stream()
                                .filter(ranked)
                                .sorted(Comparator.comparingDouble(result ->
                                        requireNonNull(result.spans().get(span)).p50())),
                        results.stream().filter(ranked.negate()))
                .toList();
        Table table = new Table(List.of(
                "#",
                "<" + span + " (ms)",
                "mean",
                "p50",
                "p99",
                "p99.9",
                "max",
                "rate/s",
                "CPU us",
                "missing",
                "<verdict"));
        for (int index = 0; index < ordered.size(); index++) {
            Result result = ordered.get(index);
            SpanStats stats = result.spans().get(span);
            List<String> row = new ArrayList<>(List.of(
                    ranked.test(result) ? Integer.toString(index + 1) : "-", result.framework() + "-" + result.fork()));
            row.addAll(
                    stats == null
                            ? Collections.nCopies(5, "-")
                            : DoubleStream.of(stats.mean(), stats.p50(), stats.p99(), stats.p999(), stats.max())
                                    .mapToObj(Text::millis)
                                    .toList());
            row.addAll(List.of(
                    Text.count(result.rate().achieved()),
                    cpuMicros(result),
                    Text.count(result.counts().missing()),
                    result.verdict().summary()));
            table.add(row);
        }
        return table.lines();
    }
}
