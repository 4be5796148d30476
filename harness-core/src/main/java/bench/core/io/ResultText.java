package bench.core.io;

import static java.util.stream.Collectors.joining;

import bench.core.Table;
import bench.core.Text;
import bench.core.result.Answers;
import bench.core.result.Block;
import bench.core.result.Capacity;
import bench.core.result.Counts;
import bench.core.result.Details;
import bench.core.result.FaultFigures;
import bench.core.result.Finding;
import bench.core.result.Headline;
import bench.core.result.LinkFigures;
import bench.core.result.Matching;
import bench.core.result.OffsetCommits;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.StageFigures;
import bench.core.result.Throttling;
import bench.core.result.TopicFigures;
import bench.core.result.WorkerFigures;
import bench.core.setting.LoadSettings;
import bench.core.setting.PayloadSettings;
import bench.core.setting.Setting;
import bench.core.setting.SubjectSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;

/** The text form of a result, and the parts of it that the terminal shows too. */
public final class ResultText {
    private static final int MAX_LISTED_TOPICS = 6;

    private ResultText() {}

    public static String write(Result result) {
        List<String> header = new ArrayList<>(List.of(
                "bench result, format " + Result.FORMAT_VERSION,
                "id: " + result.origin().id(),
                "framework: " + result.origin().framework(),
                "fork: " + result.origin().fork(),
                "kind: " + result.kind(),
                "command: " + result.origin().command(),
                "started: " + result.origin().startedAt(),
                "scenario: " + ResultJson.MAPPER.valueToTree(result.origin().scenario()),
                "environment: " + ResultJson.MAPPER.valueToTree(result.origin().environment()),
                "counts: " + counts(result),
                Text.format("rate: %.1f", result.achievedRate()),
                "verdict: " + result.verdict().summary()));
        if (!result.origin().point().isEmpty()) {
            header.add("point: " + ResultJson.MAPPER.valueToTree(result.origin().point()));
        }
        details(result).forEach((name, text) -> header.add(name.toLowerCase(Locale.ROOT) + ": " + text));
        List<Finding> findings = result.verdict().findings();
        findings.forEach(finding -> header.add("finding: " + finding.code() + ": " + finding.message()));
        findings.stream()
                .filter(finding -> finding.cause() != null)
                .forEach(finding -> header.add("cause: " + finding.code() + ": " + finding.cause()));
        result.objectives().forEach(judged -> header.add("objective: " + objective(judged)));
        String blockSpan = result.latencies().blockSpan();
        header.add("blocks: " + (blockSpan == null ? "none" : blockSpan + ", in whole ms"));

        StringBuilder text = new StringBuilder();
        header.forEach(line -> text.append("# ").append(Text.oneLine(line)).append('\n'));
        result.latencies()
                .blocks()
                .forEach(block -> text.append(block.line("count")).append('\n'));
        totalLine(result).ifPresent(line -> text.append(line).append('\n'));
        percentileTable(result).forEach(line -> text.append("# ").append(line).append('\n'));
        return text.toString();
    }

    public static Optional<String> totalLine(Result result) {
        return Block.total(result.latencies().blocks()).map(total -> total.line("Total"));
    }

    /** The lines that only some kinds of result have, by their titles. */
    public static Map<String, String> details(Result result) {
        Map<String, String> lines = new LinkedHashMap<>();
        result.find(Details.OutputCounts.class).ifPresent(outputs -> lines.put("Outputs", outputs(result, outputs)));
        result.find(Answers.class)
                .filter(answers -> answers.inputs() > 0)
                .ifPresent(answers -> lines.put("Answered", answers.describe()));
        List<TopicFigures> all = result.all(TopicFigures.class);
        LongSummaryStatistics inputs = all.stream()
                .filter(own -> own.role().equals(TopicFigures.INPUT))
                .mapToLong(TopicFigures::count)
                .summaryStatistics();
        boolean many = inputs.getCount() > MAX_LISTED_TOPICS;
        if (many) {
            lines.put(
                    "Topics",
                    Text.format(
                            "%,d, each with %,d to %,d records", inputs.getCount(), inputs.getMin(), inputs.getMax()));
        }
        List<TopicFigures> topics = all.stream()
                .filter(own -> !many || !own.role().equals(TopicFigures.INPUT))
                .toList();
        for (int index = 0; index < topics.size(); index++) {
            lines.put("Topic " + (index + 1), topics.get(index).describe());
        }
        List<LinkFigures> links = result.all(LinkFigures.class);
        for (int index = 0; index < links.size(); index++) {
            lines.put("Link " + (index + 1), links.get(index).describe());
        }
        LinkFigures.acrossZones(result.details())
                .ifPresent(bytes -> lines.put(
                        "Zones",
                        Text.count(bytes) + " bytes crossed between them for each message"
                                + LinkFigures.caveat(result.details())));
        result.find(Throttling.class).ifPresent(throttling -> lines.put("Throttled", throttling.describe()));
        result.find(OffsetCommits.class).ifPresent(commits -> lines.put("Commits", commits.describe()));
        result.find(Matching.class).ifPresent(matching -> lines.put("Matching", matching.describe()));
        result.find(Details.Volume.class).ifPresent(volume -> lines.put("Volume", volume.describe()));
        String headline = result.latencies().headlineSpan();
        List<Details.GroupFigures> groups = result.all(Details.GroupFigures.class);
        DoubleSummaryStatistics tails = groups.stream()
                .flatMap(group -> Optional.ofNullable(headline).map(group.spans()::get).stream())
                .mapToDouble(SpanStats::p99)
                .summaryStatistics();
        if (tails.getCount() > 0) {
            String range = Text.millis(tails.getMin()) + " to " + Text.millis(tails.getMax()) + " ms";
            lines.put("Groups", groups.size() + ", whose reads are counted together; their own p99 is from " + range);
        }
        if (result.origin().environment().get("engineSettings") instanceof Map<?, ?> settings) {
            lines.put(
                    "Settings",
                    settings.entrySet().stream().map(Object::toString).collect(joining(", ")));
        }
        for (Details.CatchUp catchUp : result.all(Details.CatchUp.class)) {
            lines.put(
                    "Backlog", Text.format("caught up %.1f s after the start of the job's process", catchUp.seconds()));
        }
        if (result.details().has(WorkerFigures.class)) {
            lines.put("Workers", WorkerFigures.describe(result.all(WorkerFigures.class)));
        }
        hottest(result).ifPresent(text -> lines.put("Hottest", text));
        Optional<String> endToEnd = Headline.END_TO_END.in(result.spans()).map(Span::label);
        List<StageFigures> stages = result.all(StageFigures.class);
        for (int index = 0; index < stages.size(); index++) {
            Stream<String> shown = Stream.concat(Stream.ofNullable(headline), endToEnd.stream());
            lines.put("Stage " + (index + 1), stages.get(index).describe(shown));
        }
        List<FaultFigures> faults = result.all(FaultFigures.class);
        for (int index = 0; index < faults.size(); index++) {
            lines.put("Fault " + (index + 1), faults.get(index).describe());
        }
        List<Details.Stall> stalls = result.all(Details.Stall.class);
        if (!stalls.isEmpty()) {
            String first = stalls.stream()
                    .limit(5)
                    .map(stall -> Text.format("%.1f s at %.1f s", stall.length() / 1000, stall.at() / 1000))
                    .collect(joining(", "));
            lines.put("Stalls", first + (stalls.size() > 5 ? ", and " + (stalls.size() - 5) + " more" : ""));
        }
        result.find(Details.Background.class).ifPresent(load -> lines.put("Background", load.describe()));
        result.find(Capacity.class).ifPresent(capacity -> lines.put("Capacity", capacity.describe()));
        return lines;
    }

    private static String outputs(Result result, Details.OutputCounts outputs) {
        String counts = Text.format(
                "%,d seen, %,d pending, %,d missing, %,d wrong",
                outputs.seen(), outputs.pending(), outputs.missing(), outputs.wrong());
        String repeats = result.details().has(Answers.class) ? " more for an input that had one" : " duplicate";
        return result.details().has(FaultFigures.class)
                ? counts
                : counts + ", " + Text.count(outputs.duplicate()) + repeats;
    }

    /** Of a load whose keys choose the partitions. */
    private static Optional<String> hottest(Result result) {
        List<Long> reads = result.counts().perPartition();
        Map<String, Object> scenario = result.origin().scenario();
        if (Stream.of(PayloadSettings.KEY_DISTRIBUTION, LoadSettings.REPLAY)
                        .map(Setting::jsonField)
                        .noneMatch(scenario::containsKey)
                || "count".equals(scenario.get(SubjectSettings.WORKLOAD.jsonField()))) {
            return Optional.empty();
        }
        return result.latencies().partitions().stream()
                .max(Comparator.comparingLong(own -> reads.get(own.partition())))
                .map(own -> Text.format(
                        "partition %d, with %.1f%% of the reads; its p99 is %s ms",
                        own.partition(),
                        100.0 * reads.get(own.partition()) / result.counts().read(),
                        Text.millis(own.latency().p99())));
    }

    public static String objective(Result.Judged judged) {
        return judged.objective() + " "
                + (judged.met() ? judged.word() : judged.word().toUpperCase(Locale.ROOT)) + ": " + judged.detail();
    }

    /** Repeats are told once: by the faults if there are any, and by the outputs of a job whose reads are not seen. */
    public static String counts(Result result) {
        Counts counts = result.counts();
        Details details = result.details();
        return Text.format(
                        "%,d sent, %,d acked, %,d read, %,d unread, %,d missing",
                        counts.sent(), counts.acked(), counts.read(), counts.unread(), counts.missing())
                + (!details.has(FaultFigures.class)
                                && !(details.has(Answers.class) && details.has(Details.OutputCounts.class))
                        ? ", " + Text.count(counts.duplicate()) + " duplicate"
                        : "");
    }

    /** Empty if nothing was measured. */
    public static List<String> percentileTable(Result result) {
        Table table = new Table(List.of("<span (ms)", "count", "min", "mean", "p50", "p90", "p99", "p99.9", "max"));
        result.spans().forEach((label, span) -> {
            boolean whole = Span.inWholeMillis(label);
            DoubleFunction<String> millis = value -> whole ? Text.format("%.0f", value) : Text.millis(value);
            table.add(List.of(
                    label,
                    Long.toString(span.count()),
                    millis.apply(span.min()),
                    Text.millis(span.mean()),
                    millis.apply(span.p50()),
                    millis.apply(span.p90()),
                    millis.apply(span.p99()),
                    millis.apply(span.p999()),
                    millis.apply(span.max())));
        });
        return result.spans().isEmpty() ? List.of() : table.lines();
    }
}
