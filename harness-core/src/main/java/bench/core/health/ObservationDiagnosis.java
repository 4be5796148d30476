package bench.core.health;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.ledger.Observation;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.result.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The findings about someone else's job. */
public final class ObservationDiagnosis {
    private static final double MAX_SHARE = 0.01;

    /** A pair that is a turn off can be wrong by any amount, and p99.9 is printed. */
    private static final double MAX_DOUBTFUL_SHARE = 0.001;

    /** What a fetch and a producer's linger explain. */
    private static final long USUAL_LAG_MILLIS = 10;

    private ObservationDiagnosis() {}

    /** Takes whether the input topic was in use just before the start. */
    public static List<Finding> of(Observation observation, Result.Matching matching, boolean joinedMidStream) {
        String evidence = Text.format(
                        "Of %,d inputs, %,d found no output and %,d had no key; %,d outputs found no input and %,d had no key.",
                        observation.inputs(),
                        matching.unmatchedInputs() + matching.waiting(),
                        matching.unkeyedInputs(),
                        matching.unmatchedOutputs(),
                        matching.unkeyedOutputs())
                + (matching.earlyOutputs() == 0
                        ? ""
                        : " " + Text.count(matching.earlyOutputs())
                                + " outputs were stamped before their key's input: do the clocks differ?");
        if (matching.matched() == 0) {
            return List.of(Finding.Kind.NO_MATCHES.saying("Nothing matched. " + evidence
                    + " Check that the job is running, and --input-key and --output-key."));
        }
        List<Finding> findings = new ArrayList<>();
        long unmatched = matching.unmatchedInputs()
                + matching.unkeyedInputs()
                + matching.unkeyedOutputs()
                + matching.unmatchedOutputs()
                - matching.outputsFromBeforeStart();
        if (unmatched > MAX_SHARE * matching.matched()) {
            findings.add(
                    Finding.Kind.UNMATCHED.saying(
                            evidence
                                    + " The figures are of the matched ones only. Unless the job filters or splits, raise --match-timeout."));
        }
        // After a start in mid-stream, pairs that are a turn off look quick, and so need not look crowded.
        long doubtful = joinedMidStream
                ? matching.repeated()
                : matching.unmatchedInputs() + matching.unmatchedOutputs() > 0
                        ? matching.crowded()
                        : matching.unconfirmed();
        if (doubtful > MAX_DOUBTFUL_SHARE * matching.matched()) {
            findings.add(
                    Finding.Kind.AMBIGUOUS_KEYS.saying(
                            Text.count(doubtful)
                                    + " inputs came soon after another of their key, and not every record was seen with its partner,"
                                    + " so pairs may be a turn off. Match by something unique, or start observing while the job is idle."));
        }
        if (observation.timestampsCopied()) {
            findings.add(Finding.Kind.COPIED_TIMESTAMP.saying(
                    "The outputs carry their inputs' timestamps, so append-output would be 0 and is left out. append-seen, by arrival time, stands in its place."
                            + " Give --output-time arrival to choose that, or set LogAppendTime on the output topic."));
        }
        ownLag(observation).ifPresent(findings::add);
        findings.addAll(Diagnosis.negatives(observation.spans()));
        Diagnosis.sampleSize(matching.matched()).ifPresent(findings::add);
        return findings;
    }

    /** Arrival times hold whatever kept bench itself from seeing a record, and the inputs show how much that is. */
    private static Optional<Finding> ownLag(Observation observation) {
        long lag = observation.medianInputLagMillis();
        double seen = requireNonNull(observation.spans().get(Span.APPEND_SEEN.label()))
                .p50();
        return observation.headline() != Span.APPEND_SEEN || lag <= Math.max(USUAL_LAG_MILLIS, seen / 4)
                ? Optional.empty()
                : Optional.of(
                        Finding.Kind.CLOCK.saying(
                                "The inputs reached bench a median of " + Text.count(lag)
                                        + " ms from their own timestamps, and that is part of append-seen's "
                                        + Text.count(seen)
                                        + " ms: bench read too slowly, or the clocks differ. Run it nearer to the cluster, or set LogAppendTime on both topics."));
    }
}
