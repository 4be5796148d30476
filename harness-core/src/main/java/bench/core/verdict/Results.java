package bench.core.verdict;

import bench.core.ledger.Measurement;
import bench.core.ledger.ProgressCurve;
import bench.core.ledger.Tally;
import bench.core.result.Capacity;
import bench.core.result.CapacityResult;
import bench.core.result.Cores;
import bench.core.result.Finding;
import bench.core.result.Latencies;
import bench.core.result.LatencyResult;
import bench.core.result.Matching;
import bench.core.result.ObservedResult;
import bench.core.result.Origin;
import bench.core.result.Result;
import bench.core.result.SpanStats;
import bench.core.result.Statistic;
import bench.core.result.ThroughputResult;
import bench.core.result.Totals;
import bench.core.result.Verdict;
import bench.core.spec.Objective;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes each kind of result from what was measured, with its verdict and its objectives judged. */
public final class Results {
    private Results() {}

    public static LatencyResult latency(Origin origin, Settling warmUp, Measurement measured) {
        Verdict verdict = Verdict.of(Diagnosis.of(warmUp, measured));
        Map<Statistic, Double> whole = measured.details().recoveries();
        whole.put(Statistic.RATE, measured.achievedRate());
        return new LatencyResult(
                origin,
                verdict,
                Objective.of(origin.scenario()).stream()
                        .map(objective -> measured.judge(objective, whole, measured.leftOut(), verdict))
                        .toList(),
                measured.totals(warmUp.settled()),
                measured.latencies(),
                measured.details());
    }

    /** Takes the step whose figures are shown, and the last one, which knows the whole search's seconds and any failure. */
    public static CapacityResult capacity(
            Origin origin,
            Settling warmUp,
            Capacity capacity,
            Measurement shown,
            Measurement last,
            Optional<Finding> ofAnyStep) {
        boolean failed = capacity.limit().equals(Capacity.UNKNOWN);
        List<Finding> findings = new ArrayList<>(Diagnosis.of(warmUp, failed ? last : shown));
        if (capacity.rate() == 0 && !failed) {
            // The figures are then of some step that missed, whose findings say nothing about the answer.
            findings.removeIf(finding -> !finding.code().equals(Finding.Kind.UNSETTLED.code())
                    && !finding.code().equals(Finding.Kind.CLOCK.code()));
        }
        ofAnyStep.filter(finding -> !findings.contains(finding)).ifPresent(findings::add);
        TrialJudge.lowerBound(capacity).ifPresent(findings::add);
        Verdict verdict = Verdict.of(findings);
        // That no rate keeps the latency is the answer of a search, and not a miss.
        List<Objective> objectives = Objective.of(origin.scenario()).stream()
                .filter(objective -> capacity.rate() > 0 || objective.span() == null)
                .toList();
        return new CapacityResult(
                origin,
                verdict,
                judge(objectives, shown.spans(), (double) capacity.rate(), shown.leftOut(), verdict),
                shown.totals(warmUp.settled()),
                shown.latencies().with(last.latencies().intervals()),
                shown.details(),
                capacity);
    }

    /** Takes the bytes of a key and a value together, and the machine's price for an hour. */
    public static ThroughputResult throughput(Origin origin, Tally tally, int recordBytes, Optional<BigDecimal> price) {
        ProgressCurve curve = tally.curve();
        Cores cores = tally.vitals().cores();
        double rate = Math.round(curve.measured().rate() * 10) / 10.0;
        List<Finding> findings = new ArrayList<>(
                tally.failure() == null
                        ? ThroughputDiagnosis.of(
                                curve,
                                tally.compileShares(),
                                curve.counts(),
                                tally.expectedOffsets(),
                                tally.committedOffsets())
                        : List.of(tally.failure()));
        Diagnosis.steal(cores).ifPresent(findings::add);
        Verdict verdict = Verdict.of(findings);
        return new ThroughputResult(
                origin,
                verdict,
                judge(
                        Objective.of(origin.scenario()),
                        Map.of(),
                        rate,
                        curve.counts().unread(),
                        verdict),
                new Totals(
                        curve.counts(),
                        new Totals.Throughput(null, rate),
                        new Totals.Warmup(
                                curve.warmupSeconds(),
                                ThroughputDiagnosis.unsettled(curve, tally.compileShares())
                                        .isEmpty()),
                        cores.stolen() == null ? Cores.UNKNOWN : cores,
                        tally.vitals().jvms()),
                new ThroughputResult.Yield(
                        curve.measured().seconds(),
                        rate * recordBytes / 1e6,
                        price.map(perHour -> rate * 3600 / 1e6 / (perHour.doubleValue() * 100))
                                .orElse(null),
                        tally.committedOffsets()));
    }

    /** The inputs that Ctrl-C cut off are not held against an objective. */
    public static ObservedResult observed(
            Origin origin,
            List<Finding> findings,
            Totals totals,
            Latencies latencies,
            Matching matching,
            List<ObservedResult.Stall> stalls) {
        Verdict verdict = Verdict.of(findings);
        return new ObservedResult(
                origin,
                verdict,
                judge(
                        Objective.of(origin.scenario()),
                        latencies.spans(),
                        totals.rate().achieved(),
                        matching.unmatchedInputs(),
                        verdict),
                totals,
                latencies,
                matching,
                stalls);
    }

    private static List<Result.Judged> judge(
            List<Objective> objectives, Map<String, SpanStats> spans, double rate, long leftOut, Verdict verdict) {
        return objectives.stream()
                .map(objective -> objective.judge(spans, rate, leftOut, verdict))
                .toList();
    }
}
