package bench.core.result;

import bench.core.Text;
import java.util.List;
import java.util.Optional;

/** How many of its inputs a job answered that is seen from outside. Its latencies are of those alone. */
@Detail.Saved(as = "answers")
public record Answers(long answered, long unanswered) implements Detail {
    public static Answers of(Matching matching) {
        return new Answers(matching.matched(), matching.unmatchedInputs());
    }

    public static Optional<Answers> total(List<Answers> forks) {
        return forks.stream().reduce(Answers::plus);
    }

    public Answers plus(Answers other) {
        return new Answers(answered + other.answered, unanswered + other.unanswered);
    }

    /** Whether its share is lower by three standard errors, where the other may be of too few inputs to show a rare miss. */
    public boolean clearlyFewerThan(Answers other) {
        double pooled = plus(other).share();
        return share() < other.share() - 3 * Math.sqrt(pooled * (1 - pooled) * (1.0 / inputs() + 1.0 / other.inputs()));
    }

    /**
     * Whether some forks answered a smaller share of their inputs than the worst of the others. A filter's share varies
     * by chance, so three standard errors are allowed for, which is nothing where the others answered every input.
     */
    public static boolean fewer(List<Answers> forks, List<Answers> others) {
        if (forks.isEmpty() || others.isEmpty()) {
            return false;
        }
        Answers own = total(forks).orElseThrow();
        Answers theirs = total(others).orElseThrow();
        double theirWorst = others.stream().mapToDouble(Answers::share).min().orElseThrow();
        double error = Math.sqrt(theirs.share() * (1 - theirs.share()) * (1.0 / own.inputs() + 1.0 / theirs.inputs()));
        return own.share() < theirWorst - 3 * error;
    }

    public long inputs() {
        return answered + unanswered;
    }

    public double share() {
        return (double) answered / Math.max(1, inputs());
    }

    public String describe() {
        return Text.format("%,d inputs (%s); unanswered: %,d inputs", answered, Text.percent(share()), unanswered);
    }
}
