package bench.core.verdict;

import bench.core.Text;
import bench.core.gate.Evidence;
import bench.core.result.Capacity;
import bench.core.result.Details;
import bench.core.result.Finding;
import bench.core.result.Matching;
import bench.core.result.Origin;
import bench.core.result.Result;
import bench.core.result.Verdict;
import bench.core.summary.Measurement;
import bench.core.value.Rate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes each kind of result from what was measured, with its verdict and its objectives judged. */
public final class Results {
    private Results() {}

    /** Of a fork that measured one load. */
    public static Result of(Origin origin, Settling warmUp, Measurement measured) {
        Verdict verdict = Verdict.of(Diagnosis.of(warmUp, measured));
        Optional<Matching> matching = measured.details().find(Matching.class);
        long leftOut =
                measured.leftOut() + matching.map(Matching::unmatchedInputs).orElse(0L);
        ObjectiveGate gate = new ObjectiveGate(measured.latencies(), measured.details(), verdict, leftOut);
        List<Result.Judged> judged = gate.judge(origin, measured.achievedRate(), ofRate(measured));
        return new Result(
                origin, verdict, judged, measured.totals(warmUp.settled()), measured.details(), measured.latencies());
    }

    /** Takes the step whose figures are shown, and the last one, which knows the whole search's seconds and any failure. */
    public static Result capacity(
            Origin origin,
            Settling warmUp,
            Capacity capacity,
            Measurement shown,
            Measurement last,
            Collection<Finding> ofAnyStep) {
        boolean failed = capacity.limit().equals(Capacity.UNKNOWN);
        List<Finding> findings = new ArrayList<>(Diagnosis.of(warmUp, failed ? last : shown));
        if (capacity.rate() == 0 && !failed) {
            // The figures are then of some step that missed, whose findings say nothing about the answer.
            findings.removeIf(finding -> !finding.is(Finding.Kind.UNSETTLED) && !finding.is(Finding.Kind.CLOCK));
        }
        ofAnyStep.stream()
                .filter(finding -> findings.stream().noneMatch(own -> own.code().equals(finding.code())))
                .toList()
                .forEach(findings::add);
        TrialJudge.finding(capacity).ifPresent(findings::add);
        Verdict verdict = Verdict.of(findings);
        return new Result(
                origin,
                verdict,
                new ObjectiveGate(shown.latencies(), shown.details(), verdict, 0).judge(origin, capacity),
                shown.totals(warmUp.settled()),
                new Details(Stream.concat(shown.details().parts().stream(), Stream.of(capacity))
                        .toList()),
                shown.latencies().with(last.latencies().intervals()));
    }

    /** What a schedule falls short of is the sender's doing, and a throughput lies between the rates of its halves. */
    private static Evidence ofRate(Measurement measured) {
        Rate asked = measured.terms().rate();
        double rate = measured.achievedRate();
        List<Double> rates = new ArrayList<>(List.of(rate, Math.max(rate, (double) asked.perSecond())));
        measured.details().find(Details.Volume.class).ifPresent(volume -> rates.addAll(volume.halves()));
        String remedy = asked.scheduled()
                ? "the producer did not keep to its schedule; leave the limit more room, or use more cores"
                : "its two halves lie on either side of the limit; raise --messages";
        return Evidence.between(-Collections.max(rates), -Collections.min(rates), Text.count(rate) + "/s", remedy);
    }
}
