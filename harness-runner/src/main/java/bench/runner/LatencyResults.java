package bench.runner;

import bench.core.health.Diagnosis;
import bench.core.ledger.Ledger;
import bench.core.ledger.Phase;
import bench.core.ledger.Step;
import bench.core.result.Finding;
import bench.core.result.Interval;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.producers.QueueTime;
import java.util.List;
import java.util.Optional;

/** Puts a latency result together from a finished ledger. */
final class LatencyResults {
    private LatencyResults() {}

    static ResultBuilder of(
            Fork fork, Ledger ledger, Diagnosis.Circumstances seen, QueueTime queueTime, List<Finding> failures) {
        ResultBuilder result = fork.result(Result.LATENCY);
        Optional<Step> measured = ledger.last(Phase.MEASURE);
        long endMicros = measured.or(() -> ledger.last(Phase.WARMUP))
                .map(Step::endMicros)
                .orElse(0L);
        result.intervals = ledger.intervals(endMicros);
        result.warmup = new Result.Warmup(
                Math.round((measured.map(Step::startMicros).orElse(endMicros) - ledger.originMicros()) / 1e5) / 10.0,
                seen.warmup().settled());
        result.rate = new Result.Throughput(
                seen.rate().scheduled() ? seen.rate().perSecond() : null,
                measured.map(Step::achievedRate).orElse(0.0));
        result.findings.addAll(failures);
        measured.ifPresent(step -> {
            result.counts = step.counts();
            result.outputs = step.outputCounts().orElse(null);
            result.spans = step.spans();
            result.headlines = List.of(ledger.setup().headline(), Span.APPEND_READ, Span.SENT_READ);
            result.blocks = step.blocks();
            result.blockSpan = ledger.setup().pipeline() ? Span.APPEND_SEEN : Span.APPEND_READ;
            result.partitions = step.partitions();
            result.breakdown = step.breakdown()
                    .map(parts -> parts.withQueueTime(queueTime.millis(), queueTime.batches(), step.sent()))
                    .orElse(null);
            result.clock = ledger.clockOf(step).orElse(null);
            result.remoteClocks = fork.jvms.remoteClocks();
            long readMeanwhile = result.intervals.stream()
                    .filter(interval -> interval.start() * 1000 + 1 >= step.startMicros() - ledger.originMicros())
                    .mapToLong(Interval::read)
                    .sum();
            result.jvms = fork.jvms.usage(ledger.originMicros(), step.startMicros(), endMicros, readMeanwhile);
            // After a failure the other findings would only describe the wreck.
            if (failures.isEmpty()) {
                result.findings.addAll(Diagnosis.of(step, ledger.clockOf(step), seen));
                result.findings.addAll(Diagnosis.remoteClocks(result.remoteClocks, result.spans));
            }
        });
        return result;
    }
}
