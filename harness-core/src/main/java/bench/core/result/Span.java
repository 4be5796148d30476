package bench.core.result;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The time between two instants in a message's life, named after its ends. */
public enum Span {
    COMMIT_SEEN,
    APPEND_OUTPUT,
    APPEND_SEEN,
    DUE_SEEN,
    SENT_SEEN,
    /** For an observed job: from the input's arrival at bench to the output's, on bench's clock alone. */
    ARRIVAL_SEEN,
    COMMIT_READ,
    APPEND_READ,
    DUE_READ,
    SENT_READ,
    DUE_SENT,
    SENT_COMMIT,
    SENT_ACK;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether it begins at the broker's timestamp, and so is measured in whole milliseconds. */
    public boolean wholeMillis() {
        return name().startsWith("APPEND");
    }

    /** Whether it ends on the consuming side, and not on the way to the broker or back. */
    public boolean endsAtReader() {
        return this != DUE_SENT && this != SENT_COMMIT && this != SENT_ACK;
    }

    /** Whether it ends at a job's output, and so includes the job. */
    public boolean endsAtOutput() {
        return name().endsWith("SEEN") || this == APPEND_OUTPUT;
    }

    public static Optional<Span> named(String label) {
        return Arrays.stream(values())
                .filter(span -> span.label().equals(label))
                .findFirst();
    }

    public static List<String> labels() {
        return Arrays.stream(values()).map(Span::label).toList();
    }
}
