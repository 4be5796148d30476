package bench.core.gate;

import bench.core.result.Finding;
import bench.core.result.Finding.Kind;
import bench.core.result.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether the figures of some forks can be held to a limit at all.
 *
 * @param reason reads on from the name of the job; empty if it is sound
 */
public record Fitness(State state, String reason) {
    public enum State {
        SOUND,
        /** Its figures may hide something, so they can fail a gate but not pass it. */
        UNPROVEN,
        /** It keeps up, but the harness's stalls make up much of its figures, which can neither pass nor fail. */
        DISTURBED,
        /** Something went wrong that need not be the job's doing. */
        DOUBTFUL,
        /** The job cannot keep up with the load. */
        OVERLOADED,
        /** The job lost records, crashed or hung. */
        BROKEN
    }

    public static final Fitness SOUND = new Fitness(State.SOUND, "");

    public static Fitness broken(String reason) {
        return new Fitness(State.BROKEN, reason);
    }

    public static Fitness doubtful(String reason) {
        return new Fitness(State.DOUBTFUL, reason);
    }

    /** Takes the verdict of each fork. Those that bench or Ctrl-C made invalid say nothing about the job. */
    public static Fitness of(List<Verdict> forks) {
        return of(forks, null);
    }

    /** For a limit on one span. */
    public static Fitness of(List<Verdict> forks, @Nullable String span) {
        List<Finding> failures =
                forks.stream().flatMap(fork -> fork.jobFailure().stream()).toList();
        List<Verdict> made = forks.stream().filter(fork -> !fork.invalid()).toList();
        long overloaded = made.stream().filter(Verdict::jobSaturated).count();
        if (!failures.isEmpty()) {
            return broken(failures.get(0).deed() + share(failures.size(), forks));
        } else if (made.isEmpty() && !forks.isEmpty()) {
            return doubtful("was not measured to the end; run it again");
        } else if (2 * overloaded > made.size()) {
            return new Fitness(State.OVERLOADED, "could not keep up" + share(overloaded, made));
        } else if (overloaded > 0) {
            return doubtful("could not keep up" + share(overloaded, made) + "; lower --rate, or use a quieter machine");
        } else if (count(made, Kind.SATURATED) > 0) {
            return doubtful(
                    "did not get its load, since the producer or the broker fell behind; lower --rate, or use more cores");
        } else if (count(made, Kind.READER_BEHIND) > 0) {
            return doubtful(
                    "was not seen to keep up, since bench could not read its outputs as fast as they came; lower --rate, or use more --load-workers");
        } else if (count(made, Kind.UNTESTABLE) > 0) {
            return doubtful(
                    "has an objective that cannot be tested on this machine; use a lower percentile, or a quieter machine");
        } else if (count(made, Kind.AMBIGUOUS_KEYS) > 0) {
            return doubtful("may have outputs that were paired with the wrong inputs; match by something unique");
        } else if (count(made, Kind.FAN_OUT) > 0) {
            return doubtful(
                    "writes an input to several topics, of which only the first is timed; give one as --output-topic, and the others as --via");
        } else if (count(made, Kind.DEAD_LETTERS) > 0) {
            return new Fitness(
                    State.UNPROVEN, "sent most of its inputs to the dead-letter topic; send payloads that it accepts");
        } else if (count(made, Kind.TOO_SHORT) > 0) {
            return new Fitness(State.UNPROVEN, "was not seen to keep up; raise --duration");
        } else if (count(made, Kind.STALLED) > 0) {
            return new Fitness(
                    State.UNPROVEN,
                    "was observed through a stall, whose records may not be in the figures; observe it again, for longer");
        } else if (span != null
                && made.stream()
                        .flatMap(fork -> fork.findings().stream())
                        .anyMatch(finding -> finding.mistimes(span))) {
            return new Fitness(
                    State.UNPROVEN,
                    "was timed by a clock that jumped or disagrees; synchronise the clocks, or use a span on one clock");
        } else if (2 * count(made, Kind.COARSE) > made.size()) {
            return new Fitness(
                    State.DISTURBED,
                    "commits its offsets so rarely that its own time is hidden; have it commit more often");
        } else if (2 * count(made, Kind.DISTURBED) > made.size()) {
            return new Fitness(
                    State.DISTURBED,
                    "has a tail that is much the sender's, the broker's or the host's; gate on p50 or on the headline span, or use a quieter machine");
        }
        return SOUND;
    }

    private static long count(List<Verdict> forks, Kind kind) {
        return forks.stream().filter(fork -> fork.has(kind)).count();
    }

    private static String share(long some, List<Verdict> forks) {
        return forks.size() == 1 ? "" : " in " + some + " of " + forks.size() + " forks";
    }

    /** Whether it has figures that say something about the job. */
    public boolean measured() {
        return keepsUp() || state == State.UNPROVEN;
    }

    boolean keepsUp() {
        return state == State.SOUND || state == State.DISTURBED;
    }

    /** For a baseline that had another load, or a limit on which keeping up has no bearing. */
    public Fitness incomparable() {
        return state == State.OVERLOADED ? doubtful(reason + "; lower --rate") : this;
    }
}
