package bench.core.stats;

import java.util.Optional;
import java.util.concurrent.CancellationException;

/** Doubles, bisects to 5%, then confirms with a longer hold. It knows nothing of how a rate is tried. */
public final class CapacitySearch {
    public enum Outcome {
        MET,
        MISSED,
        /** A backlog grew, so a higher rate is no use. */
        OVERLOADED,
        /** The rate could not be tried, which ends the search. */
        FAILED
    }

    /** Applies a rate, for a step or for the longer hold. */
    public interface Trials {
        Outcome attempt(long rate, boolean hold);
    }

    /**
     * The end of a search.
     *
     * @param rate met in a hold; 0 if none was
     * @param lowestMissed above that; 0 if the highest allowed rate was met
     */
    public record Found(long rate, long lowestMissed) {}

    private static final double PRECISION = 0.05;

    /** How far from the start, either way, a rate that meets the objective is looked for. */
    private static final int REACH = 16;

    private final long start;
    private final long max;
    private final Trials trials;
    private long met;
    private long missed;
    private Outcome last = Outcome.MET;

    private CapacitySearch(long start, long max, Trials trials) {
        this.start = start;
        this.max = max;
        this.trials = trials;
    }

    /** Nothing if a trial failed. */
    public static Optional<Found> find(long start, long max, Trials trials) {
        CapacitySearch search = new CapacitySearch(start, max, (rate, hold) -> {
            Outcome outcome = trials.attempt(rate, hold);
            if (outcome == Outcome.FAILED) {
                throw new CancellationException();
            }
            return outcome;
        });
        try {
            search.findAny();
            if (search.met > 0) {
                while (search.missed == 0 && search.met < max) {
                    search.narrow(Math.min(max, search.met * 2), false);
                }
                search.bisect(false);
                search.confirm();
            }
            return Optional.of(new Found(search.met, search.missed));
        } catch (CancellationException failed) {
            return Optional.empty();
        }
    }

    /** Some frameworks hold a record until the next one comes, and so are quicker at higher rates. */
    private void findAny() {
        narrow(start, false);
        boolean roomAbove = last != Outcome.OVERLOADED;
        while (met == 0 && worthTrying(missed / 2, start)) {
            note(missed / 2, false);
        }
        for (long rate = start * 4; met == 0 && roomAbove && rate <= Math.min(max, start * REACH); rate *= 4) {
            Outcome outcome = trials.attempt(rate, false);
            roomAbove = outcome != Outcome.OVERLOADED;
            if (outcome == Outcome.MET) {
                met = rate;
                missed = 0;
            }
        }
    }

    private boolean worthTrying(long lowerRate, long from) {
        return lowerRate >= (last == Outcome.OVERLOADED ? 1 : Math.max(1, from / REACH));
    }

    private void bisect(boolean hold) {
        while (missed > Math.max(met + 1.0, met * (1 + PRECISION))) {
            narrow((met + missed) / 2, hold);
        }
    }

    /** Short steps can flatter. Once one has, the search backs off ever faster, and only holds count. */
    private void confirm() {
        long from = Math.min(start, met);
        long rate = met;
        met = 0;
        for (double back = PRECISION; !note(rate, true); back = Math.min(1, back * 2)) {
            rate = Math.min(rate - 1, (long) Math.ceil(rate / (1 + back)));
            if (!worthTrying(rate, from)) {
                return;
            }
        }
        bisect(true);
    }

    /** A step that misses gets a second try, since one pause or one cold path would halve the answer. */
    private void narrow(long rate, boolean hold) {
        if (!hold && trials.attempt(rate, false) == Outcome.MET) {
            met = rate;
        } else {
            note(rate, hold);
        }
    }

    private boolean note(long rate, boolean hold) {
        last = trials.attempt(rate, hold);
        if (last == Outcome.MET) {
            met = rate;
        } else {
            missed = rate;
        }
        return last == Outcome.MET;
    }
}
