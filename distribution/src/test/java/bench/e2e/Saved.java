package bench.e2e;

import static java.util.Objects.requireNonNullElse;

import bench.core.result.Answers;
import bench.core.result.Block;
import bench.core.result.Breakdown;
import bench.core.result.Capacity;
import bench.core.result.Cores;
import bench.core.result.Counts;
import bench.core.result.Explanation;
import bench.core.result.FaultFigures;
import bench.core.result.Interval;
import bench.core.result.JvmUsage;
import bench.core.result.LinkFigures;
import bench.core.result.Matching;
import bench.core.result.OffsetCommits;
import bench.core.result.SpanStats;
import bench.core.result.StageFigures;
import bench.core.result.Throttling;
import bench.core.result.TopicFigures;
import bench.core.result.Verdict;
import bench.core.result.WorkerFigures;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A result's JSON, field by field, as a user's script reads it. It shares no reader with bench. */
record Saved(
        int formatVersion,
        String kind,
        String command,
        String id,
        String framework,
        int fork,
        String startedAt,
        Map<String, String> point,
        Map<String, Object> scenario,
        Map<String, Object> environment,
        Verdict verdict,
        List<Judged> objectives,
        Counts counts,
        OutputCounts outputs,
        Answers answers,
        List<TopicFigures> topics,
        OffsetCommits offsetCommits,
        List<LinkFigures> links,
        Throttling throttling,
        Matching matching,
        Throughput rate,
        Yield throughput,
        Capacity capacity,
        Background background,
        Warmup warmup,
        String headlineSpan,
        Map<String, SpanStats> spans,
        Breakdown breakdown,
        Explanation explanation,
        BrokerClock clock,
        List<RemoteClockOffset> remoteClocks,
        String blockSpan,
        List<Block> blocks,
        List<PartitionLatency> partitions,
        List<GroupFigures> groups,
        List<StageFigures> stages,
        List<WorkerFigures> workers,
        Double catchUpSeconds,
        List<FaultFigures> faults,
        FineTimeline timeline,
        List<Stall> stalls,
        Cores cores,
        Map<String, JvmUsage> jvms,
        List<Interval> intervals) {
    record Judged(String objective, boolean met, String outcome, Double value, String detail) {}

    record OutputCounts(long seen, long pending, long missing, long wrong, long duplicate) {}

    record Throughput(Long target, double achieved) {}

    record Yield(
            double seconds,
            double megabytesPerSecond,
            Double millionsPerCent,
            Long committedOffsets,
            List<Double> halves) {}

    record Background(int partitions, long target, double achieved, long behind) {}

    record Warmup(double seconds, boolean settled) {}

    record BrokerClock(double lowerBound, double upperBound, double correction, double uncertainty) {}

    record RemoteClockOffset(String jvm, double offset, double uncertainty) {}

    record PartitionLatency(int partition, SpanStats latency) {}

    record GroupFigures(
            int group,
            long read,
            long unread,
            long missing,
            long duplicate,
            long reordered,
            Map<String, SpanStats> spans) {}

    record FineTimeline(double step, List<Double> worst, List<Long> done) {}

    record Stall(double at, double length) {}

    static Saved read(Path file) throws IOException {
        return new ObjectMapper().readValue(file.toFile(), Saved.class);
    }

    List<Judged> judged() {
        return requireNonNullElse(objectives, List.of());
    }

    Optional<SpanStats> headline() {
        return Optional.ofNullable(headlineSpan).map(spans::get);
    }
}
