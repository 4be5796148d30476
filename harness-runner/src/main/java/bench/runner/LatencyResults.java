package bench.runner;

import bench.core.health.Diagnosis;
import bench.core.health.Settling;
import bench.core.ledger.Ledger;
import bench.core.ledger.Phase;
import bench.core.ledger.Step;
import bench.core.result.Finding;
import bench.core.result.Interval;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.scenario.Rate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts a latency result together from a fork's traffic. */
final class LatencyResults {
    private LatencyResults() {}

    static Diagnosis.Circumstances circumstances(Fork fork, Rate rate, Settling warmup, Measurement measured) {
        return new Diagnosis.Circumstances(
                rate,
                warmup,
                measured.cutShort(),
                measured.cores(),
                measured.clockStepMicros(),
                fork.jvms.lostSamples());
    }

    /** Ends the traffic's ledger. Without a finished measurement, the result has what there is of the last one begun. */
    static ResultBuilder of(
            Fork fork,
            String kind,
            @Nullable Traffic traffic,
            boolean drained,
            Rate rate,
            Settling warmup,
            @Nullable Measurement finished,
            List<Finding> failures) {
        ResultBuilder result = fork.result(kind);
        result.findings.addAll(failures);
        result.rate = new Result.Throughput(rate.scheduled() ? rate.perSecond() : null, 0);
        if (traffic == null) {
            return result;
        }
        Ledger ledger = traffic.ledger;
        traffic.sender.drainTo(ledger);
        ledger.finish(drained);
        Optional<Step> last = ledger.last(Phase.MEASURE);
        long endMicros =
                last.or(() -> ledger.last(Phase.WARMUP)).map(Step::endMicros).orElse(0L);
        result.intervals = ledger.intervals(endMicros);
        result.warmup = new Result.Warmup(
                Math.round((ledger.first(Phase.MEASURE).map(Step::startMicros).orElse(endMicros)
                                        - ledger.originMicros())
                                / 1e5)
                        / 10.0,
                warmup.settled());
        Optional.ofNullable(finished)
                .or(() -> last.map(Measurement::unfinished))
                .ifPresent(measured -> {
                    fill(result, fork, ledger, measured);
                    // After a failure the other findings would only describe the wreck.
                    if (failures.isEmpty()) {
                        result.findings.addAll(Diagnosis.of(
                                measured.step(),
                                ledger.clockOf(measured.step()),
                                circumstances(fork, rate, warmup, measured)));

                        result.findings.addAll(Diagnosis.remoteClocks(result.remoteClocks, result.spans));
                        Optional.ofNullable(measured.background())
                                .flatMap(Diagnosis::background)
                                .ifPresent(result.findings::add);
                    }
                });
        return result;
    }

    private static void fill(ResultBuilder result, Fork fork, Ledger ledger, Measurement measured) {
        Step step = measured.step();
        result.rate = new Result.Throughput(result.rate.target(), step.achievedRate());
        result.counts = step.counts();
        result.outputs = step.outputCounts().orElse(null);
        result.background = measured.background();
        result.cores = measured.cores().equals(Result.Cores.UNKNOWN) ? null : measured.cores();
        result.spans = step.spans();
        result.headlines = List.of(ledger.setup().headline());
        result.blocks = step.blocks();
        result.blockSpan = ledger.setup().pipeline() ? Span.APPEND_SEEN : Span.APPEND_READ;
        result.partitions = step.partitions();
        result.breakdown = step.breakdown()
                .map(parts -> parts.withQueueTime(
                        measured.queueTime().millis(), measured.queueTime().batches(), step.sent()))
                .orElse(null);
        result.clock = ledger.clockOf(step).orElse(null);
        result.remoteClocks = fork.jvms.remoteClocks();
        long readMeanwhile = ledger.intervals(step.endMicros()).stream()
                .filter(interval -> interval.start() * 1000 + 1 >= step.startMicros() - ledger.originMicros())
                .mapToLong(Interval::read)
                .sum();
        result.jvms = fork.jvms.usage(ledger.originMicros(), step.startMicros(), step.endMicros(), readMeanwhile);
    }
}
