package bench.core.result;

import static java.util.stream.Collectors.joining;

import bench.core.result.Finding.Kind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a result can be trusted. */
public record Verdict(String status, List<Finding> findings) {
    public static final String VALID = "valid";
    public static final String SUSPECT = "suspect";
    public static final String INVALID = "invalid";

    public static Verdict of(List<Finding> findings) {
        return new Verdict(
                findings.isEmpty() ? VALID : findings.stream().anyMatch(Finding::invalidates) ? INVALID : SUSPECT,
                List.copyOf(findings));
    }

    public boolean has(Kind kind) {
        return findings.stream().anyMatch(finding -> finding.is(kind));
    }

    public Verdict without(Kind kind) {
        return has(kind)
                ? of(findings.stream().filter(finding -> !finding.is(kind)).toList())
                : this;
    }

    public Optional<Finding> firstInvalidating() {
        return findings.stream().filter(Finding::invalidates).findFirst();
    }

    /** That the job lost or garbled records, crashed or hung. */
    public Optional<Finding> jobFailure() {
        return findings.stream()
                .filter(finding -> finding.invalidates() && finding.causedByTheJob())
                .findFirst();
    }

    public boolean lostRecords() {
        return has(Kind.MISSING) || has(Kind.WRONG_OUTPUT) || has(Kind.NOT_EXACTLY_ONCE) || has(Kind.NO_MATCHES);
    }

    /** Whether its figures are of a queue, whosever that was. */
    public boolean queued() {
        return has(Kind.SATURATED) || has(Kind.READER_BEHIND);
    }

    /** Whether the job could not keep up, and not only the producer or the broker. */
    public boolean jobSaturated() {
        return findings.stream().anyMatch(finding -> finding.is(Kind.SATURATED) && finding.causedByTheJob());
    }

    /** The verdict on these figures alone: the harness's stalls are only in the tail of a span that begins at the sender. */
    public Verdict bearingOn(@Nullable String span, List<Statistic> statistics) {
        return span == null
                        || (Span.named(span).filter(Span::beginsAtSender).isPresent()
                                && statistics.stream().anyMatch(Statistic::ofTail))
                ? this
                : without(Kind.DISTURBED);
    }

    public boolean invalid() {
        return status.equals(INVALID);
    }

    public boolean passes(boolean strict) {
        return strict ? status.equals(VALID) : !invalid();
    }

    /** A result that is invalid, or not known to be of a steady state, is shown but never ranked. */
    public boolean rankable() {
        return !invalid()
                && Stream.of(Kind.SATURATED, Kind.READER_BEHIND, Kind.TOO_SHORT, Kind.UNTESTABLE)
                        .noneMatch(this::has);
    }

    /** Such as {@code suspect (saturated, unsettled)}. */
    public String summary() {
        return findings.isEmpty()
                ? status
                : findings.stream().map(Finding::code).distinct().collect(joining(", ", status + " (", ")"));
    }
}
