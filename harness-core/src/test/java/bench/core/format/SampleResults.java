package bench.core.format;

import bench.core.ledger.Script;
import bench.core.ledger.Step;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.result.Verdict;
import java.util.List;
import java.util.Map;

/** Results made from scripted messages. */
public final class SampleResults {
    private SampleResults() {}

    public static Result of(
            String id, String framework, int fork, Map<String, Object> scenario, Script script, Finding... findings) {
        Step step = script.finish();
        return new Result(
                Result.FORMAT_VERSION,
                Result.LATENCY,
                id,
                framework,
                fork,
                "2027-01-15T08:00:00Z",
                null,
                scenario,
                Map.of("cores", 2),
                Verdict.of(List.of(findings)),
                null,
                step.counts(),
                null,
                null,
                new Result.Throughput(1000L, step.achievedRate()),
                null,
                null,
                null,
                new Result.Warmup(0, true),
                script.ledger.setup().headline().label(),
                step.spans(),
                step.breakdown().orElse(null),
                script.ledger.clockOf(step).orElse(null),
                null,
                "append-read",
                step.blocks(),
                step.partitions(),
                null,
                Map.of(),
                script.ledger.intervals(step.endMicros()));
    }
}
