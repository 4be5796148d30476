package bench.core.stats;

import bench.core.result.Matching;

/** How many of its inputs an observed job answered. Its latencies are of those alone. */
public record Answers(long answered, long unanswered) {
    static Answers of(Matching matching) {
        return new Answers(matching.matched(), matching.unmatchedInputs());
    }

    public Answers plus(Answers other) {
        return new Answers(answered + other.answered, unanswered + other.unanswered);
    }

    public long inputs() {
        return answered + unanswered;
    }

    public double share() {
        return (double) answered / Math.max(1, inputs());
    }
}
