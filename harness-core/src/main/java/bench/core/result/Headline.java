package bench.core.result;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Which span stands for a result: the first of a list that the result has. */
public record Headline(List<Span> preferred) {
    public static final Headline READ = of(Span.COMMIT_READ, Span.APPEND_READ, Span.SENT_READ);
    public static final Headline OUTPUT = of(Span.COMMIT_SEEN, Span.APPEND_SEEN, Span.DUE_SEEN, Span.SENT_SEEN);

    /** For an observed job, append-seen compares two machines' clocks, and append-output does not. */
    public static final Headline OBSERVED = of(Span.APPEND_OUTPUT, Span.APPEND_SEEN);

    /** What a user of the system feels. A producer's setting shows only here. */
    public static final Headline END_TO_END = of(Span.DUE_SEEN, Span.SENT_SEEN, Span.DUE_READ, Span.SENT_READ);

    /** Those that include the job, then those that end at the read, then the producer's; each from the finest down. */
    public static final Headline COMPARED = of(
            Span.COMMIT_SEEN,
            Span.DUE_SEEN,
            Span.APPEND_SEEN,
            Span.APPEND_OUTPUT,
            Span.SENT_SEEN,
            Span.COMMIT_READ,
            Span.SENT_READ,
            Span.DUE_READ,
            Span.APPEND_READ,
            Span.SENT_ACK);

    private static Headline of(Span... preferred) {
        return new Headline(List.of(preferred));
    }

    public Optional<Span> among(Predicate<Span> available) {
        return preferred.stream().filter(available).findFirst();
    }
}
