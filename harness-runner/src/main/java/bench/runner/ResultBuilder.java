package bench.runner;

import bench.core.Secrets;
import bench.core.format.ForkFiles;
import bench.core.result.Block;
import bench.core.result.Breakdown;
import bench.core.result.Capacity;
import bench.core.result.Counts;
import bench.core.result.Finding;
import bench.core.result.Interval;
import bench.core.result.JvmUsage;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.Verdict;
import bench.core.scenario.Objective;
import bench.core.scenario.Scenario;
import bench.core.sweep.Point;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a result. Each kind fills in those that it has; verdict and objectives follow from them. */
final class ResultBuilder {
    final List<Finding> findings = new ArrayList<>();
    Counts counts = new Counts(0, 0, 0, 0, 0, 0, 0, 0, List.of());
    Result.Throughput rate = new Result.Throughput(null, 0);
    Result.Warmup warmup = new Result.Warmup(0, false);
    Map<String, SpanStats> spans = Map.of();
    List<Span> headlines = List.of();
    List<Block> blocks = List.of();

    @Nullable
    Span blockSpan;

    List<Result.PartitionLatency> partitions = List.of();
    Map<String, JvmUsage> jvms = Map.of();
    List<Interval> intervals = List.of();

    @Nullable
    Breakdown breakdown;

    Result.@Nullable Clock clock;
    List<Result.RemoteClockOffset> remoteClocks = List.of();
    Result.@Nullable OutputCounts outputs;
    Result.@Nullable Matching matching;
    Result.@Nullable Yield throughput;
    Result.@Nullable Background background;
    Result.@Nullable Cores cores;

    @Nullable
    Capacity capacity;

    private final String kind;
    private final ForkFiles files;
    private final Instant startedAt;
    private final Scenario scenario;
    private final Map<String, Object> environment;
    private final Secrets secrets;

    ResultBuilder(
            String kind,
            ForkFiles files,
            Instant startedAt,
            Scenario scenario,
            Map<String, Object> environment,
            Secrets secrets) {
        this.kind = kind;
        this.files = files;
        this.startedAt = startedAt;
        this.scenario = scenario;
        this.environment = environment;
        this.secrets = secrets;
    }

    /** The slowest messages are those with no sample. An observed job's last inputs are merely cut off by Ctrl-C. */
    private long leftOut() {
        return matching != null
                ? matching.unmatchedInputs()
                : counts.unread() + (outputs == null ? 0 : outputs.pending());
    }

    Result build() {
        Verdict verdict = Verdict.of(findings.stream()
                .map(finding -> new Finding(finding.code(), secrets.hide(finding.message())))
                .toList());
        List<Result.Judged> objectives = Objective.of(scenario).stream()
                // That no rate keeps the latency is the answer of a search, and not a miss.
                .filter(objective -> capacity == null || capacity.rate() > 0 || objective.span() == null)
                .map(objective -> objective.judge(
                        spans, capacity == null ? rate.achieved() : (double) capacity.rate(), leftOut(), verdict))
                .toList();
        Map<String, String> point = Point.of(scenario).values();
        return new Result(
                Result.FORMAT_VERSION,
                kind,
                files.id(),
                files.framework(),
                files.fork(),
                startedAt.truncatedTo(ChronoUnit.MILLIS).toString(),
                point.isEmpty() ? null : point,
                scenario.toJson(),
                environment,
                verdict,
                objectives.isEmpty() ? null : objectives,
                counts,
                outputs,
                matching,
                rate,
                throughput,
                capacity,
                background,
                warmup,
                headlines.stream()
                        .map(Span::label)
                        .filter(spans::containsKey)
                        .findFirst()
                        .orElse(null),
                spans,
                breakdown,
                clock,
                remoteClocks.isEmpty() ? null : remoteClocks,
                blockSpan == null || blocks.isEmpty() ? null : blockSpan.label(),
                blocks,
                partitions,
                cores,
                jvms,
                intervals);
    }
}
