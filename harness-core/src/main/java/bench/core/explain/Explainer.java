package bench.core.explain;

import static java.util.stream.Collectors.joining;

import bench.core.result.Explanation;
import bench.core.result.TracePart;
import bench.core.spec.InputTopics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Adds up the windows of a measurement, and decides which causes are worth naming. */
final class Explainer {
    private static final double LEAST_MILLIS = 1;
    private static final double LEAST_SHARE = 0.05;

    /** A shorter tail is what any machine does to any job. */
    private static final double LEAST_TAIL_MILLIS = 50;

    /** A boundary that is unknown for more of the inputs is not given. */
    private static final double MAX_UNKNOWN_SHARE = 0.05;

    private final InputTopics topics;
    private final Tracer.Subject subject;
    private final Costs costs = new Costs();
    private final Set<Explanation.Client> clients = new LinkedHashSet<>();

    /** That of the window in which it cost most. */
    private final Map<CauseKind, Claim> claims = new EnumMap<>(CauseKind.class);

    private long withoutHandOver;
    private long withoutWrite;
    private boolean transactional;
    private final Set<Integer> acks = new HashSet<>();

    Explainer(InputTopics topics, Tracer.Subject subject) {
        this.topics = topics;
        this.subject = subject;
    }

    void add(List<Trace> traces, List<WireEvent> events, Libraries.InUse libraries) {
        Window window = new Window(traces, events, libraries, topics, subject);
        List<Claim> found = new ArrayList<>();
        CauseRule.ALL.forEach(rule -> rule.examine(window).ifPresent(found::add));
        found.forEach(claim ->
                claims.merge(claim.kind, claim, (one, other) -> one.meanMicros() >= other.meanMicros() ? one : other));
        costs.add(traces, found);
        clients.addAll(libraries.clients());
        withoutHandOver += window.handOverKnown ? 0 : traces.size();
        withoutWrite += traces.stream()
                .filter(trace -> subject.hasOutputs() && trace.output.isEmpty())
                .count();
        transactional |= traces.stream().anyMatch(Trace::transactional);
        traces.forEach(trace ->
                trace.output.ifPresent(output -> acks.add(output.produce().acks())));
    }

    long inputs() {
        return costs.inputs();
    }

    Explanation explanation(List<String> earlierNotes) {
        List<String> notes = new ArrayList<>(earlierNotes);
        Costs.Cost whole = costs.of(List.of(TracePart.values()));
        double floor = costs.of(List.of(
                                TracePart.INPUT,
                                TracePart.PARKED,
                                TracePart.RESPONSE,
                                TracePart.BROKER,
                                TracePart.READER))
                        .mean()
                - costs.of(List.of(CauseKind.FETCH_MIN_BYTES)).mean();
        List<Explanation.Cause> causes = claims.values().stream()
                .map(claim -> {
                    Costs.Cost cost = costs.of(List.of(claim.kind));
                    return claim.cause(cost.mean(), cost.tail(), whole.mean(), subject.probed());
                })
                .filter(cause -> matters(cause, whole, floor))
                .sorted(Comparator.comparingDouble(Explanation.Cause::cost).reversed())
                .toList();
        if (acks.contains(1)) {
            notes.add(
                    "With acks=1 the broker answers before it has replicated, so any replication is in the part of our own reader.");
        }
        return new Explanation(
                subject.span().label(),
                whole.mean(),
                whole.tail(),
                Math.round(floor * 1000) / 1000.0,
                List.copyOf(clients),
                parts(notes),
                causes,
                notes,
                null,
                null);
    }

    /** Any job does some work, so that is named only where it outweighs all that the broker takes. */
    private boolean matters(Explanation.Cause cause, Costs.Cost whole, double floor) {
        double roundTrips = floor - costs.of(List.of(TracePart.INPUT)).mean();
        double least =
                cause.code().equals(CauseKind.PROCESSING.code()) ? Math.max(LEAST_MILLIS, roundTrips) : LEAST_MILLIS;
        return cause.cost() >= Math.max(least, LEAST_SHARE * whole.mean())
                || cause.tailCost() >= Math.max(LEAST_TAIL_MILLIS, whole.tail() / 2);
    }

    private List<Explanation.Part> parts(List<String> notes) {
        Set<TracePart> runOn = EnumSet.noneOf(TracePart.class);
        if (withoutWrite > MAX_UNKNOWN_SHARE * inputs()) {
            runOn.addAll(EnumSet.range(TracePart.JOB, TracePart.TRANSACTION));
            notes.add(
                    "The requests that wrote the outputs were not found, so all that follows the fetch is given as one.");
        } else if (withoutHandOver > MAX_UNKNOWN_SHARE * inputs()) {
            runOn.add(TracePart.JOB);
            notes.add(
                    "The outputs do not bear the time at which the job made them, so the job and its producer are given as one.");
        }
        if (acks.contains(0) && runOn.add(TracePart.BROKER)) {
            notes.add(
                    "With acks=0 the broker does not say when it has written, so that and our own reader are given as one.");
        }
        List<Explanation.Part> parts = new ArrayList<>();
        List<TracePart> joined = new ArrayList<>();
        for (TracePart part : Stream.of(TracePart.values()).filter(this::has).toList()) {
            joined.add(part);
            if (!runOn.contains(part)) {
                Costs.Cost cost = costs.of(joined);
                parts.add(new Explanation.Part(
                        joined.stream().map(TracePart::label).collect(joining("+")), cost.mean(), cost.tail()));
                joined.clear();
            }
        }
        return parts;
    }

    private boolean has(TracePart part) {
        return switch (part) {
            case INPUT -> !subject.commits();
            case NOT_ASKING, PARKED, RESPONSE, JOB -> true;
            case PRODUCER, BROKER, READER -> subject.hasOutputs();
            case TRANSACTION -> transactional;
        };
    }
}
