package bench.core.result;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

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

    public boolean has(Finding.Kind kind) {
        return findings.stream().anyMatch(finding -> finding.code().equals(kind.code()));
    }

    public Verdict without(Finding.Kind kind) {
        return has(kind)
                ? of(findings.stream()
                        .filter(finding -> !finding.code().equals(kind.code()))
                        .toList())
                : this;
    }

    public Optional<Finding> firstInvalidating() {
        return findings.stream().filter(Finding::invalidates).findFirst();
    }

    public boolean invalid() {
        return status.equals(INVALID);
    }

    public boolean passes(boolean strict) {
        return strict ? status.equals(VALID) : !invalid();
    }

    /** A saturated or invalid result is shown, but never ranked. */
    public boolean rankable() {
        return !invalid() && !has(Finding.Kind.SATURATED);
    }

    /** Such as {@code suspect (saturated, unsettled)}. */
    public String summary() {
        return findings.isEmpty()
                ? status
                : findings.stream().map(Finding::code).distinct().collect(joining(", ", status + " (", ")"));
    }
}
