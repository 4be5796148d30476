package bench.runner;

import bench.core.health.Diagnosis;
import bench.core.ledger.Ledger;
import bench.core.ledger.Phase;
import bench.core.ledger.Step;
import bench.core.result.Counts;
import bench.core.result.Finding;
import bench.core.result.Interval;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.Verdict;
import bench.core.scenario.Objective;
import bench.producers.QueueTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts a fork's result together from its finished ledger. */
final class LatencyResults {
    private LatencyResults() {}

    static Result of(
            Fork fork, Ledger ledger, Diagnosis.Circumstances seen, QueueTime queueTime, List<Finding> failures) {
        Optional<Step> measured = ledger.last(Phase.MEASURE);
        long endMicros = measured.or(() -> ledger.last(Phase.WARMUP))
                .map(Step::endMicros)
                .orElse(0L);
        List<Interval> intervals = ledger.intervals(endMicros);
        long readMeanwhile = intervals.stream()
                .filter(interval -> interval.phase().equals(Phase.MEASURE.label()))
                .mapToLong(Interval::read)
                .sum();
        double warmupSeconds = (measured.map(Step::startMicros).orElse(endMicros) - ledger.originMicros()) / 1e6;
        Map<String, SpanStats> spans = measured.map(Step::spans).orElse(Map.of());
        Optional<Result.Clock> clock = measured.flatMap(ledger::clockOf);

        List<Finding> findings = new ArrayList<>(failures);
        // After a failure the other findings would only describe the wreck.
        measured.filter(step -> failures.isEmpty()).ifPresent(step -> findings.addAll(Diagnosis.of(step, clock, seen)));
        findings.replaceAll(
                finding -> new Finding(finding.code(), fork.workshop.secrets().hide(finding.message())));

        Verdict verdict = Verdict.of(findings);
        Counts counts = measured.map(Step::counts)
                .orElse(new Counts(
                        0,
                        0,
                        0,
                        0,
                        0,
                        0,
                        0,
                        0,
                        Collections.nCopies(ledger.setup().partitions(), 0L)));
        double rate = measured.map(Step::achievedRate).orElse(0.0);
        List<Result.Judged> objectives = Objective.of(fork.scenario()).stream()
                .map(objective -> objective.judge(spans, rate, counts, verdict))
                .toList();
        return new Result(
                Result.FORMAT_VERSION,
                Result.LATENCY,
                fork.files.id(),
                fork.files.framework(),
                fork.files.fork(),
                fork.startedAt.toString(),
                fork.scenario().toJson(),
                fork.environment,
                verdict,
                objectives.isEmpty() ? null : objectives,
                counts,
                new Result.Throughput(seen.rate().scheduled() ? seen.rate().perSecond() : null, rate),
                new Result.Warmup(
                        Math.round(warmupSeconds * 10) / 10.0, seen.warmup().settled()),
                Stream.of(ledger.setup().headline(), Span.APPEND_READ, Span.SENT_READ)
                        .map(Span::label)
                        .filter(spans::containsKey)
                        .findFirst()
                        .orElse(null),
                spans,
                measured.flatMap(step -> step.breakdown()
                                .map(parts ->
                                        parts.withQueueTime(queueTime.millis(), queueTime.batches(), step.sent())))
                        .orElse(null),
                clock.orElse(null),
                measured.map(Step::blocks).orElse(List.of()),
                measured.map(Step::partitions).orElse(List.of()),
                measured.map(step ->
                                fork.jvms.usage(ledger.originMicros(), step.startMicros(), endMicros, readMeanwhile))
                        .orElse(Map.of()),
                intervals);
    }
}
