package bench.core.spec;

import bench.core.Text;
import bench.core.UsageError;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --expect} asks of each fork: {@code due-read.p99<50ms}, or {@code rate>79k}.
 *
 * @param span null for the rate
 * @param limit milliseconds, or messages a second
 */
public record Objective(String text, @Nullable Span span, Statistic statistic, double limit, boolean inclusive) {
    private static final Pattern LATENCY = Pattern.compile("([a-z-]+)\\.([a-z0-9.]+) ?<(=?) ?(.+)");
    private static final Pattern RATE = Pattern.compile("rate ?>(=?) ?(.+)");

    public static Objective parse(String typed) {
        String text = typed.strip();
        Matcher rate = RATE.matcher(text);
        Matcher latency = LATENCY.matcher(text);
        if (rate.matches()) {
            return new Objective(
                    text,
                    null,
                    Statistic.RATE,
                    Types.wholeNumber(rate.group(2))
                            .orElseThrow(() -> wrong("end in a whole number", text))
                            .doubleValue(),
                    !rate.group(1).isEmpty());
        } else if (!latency.matches()) {
            throw wrong("be like 'due-read.p99<50ms' or 'rate>79k', in quotes", text);
        }
        return new Objective(
                text,
                Span.named(latency.group(1))
                        .orElseThrow(() -> wrong("begin with one of " + String.join(", ", Span.labels()), text)),
                Statistic.named(latency.group(2))
                        .filter(found -> found != Statistic.RATE)
                        .orElseThrow(() -> wrong("name one of mean, p50, p90, p99, p99.9 and max", text)),
                Durations.micros(Durations.parse(latency.group(4))
                                .orElseThrow(() -> wrong("end in a duration such as 500us or 50ms", text)))
                        / 1000.0,
                !latency.group(3).isEmpty());
    }

    public static List<Objective> of(Scenario scenario) {
        return scenario.get(Settings.EXPECT).stream().map(Objective::parse).toList();
    }

    /** Of a saved result's scenario. */
    public static List<Objective> of(Map<String, Object> scenario) {
        return scenario.get(Settings.EXPECT.jsonField()) instanceof List<?> texts
                ? texts.stream().map(text -> parse(String.valueOf(text))).toList()
                : List.of();
    }

    public static Optional<Objective> firstOnLatency(Map<String, Object> scenario) {
        return of(scenario).stream()
                .filter(objective -> objective.span() != null)
                .findFirst();
    }

    private static UsageError wrong(String limit, String text) {
        return UsageError.must("--expect", limit, text);
    }

    /** Figures that leave messages out would flatter, so an invalid fork meets nothing, nor does one with messages that have no sample. */
    public Result.Judged judge(Map<String, SpanStats> spans, double achievedRate, long leftOut, Verdict verdict) {
        Double value = span == null
                ? (Double) achievedRate
                : Optional.ofNullable(spans.get(span.label()))
                        .map(stats -> Statistic.of(stats).get(statistic))
                        .orElse(null);
        if (value == null || verdict.invalid() || leftOut > 0) {
            return new Result.Judged(
                    text,
                    false,
                    value,
                    verdict.invalid()
                            ? "the run is invalid"
                            : value == null
                                    ? "it was not measured"
                                    : Text.count(leftOut)
                                            + " messages had not come through, and are not in the figures");
        }
        boolean met = value == limit ? inclusive : (value > limit) == (span == null);
        return new Result.Judged(
                text, met, value, span == null ? Text.count(value) + "/s" : Text.millis(value) + " ms");
    }

    /** Refuses an objective on a span that the scenario cannot have. */
    void check(Scenario scenario) {
        if (span == null) {
            return;
        } else if (scenario.command() == Subcommand.THROUGHPUT) {
            throw wrong("be on the rate, which is all that throughput measures", text);
        } else if (scenario.command() == Subcommand.OBSERVE) {
            if (span != Span.APPEND_SEEN
                    && span != Span.ARRIVAL_SEEN
                    && (span != Span.APPEND_OUTPUT
                            || scenario.get(ObserveSettings.OUTPUT_TIME).equals("arrival"))) {
                throw wrong(
                        "be on a span that observe has: append-seen, arrival-seen, or with --output-time timestamp, append-output",
                        text);
            }
            return;
        }
        ScenarioRules.whyAbsent(span, scenario).ifPresent(why -> {
            throw wrong("be on a span that this run has, and " + why, text);
        });
    }
}
